"""The slow half of a write, which needs no lock: extracting and embedding."""

from collections.abc import Sequence

from graphmem.extraction.protocol import BatchExtractor, Extractor
from graphmem.ledger.context import BatchContext
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import READ_KINDS, Entry, make_entry
from graphmem.ledger.familiar import Familiar
from graphmem.ledger.passages import cut, with_names
from graphmem.ledger.requests import Request
from graphmem.ledger.views import to_episode
from graphmem.model.arguments import quoted
from graphmem.model.claim import Claim, Mention
from graphmem.model.episode import Episode
from graphmem.model.errors import ExtractionError, ModelError, StoreError, UnavailableError
from graphmem.store.protocol import Reader

# An embedder remembers a few hundred texts, so an extractor and the passages can share one encoding.
_SLICE = 256


class EpisodeError(ExtractionError):
    """An extractor failed on the episode with this id."""

    def __init__(self, message: str, episode_id: str = "") -> None:
        super().__init__(message)
        self.episode_id = episode_id


def take_in(
    desk: Desk, reader: Reader, requests: Sequence[Request], familiar: Familiar | None = None
) -> list[Entry]:
    """An entry for each request, read in order."""
    context = BatchContext(reader, desk.vocabulary, (r.episode for r in requests), familiar or Familiar())
    slices = (requests[first : first + _SLICE] for first in range(0, len(requests), _SLICE))
    return [entry for some in slices for entry in _take_slice(desk, context, some)]


def _take_slice(desk: Desk, context: BatchContext, requests: Sequence[Request]) -> list[Entry]:
    unread = {
        r.episode.id: to_episode(r.episode)
        for r in requests
        if r.episode.kind in READ_KINDS and r.episode.role not in desk.silent_roles
    }
    extractors = [_prepared(extractor, list(unread.values())) for extractor in desk.extractors if unread]
    entries = []
    for request in requests:
        context.begin(request.episode)
        findings: list[Claim | Mention] = [*request.claims]
        pending = None
        for extractor in extractors if request.episode.id in unread else ():
            try:
                findings += _extract(extractor, unread[request.episode.id], context)
            except UnavailableError as error:
                pending = str(error)
        entry = make_entry(request.episode, findings, desk.vocabulary.relations)
        entry.pending = pending
        entry.sources.update(request.sources)
        if request.targets:
            ids, episodes = zip(*((claim.id, claim.episode) for claim in request.targets), strict=True)
            entry.claims = [entry.claims[0]._replace(targets=ids, target_episodes=episodes)]
            entry.sources = set(episodes)
        context.finish(entry)
        entries.append(entry)
    embed(desk, entries)
    return entries


def embed(desk: Desk, entries: Sequence[Entry]) -> None:
    """Give the entries their passages."""
    for entry, passages in zip(entries, cut([e.episode for e in entries], desk.embedder), strict=True):
        names = [mention.key for mention in entry.mentions if mention.place >= 0]
        entry.passages = [(with_names(passage, names), tokens) for passage, tokens in passages]


def _prepared(extractor: Extractor, episodes: Sequence[Episode]) -> Extractor:
    return extractor.prepare(episodes) if isinstance(extractor, BatchExtractor) else extractor


def _extract(extractor: Extractor, episode: Episode, context: BatchContext) -> list[Claim | Mention]:
    try:
        return [_as_written(finding, context) for finding in extractor.extract(episode, context)]
    except (UnavailableError, ModelError, StoreError):
        raise
    except Exception as error:
        name = type(extractor).__name__
        cause = f"{type(error).__name__}: {error}"
        raise EpisodeError(f"{name} failed on {quoted(episode.text)} ({cause}).", episode.id) from error


def _as_written(finding: Claim | Mention, context: BatchContext) -> Claim | Mention:
    if not isinstance(finding, Claim | Mention):
        raise TypeError(f"an extractor yields Claim and Mention objects, not {quoted(finding)}")
    fields = ("subject", "object", "replaces") if isinstance(finding, Claim) else ("name",)
    names = {field: name for field in fields if (name := getattr(finding, field))}
    written = {field: context.as_written(name) for field, name in names.items()}
    return finding if written == names else finding.model_copy(update=written)
