"""Find each verb of a sentence its subject, wherever that stands."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.extraction.text import english
from graphmem.extraction.text.chunks import ANY_PLACE
from graphmem.extraction.text.clause import Clause, direct_object, pronoun
from graphmem.extraction.text.items import Item, Nominal, Verb
from graphmem.extraction.text.lexicon import Lexicon
from graphmem.extraction.text.scaffold import LABEL_MARKS, Scaffold, find_subject
from graphmem.extraction.text.segments import ADJOINED, Segment
from graphmem.extraction.text.verbless import add_verbless
from graphmem.extraction.text.words import Sentence

_RELATIVES = frozenset({"who", "which", "that", "where", "whom"})
_SUBORDINATE = frozenset({"if", "unless", "when"})
_ENTAILING = english.DEPARTING | english.APPOINTING | english.DECIDING
_AFTER = frozenset({"after", "since"})


def build_clauses(sentence: Sentence, segments: Sequence[Segment], lexicon: Lexicon) -> list[Clause]:
    """The clauses of a sentence, in order."""
    built = Scaffold(sentence, lexicon)
    outside: tuple[Clause | None, Segment | None] | None = None
    for segment in segments:
        if ";" in segment.opener:
            built.close()
        if ")" in segment.opener and outside:
            _leave_brackets(built, *outside)
            outside = None
        if "(" in segment.opener:
            outside = built.main, built.waiting
            built.waiting = None if segment.verb else built.waiting
        described, built.described = built.described, None
        if segment.verb is None:
            add_verbless(built, segment, described)
        else:
            _add_verbal(built, segment, segment.verb, described)
        built.before = segment.after if segment.verb else segment.before
    built.close()
    return built.clauses


def _leave_brackets(built: Scaffold, main: Clause | None, waiting: Segment | None) -> None:
    """After a closing bracket, the sentence goes on from where it was before the opening one."""
    if built.waiting is not waiting:
        built.close()
    built.main, built.latest, built.waiting = main, main or built.latest, waiting


def _add_verbal(built: Scaffold, segment: Segment, verb: Verb, described: Nominal | None) -> None:
    antecedent = _antecedent(built, segment, described)
    relative = antecedent if antecedent and _is_relative(segment, antecedent) else None
    own = find_subject(segment.before)
    if own and own[1].det == "whose" and antecedent:
        own[1].det, own[1].owner = "", antecedent
        built.add(segment, own[1], verb, segment.after, aside=True).about = segment.before[own[0] + 1 :]
        return
    if own and antecedent and antecedent.name and _is_apposition(segment, verb, own[1]):
        built.add(segment, antecedent, None, [own[1]], aside=True)
        built.add(segment, antecedent, verb, segment.after, aside=True)
        return
    if own:
        _add_with_subject(built, segment, verb, *own, gap=relative)
        return
    tail = segment.after + segment.before
    if antecedent and _completes_unreal(built, segment, antecedent):
        unreal = built.add(segment, antecedent, verb, tail)
        unreal.real = unreal.granted = False
    elif antecedent and (relative or _is_reduced_relative(built, segment, verb, antecedent)):
        built.add(
            segment, _described_by(antecedent, verb, built.latest), verb, tail, aside=not verb.infinitive
        )
        built.described = described
    elif (waiting := built.waiting) and (found := _awaited_subject(built, waiting, segment, verb)):
        index, subject = found
        built.waiting = None
        built.main = built.add(segment, subject, verb, tail + waiting.before[:index])
        built.main.about = waiting.before[index + 1 :]
        built.main.real &= waiting.real
    elif built.open_relative and segment.opener == ["and"]:
        built.add(segment, built.open_relative.subject, verb, tail, aside=True)
    else:
        _add_without_subject(built, segment, verb, tail + built.take_lead())


def _antecedent(built: Scaffold, segment: Segment, described: Nominal | None) -> Nominal | None:
    """What a relative clause here would be about."""
    last = built.last_nominal
    match segment.opener, built.before[-3:]:
        case ["where"], _ if last and last.name:
            return last
        case ["that" | "who"], [Nominal(name=[]) as noun, Item(key="in"), Nominal(name=[_, *_])]:
            return noun  # "a friend in Leeds who works at Lipa"
    return described or last


def _described_by(nominal: Nominal, verb: Verb, latest: Clause | None) -> Nominal:
    """The shipyard is Norvik in "Norvik is a shipyard based in Bergen"."""
    if latest is None or not latest.real or latest.negated:
        return nominal
    subject, sort = latest.subject, direct_object(latest.tail)
    stated = latest.verb.key == "be" and latest.verb.tense == "present" and not latest.verb.modal
    if not (stated and sort and sort.det in ("a", "an") and not sort.name):
        return nominal
    # In "I am a nurse at Lipa living in Porto", it is not Lipa that lives there.
    own = nominal is sort or (verb.bare and verb.progressive and verb.key in english.STATIVE and not sort.of)
    return subject if own and (subject.name or subject.key in english.SUBJECT_PRONOUNS) else nominal


def _is_apposition(segment: Segment, verb: Verb, noun: Nominal) -> bool:
    """ "Norvik, a shipyard based in Bergen"."""
    situates = verb.bare and (verb.progressive or verb.written in english.SITUATING)
    return situates and segment.opener == [","] and segment.before == [noun] and noun.det in ("a", "an")


def _is_relative(segment: Segment, antecedent: Nominal) -> bool:
    if "that" in segment.opener and segment.before and not (antecedent.name or antecedent.det == "the"):
        return False  # "Reminder that Ana has left"
    return not _RELATIVES.isdisjoint(segment.opener)


def _completes_unreal(built: Scaffold, segment: Segment, antecedent: Nominal) -> bool:
    """In "Is Norvik based in Oslo?" and "I want OPS-7 assigned to Bo", the participle describes nothing."""
    clause = built.latest
    if clause is None or segment.opener != [ADJOINED]:
        return False
    verb = clause.verb
    if not clause.real and verb.key in ("be", "have") and not clause.subject.key:
        return True
    caused = verb.key in ("get", "have", "keep") and (not clause.real or verb.modal or verb.tag == "VB")
    wished = verb.key in english.WANTING - {"like"} or (verb.key in ("like", "picture", "see") and verb.modal)
    return bool((caused or wished) and antecedent.name and antecedent is direct_object(clause.tail))


def _is_reduced_relative(built: Scaffold, segment: Segment, verb: Verb, antecedent: Nominal) -> bool:
    """Whether a participle belongs to the noun before it, as in "a fund based in Lugano"."""
    if not verb.bare or "and" in segment.opener or not (verb.progressive or verb.participle):
        return False
    if ADJOINED in segment.opener:
        return built.waiting is None or verb.tag != "VBD"
    # In "the team sits in Leeds, headed by Ana", Leeds is not what she heads.
    is_place = any(item.key == "in" for item in built.before[-2:-1])
    has_agent = verb.participle and any(item.key == "by" for item in segment.after[:1]) and not is_place
    return (
        "," in segment.opener and bool(antecedent.name) and (verb.written in english.SITUATING or has_agent)
    )


def _awaited_subject(
    built: Scaffold, waiting: Segment, segment: Segment, verb: Verb
) -> tuple[int, Nominal] | None:
    """In "Ana, my sister, lives in Oslo", the opening that this verb completes."""
    found = find_subject(waiting.before)
    if not found or verb.infinitive or not {"and", "but", "so"}.isdisjoint(segment.opener):
        return None
    interrupted = built.before != waiting.before
    return found if found[1].name or interrupted or ADJOINED in segment.opener else None


def _add_with_subject(
    built: Scaffold, segment: Segment, verb: Verb, index: int, subject: Nominal, gap: Nominal | None
) -> None:
    """`gap` is what a relative pronoun stands for."""
    lead = segment.before[:index]
    fronted = find_subject(lead)
    if fronted and fronted[0] == index - 1 and subject.pronoun and not fronted[1].pronoun:
        # In "the van I drive is red", the van is this verb's object and the next one's subject.
        built.close()
        built.waiting, gap, lead = replace(segment, before=lead, verb=None, spoken_for=True), fronted[1], []
    elif fronted:
        del lead[fronted[0]]
    tail = _with_gap(segment, gap) + lead if gap else segment.after + built.take_lead() + lead
    clause = built.add(segment, subject, verb, tail, aside=gap is not None and "," in segment.opener)
    clause.about = segment.before[index + 1 :]
    verb.adverbs.update(item.key for item in clause.about if item.kind in ("adv", "not"))
    if (
        built.dangling
        and segment.opener == [","]
        and (subject.name or subject.key in english.SUBJECT_PRONOUNS)
    ):
        opening = built.dangling.verb  # "Named director in May, she ..."
        opening.passive |= opening.participle and opening.key in ("name", *english.APPOINTING)
        built.dangling.subject, built.dangling = subject, None
    if gap is None and _SUBORDINATE.isdisjoint(segment.opener):
        built.main = clause


def _with_gap(segment: Segment, gap: Nominal) -> list[Item]:
    tail = segment.after
    if "where" in segment.opener:
        return [*tail, Item("prep", ANY_PLACE), gap]
    if tail and tail[-1].kind == "prep":
        return [*tail, gap]
    if segment.verb and segment.verb.key == "be" and tail and tail[0].kind == "adj":
        return tail  # "We learned at the clinic that Ana is allergic to nuts"
    return tail if tail and isinstance(tail[0], Nominal) else [gap, *tail]


def _add_without_subject(built: Scaffold, segment: Segment, verb: Verb, tail: list[Item]) -> None:
    """The verb shares the subject of the clause before it, or its subject was left out."""
    host = built.open_relative if built.open_relative and "," not in segment.opener else built.main
    latest = built.latest
    if latest and latest.verb.infinitive and segment.opener == ["and"] and _is_uninflected(verb):
        verb.infinitive = True  # "I want to live in Ghent and work at Lipa"
    if host and not host.subject.name:
        detached = not LABEL_MARKS.isdisjoint(segment.opener) or host.subject.key in ("this", "that", "there")
        host = None if detached else host
    verb.adverbs.update(item.key for item in segment.before if item.kind in ("adv", "not"))
    clause = built.add(segment, host.subject if host else pronoun(), verb, tail)
    clause.follows = host
    if verb.tag == "VBG" and (verb.bare or verb.passive) and not _AFTER.isdisjoint(segment.opener):
        verb.tense, verb.progressive, clause.follows = "past", False, None
        built.dangling = None if host else clause
    elif host and verb.bare and (_is_uninflected(verb) or verb.progressive or verb.tag == "VBN"):
        _share_auxiliaries(clause, host, segment)
    elif not host and _is_uninflected(verb) and not _is_stative(verb):
        clause.real = False  # an order
    elif not host and verb.bare and verb.tag in ("VBN", "VBG") and segment.opener in ([], [":"]):
        built.dangling = clause
    if verb.infinitive:
        clause.real = host is not None and _entails_purpose(host)
        verb.phase = "decide" if host and host.verb.key in english.DECIDING else "begin"
        if (
            host
            and host.verb.key in english.DEPARTING
            and host.verb.tense != "past"
            and (host.verb.progressive or host.verb.tense == "future")
        ):
            verb.tense = "future"  # Who is only leaving has not joined yet.
    elif host is built.main or host is None:
        built.main = clause


def _is_uninflected(verb: Verb) -> bool:
    return verb.bare and verb.tag in ("VB", "VBP") and verb.written == verb.key


def _is_stative(verb: Verb) -> bool:
    return verb.key in english.STATIVE or not verb.adverbs.isdisjoint(("still", "currently", "now", "also"))


def _entails_purpose(host: Clause) -> bool:
    """Who "left to join Norvik" has joined it; who "wants to join" has not."""
    return host.real and not host.negated and host.verb.key in _ENTAILING


def _share_auxiliaries(clause: Clause, host: Clause, segment: Segment) -> None:
    """In "she will leave Lipa and join Norvik", the "will" is both verbs'."""
    verb, first, joined = clause.verb, host.verb, "and" in segment.opener
    if verb.progressive and "before" in segment.opener:
        verb.tense, verb.progressive, clause.follows = first.tense, False, None
        return
    if _is_uninflected(verb) and not verb.infinitive:
        # Neither "have" nor "be" goes with this form: "I have signed and start on Monday".
        closed = (first.perfect or first.passive) and not first.modal and first.tense != "future"
        turned = first.tense == "past" or closed or "but" in segment.opener
        joined |= verb.key in english.STATIVE and "," in segment.opener and host.subject.key in ("i", "we")
        if _is_stative(verb) and turned and not (first.modal and joined):
            return
        if (first.tense == "past" and first.bare) or closed or first.tag == "VBZ" or not joined:
            # It cannot share this auxiliary: it is a dated plan of one's own, or an order.
            clause.real &= host.real and host.subject.key in ("i", "we") and bool(clause.times)
            return
    clause.real &= host.real
    verb.modal, verb.tense, verb.perfect = first.modal, first.tense, first.perfect
    if "or" in segment.opener or "nor" in segment.opener:
        verb.adverbs |= first.adverbs
