"""`memory.lessons`: what experience taught, found again by the task.

Each time that a lesson is learned is an episode, in a session that the lesson's repeats share. So erasing one
run takes back only its part of the lesson's strength.
"""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import AwareDatetime, BaseModel

from graphmem.agent.arguments import read_list
from graphmem.agent.catalog import RELATED, Catalog, Wanted, unit
from graphmem.agent.following import in_session
from graphmem.agent.hits import to_hits
from graphmem.agent.refining import Critic, Refinement, refine
from graphmem.agent.upkeep.sameness import wording
from graphmem.agent.upkeep.standing import LIKENESS_A_LOGIT, standing_now
from graphmem.agent.workspace import Workspace
from graphmem.language.embedding import Embedder
from graphmem.language.names import name_key
from graphmem.ledger.entries import digest
from graphmem.ledger.listing import Page
from graphmem.ledger.requests import Request
from graphmem.model.arguments import When, read_count, read_text
from graphmem.model.display import Table
from graphmem.model.results import Target, episode_ids
from graphmem.model.rows import EpisodeRow
from graphmem.model.time import moment_at
from graphmem.retrieval.index import Floats
from graphmem.retrieval.results import Hit
from graphmem.store.protocol import Reader

MAX_LESSON = 20_000
TASK_KEPT = 300

_LOOKED_AT = 16
_A_DOUBLING = 0.04
"""What twice the strength adds to a lesson's likeness."""


class Lesson(BaseModel, frozen=True):
    """Something to do, or to avoid, on a kind of task."""

    id: str
    text: str
    task: str | None
    strength: int
    """How often it was learned."""
    runs: tuple[str, ...]
    """The ids of the runs that taught it."""
    at: AwareDatetime
    episode_ids: tuple[str, ...]
    """One for each time that it was learned. `forget(lesson)` erases them all."""

    def __str__(self) -> str:
        return self.text


class Match(NamedTuple):
    occasions: list[EpisodeRow]
    likeness: float
    task_likeness: float


class LessonCatalog(Catalog):
    def __init__(self) -> None:
        super().__init__()
        self.repeats: dict[str, list[EpisodeRow]] = {}
        self._tasks: dict[str, Floats] = {}

    def absorb(self, rows: Sequence[EpisodeRow], reader: Reader) -> None:
        super().absorb(rows, reader)
        for row in rows:
            self.repeats.setdefault(row.session, []).append(row)

    def bearing_on(self, wanted: Wanted, embedder: Embedder) -> list[Match]:
        """The nearest lessons. In one vector a long lesson drowns its task, so that is compared alone too."""
        best: dict[str, tuple[EpisodeRow, float]] = {}
        for row, likeness in self.nearest(wanted, least=0):
            if likeness < RELATED and len(best) >= _LOOKED_AT:
                break
            best.setdefault(row.session, (row, likeness))
        tasks = {
            row.session: json.loads(row.metadata).get("task") for row, _ in list(best.values())[:_LOOKED_AT]
        }
        if new := list(set(filter(None, tasks.values())) - self._tasks.keys()):
            self._tasks.update(zip(new, unit(np.asarray(embedder.embed(new))), strict=True))
        alone = {key: float(self._tasks[task] @ wanted.vector[0]) for key, task in tasks.items() if task}
        matches = [
            Match(self.repeats[key], max(whole, alone.get(key, 0)), alone.get(key, 0))
            for key, (_, whole) in best.items()
        ]
        return [match for match in matches if match.likeness >= RELATED]


class Lessons:
    """The lessons of a namespace. A run that fails, or recovers from an error, leaves one by itself."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._catalog = space.caches.follower(LessonCatalog, "lesson")

    def add(
        self, text: str, *, task: str | None = None, evidence: Iterable[Target] = (), at: When | None = None
    ) -> Lesson:
        """Store a lesson, or strengthen one that says the same. It is erased with any of its `evidence`."""
        text = read_text(text, "The lesson", MAX_LESSON)
        task = None if task is None else read_text(task, "task")
        sources = [id for each in read_list(evidence, "evidence") for id in episode_ids(each)]
        session = self._repeated(text) or session_for(name_key(text))
        self._space.write([lesson_request(self._space, session, text, task, sources, at, {})])
        return to_lesson(self._space.desk.read(in_session(session, "lesson"))[0])

    def search(self, task: str, *, limit: int = 5) -> list[Hit[Lesson]]:
        """The lessons that bear on a task. Among equally near ones, the stronger comes first."""
        most = read_count(limit, "limit")
        wanted, standing = Wanted.of(self._space.desk, task), standing_now(self._space)

        def rank(catalog: LessonCatalog, _: Reader) -> list[Hit[Lesson]]:
            scored = [
                (
                    rows,
                    {
                        "likeness": likeness,
                        "strength": _A_DOUBLING * min(math.log2(len(rows)), 4),
                        "feedback": LIKENESS_A_LOGIT * sum(standing.lift.get(row.id, 0) for row in rows),
                    },
                )
                for rows, likeness, _ in catalog.bearing_on(wanted, self._space.desk.embedder)
                if shown(rows).id not in standing.hidden
            ]
            best = sorted(scored, key=lambda pair: -sum(pair[1].values()))[:most]
            return to_hits([(to_lesson(rows), signals) for rows, signals in best])

        return self._catalog.ask(self._space.desk, rank)

    def all(self, *, limit: int | None = None, offset: int = 0) -> list[Lesson]:
        """The lessons, strongest first."""
        found = self._catalog.ask(self._space.desk, lambda c, _: list(map(to_lesson, c.repeats.values())))
        return Table(Page.of(limit, offset).cut(sorted(found, key=lambda lesson: -lesson.strength)))

    def refine(
        self,
        task: str,
        *,
        draft: Callable[[str, list[str]], str] | None = None,
        critics: Critic | Sequence[Critic] = (),
        revise: Callable[[str, str, list[str]], str] | None = None,
        rounds: int = 3,
    ) -> Refinement:
        """Draft, critique and revise until no critic objects. Each critique is stored as a lesson.

        The memory's `llm` plays each part that is not given.

        Args:
            draft: Takes the task and its lessons so far, and returns a first text.
            critics: Each takes the task and a text, and returns its objection, or None.
            revise: Takes the task, a text and the objections, and returns a better text.
            rounds: The most revisions to make.
        """
        known = [hit.item.text for hit in self.search(read_text(task, "task"))]

        def learn(critique: str) -> None:
            self.add(critique[:MAX_LESSON], task=task)

        return refine(
            self._space.llm, task, known, learn, draft, critics, revise, read_count(rounds, "rounds")
        )

    def _repeated(self, text: str) -> str | None:
        """The session of the lesson that this text says again."""
        wanted = Wanted.of(self._space.desk, text)
        near = self._catalog.ask(self._space.desk, lambda catalog, _: catalog.nearest(wanted)[:20])
        texts = ((row, json.loads(row.metadata)["lesson"]) for row, _ in near)
        return next(
            (row.session for row, other in texts if wording(text) == wording(other)),
            None,
        )


def session_for(*identity: object) -> str:
    return f"lesson:{digest(*identity)}"


def lesson_request(
    space: Workspace,
    session: str,
    text: str,
    task: str | None,
    sources: Iterable[str],
    at: When | None,
    details: Mapping[str, object],
) -> Request:
    """One occasion of a lesson. The task leads its text, since that is what it is looked up by."""
    task = task and task[:TASK_KEPT]
    fields = {"lesson": text, "task": task, **details}
    words = f"Task: {task} Lesson: {text}" if task else f"Lesson: {text}"
    return space.request("lesson", words, fields, sources=sources, session=session, at=at)


def shown(rows: Sequence[EpisodeRow]) -> EpisodeRow:
    """Of a lesson's occasions, the latest; but one that knows what worked comes before any that does not."""
    return next((row for row in reversed(rows) if json.loads(row.metadata).get("solved")), rows[-1])


def to_lesson(rows: Sequence[EpisodeRow]) -> Lesson:
    row = shown(rows)
    fields = json.loads(row.metadata)
    return Lesson(
        id=row.id,
        text=fields["lesson"],
        task=fields.get("task"),
        strength=len(rows),
        runs=tuple(dict.fromkeys(filter(None, (json.loads(each.metadata).get("run") for each in rows)))),
        at=moment_at(row.said, row.offset),
        episode_ids=tuple(each.id for each in rows),
    )
