"""Names, resolved claims and facts as the evidence alone gives them, and how the stored ones differ."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graphmem.language.names import name_key, relation_key
from graphmem.ledger.checking.evidence import Evidence, names_in
from graphmem.ledger.definitions import rules_of
from graphmem.ledger.names import Names
from graphmem.model.rows import ClaimRow, FactRow, MentionRow, NameRow, Row
from graphmem.store.protocol import Inspection, Query, Select
from graphmem.timeline.append import placed
from graphmem.timeline.derive import derive
from graphmem.timeline.statements import grouped


class Difference(NamedTuple):
    """A row as it is stored and as it should be. None is no row."""

    stored: Any
    derived: Any

    def __str__(self) -> str:
        name = _describe(self.derived or self.stored)
        if not (self.stored and self.derived):
            return f"{name} {'is missing' if self.derived else 'has no evidence'}"
        columns = zip(self.stored._fields, self.stored, self.derived, strict=True)
        return f"{name} differs in {', '.join(column for column, old, new in columns if old != new)}"


def differences(evidence: Evidence, store: Inspection) -> tuple[list[Difference], list[Difference], int]:
    """Those in names, mentions and claims, in that order; those in facts; and how many facts there are."""
    stored = {row.key: row for row in store.scan(NameRow)}
    made = evidence.missing_mentions()
    names = _names([*evidence.mentions, *made], stored)
    claims = [_resolved(claim, names, evidence) for claim in evidence.claims]
    resolving = [
        *(Difference(None, _pointed(mention, names, evidence)) for mention in made),
        *_changed(evidence.mentions, (_pointed(mention, names, evidence) for mention in evidence.mentions)),
        *_changed(evidence.claims, claims),
    ]
    # What is left of a lost episode stays as it is: a graph cannot write it again without the episode.
    resolving = [each for each in resolving if each.derived.episode in evidence.episodes]
    facts = {fact.id: fact for fact in _facts(claims, names, evidence)}
    count = sum(fact.conflict != "lost" for fact in facts.values())
    return [*_compare(stored.values(), names), *resolving], list(_compare(store.scan(FactRow), facts)), count


def _changed(stored: Iterable[Row], derived: Iterable[Row]) -> Iterator[Difference]:
    return (Difference(old, new) for old, new in zip(stored, derived, strict=True) if old != new)


def _compare(stored: Iterable[Row], derived: Mapping[Any, Row]) -> Iterator[Difference]:
    """For a table whose key is its first column."""
    left = dict(derived)
    for row in stored:
        if row != (wanted := left.pop(row[0], None)):
            yield Difference(row, wanted)
    yield from (Difference(None, row) for row in left.values())


class _Empty:
    """Implements `Reader`, for a namespace with no rows."""

    def read(self, *queries: Query[Any]) -> Any:
        return tuple([] for _ in queries)

    def count(self, *selects: Select[Any]) -> tuple[int, ...]:
        return (0,) * len(selects)


def _names(mentions: Sequence[MentionRow], stored: Mapping[str, NameRow]) -> dict[str, NameRow]:
    """Of the stored names only the merges are evidence, with the spelling of a target that nobody says."""
    into = {key: row.merged_into for key, row in stored.items() if row.merged_into}

    def spelling(key: str) -> str:
        return (stored[key].name if key in stored else None) or key

    def depth(key: str) -> int:
        seen = set()
        while key in into and key not in seen:
            seen.add(key)
            key = into[key]
        return len(seen)

    names = Names(_Empty())
    names.absorb(mentions)
    for key in into:
        names.merge(key, key, spelling(key))
    # A merge makes its target stand alone, so A goes into B before B goes into C.
    for key in sorted(into, key=lambda key: (-depth(key), key)):
        names.merge(key, into[key], spelling(into[key]))
    names.settle()
    return {row.key: row for _, row in names.changes() if row}


def _entity(key: str, names: Mapping[str, NameRow]) -> str:
    return names[key].entity if key in names else ""


def _pointed(mention: MentionRow, names: Mapping[str, NameRow], evidence: Evidence) -> MentionRow:
    episode = evidence.episodes.get(mention.episode) or mention
    entity = _entity(mention.key, names)
    return mention._replace(entity=entity, session=episode.session, said=episode.said, seq=episode.seq)


def _resolved(claim: ClaimRow, names: Mapping[str, NameRow], evidence: Evidence) -> ClaimRow:
    subject, object, replaces = (_entity(name_key(name), names) for name in names_in(claim))
    episode = evidence.episodes.get(claim.episode) or claim
    row = claim._replace(
        subject=subject,
        relation=relation_key(claim.written[1]),
        object=object,
        replaces=replaces,
        said=episode.said,
        recorded=episode.recorded,
        offset=episode.offset,
    )
    row = placed(row)
    return claim if row == claim else row


def _facts(claims: Iterable[ClaimRow], names: Mapping[str, NameRow], evidence: Evidence) -> Iterator[FactRow]:
    rules = rules_of(evidence.header)
    for family in grouped(claims, lambda claim: [rules.family(claim.relation)]).values():
        for fact in derive(family, rules):
            yield fact._replace(subject_name=names[fact.subject].name, object_name=names[fact.object].name)


def _describe(row: Row) -> str:
    if isinstance(row, FactRow):
        return f"fact {row.id} ({row.subject} {row.relation} {row.object})"
    if isinstance(row, MentionRow):
        return f"the mention of {row.name} in episode {row.episode}"
    return f"the name {row.key}" if isinstance(row, NameRow) else f"claim {row[0]}"
