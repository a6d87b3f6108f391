"""Erasing episodes, and whatever rests on them."""

from collections.abc import Callable, Collection, Sequence

from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import READ_KINDS, Entry
from graphmem.ledger.intake import take_in
from graphmem.ledger.occurrences import episodes_about
from graphmem.ledger.reading import size
from graphmem.ledger.requests import Request, retraction
from graphmem.ledger.revision import Outcome, Revision
from graphmem.ledger.views import require_embedder
from graphmem.model.arguments import quoted
from graphmem.model.errors import NotFoundError
from graphmem.model.results import Counts
from graphmem.model.rows import ClaimRow, EpisodeRow, FactRow, LinkRow, MentionRow, NameRow, NamespaceRow
from graphmem.store.protocol import Lead, Reader, Transaction, having
from graphmem.timeline.statements import grouped


def forget_episodes(desk: Desk, ids: Sequence[str]) -> Counts:
    def find(reader: Reader) -> list[EpisodeRow]:
        episodes, facts = reader.read(having(EpisodeRow, "id", ids), having(FactRow, "id", ids))
        if not episodes:
            hint = (
                "It is a fact's: retract it, or forget its episodes."
                if facts
                else "`why` and `recall` show ids."
            )
            raise NotFoundError(f"No episode has the id {quoted(ids[0])}. {hint}")
        return episodes

    return _forget(desk, find)


def forget_entity(desk: Desk, name: str) -> Counts:
    def find(reader: Reader) -> list[EpisodeRow]:
        if episodes := episodes_about(reader, name):
            return episodes
        raise NotFoundError(f"No episode mentions {quoted(name)}. Check the spelling and the namespace.")

    return _forget(desk, find)


def _forget(desk: Desk, find: Callable[[Reader], list[EpisodeRow]]) -> Counts:
    outcome = desk.update(lambda t: erase(desk, Revision(desk, t), t, find(t)))
    desk.store.scrub()
    rows = outcome.dropped
    episodes = {row.id for row in rows if isinstance(row, EpisodeRow)}
    return Counts(
        episodes=len(episodes),
        claims=sum(isinstance(row, ClaimRow) and row.episode in episodes for row in rows),
        facts=len(outcome.before.keys() - outcome.after.keys()),
        entities=sum(isinstance(row, NameRow) and row.canonical for row in rows),
    )


def clear(desk: Desk) -> Counts:
    def work(transaction: Transaction) -> Counts:
        counts, old = size(transaction), transaction.header
        transaction.clear()
        transaction.write([NamespaceRow(recorded=old.recorded, seq=old.seq, epoch=old.epoch + 1)])
        return counts

    counts = desk.update(work)
    desk.store.scrub()
    return counts


def erase(
    desk: Desk,
    revision: Revision,
    transaction: Transaction,
    episodes: Collection[EpisodeRow],
    successors: Sequence[Entry] = (),
) -> Outcome:
    """Erase episodes, put `successors` in their place, and read again the episodes that leaned on them."""
    erased, dependants = _consequences(transaction, episodes)
    erased_ids = {episode.id for episode in erased}
    again = [_request_again(desk, transaction, episode, erased_ids) for episode in dependants]
    revision.erase(erased)
    revision.unread([episode.id for episode in dependants if episode.kind in READ_KINDS], keep_names=True)
    for entry in successors:
        revision.add(entry)
    first = revision.commit()
    if not dependants:
        return first
    # This reading must not see what was erased, so it is the one that happens under the lock.
    require_embedder(revision.header, desk.embedder, desk.store.location)
    entries = take_in(desk, transaction, again)
    second = Revision(desk, transaction, revision.header)
    second.unread([episode.id for episode in dependants])
    for entry in entries:
        second.add(entry)
    return first.then(second.commit())


def _request_again(desk: Desk, reader: Reader, episode: EpisodeRow, erased: set[str]) -> Request:
    """A dependant as it is to be read again. A retraction is worded anew from its other targets."""
    if episode.kind in READ_KINDS:
        return Request(episode, True)
    ((old,),) = reader.read(having(ClaimRow, "episode", [episode.id]))
    (claims,) = reader.read(having(ClaimRow, "episode", [e for e in old.target_episodes if e not in erased]))
    same = (
        c for c in claims if c.relation == old.relation and {c.subject, c.object} == {old.subject, old.object}
    )
    targets = tuple(c for c in claims if c.id in old.targets) or tuple(same)
    if not targets:
        return Request(episode._replace(text="Retracted."), True)
    request = retraction(desk, targets)
    return request._replace(episode=episode._replace(text=request.episode.text))


def _consequences(
    reader: Reader, episodes: Collection[EpisodeRow]
) -> tuple[list[EpisodeRow], list[EpisodeRow]]:
    """The episodes to erase, and in order of time those to read again."""
    erased = {episode.id: episode for episode in episodes}
    dependants: dict[str, EpisodeRow] = {}
    front = set(erased)
    while front:
        own = having(MentionRow, "episode", front & erased.keys())
        links, _, namesakes = reader.read(
            having(LinkRow, "source", front), own, having(MentionRow, "key", (), Lead(own, "key"))
        )
        ids = {link.episode for link in links} | _borrowers(namesakes, erased.keys())
        ids -= erased.keys() | dependants.keys()
        rows, own_links = reader.read(having(EpisodeRow, "id", ids), having(LinkRow, "episode", ids))
        sources = grouped(own_links, lambda link: [link.episode])
        front = set()
        for row in rows:
            if _goes_too(row, [link.source in erased for link in sources.get(row.id, ())]):
                erased[row.id] = row
                dependants.pop(row.id, None)
            elif row.kind in READ_KINDS or (row.kind == "retraction" and row.id in sources):
                dependants[row.id] = row
            else:
                continue
            front.add(row.id)
    return list(erased.values()), sorted(dependants.values(), key=lambda row: (row.said, row.seq))


def _goes_too(episode: EpisodeRow, sources_erased: list[bool]) -> bool:
    """What was made from an episode is erased with it. A retraction lasts while any target does."""
    if episode.kind in READ_KINDS:
        return False
    return any(sources_erased) and (episode.kind != "retraction" or all(sources_erased))


def _borrowers(mentions: Sequence[MentionRow], erased: Collection[str]) -> set[str]:
    """The episodes that use a name which, after the erasure, no episode spells out."""
    left = grouped((m for m in mentions if m.episode not in erased), lambda m: [m.key])
    return {m.episode for same in left.values() if all(m.borrowed for m in same) for m in same}
