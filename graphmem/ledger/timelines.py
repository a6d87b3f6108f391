"""Loading all the claims that some claims can bear on, and no more."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from graphmem.ledger.definitions import rules_of
from graphmem.ledger.names import Names
from graphmem.model.rows import ClaimRow, FactRow, NamespaceRow
from graphmem.store.protocol import R, Reader, Select
from graphmem.timeline.derive import derive, event_end
from graphmem.timeline.rules import Rules
from graphmem.timeline.statements import state

LINE = ("subject", "relation")
PAIR = ("subject", "relation", "object")


class Strands(NamedTuple):
    """Parts of timelines: all of a holder's values of a relation, one value, or its events with one end."""

    lines: set[tuple[str, str]]
    pairs: set[tuple[str, str, str]]
    events: set[tuple[str, str, str, int]]

    def all_lines(self) -> set[tuple[str, str]]:
        """The lines, and those that the other strands are parts of."""
        return self.lines | {pair[:2] for pair in self.pairs} | {event[:2] for event in self.events}

    def selects(self, row: type[R], **options: Any) -> list[Select[R]]:
        """The claims or facts of the lines and the pairs."""
        return [Select(row, LINE, self.lines, **options), Select(row, PAIR, self.pairs, **options)]

    def event_claims(self) -> Select[ClaimRow]:
        """An event's claims are found by their reach, which is within two microseconds of its end."""
        keys = {(*pair, end + step) for *pair, end in self.events for step in (-1, 0, 1, 2)}
        return Select(ClaimRow, (*PAIR, "reach"), keys)

    def without(self, done: "Strands") -> "Strands":
        """Less those that are in `done`, or are parts of others."""
        lines, pairs = self.lines | done.lines, self.pairs | done.pairs
        return Strands(
            self.lines - done.lines,
            {pair for pair in self.pairs - done.pairs if pair[:2] not in lines},
            {e for e in self.events - done.events if e[:2] not in lines and e[:3] not in pairs},
        )


def strands_of(rows: Iterable[ClaimRow | FactRow], rules: Rules) -> Strands:
    """The strands that must be derived together with these claims or facts."""
    strands = Strands(set(), set(), set())
    for subject, own, object, wide, end in {_place(row, rules) for row in rows}:
        family = rules.family(own)
        ends = [(subject, object)]
        if object and any(rules[relation].symmetric for relation in family):
            ends.append((object, subject))
        if end is not None:
            strands.events.update((holder, own, other, end) for holder, other in ends)
        elif wide or rules.is_broad(own):
            strands.lines.update((holder, relation) for holder, _ in ends for relation in family)
        else:
            strands.pairs.update((holder, relation, other) for holder, other in ends for relation in family)
    return strands


def _place(row: ClaimRow | FactRow, rules: Rules) -> tuple[str, str, str, bool, int | None]:
    """Its triple, whether it is wide, and its end if it is an event at a single time."""
    wide = isinstance(row, ClaimRow) and row.wide
    if isinstance(row, ClaimRow) and row.kind == "happened" and row.stop is None and not wide:
        return row.subject, row.relation, row.object, False, event_end(state(row, rules)).at
    return row.subject, row.relation, row.object, wide, None


def load_timelines(
    reader: Reader, rules: Rules, seeds: Iterable[ClaimRow | FactRow], *, with_facts: bool = False
) -> tuple[dict[str, ClaimRow], dict[str, FactRow]]:
    """The stored claims, and if asked the stored facts, of every timeline that the seeds reach."""
    claims: dict[str, ClaimRow] = {}
    facts: dict[str, FactRow] = {}
    done = Strands(set(), set(), set())
    wanted = strands_of(seeds, rules).without(done)
    while any(wanted):
        done = Strands(done.lines | wanted.lines, done.pairs | wanted.pairs, done.events | wanted.events)
        backwards = [line for line in wanted.lines if rules[line[1]].symmetric]
        # One wide claim is enough to widen a pair or an event to its whole line.
        narrow = {(*line, True) for line in wanted.all_lines() - wanted.lines}
        claim_selects = [
            *wanted.selects(ClaimRow),
            Select(ClaimRow, ("object", "relation"), backwards),
            wanted.event_claims(),
            Select(ClaimRow, (*LINE, "wide"), narrow, limit=1),
        ]
        fact_selects = [
            *wanted.selects(FactRow),
            Select(FactRow, ("object", "relation"), backwards),
            Select(FactRow, (*PAIR, "holds_to"), wanted.events),
        ]
        found = reader.read(*claim_selects, *(fact_selects if with_facts else ()))
        fresh = [claim for claim in chain(*found[: len(claim_selects)]) if claim.id not in claims]
        claims.update((claim.id, claim) for claim in fresh)
        facts.update((fact.id, fact) for fact in chain(*found[len(claim_selects) :]))
        wanted = strands_of(fresh, rules).without(done)
    # A fact that only ends when an event does is no part of its strand.
    return claims, {id: fact for id, fact in facts.items() if _is_within(fact, done, claims)}


def _is_within(fact: FactRow, strands: Strands, claims: Mapping[str, ClaimRow]) -> bool:
    return (fact.subject, fact.relation, fact.object, fact.holds_to) not in strands.events or any(
        id in claims for id in fact.claims
    )


def facts_known(
    reader: Reader, header: NamespaceRow, seeds: Iterable[ClaimRow | FactRow], known_at: int
) -> list[FactRow]:
    """The seeds' timelines as the evidence recorded by `known_at` had them, under today's names and rules."""
    rules = rules_of(header)
    claims, _ = load_timelines(reader, rules, seeds)
    return named(Names(reader), derive((c for c in claims.values() if c.recorded <= known_at), rules))


def named(names: Names, facts: Sequence[FactRow], stored: Iterable[FactRow] = ()) -> list[FactRow]:
    """Freshly derived facts, with their entities' names filled in. Those in `stored` need no look-up."""
    shown = {k: n for f in stored for k, n in ((f.subject, f.subject_name), (f.object, f.object_name))}
    rows = names.rows({key for fact in facts for key in (fact.subject, fact.object)} - shown.keys())
    shown |= {key: row.name for key, row in rows.items() if row}
    return [
        fact._replace(subject_name=shown[fact.subject], object_name=shown[fact.object])
        for fact in facts
        if fact.subject in shown and fact.object in shown
    ]
