"""The short cut for claims that come after everything that their timeline knows.

Such claims can meet only the facts that are still open. So each open fact stands in for all of its
claims, `derive` runs on those few, and the cost does not grow with the timeline.
"""

from collections.abc import Sequence

from graphmem.model.rows import ClaimRow, FactRow
from graphmem.model.time import ALWAYS
from graphmem.timeline.derive import derive
from graphmem.timeline.rules import Rules
from graphmem.timeline.statements import CLOSERS, by_value, mark, state


def is_wide(claim: ClaimRow) -> bool:
    """Whether a claim can touch values other than its own, whatever its relation's rules."""
    return not claim.object or claim.single or claim.kind in ("corrects", "retracts")


def reach(claim: ClaimRow) -> int:
    """The last instant at which a claim can affect how a later one is read."""
    # A bound can move to just after a statement, so what was said at one instant reaches the next.
    instants = []
    if claim.start is not None:
        start = mark(claim.start, claim.start_precision, claim.start_offset)
        instants.append(start.until - (not start.covers(claim.said)))
    if claim.stop is not None:
        instants.append(mark(claim.stop, claim.stop_precision, claim.stop_offset).until + 1)
    if claim.start is None or is_wide(claim) or claim.kind in ("since", "denies", "cancels", "ends"):
        instants.append(claim.said + 2)
    return max(instants)


def placed(claim: ClaimRow) -> ClaimRow:
    """A claim with the columns that say which others it can bear on."""
    return claim._replace(wide=is_wide(claim), reach=reach(claim), onset=_onset(claim))


def _onset(claim: ClaimRow) -> int:
    """Only plain news of the past or present has a bounded one: an end can close a span of any age."""
    start = claim.said if claim.start is None else claim.start
    plain = claim.kind in ("holds", "starts", "during", "happened") and not is_wide(claim)
    ended = claim.stop is None or (claim.start is not None and start <= claim.stop <= claim.said)
    return start if plain and ended and start <= claim.said else ALWAYS


def earliest(claims: Sequence[ClaimRow]) -> int:
    """The first instant that any of the claims speaks of, or was said at."""
    return min(t for claim in claims for t in (claim.said, claim.start, claim.stop) if t is not None)


def can_append(claims: Sequence[ClaimRow], rules: Rules) -> bool:
    """Whether these are the kind of claims that the short cut takes."""
    relations = {member for claim in claims for member in rules.family(claim.relation)}
    # A symmetric relation that is broad ties the timelines of many subjects together.
    return not (
        any(not claim.object or claim.kind in ("cancels", "corrects", "retracts") for claim in claims)
        or any(
            claim.single and (claim.kind == "happened" or rules[claim.relation].symmetric) for claim in claims
        )
        or any(rules[r].timeless or (rules[r].symmetric and len(rules.family(r)) > 1) for r in relations)
        or any(rules[r].symmetric and rules.is_broad(r) for r in relations)
    )


def append(open_facts: Sequence[FactRow], claims: Sequence[ClaimRow], rules: Rules) -> list[FactRow] | None:
    """`open_facts` as they stand after `claims`, and the new facts; None if the full function is needed.

    The claims must pass `can_append` and be recorded last, and no earlier claim of their timelines may
    reach their `earliest`.
    """
    stand_ins = [stand_in(fact) for fact in open_facts]
    held = {state(claim, rules).value for claim in stand_ins}
    for value, same in by_value(state(claim, rules) for claim in claims).items():
        ends = any(s.kind in CLOSERS for s in same)
        # These can bear on a fact that is already closed, or turn on how the open one came about.
        if (ends and len(same) > 1) or (value not in held and (ends or rules[value[1]].ends_with)):
            return None
    before = {fact.id: fact for fact in open_facts}
    return [_joined(before[f.id], f) if f.id in before else f for f in derive([*stand_ins, *claims], rules)]


def stand_in(fact: FactRow) -> ClaimRow:
    """One claim that opens an open fact."""
    assert fact.start is not None
    triple = (fact.subject, fact.relation, fact.object)
    written = (fact.subject_name, fact.relation_name, fact.object_name)
    return ClaimRow(
        fact.id,
        fact.episodes[0],
        -1,
        "starts",
        *triple,
        fact.start,
        fact.recorded,
        start=fact.start,
        written=written,
    )


def _joined(old: FactRow, new: FactRow) -> FactRow:
    return old._replace(
        stop=new.stop,
        stop_precision=new.stop_precision,
        stop_offset=new.stop_offset,
        holds_to=new.holds_to,
        conflict=new.conflict or old.conflict,
        claims=old.claims + new.claims[1:],
        episodes=old.episodes + new.episodes[1:],
        ended_by=new.ended_by + old.ended_by,
    )
