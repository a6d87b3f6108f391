"""New claims on timelines that need not be loaded whole."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graphmem.ledger.timelines import LINE, PAIR, Strands, strands_of
from graphmem.model.rows import ClaimRow, FactRow
from graphmem.model.time import ALWAYS, FOREVER
from graphmem.store.protocol import Lead, Reader, Select, having, overlapping
from graphmem.timeline.append import append, can_append, earliest
from graphmem.timeline.insert import can_insert, confirm, insert, window
from graphmem.timeline.rules import Rules
from graphmem.timeline.statements import grouped

LONG = 50
"""A timeline with no more claims than this is as quick to derive whole as in part."""
_NEAR = 200
_FOLLOWING = 4
_WIDENINGS = 3
_WIDE = (*LINE, "wide")

Timeline = tuple[str, frozenset[str]]
Change = tuple[list[FactRow], list[FactRow]]
"""Some facts of a timeline, before and after."""


class Shortened(NamedTuple):
    before: list[FactRow]
    after: list[FactRow]
    left: list[ClaimRow]
    """The claims that need the full function. They share no timeline with the others."""


class _Tip(NamedTuple):
    """The stored rows that show whether new claims come after all that their timeline knows."""

    last_of_lines: list[ClaimRow]
    last_of_pairs: list[ClaimRow]
    last_wide: list[ClaimRow]
    attributes: list[ClaimRow]
    same_events: list[ClaimRow]
    deep_in_lines: list[ClaimRow]
    """A claim of each that is `LONG`."""
    deep_in_pairs: list[ClaimRow]
    open_in_lines: list[FactRow]
    open_in_pairs: list[FactRow]


class Foreseen(NamedTuple):
    """The rows for `tip_selects`, read before it was sure what the claims' names stand for."""

    selects: Sequence[Select[Any]]
    found: Sequence[list[Any]]


def take_short_cuts(
    reader: Reader, rules: Rules, claims: Sequence[ClaimRow], foreseen: Foreseen | None = None
) -> Shortened:
    """Derive what can be derived from a part of each timeline. The claims must be the last recorded."""
    timelines = grouped(claims, lambda claim: [_timeline(claim, rules)])
    tips: dict[Timeline, _Tip] = {}
    if selects := tip_selects(claims, rules):
        found = foreseen.found if foreseen and foreseen.selects == selects else reader.read(*selects)
        tips = {
            key: _Tip(*([] for _ in selects)) for key, told in timelines.items() if can_append(told, rules)
        }
        for number, rows in enumerate(found):
            for row in rows:
                tips[_timeline(row, rules)][number].append(row)
    result = Shortened([], [], [])
    for key, told in timelines.items():
        change = None
        if tip := tips.get(key):
            change = _append(tip, rules, told)
            if not change and (tip.deep_in_lines or tip.deep_in_pairs) and can_insert(told, rules):
                change = _insert(reader, rules, told)
        if change:
            result.before.extend(change[0])
            result.after.extend(change[1])
        else:
            result.left.extend(told)
    return result


def _timeline(row: ClaimRow | FactRow, rules: Rules) -> Timeline:
    """Rows that differ in this never bear on each other."""
    family = rules.family(row.relation)
    return "" if any(rules[relation].symmetric for relation in family) else row.subject, family


def tip_selects(claims: Sequence[ClaimRow], rules: Rules) -> list[Select[Any]]:
    """A select for each field of `_Tip`; none if no claim can be appended."""
    timelines = grouped(claims, lambda claim: [_timeline(claim, rules)])
    if not (hopeful := [claim for told in timelines.values() if can_append(told, rules) for claim in told]):
        return []
    strands = strands_of(hopeful, rules)
    lines = strands.all_lines()
    late, last = {"reach": (earliest(hopeful), FOREVER + 1)}, ("-reach",)
    undeclared = {(*line, True, True) for line in lines if not rules.is_single(line[1])}
    return [
        Select(ClaimRow, _WIDE, {(*line, False) for line in lines}, late, last, 1),
        Select(ClaimRow, PAIR, strands.pairs, late, last, 1),
        Select(ClaimRow, _WIDE, {(*line, True) for line in lines}, {}, last, 1),
        Select(ClaimRow, (*_WIDE, "single"), undeclared, limit=1),
        strands.event_claims(),
        *strands.selects(ClaimRow, limit=1, offset=LONG),
        *strands.selects(FactRow, within={"holds_to": (FOREVER, FOREVER + 1)}),
    ]


def _append(tip: _Tip, rules: Rules, claims: Sequence[ClaimRow]) -> Change | None:
    lines = strands_of(claims, rules).lines
    # A correction carries claims from one value to another, so after one the whole line counts.
    last = [c for c in tip.last_of_lines if tip.last_wide or (c.subject, c.relation) in lines]
    onset = earliest(claims)
    if tip.same_events or any(claim.reach >= onset for claim in (*last, *tip.last_of_pairs, *tip.last_wide)):
        return None
    # The claims must agree with the stored ones on which relations are attributes.
    attributes = {claim.relation for claim in claims if claim.single and not rules.is_single(claim.relation)}
    if attributes != {claim.relation for claim in tip.attributes}:
        return None
    before = list({fact.id: fact for fact in (*tip.open_in_lines, *tip.open_in_pairs)}.values())
    after = append(before, claims, rules)
    return None if after is None else (before, after)


def _insert(reader: Reader, rules: Rules, claims: Sequence[ClaimRow]) -> Change | None:
    subject, relation, object = claims[0].subject, claims[0].relation, claims[0].object
    strands = strands_of(claims, rules)
    by, key = (LINE, (subject, relation)) if strands.lines else (PAIR, (subject, relation, object))
    relatives = Strands(strands.lines - {key}, strands.pairs - {key}, set()).selects(ClaimRow, limit=1)
    claim_by, claim_keys = (_WIDE, [(*key, False), (*key, True)]) if strands.lines else (PAIR, [key])
    wide = [(subject, relation, True)] if strands.pairs or not rules.is_single(relation) else []
    obstacles = [*relatives, Select(ClaimRow, _WIDE, wide, limit=1)]
    first, last = window(claims, (), rules)
    for _ in range(_WIDENINGS):
        stretch = {"reach": (first, FOREVER + 1), "onset": (ALWAYS, last + 1)}
        beyond = {"holds_to": (last + 1, FOREVER + 1), "holds_from": (last + 1, FOREVER)}
        selects = (
            Select(FactRow, by, [key], overlapping(first - 1, last + 1), limit=_NEAR),
            Select(FactRow, by, [key], beyond, ("holds_from",), _FOLLOWING),
        )
        leads = (Lead(select, column, _NEAR) for select in selects for column in ("claims", "ended_by"))
        found: Any = reader.read(
            Select(ClaimRow, claim_by, claim_keys, stretch, limit=_NEAR),
            *selects,
            having(ClaimRow, "id", (), *leads),
            *obstacles,
        )
        near, around, following, evidence, *blocking = found
        if any(blocking) or max(len(near), len(around)) >= _NEAR or any(c.onset == ALWAYS for c in near):
            return None
        wider = window(claims, near, rules)
        if first <= wider[0] and wider[1] <= last:
            if len(following) == _FOLLOWING and all(fact.kind == "event" for fact in following):
                return None
            facts = [fact for fact in (*around, *following) if fact.kind == "state"]
            if confirmed := confirm(facts, claims, wider):
                return [confirmed[0]], [confirmed[1]]
            if any(max(len(fact.claims), len(fact.ended_by)) > _NEAR for fact in facts):
                return None
            after = insert(facts, [c for c in evidence if c.kind != "happened"], near, claims, rules)
            return None if after is None else (facts, after)
        first, last = min(first, wider[0]), max(last, wider[1])
    return None
