"""Reading and embedding stored episodes again."""

from collections.abc import Callable, Sequence
from functools import partial

from graphmem.extraction.text import TextExtractor
from graphmem.ledger.definitions import rules_of
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import PENDING, READ_KINDS, Entry
from graphmem.ledger.intake import embed, take_in
from graphmem.ledger.reading import Books
from graphmem.ledger.requests import Request
from graphmem.ledger.revision import Revision
from graphmem.ledger.views import require_embedder
from graphmem.model.errors import InputError
from graphmem.model.rows import ClaimRow, EpisodeRow, FactRow, LinkRow, MentionRow
from graphmem.model.time import ALWAYS, FOREVER
from graphmem.store.protocol import Select, Transaction, having

_BATCH = 200


def reindex(desk: Desk, *, pending: bool, force: bool, progress: Callable[[int, int], None] | None) -> int:
    """Read episodes again, and return how many.

    Each batch is a transaction that stamps its episodes with this run's generation, so a run that was
    cut short goes on where it stopped.
    """
    if not force and (lost := _relations_without_pack(desk)):
        raise InputError(
            f"The facts of {', '.join(lost)} came from a pack that is not loaded, and would be lost. "
            "Load it (packs=, or --pack), or go on without it (force=True, or --force)."
        )
    stale = (PENDING, 0) if pending else (PENDING, desk.update(partial(_begin, desk)))
    (total,) = desk.count(Select(EpisodeRow, within={"generation": stale}))
    done, said = 0, ALWAYS
    failed: set[str] = set()
    while True:
        within = {"said": (said, FOREVER), "generation": stale}
        (page,) = desk.read(
            Select(EpisodeRow, within=within, order=("said", "seq"), limit=_BATCH + len(failed))
        )
        if not (page := [episode for episode in page if episode.id not in failed]):
            break
        entries = _read_again(desk, page)
        stored = desk.update(partial(_commit, desk, entries, pending))
        said = next((e.episode.said for e in entries if e.episode.id not in stored), page[-1].said)
        failed |= {entry.episode.id for entry in entries if entry.pending}
        done += len(stored)
        if progress:
            progress(done, max(done, total))
    if not pending:
        desk.update(partial(_finish, desk, stale[1]))
    return done


def _relations_without_pack(desk: Desk) -> list[str]:
    """The relations that have facts, and that came from a pack which is not loaded now."""
    header = Books(desk).header
    unknown = rules_of(header).relations.keys() - desk.vocabulary.relations.keys() - set(header.defined)
    (facts,) = desk.read(Select(FactRow, ("relation",), [(key,) for key in sorted(unknown)], limit=1))
    return [fact.relation for fact in facts]


def _begin(desk: Desk, transaction: Transaction) -> int:
    header, name = transaction.header, desk.embedder.name
    if header.reindexing != name:
        # While two models' vectors are mixed, the stored name must be neither's.
        embedder = header.embedder if header.embedder in ("", name) else f"{header.embedder} and {name}"
        header = header._replace(generation=header.generation + 1, reindexing=name, embedder=embedder)
        transaction.write([header])
    return header.generation


def _finish(desk: Desk, generation: int, transaction: Transaction) -> None:
    if transaction.header.generation == generation:
        transaction.write([transaction.header._replace(embedder=desk.embedder.name, reindexing="")])


def _read_again(desk: Desk, episodes: Sequence[EpisodeRow]) -> list[Entry]:
    # The text extractor reads no records, so with it alone their claims would be lost, not improved.
    kinds = ("message",) if all(isinstance(e, TextExtractor) for e in desk.extractors) else READ_KINDS
    by_call = {episode.id: Entry(episode) for episode in episodes if episode.kind not in kinds}
    claims, mentions, links = desk.read(
        *(having(row, "episode", by_call) for row in (ClaimRow, MentionRow, LinkRow))
    )
    for claim in claims:
        by_call[claim.episode].claims.append(claim)
    for mention in mentions:
        by_call[mention.episode].mentions.append(mention)
    for link in links:
        by_call[link.episode].sources.add(link.source)
    embed(desk, list(by_call.values()))
    read = iter(take_in(desk, desk, [Request(e, True) for e in episodes if e.id not in by_call]))
    return [by_call.get(episode.id) or next(read) for episode in episodes]


def _commit(desk: Desk, entries: Sequence[Entry], pending: bool, transaction: Transaction) -> set[str]:
    header = transaction.header
    if pending or header.reindexing != desk.embedder.name:
        require_embedder(header, desk.embedder, desk.store.location)
    ids = {id for entry in entries for id in (entry.episode.id, *entry.sources)}
    seqs = {row.id: row.seq for row in transaction.read(having(EpisodeRow, "id", ids))[0]}
    # Another writer may have forgotten or replaced an episode since it was read.
    entries = [entry for entry in entries if seqs.get(entry.episode.id) == entry.episode.seq]
    for entry in entries:
        entry.sources &= seqs.keys()
    revision = Revision(desk, transaction)
    revision.unread([entry.episode.id for entry in entries])
    for entry in entries:
        revision.add(entry)
    revision.commit()
    return set(revision.episodes)
