"""One entity's facts, as the claims of a batch that is not stored yet change them."""

from collections.abc import Iterable, Iterator, Sequence

from graphmem.ledger.familiar import latest_first
from graphmem.model.rows import ClaimRow, FactRow
from graphmem.timeline.append import stand_in
from graphmem.timeline.derive import derive
from graphmem.timeline.rules import Rules
from graphmem.timeline.statements import grouped

Family = frozenset[str]

# Past this many of a batch's claims in one family, its facts stand in for them, as they do for stored ones.
_REDERIVED = 12


class Outlook:
    """Good enough to resolve references by. Of the stored facts, it sees only the open ones change."""

    def __init__(self, entity: str, stored: Iterable[FactRow], rules: Rules) -> None:
        self._entity = entity
        self._rules = rules
        self._facts = latest_first(fact for fact in stored if fact.conflict != "lost")
        self._seen = 0
        self._partners: set[tuple[str, Family]] = set()
        self._claims: dict[Family, list[ClaimRow]] = {}
        self._derived: dict[Family, set[str]] = {}

    def after(self, claims: Sequence[ClaimRow]) -> list[FactRow]:
        """The facts, latest first. `claims` are those of the last call, and any that came since."""
        if len(claims) > self._seen:
            if not self._seen:
                self._partners.update(line for fact in self._facts for line in self._lines(fact))
            new, self._seen = self._relevant(claims[self._seen :]), len(claims)
            for family, told in grouped(new, lambda claim: [self._rules.family(claim.relation)]).items():
                self._add(family, told)
        return self._facts

    def _lines(self, row: ClaimRow | FactRow) -> list[tuple[str, Family]]:
        holders = (row.subject, row.object) if self._rules[row.relation].symmetric else (row.subject,)
        return [(holder, self._rules.family(row.relation)) for holder in holders]

    def _relevant(self, claims: Iterable[ClaimRow]) -> Iterator[ClaimRow]:
        """Those that name the entity, and those that can end a fact of which it is the object."""
        for claim in claims:
            if self._entity in (claim.subject, claim.object):
                self._partners.update(self._lines(claim))
                yield claim
            elif (
                self._partners and self._is_broad(claim) and not self._partners.isdisjoint(self._lines(claim))
            ):
                yield claim

    def _is_broad(self, claim: ClaimRow) -> bool:
        return claim.wide or self._rules.is_broad(claim.relation)

    def _add(self, family: Family, new: Sequence[ClaimRow]) -> None:
        if len(self._claims.get(family, ())) > _REDERIVED:
            del self._claims[family], self._derived[family]
        outdated = self._derived.get(family, set())
        broad, values = any(map(self._is_broad, new)), [{claim.subject, claim.object} for claim in new]
        met = [
            fact
            for fact in self._facts
            if fact.relation in family
            and fact.stop is None
            and fact.id not in outdated
            and (broad or {fact.subject, fact.object} in values)
        ]
        told = self._claims[family] = [*self._claims.get(family, ()), *map(stand_in, met), *new]
        derived = [
            fact
            for fact in derive(told, self._rules)
            if fact.conflict != "lost" and self._entity in (fact.subject, fact.object)
        ]
        outdated = outdated | {fact.id for fact in met}
        self._derived[family] = {fact.id for fact in derived}
        self._facts = latest_first([*(fact for fact in self._facts if fact.id not in outdated), *derived])
