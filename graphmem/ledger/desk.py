"""All that a write works with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import partial
from typing import Any

from graphmem.extraction.protocol import Extractor
from graphmem.extraction.text import TextExtractor
from graphmem.extraction.vocabulary import Vocabulary
from graphmem.language.embedding import Embedder
from graphmem.ledger.clock import Clock
from graphmem.ledger.familiar import Shelf
from graphmem.model.arguments import quoted
from graphmem.model.errors import InputError
from graphmem.store.protocol import Query, Reader, Select, Store, T, Transaction

# Rule 3: what a model or a program says is searchable, but is no evidence.
UNTRUSTED_ROLES = frozenset({"assistant", "ai", "model", "system", "developer", "tool", "function"})


@dataclass(frozen=True)
class Desk:
    """One namespace of a store, and the models and settings that it is written with.

    As a `Reader`, each call is a transaction of its own.
    """

    store: Store
    namespace: str
    clock: Clock
    zone: tzinfo
    vocabulary: Vocabulary
    extractors: Sequence[Extractor]
    embedder: Embedder
    silent_roles: frozenset[str]
    agent: str | None = None
    """Whom each write is attributed to, under "agent" in its metadata."""
    shelf: Shelf = field(default_factory=Shelf, compare=False, repr=False)

    def view(self, work: Callable[[Reader], T]) -> T:
        return self.store.view(self.namespace, work)

    def update(self, work: Callable[[Transaction], T]) -> T:
        return self.store.update(self.namespace, work)

    def read(self, *queries: Query[Any]) -> Any:
        return self.view(lambda reader: reader.read(*queries))

    def count(self, *selects: Select[Any]) -> tuple[int, ...]:
        return self.view(lambda reader: reader.count(*selects))


class Glances:
    """Implements `Reader`, for hints: each call is one round trip, whatever other writers are doing."""

    def __init__(self, desk: Desk) -> None:
        self._glance = partial(desk.store.glance, desk.namespace)

    def read(self, *queries: Query[Any]) -> Any:
        return self._glance(lambda reader: reader.read(*queries))

    def count(self, *selects: Select[Any]) -> tuple[int, ...]:
        return self._glance(lambda reader: reader.count(*selects))


def read_extractors(extractors: Sequence[Extractor] | None) -> Sequence[Extractor]:
    """The extractors that a caller named, or the default one."""
    if extractors is None:
        return (TextExtractor(),)
    if isinstance(extractors, list | tuple) and all(
        hasattr(e, "extract") and not isinstance(e, type) for e in extractors
    ):
        return tuple(extractors)
    raise InputError(f"extractors must be a list such as [TextExtractor()], not {quoted(extractors)}.")
