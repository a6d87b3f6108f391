"""Recording episodes: what `observe`, `add_fact`, `end_fact` and `retract` share."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from graphmem.ledger.definitions import rules_of, with_packs
from graphmem.ledger.desk import Desk, Glances
from graphmem.ledger.effects import effects
from graphmem.ledger.entries import Entry
from graphmem.ledger.erasure import erase
from graphmem.ledger.familiar import Familiar, Written
from graphmem.ledger.intake import EpisodeError, take_in
from graphmem.ledger.names import keys_of, name_selects
from graphmem.ledger.requests import Request
from graphmem.ledger.revision import Outcome, Revision
from graphmem.ledger.shortcuts import Foreseen, tip_selects
from graphmem.ledger.views import require_embedder, to_episode, to_fact
from graphmem.model.arguments import quoted
from graphmem.model.errors import ExtractionError, NotFoundError
from graphmem.model.fact import Fact
from graphmem.model.results import Receipt
from graphmem.model.rows import EpisodeRow, NamespaceRow
from graphmem.store.protocol import Select, Transaction, having

# A batch is one transaction. Larger ones gain little, and keep other writers waiting.
BATCH = 500
_BATCH_CHARACTERS = 2_000_000


class _SourceGoneError(Exception):
    """An episode that resolved a reference was forgotten while this batch was being read."""

    def __init__(self, ids: set[str]) -> None:
        self.ids = ids


class _Commit(NamedTuple):
    episodes: dict[str, EpisodeRow]
    receipts: dict[str, Receipt]
    written: Written | None = None
    """What it did, if it only added."""
    erased: bool = False
    """It replaced an episode."""


def record(desk: Desk, requests: Sequence[Request]) -> list[Receipt]:
    """Store the requests in order, a batch at a time."""
    receipts: list[Receipt] = []
    for batch in _batches(requests):
        try:
            receipts += _record_batch(desk, batch)
        except EpisodeError as error:
            done, ids, where = len(receipts), [request.episode.id for request in batch], ""
            # It may also be a stored episode, which is read again because its source is replaced.
            if len(requests) > 1 and error.episode_id in ids:
                index = done + ids.index(error.episode_id)
                where = f"Item {index + 1} of {len(requests)} (index {index}): "
            kept = (
                f"The first {done} items are stored; send the rest again." if done else "Nothing was written."
            )
            raise ExtractionError(f"{where}{error} {kept}") from error.__cause__
    return receipts


def _batches(requests: Sequence[Request]) -> Iterator[list[Request]]:
    batch: list[Request] = []
    seen: dict[str, EpisodeRow] = {}
    size = 0
    for request in requests:
        episode = request.episode
        replaces = episode.id in seen and not request.repeats(seen[episode.id])
        if batch and (replaces or len(batch) == BATCH or size > _BATCH_CHARACTERS):
            yield batch
            batch, seen, size = [], {}, 0
        batch.append(request)
        seen.setdefault(episode.id, episode)
        size += len(episode.text)
    if batch:
        yield batch


def _record_batch(desk: Desk, batch: Sequence[Request]) -> list[Receipt]:
    fresh: dict[str, Request] = {}
    for request in batch:
        fresh.setdefault(request.episode.id, request)
    episodes: dict[str, EpisodeRow] = {}
    if len(batch) > 1:
        # Finding repeats now saves reading and embedding them. For one episode it is not worth the trip.
        (stored,) = desk.read(having(EpisodeRow, "id", fresh))
        episodes = {row.id: row for row in stored if fresh[row.id].repeats(row)}
    written = _write(desk, [r for id, r in fresh.items() if id not in episodes], episodes)
    return [
        written.pop(id) if id in written else Receipt(episode=to_episode(episodes[id]), new=False)
        for id in (request.episode.id for request in batch)
    ]


def _write(desk: Desk, requests: Sequence[Request], episodes: dict[str, EpisodeRow]) -> dict[str, Receipt]:
    """Receipts for the requests that are new. `episodes` gains the stored row of every request."""
    gone: set[str] = set()
    familiar = desk.shelf.take(desk.namespace)
    while requests:
        entries = take_in(desk, Glances(desk), requests, familiar)
        for entry in entries:
            entry.sources -= gone
        try:
            commit = desk.update(partial(_commit, desk, requests, entries, _likely(desk, entries, familiar)))
        except _SourceGoneError as error:
            gone, familiar = gone | error.ids, Familiar()
            continue
        if commit.erased:
            desk.store.scrub()
        else:
            if commit.written:
                familiar.learn(commit.written)
            desk.shelf.put_back(desk.namespace, familiar)
        episodes.update(commit.episodes)
        return commit.receipts
    return {}


def _likely(desk: Desk, entries: Sequence[Entry], familiar: Familiar) -> list[Select[Any]]:
    """What one episode's claims will need to know, if its names stand for what they last did."""

    def entity(key: str) -> str:
        return (row.entity if (row := familiar.names.get(key)) else "") or key

    if len(entries) > 1:
        return []
    claims = [c._replace(subject=entity(c.subject), object=entity(c.object)) for c in entries[0].claims]
    return tip_selects(claims, rules_of(with_packs(familiar.header or NamespaceRow(), desk.vocabulary)))


def _commit(
    desk: Desk,
    requests: Sequence[Request],
    entries: Sequence[Entry],
    likely: Sequence[Select[Any]],
    transaction: Transaction,
) -> _Commit:
    ids = {entry.episode.id for entry in entries}
    sources = {source for entry in entries for source in entry.sources} - ids
    lookups = name_selects(keys_of(mention for entry in entries for mention in entry.mentions))
    found, *more = transaction.read(having(EpisodeRow, "id", ids | sources), *lookups, *likely)
    require_embedder(transaction.header, desk.embedder, desk.store.location)
    for guard in dict.fromkeys(request.guard for request in requests if request.guard):
        guard(transaction)
    rows = {row.id: row for row in found}
    if missing := sources - rows.keys():
        if origins := sorted(missing.intersection(id for request in requests for id in request.sources)):
            raise NotFoundError(f"Episode {quoted(origins[0])} is gone, so nothing made from it was written.")
        raise _SourceGoneError(missing)
    new = [
        e
        for e, r in zip(entries, requests, strict=True)
        if not (r.episode.id in rows and r.repeats(rows[r.episode.id]))
    ]
    if not new:
        return _Commit(rows, {})
    revision = Revision(desk, transaction)
    revision.names.take(lookups, more[: len(lookups)])
    if replaced := [rows[entry.episode.id] for entry in new if entry.episode.id in rows]:
        outcome = erase(desk, revision, transaction, replaced, new)
        rows |= revision.episodes
        return _Commit(rows, _receipts(new, rows, outcome), erased=True)
    revision.foreseen = Foreseen(likely, more[len(lookups) :])
    for entry in new:
        revision.add(entry)
    outcome = revision.commit()
    rows |= revision.episodes
    written = Written(
        transaction.header,
        revision.header,
        revision.names.seen(),
        [row.key for stored, row in revision.names.changes() if row and not stored],
        outcome.before,
        outcome.after,
        [mention._replace(seq=rows[e.episode.id].seq) for e in new for mention in e.mentions],
    )
    return _Commit(rows, _receipts(new, rows, outcome), written)


def _receipts(entries: Sequence[Entry], rows: dict[str, EpisodeRow], outcome: Outcome) -> dict[str, Receipt]:
    receipts = {
        e.episode.id: Receipt(episode=to_episode(rows[e.episode.id]), pending=e.pending) for e in entries
    }
    claims = {claim.id: claim for entry in entries for claim in entry.claims}
    by_relation = {claim.relation: claim for claim in claims.values()}
    by_subject = {(claim.subject, claim.relation): claim for claim in claims.values()}
    shown: dict[str, Fact] = {}
    for name, fact, claim_id in effects(outcome.before, outcome.after, claims):
        cause = claims.get(claim_id or "") or by_subject.get((fact.subject, fact.relation))
        cause = cause or by_relation.get(fact.relation)
        listed = getattr(receipts[cause.episode if cause else entries[-1].episode.id], name)
        if all(other.id != fact.id for other in listed[-3:]):
            listed.append(shown.get(fact.id) or shown.setdefault(fact.id, to_fact(fact)))
    return receipts
