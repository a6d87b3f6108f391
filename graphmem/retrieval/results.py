"""What `recall` returns."""

import math
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pydantic import AwareDatetime, BaseModel, Field

from graphmem.model.display import cells, html_table
from graphmem.model.episode import Episode
from graphmem.model.fact import Fact
from graphmem.retrieval.context import episode_entry, fact_entry, pack

Item = TypeVar("Item", bound=BaseModel)

_SHOWN = 100
_TELLING = 7.0
"""The score of a fact that is as likely as not to matter."""


class Hit(BaseModel, Generic[Item], frozen=True):
    """One result, and why it ranks where it does."""

    item: Item
    score: float
    """Higher is better. Scores compare within one list of hits."""
    weight: float = 1.0
    """The softmax of the scores in its list."""
    signals: dict[str, float] = Field(default_factory=dict)
    """What each kind of evidence added to the score."""
    excerpt: str = ""
    """The passage that matched, or a fact in words."""
    namespace: str = ""
    """Where it was found, if several namespaces were searched."""

    def __repr__(self) -> str:
        shown = " ".join(self.excerpt.split())
        return f"<Hit {self.score:.2f} {shown if len(shown) <= _SHOWN else shown[: _SHOWN - 1] + '…'!r}>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return html_table([_cells(self)])


class Recall(BaseModel, frozen=True):
    """The facts and the episodes that bear on a query, each best first."""

    query: str
    as_of: AwareDatetime
    """The moment at which a fact counts as current or as ended."""
    facts: list[Hit[Fact]] = Field(default_factory=list)
    episodes: list[Hit[Episode]] = Field(default_factory=list)
    weak: bool = False
    """Nothing matches well: the hits are only the nearest that the memory has."""
    plan: list[str] = Field(default_factory=list)
    """The steps that the search took, in words."""

    def context(self, max_tokens: int = 2000, *, count_tokens: Callable[[str], int] | None = None) -> str:
        """Dated, cited text for a prompt, within `max_tokens`. A token is four characters unless counted."""
        facts = [fact_entry(hit.item, hit.weight * _relevance(hit), self.as_of) for hit in self.facts]
        # The episode of a call such as add_fact would only repeat its fact, or outlive its retraction.
        said = [hit for hit in self.episodes if hit.item.kind not in ("fact", "retraction")]
        episodes = [episode_entry(hit.item, hit.excerpt, hit.weight) for hit in said]
        return pack([*facts, *episodes], max_tokens, count_tokens, weak=self.weak)

    def __repr__(self) -> str:
        counts = f"{len(self.facts)} facts, {len(self.episodes)} episodes{', weak' if self.weak else ''}"
        hits = "".join(f"\n  {hit!r}" for hit in (*self.facts, *self.episodes))
        return f"<Recall {self.query[:_SHOWN]!r}: {counts}{hits}>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        note = "<p><em>Nothing matches well.</em></p>" if self.weak else ""
        facts, episodes = (html_table([_cells(hit) for hit in hits]) for hits in (self.facts, self.episodes))
        return f"{note}<h4>Facts</h4>{facts}<h4>Episodes</h4>{episodes}"


def _relevance(hit: Hit[Fact]) -> float:
    """From 0 to 1. A softmax alone would make the best of ten idle facts look as good as any episode."""
    # Among several namespaces a score is a likeness, and the signals add up to the one that it had at home.
    score = sum(hit.signals.values()) if hit.namespace else hit.score
    return (1 + math.tanh((score - _TELLING) / 2)) / 2


def _cells(hit: Hit[Any]) -> dict[str, str]:
    row = {"score": f"{hit.score:.2f}", **cells(hit.item)}
    return row | {"text": hit.excerpt} if "text" in row else row
