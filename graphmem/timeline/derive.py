"""The function that everything rests on: from a set of claims to the facts that they amount to."""

from collections import Counter
from collections.abc import Iterable

from graphmem.model.rows import ClaimRow, FactRow
from graphmem.model.time import ALWAYS, FOREVER
from graphmem.timeline.bounds import move_ends, move_starts, sharpen_nested
from graphmem.timeline.followers import implied_ends
from graphmem.timeline.neighbours import compare_rivals
from graphmem.timeline.plans import aim_bare_ends, drop_abandoned_plans
from graphmem.timeline.revisions import (
    apply_corrections,
    apply_retractions,
    drop_outdated,
    keep_last_timeless,
)
from graphmem.timeline.rules import Rules
from graphmem.timeline.spans import Span
from graphmem.timeline.statements import Mark, Rivalry, Statement, grouped, state
from graphmem.timeline.sweep import sweep


def derive(claims: Iterable[ClaimRow], rules: Rules) -> list[FactRow]:
    """The facts of some claims, in order of id. The order of the claims changes nothing."""
    statements = sorted((state(claim, rules) for claim in claims), key=lambda s: s.order)
    rivalry = Rivalry(statements, rules)
    statements = apply_retractions(apply_corrections(statements, rivalry))
    events = [s for s in statements if s.kind == "happened"]
    statements = keep_last_timeless([s for s in statements if s.kind != "happened"], rules)
    statements = drop_abandoned_plans(aim_bare_ends(statements), rivalry)
    sharpen_nested(statements, rivalry)
    statements = drop_outdated(statements, rivalry)
    move_starts(statements, rivalry)
    move_ends(statements)

    spans: list[Span] = []
    depths = {relation: rules.depth(relation) for relation in {s.relation for s in statements}}
    for _, level in sorted(grouped(statements, lambda s: [depths[s.relation]]).items()):
        spans += sweep(level, list(implied_ends(level, spans, statements, rules)), rivalry)
    compare_rivals(spans, rivalry)

    facts = [_fact(span, "state", rules) for span in spans]
    facts += [_fact(span, "event", rules) for span in _event_spans(events)]
    return sorted(_with_distinct_ids(facts))


def _event_spans(events: list[Statement]) -> list[Span]:
    """One span for each thing that happened at one time. Events end nothing (rule 15)."""
    spans = []
    for told in grouped(events, lambda s: [(s.value, s.dated_start, s.start[:2], event_end(s).at)]).values():
        first = told[0]
        spans.append(Span(first, first.start if first.dated_start else None, event_end(first), openers=told))
    return spans


def event_end(s: Statement) -> Mark:
    """The end of the period in which something happened; for an undated event, when it was told."""
    last = s.stop if s.dated_stop else s.start
    return last._replace(at=last.until) if s.dated_start or s.dated_stop else last


def _fact(span: Span, kind: str, rules: Rules) -> FactRow:
    first, start, stop = span.first, span.start, span.stop
    named_ends = (s for s in span.closers if s.kind == "ends" and s.row.object)
    support = sorted({s.row for s in (*span.openers, *named_ends)}, key=lambda c: (c.recorded, c.place, c.id))
    stopper = [span.stopper] if span.stopper and span.stopper not in span.openers else []
    return FactRow(
        id=support[0].id,
        kind=kind,
        subject=first.subject,
        relation=first.relation,
        object=first.object,
        start=start.at if start else None,
        start_precision=start.precision if start else None,
        start_offset=start.offset if start else 0,
        stop=stop.at if stop else None,
        stop_precision=stop.precision if stop else None,
        stop_offset=stop.offset if stop else 0,
        holds_from=start.at if start else max(span.floor, ALWAYS),
        holds_to=stop.at if stop else FOREVER,
        recorded=support[0].recorded,
        conflict="lost" if kind == "state" and span.lost else "overlaps" if span.overlaps else "",
        claims=tuple(claim.id for claim in support),
        episodes=tuple(dict.fromkeys(claim.episode for claim in support)),
        started_by=first.row.id if span.openers else "",
        ended_by=tuple(dict.fromkeys(s.row.id for s in (*stopper, *span.closers))),
        relation_name=rules[first.relation].name or (first.row.written[1:2] or (first.relation,))[0],
    )


def _with_distinct_ids(facts: list[FactRow]) -> Iterable[FactRow]:
    """A correction or a "since" can be the first claim of two intervals. The later one gets a suffix."""
    uses: Counter[str] = Counter()
    for fact in facts:
        uses[fact.id] += 1
        yield fact if uses[fact.id] == 1 else fact._replace(id=f"{fact.id}.{uses[fact.id]}")


def claim_id_of(fact_id: str) -> str:
    """The id of the claim that a fact is named after."""
    return fact_id.partition(".")[0]
