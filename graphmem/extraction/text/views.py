"""The ways to look at a clause, so that one phrase in a pack covers its active, passive and nominal forms."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause, direct_object, pronoun
from graphmem.extraction.text.items import Item, Nominal
from graphmem.extraction.wording import OWNS

_BE = Item("word", "be")
_OWNER_PREPOSITIONS = ("of", "for", "on", "to")


class View(NamedTuple):
    """A clause in the order of a wording: a subject, a first word, and the rest."""

    subject: Nominal | None
    head: str
    tail: list[Item]
    passive: bool = False
    description: Nominal | None = None
    """The noun that states the relation: "my former boss"."""


def views_of(clause: Clause) -> Iterator[View]:
    """Every reading of a clause."""
    verb, subject, direct = clause.verb, clause.subject, direct_object(clause.tail)
    head = "be" if verb.key in english.LINKING else "have" if verb.written == "have got" else verb.key
    if subject.version and subject.version in clause.about:
        yield View(subject, verb.key, [subject.version, *clause.tail])
    if subject.shape == "version" and subject.of and any(item.key in ("live", "out") for item in clause.tail):
        yield View(subject.of, head, [subject, *clause.tail])  # "v2 of billing-api is live"
    if not verb.passive:
        yield from _active(clause, head, direct)
    subjectless = verb.bare and not subject.key and not subject.name
    if verb.passive or (verb.participle and (direct is None or subjectless)):
        yield from _passive(clause, direct)
    if head == "be" and direct and direct.name and not direct.words and subject.words and not subject.name:
        # "Our nurse is Ana" is "Ana is our nurse".
        yield View(direct, head, [subject, *clause.about, *clause.after(direct)])
    yield from _owned_subject(clause, head)
    yield from _owned_nouns(clause, head, direct if direct and direct.words else None)


def _active(clause: Clause, head: str, direct: Nominal | None) -> Iterator[View]:
    verb, subject, tail = clause.verb, clause.subject, clause.tail
    yield View(subject, head, _with_employer(tail, direct) if head in ("be", "become") else tail)
    # A wording may ask for one form of its verb: "seeing Tom" is not "see Tom".
    if verb.written not in (verb.key, "is", "'s"):
        yield View(subject, verb.written, tail)
    if verb.written == "have got" and (clause.times or "just" in verb.adverbs):
        yield View(subject, "get", tail)


def _passive(clause: Clause, direct: Nominal | None) -> Iterator[View]:
    """A passive as it stands ("be based in"), and turned into its active form."""
    verb, subject, tail = clause.verb, clause.subject, clause.tail
    for auxiliary in ("be", "get") if verb.got else ("be",):
        yield View(subject, auxiliary, [Item("word", verb.written), *tail], passive=True)
    by = next((at for at, item in enumerate(tail[:-1]) if item.key == "by" and item.kind == "prep"), None)
    if by is not None and isinstance(agent := tail[by + 1], Nominal):
        yield View(agent, verb.key, [subject, *tail[:by], *tail[by + 2 :]], passive=True)
    elif verb.passive or direct is None:
        # "Version 2 of billing-api was released"
        rest = clause.about if subject.shape == "version" else filter(None, [subject.version])
        yield View(None, verb.key, [subject, *rest, *tail], passive=True)


def _owned_nouns(clause: Clause, head: str, direct: Nominal | None) -> Iterator[View]:
    """The nouns after the verb that may state a relation of their owner."""
    if direct and not direct.name and head in ("be", "become"):
        yield from _owned_complement(clause, direct)
    for before, noun in pairwise(clause.tail):
        if (
            before.key == "as"
            and isinstance(noun, Nominal)
            and (noun.owner or noun.inner_name)
            and not noun.name
        ):
            for owner, _ in _owners(noun, [], "it"):  # "Ana took over as my manager"
                yield View(owner, OWNS, [noun, _BE, clause.subject], description=noun)
    if direct and not direct.name and (head in english.CHANGING or head in english.CLEARING):
        for owner, rest in _owners(direct, clause.after(direct), "it"):  # "I removed its due date"
            yield View(owner, OWNS, [direct, Item("word", head), *rest], description=direct)
    if direct and head in english.POSSESSING:
        yield from _possessed(clause, direct)


def _with_employer(tail: list[Item], direct: Nominal | None) -> list[Item]:
    """Read "Norvik's designer" as "the designer in Norvik"."""
    if direct and direct.owner and direct.owner.key not in english.I | english.WE | english.HE_OR_SHE:
        # "In" takes only what is known to be a firm. Whatever has a CFO is one.
        chief = any(
            word.key == "chief" or (word.text.isupper() and word.key[0] == "c")
            for word in direct.words or direct.name
        )
        return [*tail, Item("prep", "at" if chief else "in"), direct.owner]
    return tail


def _owners(noun: Nominal, after: list[Item], implied: str) -> Iterator[tuple[Nominal, list[Item]]]:
    """Who a noun may belong to, each with what is left of the pieces after it."""
    if noun.owner:
        yield noun.owner, after
        return
    first = after[1] if len(after) > 1 else None
    if isinstance(first, Nominal) and after[0].key in _OWNER_PREPOSITIONS:
        yield first, after[2:]
    if noun.det in ("a", "an") and (noun.key in english.NEWBORNS or noun.key in english.GENDERS):
        return  # "A Lagos baby" is not the child of Lagos.
    if inner := noun.inner_name:
        end = noun.words.index(inner[-1]) + 1
        rest = [word for word in noun.words[end:-1] if word.kind != "adj"]  # "OPS-7 due date"
        named = Nominal("nominal", "", name=inner)
        yield (
            (Nominal("nominal", rest[-1].lemma, noun.words[:end] + rest, det="the") if rest else named),
            after,
        )
    elif (
        noun.det not in ("a", "an")
        and not noun.of
        and not (noun.det == "the" and noun.key in english.GENDERS)
    ):
        yield pronoun(implied), after


def _owned_subject(clause: Clause, head: str) -> Iterator[View]:
    """ "My boss is Ana", "the deadline for the report moved to May"."""
    subject, verb = clause.subject, clause.verb
    if subject.words and not subject.name:
        for owner, rest in _owners(subject, clause.about, ""):
            yield View(owner, OWNS, [subject, Item("word", head), *clause.tail, *rest], description=subject)
            if verb.passive or verb.participle:
                yield View(
                    owner,
                    OWNS,
                    [subject, _BE, Item("word", verb.written), *clause.tail, *rest],
                    description=subject,
                )


def _owned_complement(clause: Clause, noun: Nominal) -> Iterator[View]:
    """ "Ana is my boss", "today is my last day at Lipa"."""
    position = clause.tail.index(noun)
    before, after = clause.tail[:position], clause.tail[position + 1 :]
    subject = clause.subject
    empty = subject.pronoun and subject.key in ("", "it", "this", "that")
    for owner, rest in _owners(noun, after, "" if empty else "it"):
        yield View(owner, OWNS, [noun, _BE, *([] if empty else [subject]), *rest, *before], description=noun)


def _possessed(clause: Clause, noun: Nominal) -> Iterator[View]:
    """ "I have a sister named Ana", "the team has no lead"."""
    for member in noun.members:
        bare = replace(member, name=[], others=[], same=None, det="")
        rest = clause.tail[clause.tail.index(noun) + 1 :]
        if member.name or member.same:
            value = [replace(member, others=[])]
        elif member.det in ("no", "any") or clause.negated or "no_longer" in clause.adverbs:
            value = [pronoun("nothing" if member.det == "no" else "anything")]
        else:
            unnamed = (
                member is noun and noun.det in ("a", "an") and not any(each.key == "of" for each in rest[:1])
            )
            value = [member] if unnamed else []
        yield View(clause.subject, OWNS, [bare, _BE, *value, *rest], description=member)
