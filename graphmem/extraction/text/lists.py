"""Fold "X, Y and Z" and "a cat named Miso" into one noun phrase each."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.extraction.text import english
from graphmem.extraction.text.items import Item, Nominal, Verb

_BOUNDARIES = ("comma", "conj", "sub", "wh", "stop")


def fold_lists(items: Sequence[Item]) -> list[Item]:
    """The same pieces, with each list under its first member."""
    folded: list[Item] = []
    position = 0
    while position < len(items):
        item = items[position]
        folded.append(item)
        if isinstance(item, Nominal):
            start = position
            item.others, position = _rest_of_list(items, start, item)
            item.joint = items[items.index(item.others[-1], start) - 1].key if item.others else ""
            for member in item.others:
                if item.det == "the" and not (member.det or member.owner or member.name or member.pronoun):
                    member.det = "the"
        position += 1
    return _fold_namings(folded)


def _fold_namings(items: Sequence[Item]) -> list[Item]:
    folded: list[Item] = []
    for item in items:
        if isinstance(item, Nominal) and (item.name or not item.det) and len(folded) > 1:
            head, verb = folded[-2:]
            naming = isinstance(verb, Verb) and verb.participle and verb.key in english.NAMING
            described = head.members[-1] if isinstance(head, Nominal) else None
            if naming and isinstance(head, Nominal) and described and described.words and not described.name:
                named_role = described.det == "the" and not item.name
                titled = all(word.key.rstrip(".") in english.TITLES for word in item.words)  # "Miss Pearl"
                if not item.pronoun and not named_role and (titled or not item.name):
                    described.name = item.words + item.name
                    head.others = head.others + [
                        replace(described, name=each.name, others=[]) if each.name else each
                        for each in item.others
                    ]
                    folded.pop()
                    continue
        folded.append(item)
    return folded


def _rest_of_list(items: Sequence[Item], start: int, first: Nominal) -> tuple[list[Nominal], int]:
    """The other members of a list that starts here, and the position of its last."""
    members: list[Nominal] = []
    closed: tuple[list[Nominal], int] = ([], start)
    position = start + (first.version is not None)
    while position + 2 < len(items) and items[position + 1].kind in ("comma", "conj"):
        step = (
            3 if items[position + 1].kind == "comma" and items[position + 2].kind == "conj" and members else 2
        )
        joint = items[position + step - 1]
        member = items[position + step] if position + step < len(items) else None
        if not isinstance(member, Nominal) or joint.key not in (",", "and", "or", "plus", "nor"):
            break
        if not _are_alike(first, member, joint) or (closed[0] and not _are_alike(members[-1], member, joint)):
            break
        if (
            start
            and items[start - 1].kind == "prep"
            and first.name
            and not first.words
            and not first.det
            and member.owner
            and not member.name
        ):
            break  # "at Lipa and her manager ..."
        members.append(member)
        position += step + (member.version is not None)
        if joint.kind == "conj":
            if _starts_a_clause(items, start, position):
                break
            closed = (list(members), position)
        elif len(members) > 1 and position == len(items) - 1 and all(each.name for each in (first, *members)):
            closed = (list(members), position)
    return closed


def _are_alike(first: Nominal, member: Nominal, joint: Item) -> bool:
    if joint.kind == "comma":
        # A description and a name with a comma between them are one thing.
        return not member.pronoun and not first.pronoun and not _is_apposition(first, member)
    return not (first.name and not first.det and not first.words and member.det in ("a", "an") and member.of)


def _is_apposition(first: Nominal, member: Nominal) -> bool:
    described = not first.name and bool(first.owner or first.det or first.words[0].kind == "number")
    if (member.name and not member.words and not member.det) or _is_coined(member):
        return described
    return bool(first.name and not first.det and not member.name and (member.det or member.owner))


def _is_coined(nominal: Nominal) -> bool:
    return len(nominal.words) == 1 and not nominal.words[0].common and not nominal.det and not nominal.owner


def _starts_a_clause(items: Sequence[Item], start: int, last: int) -> bool:
    """Whether the noun phrase after "and" is the subject of a clause, and not the end of a list."""
    before = []
    for item in reversed(items[:start]):
        if item.kind in _BOUNDARIES:
            break
        before.append(item)
    verb = next((item for item in before if isinstance(item, Verb)), None)
    after = [item for item in items[last + 1 : last + 4] if item.kind not in ("adv", "time", "not")]
    member = items[last]
    if not before or (verb is None and before[0].kind != "prep"):
        return False
    if member.key in english.SUBJECT_PRONOUNS or (
        after and isinstance(after[0], Verb) and _is_finite(after[0])
    ):
        return verb is None or verb.key not in english.DOUBT_VERBS
    # "Ana works on Orchid and Bo on Banyan."
    return bool(after) and before[0].kind == "prep" and after[0].key == before[0].key


def _is_finite(verb: Verb) -> bool:
    return not verb.infinitive and verb.tag not in ("VBG", "VBN")
