"""The short cut for plain news that arrives late, and belongs in the middle of a long timeline.

Such news can change only the facts around it. So `derive` runs on the claims of those, and is believed
only if the same claims without the news give the stored facts.
"""

from collections.abc import Collection, Sequence

from graphmem.model.rows import ClaimRow, FactRow
from graphmem.model.time import ALWAYS
from graphmem.timeline.derive import derive
from graphmem.timeline.rules import Rules
from graphmem.timeline.statements import Statement, state

Window = tuple[int, int]
"""The first and the last instant of a stretch of valid time."""

# A bound can move to just after its period.
_MARGIN = 2


def can_insert(claims: Sequence[ClaimRow], rules: Rules) -> bool:
    """Whether these claims of one subject are the kind that the short cut takes."""
    first = claims[0]
    rule = rules[first.relation]
    return not (rule.symmetric or rule.timeless) and all(
        claim.onset != ALWAYS
        and claim.kind != "happened"
        and claim.relation == first.relation
        and (claim.object == first.object or rules.is_broad(first.relation))
        for claim in claims
    )


def window(new: Sequence[ClaimRow], stored: Collection[ClaimRow], rules: Rules) -> Window:
    """The time that new claims speak of, with that of each stored one whose bounds they can move."""
    linked = [state(claim, rules) for claim in new]
    rest = [state(claim, rules) for claim in stored if claim.kind != "happened"]
    for s in linked:
        linked += [other for other in rest if _are_linked(s, other)]
        rest = [other for other in rest if not _are_linked(s, other)]
    return min(s.start.at for s in linked) - _MARGIN, max(map(_until, linked)) + _MARGIN


def _until(s: Statement) -> int:
    return max(s.start.until, s.stop.until) if s.dated_stop else s.start.until


def _are_linked(a: Statement, b: Statement) -> bool:
    if a.value == b.value:
        return a.start.at < _until(b) and b.start.at < _until(a)
    return a.start.at < b.start.until and b.start.at < a.start.until


def confirm(
    facts: Collection[FactRow], new: Sequence[ClaimRow], around: Window
) -> tuple[FactRow, FactRow] | None:
    """A fact before and after `new`, if they only say it again while it alone holds. It needs no evidence."""
    first, last = around
    touched = [fact for fact in facts if fact.holds_from <= last and first <= fact.holds_to]
    if len(touched) != 1:
        return None
    (fact,) = touched
    if fact.start is None or not fact.start < first <= last < fact.holds_to:
        return None
    if any(claim.object != fact.object or claim.stop is not None for claim in new):
        return None
    told = sorted(new, key=lambda claim: (claim.recorded, claim.place, claim.id))
    return fact, fact._replace(
        claims=fact.claims + tuple(claim.id for claim in told),
        episodes=fact.episodes + tuple(dict.fromkeys(claim.episode for claim in told)),
    )


def insert(
    facts: Collection[FactRow],
    evidence: Collection[ClaimRow],
    near: Collection[ClaimRow],
    new: Sequence[ClaimRow],
    rules: Rules,
) -> list[FactRow] | None:
    """`facts` as they stand after `new`, and the new facts; None if the full function is needed.

    `facts` are the states that touch the `window` and the next to start, and `evidence` the claims that state
    or end them. `near` are the claims whose onset and reach overlap the window.
    """
    stating = {id for fact in facts for id in fact.claims}
    if any(fact.conflict == "overlaps" for fact in facts) or any(claim.wide for claim in evidence):
        return None
    if any(claim.onset == ALWAYS or (claim.kind != "happened" and claim.id not in stating) for claim in near):
        return None
    before, after = set(derive(evidence, rules)), set(derive([*evidence, *new], rules))
    stored = {fact._replace(subject_name="", object_name="") for fact in facts}
    # The rest come from claims that are here only as what ended a fact, and so are not whole.
    rest = before - stored
    if not (stored <= before and rest <= after):
        return None
    return sorted(after - rest)
