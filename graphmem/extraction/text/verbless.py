"""Give the stretches that have no verb the shape of a clause, or join them to one.

"Ana, a nurse at Lipa", "our nurse at Lipa, Ana" and "Ana: nurse at Lipa" all become "Ana is a nurse at Lipa".
"""

from dataclasses import replace

from graphmem.extraction.text import english
from graphmem.extraction.text.chunks import ANY_PLACE
from graphmem.extraction.text.clause import Clause, direct_object
from graphmem.extraction.text.items import Item, Nominal, spell
from graphmem.extraction.text.lexicon import PERSON, PET, ROLE, Lexicon
from graphmem.extraction.text.nouns import is_coined, version_of
from graphmem.extraction.text.scaffold import LABEL_MARKS, Scaffold
from graphmem.extraction.text.segments import Segment

_TIME_SHIFTS = frozenset({"now", "currently", "still", "previously", "formerly"})
_QUALIFYING = frozenset({"at", "of", "from", "for", "in", ANY_PLACE})


def without_old_values(items: list[Item], lexicon: Lexicon) -> list[Item]:
    """A field's change, "Assignee: Ana => Bo", says what "Assignee: Bo" says."""
    for index in reversed(range(1, len(items) - 3)):
        if items[index].key != ":":
            continue
        match items[index - 1 : index + 4]:
            case [Nominal() as label, _, Nominal(), Item(kind="prep", key="to"), Nominal()] if (
                label.key in lexicon.nouns or label.key == "owner" or lexicon.is_role(label.key)
            ):
                items = [*items[: index + 1], *items[index + 3 :]]
    return items


def add_verbless(built: Scaffold, segment: Segment, described: Nominal | None) -> None:
    """Add a segment that has no verb. `described` is the name that the one before it described."""
    items = segment.before
    core = [item for item in items if item.kind not in ("adv", "time")]
    first = core[0] if core else None
    host = built.latest if built.waiting is None else None
    if segment.opener == [","] and items[0].key == "then" and first and first.kind == "prep":
        segment.opener.append("and")  # "moved to Oslo in 2001, then to Lyon"
    joined = "and" in segment.opener or "but" in segment.opener
    continues = (first is None or first.kind == "prep") and not joined
    if first and first.kind == "not" and isinstance(core[-1], Nominal) and (host or built.waiting):
        built.close()
        (built.latest or built.clauses[-1]).excluded = core[-1]
    elif host and built.main and first and _is_predicate(segment, first):
        built.add(segment, built.main.subject, None, items).real &= built.main.real
    elif host and ":" in segment.opener and host.verb.key in english.CHANGING and not host.tail:
        host.tail += [
            Item("prep", "from" if len(items) > 2 else "to"),
            *items,
        ]  # "Status changed: open -> done"
    elif isinstance(first, Nominal) and not joined and _add_apposition(built, segment, first, described):
        pass
    elif host and continues and ":" not in segment.opener:
        (built.open_relative or built.main or host).tail += items
        built.described = described
    elif (
        host
        and core
        and (joined or "," in segment.opener)
        and _add_echo(built, segment, core, built.main or host)
    ):
        pass
    elif built.waiting and continues:
        built.waiting.before = built.waiting.before + items
    else:
        lead = built.take_lead()
        built.waiting = replace(segment, before=lead + items)


def _is_predicate(segment: Segment, first: Item) -> bool:
    """Whether it says more of the main clause's subject: ", due on Friday", ", now at Lipa"."""
    if first.kind == "adj":
        return segment.opener[-1:] in ([","], ["and"])
    return first.kind == "prep" and first.key != "to" and segment.before[0].key in _TIME_SHIFTS


def _add_apposition(built: Scaffold, segment: Segment, nominal: Nominal, described: Nominal | None) -> bool:
    antecedent = built.last_nominal
    if antecedent is None or nominal.pronoun or antecedent.pronoun or ";" in segment.opener:
        return False
    if nominal.version and ":" in segment.opener:
        return False  # "release: billing-api 1.2"
    alone = len(segment.before) == 1
    description = None if described else _find_description(built)
    if description and description.owner and description.owner.key == "your" and alone:
        return True  # "Good luck with your project, Ana!"
    if description and ":" in segment.opener and _is_heading(description, built):
        built.waiting = None
        return False
    if description and alone and is_coined(nominal) and segment.opener == [","]:
        nominal.name, nominal.words, nominal.key = nominal.words, [], ""  # "our importer, feedmill"
    if described and built.latest and alone and nominal.name and not nominal.words:
        built.latest.tail += [Item("prep", "at"), nominal]  # "Ana Ruiz, CTO, Norvik"
    elif description and _is_workplace(segment, nominal, description, built):
        # "Bar manager, the Crooked Billet"
        (built.waiting.before if built.waiting else built.clauses[-1].tail).extend(
            [Item("prep", "at"), *segment.before]
        )
    elif alone and version_of(nominal) and antecedent.name and built.main and not built.waiting:
        # "Uses Postgres, version 15" is Postgres's version, and "runs on Heroku, version 2" its own.
        versioned = antecedent if _is_object(antecedent, built.main) else built.main.subject
        built.add(segment, versioned, None, segment.before).real &= built.main.real
    elif description and nominal.name:
        rest = built.before[built.before.index(description) + 1 :] if description in built.before else []
        built.add(segment, nominal, None, [replace(description), *rest], aside=True)
        built.described = description.same = nominal
    elif (antecedent.name or described) and not nominal.name and _describes(nominal, built.lexicon):
        built.described = described or antecedent
        built.add(segment, built.described, None, segment.before, aside=True)
    elif not nominal.version and _follows_label(built, segment, antecedent):
        built.waiting = None
        built.main = built.add(segment, antecedent, None, segment.before)
    elif built.latest and not built.waiting and _is_region(segment, antecedent, nominal):
        built.latest.tail += segment.before[1:]  # "moved to Portland, Oregon in 2019"
    else:
        # "Portland, Oregon" is one place.
        built.described = antecedent if "(" in segment.opener and antecedent.name else None
        return bool(nominal.name and antecedent.name and alone and segment.opener in ([","], ["("]))
    return True


def _is_heading(description: Nominal, built: Scaffold) -> bool:
    """In "Notes for the project: Ana has left", Ana is not the project."""
    types = built.lexicon.types_of_noun(description.key)
    governed = built.waiting is not None and description in built.waiting.before[1:]
    return (
        governed
        and not description.owner
        and types.isdisjoint((PERSON, PET, ROLE))
        and built.before[0].kind == "nominal"
    )


def _is_workplace(segment: Segment, nominal: Nominal, title: Nominal, built: Scaffold) -> bool:
    """Whether the name after a job title is a firm's, and so not that of whoever has the job."""
    if not nominal.name or nominal.words or title is not built.last_nominal or title.owner:
        return False
    types = built.lexicon.types_of_name(spell(nominal.name))
    personal = nominal.name[0].key in english.FIRST_NAMES or nominal.name[-1].label == "PERSON"
    signature = not title.det and segment.opener in ([","], ["|"]) and built.waiting is not None
    firm = (
        nominal.det == "the"
        or built.lexicon.by_label.get("ORG") in types
        or (signature and nominal.name[0].key not in english.FIRST_NAMES and nominal.name[-1].common)
        or (signature and not personal and len(nominal.name) > 1)
    )
    return firm and built.lexicon.is_role(title.key) and bool(built.waiting or built.clauses)


def _is_object(nominal: Nominal, clause: Clause) -> bool:
    return clause.verb.key != "be" and nominal is direct_object(clause.tail)


def _is_region(segment: Segment, town: Nominal, region: Nominal) -> bool:
    places = all(each.name and each.name[-1].label == "GPE" for each in (town, region))
    dated = [item.kind for item in segment.before] == ["nominal", "time"]
    return places and dated and segment.opener == [","]


def _find_description(built: Scaffold) -> Nominal | None:
    """The description that a following name belongs to: "our contact at Lipa, Ana Ruiz"."""
    for index in reversed(range(len(built.before))):
        item = built.before[index]
        if isinstance(item, Nominal):
            # In "my wife Ana and our son, Ivo", it is the last of the list.
            item = item.members[-1] if item.members[-1].owner else item
            if not (item.name or item.pronoun or item.same) and _describes(item, built.lexicon):
                return item
            if index == 0 or built.before[index - 1].key not in _QUALIFYING:
                break
    return None


def _describes(nominal: Nominal, lexicon: Lexicon) -> bool:
    known = any(ending in lexicon.nouns or lexicon.types_of_noun(ending) for ending in nominal.endings())
    return known or lexicon.is_role(nominal.key) or nominal.det in ("a", "an") or nominal.owner is not None


def _follows_label(built: Scaffold, segment: Segment, label: Nominal) -> bool:
    """ "Assignee: Ana" says what the assignee is; "Update: nurse at Lipa" says nothing of the update."""
    if not built.waiting or len(built.waiting.before) > 1 or LABEL_MARKS.isdisjoint(segment.opener):
        return False
    if label.name or label.owner or any(word.key in english.PREFERRED for word in label.words):
        return True
    return built.lexicon.is_role(label.key) or _is_relational(label, built.lexicon)


def _is_relational(nominal: Nominal, lexicon: Lexicon) -> bool:
    return any(each in lexicon.nouns for each in nominal.endings())


def _is_afterthought(segment: Segment, core: list[Item], host: Clause) -> bool:
    """ "I am allergic to sesame, and penicillin too"."""
    match core, host.tail:
        case [Nominal(name=[], pronoun=False, owner=None)], [Item(kind="adj"), Item(kind="prep"), Nominal()]:
            return any(item.key in ("too", "also") for item in segment.before)
    return False


def _add_echo(built: Scaffold, segment: Segment, core: list[Item], host: Clause) -> bool:
    """A segment that leaves out the verb of the clause before: "Ana is on Orchid, and Bo on Banyan"."""
    first, subject, tail = core[0], host.subject, segment.before
    direct = bool(host.tail) and host.tail[0].kind != "prep"
    prepositions = [item.key for item in host.tail if item.kind == "prep"]
    if isinstance(first, Nominal) and first.name and len(core) > 2 and core[1].key in prepositions:
        if not (host.tail and isinstance(host.tail[0], Nominal)):
            subject, tail = first, [item for item in tail if item is not first]
    elif isinstance(first, Nominal) and first.owner and prepositions and _is_relational(first, built.lexicon):
        return False  # "I am a nurse at Lipa and my wife, Ana, is ..."
    elif "and" in segment.opener and _is_afterthought(segment, core, host):
        tail = [*host.tail[:2], *tail]
    elif "and" not in segment.opener or not (first.kind == "prep" or direct):
        return False
    clause = built.add(segment, subject, host.verb, tail)
    clause.follows, clause.real, clause.verbless = host, clause.real and host.real, host.verbless
    return True
