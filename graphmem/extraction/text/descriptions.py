"""The clauses that hide inside noun phrases, and those that only give a name."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause, copula, direct_object, pronoun
from graphmem.extraction.text.items import Item, Nominal, Verb, spell
from graphmem.extraction.text.lexicon import Lexicon
from graphmem.extraction.text.nouns import is_plural
from graphmem.extraction.text.words import Word


def nominals_of(clause: Clause) -> Iterator[Nominal]:
    """A clause's noun phrases, the subject first."""
    yield clause.subject
    yield from (item for item in (*clause.about, *clause.tail) if isinstance(item, Nominal))


def hidden_clauses(nominal: Nominal, clause: Clause) -> Iterator[Clause]:
    """What a noun phrase takes for granted."""
    for member in nominal.members:
        if member.owner:
            yield from hidden_clauses(member.owner, clause)
        name = Nominal("nominal", "", name=member.name) if member.name else None
        yield from _situated(member, name or (clause.subject if clause.verb.key == "be" else member), clause)
        if member.det in ("a", "an") and all(word.kind == "adj" for word in member.words):
            continue  # "A single Oscar" is not single.
        if name and member.key and member.words[-1].key not in english.PASSING:
            # In "my sons Ivo and Tom" the description is that of the whole list.
            shared = member is nominal and is_plural(member)
            name.others = [each for each in nominal.others if shared and each.name and not each.words]
            yield _described(member, name, clause)
    for hidden in (_located, _affiliated, _happened):
        yield from hidden(nominal, clause)


def belonging(nominal: Nominal, clause: Clause, lexicon: Lexicon) -> Iterator[Clause]:
    """ "My Kia Niro needs tyres" takes for granted that my car is a Kia Niro."""
    owner = nominal.owner
    if owner is None or owner.key not in ("my", "his", "her") or not _is_at_hand(nominal, clause):
        return
    words = [word for word in nominal.words if word.key != "new"]
    value = replace(nominal, owner=None, words=words, others=[])
    if (
        len(words) > 1
        and not nominal.name
        and nominal.key in lexicon.nouns
        and not lexicon.types_of_noun(nominal.key)
    ):
        # "My peanut allergy"
        yield replace(_aside(clause, owner, [value]), verb=Verb("verb", "have", "have", "VBP"))
    if len(words) != (0 if nominal.name else 1):
        return
    types = lexicon.types_of_name(spell(nominal.name or words)) - lexicon.proper_types
    for noun, (relation, end) in lexicon.nouns.items() if types else ():
        if end == "object" and lexicon.relations[relation].object_type in types:
            begin = (nominal.name or words)[0].begin
            described = Nominal(
                "nominal", noun, [Word(noun, noun, begin, begin, "noun", "NN", noun)], owner=owner
            )
            yield replace(_aside(clause, described, [value]), only_holds=True)
            return


def _is_at_hand(nominal: Nominal, clause: Clause) -> bool:
    """Whether a clause speaks of a belonging as it is now, and not of what becomes of it."""
    verb = clause.verb
    if verb.tense != "present" or verb.passive:
        return False
    if nominal is clause.subject:
        return not verb.perfect and not any(item.key in ("gone", "history") for item in clause.tail)
    link = _link_before(nominal, clause)
    return link in ("on", "because_of") or (link == "for" and not verb.perfect)


def _link_before(nominal: Nominal, clause: Clause) -> str:
    pairs = (*pairwise(clause.about), *pairwise(clause.tail))
    return next((link.key for link, item in pairs if item is nominal and link.kind == "prep"), "")


def _situated(nominal: Nominal, subject: Nominal, clause: Clause) -> Iterator[Clause]:
    """ "Oslo-based Norvik" is based in Oslo."""
    for word in nominal.words:
        place, _, participle = word.text.rpartition("-")
        if place[:1].isupper() and participle in english.SITUATING:
            name = Word(place, place.lower(), word.begin, word.begin + len(place), "name", "NNP")
            yield _aside(
                clause,
                subject,
                [Item("word", participle), Item("prep", "in"), Nominal("nominal", "", name=[name])],
            )


def _described(nominal: Nominal, name: Nominal, clause: Clause) -> Clause:
    """ "My sister Ana" is my sister, and "Norvik CEO Jan Berg" is the CEO at Norvik."""
    inner = [word for word in nominal.inner_name if not word.text.isupper()]
    words = [word for word in nominal.words if word not in inner]
    description = replace(nominal, words=words, name=[], others=[], of=None, version=None)
    # "At" takes any name for an employer, so a word such as "Python" gets "in", which takes only a firm.
    link = "in" if any(word.common for word in inner) else "at"
    employer = [Item("prep", link), Nominal("nominal", "", name=inner)] if inner else []
    return _aside(clause, name, [description, *employer])


def _located(nominal: Nominal, clause: Clause) -> Iterator[Clause]:
    """ "My job at Lipa" is at Lipa."""
    items = clause.about if nominal is clause.subject else clause.after(nominal)
    if nominal.owner is None or nominal.name or len(items) < 2 or items[0].kind != "prep":
        return
    if clause.verb.tense == "past" and nominal.key in english.WORKPLACES and nominal.words[0].key == "first":
        return
    if clause.verbless and _link_before(nominal, clause) == "on":  # "Congratulations on her promotion to ..."
        yield replace(_aside(clause, nominal, [*items[:2], *clause.times]), only_holds=True)
    elif clause.verb.key != "be" or not (nominal is direct_object(clause.tail) or clause.times):
        starts = [time for time in clause.times if time.key == "from"]
        yield replace(_aside(clause, nominal, [*items[:2], *starts]), only_holds=True)


def _affiliated(nominal: Nominal, clause: Clause) -> Iterator[Clause]:
    """ "Ana Ruiz of Tarn Labs" and, before a verb, "Ana from Tarn Labs"."""
    match clause.about if nominal is clause.subject else [Item("prep", "of"), *filter(None, [nominal.of])]:
        case [Item(key="of" | "from"), Nominal(name=[_, *_]) as firm, *_] if (
            nominal.name and not nominal.words
        ):
            yield _aside(clause, nominal, [Item("prep", "of"), firm])


def _happened(nominal: Nominal, clause: Clause) -> Iterator[Clause]:
    """ "Since my move to Oslo" takes for granted that the move has happened."""
    verb = clause.verb
    over = verb.tense == "past" or verb.perfect
    link = _link_before(nominal, clause) if nominal.owner and not nominal.name else ""
    if link == "since" or (link in ("after", "following") and over):
        rest = clause.after(nominal)
        size = 2 if rest and rest[0].key in ("to", "from", "with") else 0
        times = [item for item in rest[size : size + 1] if item.kind == "time"]
        happen = Verb("verb", "happen", "happened", "VBD", "past")
        yield replace(_aside(clause, nominal, [*rest[:size], *times]), verb=happen)


def _aside(clause: Clause, subject: Nominal, tail: list[Item]) -> Clause:
    return Clause(clause.sentence, subject, copula(), tail, verbless=True, aside=True)


def with_capacity(items: list[Item]) -> list[Item]:
    """ "As a nurse at Lipa, I work nights" says that I am one. "As a user, I want" is a user story."""
    match items:
        case [Item(key="as"), Nominal(key="someone" | "somebody"), Item(key="who"), Verb(), *rest]:
            return [pronoun("i"), *items[3:]] if any(item.key == "i" for item in rest) else items
        case [
            Item(key="as"),
            Nominal(det="a" | "an" | "the"),
            Item(key="at" | "of" | "with"),
            Nominal(name=[_, *_]),
            *rest,
        ]:
            pass
        case [Item(key="as"), Nominal(det="a" | "an"), *rest]:
            pass
        case _:
            return items
    if not _is_of_my_present([item for item in rest if item.kind not in ("adv", "comma")]):
        return items
    return [pronoun("i"), copula(), *items[1 : -len(rest)], Item("stop", ";"), *rest]


def _is_of_my_present(items: list[Item]) -> bool:
    match items:
        case [Nominal(key="i"), Verb(tense="present", modal="", perfect=False) as verb, *_]:
            return verb.key not in english.WANTING
        case [Item(kind="wh") | Verb(), *rest, Item(key="?")]:
            supposed = any(
                isinstance(item, Verb) and (item.modal == "would" or item.tense == "past") for item in items
            )
            return not supposed and any(item.key == "i" for item in rest)
    return False


def as_identity(clause: Clause) -> Clause:
    """Read "she is called Miso", "her name is Miso" and "we named her Miso" as "she is Miso"."""
    verb, subject = clause.verb, clause.subject
    naming = verb.key in english.NAMING
    match clause.about, clause.tail:
        case [Item(key="at" | "on" | "in"), Nominal() as group, *_], _ if subject.key == "we":
            # "We at Lipa" is Lipa.
            return replace(clause, subject=group) if group.name or group.inner_name else clause
        case _, [Nominal(key="him" | "her") as named, Nominal(name=[_, *_]) as name, *_] if naming:
            return replace(clause, subject=named, verb=copula(), tail=[name])
    given = direct_object(clause.tail)
    if (
        given
        and verb.written == "called"
        and not (verb.bare or given.name or given.det)
        and spell(given.words).istitle()
    ):
        given.name, given.words, given.key = given.words, [], ""  # "He is called Captain."
    if given is None or not given.name or given.words:
        return clause
    titled = any(isinstance(item, Nominal) for item in clause.after(given)[:1])  # "has named Ana head chef"
    if naming and not titled and (verb.passive or (verb.participle and verb.perfect)):
        return replace(clause, verb=replace(copula(), adverbs=verb.adverbs))
    if verb.key == "be" and subject.key == "name" and subject.owner and subject.owner.key not in english.I:
        return replace(clause, subject=subject.owner)
    return clause
