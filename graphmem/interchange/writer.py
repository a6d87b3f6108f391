"""Where every importer puts what it reads: in batches, and never over anything that is there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from graphmem.ledger.entries import Entry
from graphmem.ledger.recording import BATCH, record
from graphmem.ledger.requests import Request
from graphmem.ledger.restoring import Restorer
from graphmem.memory import Memory
from graphmem.model.errors import ExtractionError, InputError, NotFoundError
from graphmem.model.report import Report, Skipped
from graphmem.model.rows import EpisodeRow
from graphmem.store.protocol import having

_BATCH_CHARACTERS = 2_000_000


class _Place(NamedTuple):
    file: str | None
    line: int | None


class Writer:
    """Collects episodes, and keeps the report. What is added counts as stored only after `flush`."""

    def __init__(self, memory: Memory, speaker: str | None = None) -> None:
        self.memory = memory
        self.space = memory._space
        self.desk = self.space.desk
        self.restorer = Restorer(self.desk)
        self.speaker = speaker
        """Who the user is, where the input does not say."""
        self.report = Report()
        self.file: str | None = None
        self.on_batch: Callable[[], None] = lambda: None
        self._line: int | None = None
        self._requests: list[tuple[_Place, Request]] = []
        self._entries: list[tuple[_Place, Entry]] = []
        self._size = 0

    @contextmanager
    def row(self, line: int | None, what: str = "") -> Iterator[None]:
        """Bad input inside the block skips the rest of the block, and is reported."""
        self._line = line
        try:
            yield
        except InputError as error:
            self.skip(line, f"{what}: {error}" if what else str(error))

    def skip(self, line: int | None, reason: str) -> None:
        self.report.skipped.append(Skipped(file=self.file, line=line, reason=reason))

    def count(self, what: str) -> None:
        """Note one more of something in the input."""
        self.report.found[what] = self.report.found.get(what, 0) + 1

    def tally(self, new: bool) -> None:
        self.report.added += new
        self.report.known += not new

    def stored(self, ids: Sequence[str]) -> set[str]:
        """Those of the episodes that the memory has."""
        return {row.id for row in self.desk.read(having(EpisodeRow, "id", ids))[0]}

    def add(self, request: Request) -> None:
        """Have an episode read and recorded now, unless its id is known."""
        self._requests.append((_Place(self.file, self._line), request))
        self._grow(request.episode)

    def restore(self, entry: Entry) -> None:
        """Store an episode as another memory read and recorded it."""
        self._entries.append((_Place(self.file, self._line), entry))
        self._grow(entry.episode)

    def flush(self) -> None:
        requests, entries = self._requests, self._entries
        self._requests, self._entries, self._size = [], [], 0
        if entries:
            verdicts = self.restorer.add([entry for _, entry in entries])
            for (place, _), verdict in zip(entries, verdicts, strict=True):
                if isinstance(verdict, str):
                    self.report.skipped.append(Skipped(**place._asdict(), reason=verdict))
                else:
                    self.tally(verdict)
        if requests:
            seen, fresh = self.stored([request.episode.id for _, request in requests]), []
            for place, request in requests:
                if request.episode.id not in seen:
                    seen.add(request.episode.id)
                    fresh.append((place, request))
            self.report.known += len(requests) - len(fresh)
            self._record(fresh)
        self.on_batch()

    def finish(self) -> Report:
        self.flush()
        self.report.skipped.sort(key=lambda problem: (problem.file or "", problem.line or 0))
        return self.report

    def _grow(self, episode: EpisodeRow) -> None:
        self._size += len(episode.text) + len(episode.metadata)
        if len(self._requests) + len(self._entries) >= BATCH or self._size > _BATCH_CHARACTERS:
            self.flush()

    def _record(self, batch: Sequence[tuple[_Place, Request]]) -> None:
        try:
            receipts = record(self.desk, [request for _, request in batch])
        except (ExtractionError, NotFoundError) as error:
            if len(batch) == 1:
                self.report.skipped.append(Skipped(**batch[0][0]._asdict(), reason=str(error)))
                return
            # Halving finds the episode that an extractor fails on, and keeps the others.
            self._record(batch[: len(batch) // 2])
            self._record(batch[len(batch) // 2 :])
            return
        for receipt in receipts:
            self.tally(receipt.new)
