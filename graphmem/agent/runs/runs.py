"""`memory.runs`: starting, importing and finding runs."""

import json
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from graphmem.agent.arguments import read_flag
from graphmem.agent.catalog import Catalog, Wanted
from graphmem.agent.runs.run import Run, draft_request, outcome_id, read_outcome
from graphmem.agent.runs.transcript import Draft, read_messages
from graphmem.agent.runs.writing import SYSTEM_ROLES, new_id
from graphmem.agent.upkeep.standing import LIKENESS_A_LOGIT, standing_now
from graphmem.agent.workspace import Workspace
from graphmem.ledger.entries import digest
from graphmem.ledger.listing import Page
from graphmem.ledger.requests import Request
from graphmem.ledger.views import to_episode
from graphmem.model.arguments import When, quoted, read_count, read_label, read_moment, read_text
from graphmem.model.errors import InputError, NotFoundError
from graphmem.model.rows import EpisodeRow
from graphmem.store.protocol import Reader, Select, having

_PAGE = 100
_LONGEST_OPENING = 8000


class Runs:
    """The runs of a namespace. `forget(run)` erases one, with its steps, children and lessons."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def start(
        self,
        task: str,
        *,
        agent: str | None = None,
        group: str | None = None,
        at: When | None = None,
        id: str | None = None,
    ) -> Run:
        """Begin a run. With the `id` and task of a stored run, resume that one.

        Args:
            group: The runs that are compared when calls get their credit. By default, those of one task.
        """
        space, id = self._space.acting_as(agent), read_label(id, "id") or new_id()
        request = _opening(space, id, task, group, at, None)
        if stored := self._stored(id):
            if stored.text != task:
                raise InputError(f"Run {quoted(id)} has another task. Use a new id, or forget that run.")
            return Run(space, to_episode(stored))
        return Run(space, space.write([request])[0])

    def add(
        self,
        messages: Iterable[Any],
        *,
        task: str | None = None,
        success: bool | None = None,
        reward: float | None = None,
        agent: str | None = None,
        group: str | None = None,
        at: When | None = None,
        source: str | None = None,
        id: str | None = None,
    ) -> Run:
        """Store OpenAI or Anthropic messages as a run. Without `success` or `reward` it stays open.

        The task is by default the user's first message. A message may carry `at`, `seconds`, `tokens` and
        `cost`. With `id` or `at`, the same messages again change nothing; with `id`, more of them are added.
        """
        space = self._space.acting_as(agent)
        task, drafts = _task_and_rest(task, read_messages(messages))
        ended = success is not None or reward is not None
        if ended and success is None:
            success = read_outcome(True, reward, None).reward > 0
        outcome = read_outcome(success, reward, None) if ended else None
        at = at or next((draft["at"] for draft in drafts if draft["at"]), None)
        id = read_label(id, "id") or (digest(task, at, agent, drafts) if at else new_id())
        requests, last = [_opening(space, id, task, group, at, source)], at
        for number, draft in enumerate(drafts):
            # Calls at one instant would count as one event.
            last = draft["at"] or (last and read_moment(last, space.desk.zone, "at") + timedelta.resolution)
            requests.append(draft_request(space, id, draft | {"at": last, "id": digest(id, number)}))
        self._make_way(requests)
        run = Run(space, space.write(requests)[0])
        if outcome and (run.success, run.reward) != outcome[:2]:
            self._space.erase([outcome_id(id)] if run.success is not None else [])
            run.finish(outcome.success, reward=outcome.reward, at=last)
        return run

    def get(self, id: str) -> Run:
        """A stored run, to read or to go on with."""
        if stored := self._stored(read_label(id, "id")):
            return Run(self._space, to_episode(stored))
        raise NotFoundError(f"No run has the id {quoted(id)}. runs.all() lists them.")

    def all(self, *, limit: int | None = None, offset: int = 0) -> list[Run]:
        """The runs, in the order in which they were stored."""
        query = Select(EpisodeRow, ("kind",), [("run",)], {}, ("seq",), *Page.of(limit, offset))
        return [Run(self._space, to_episode(row)) for row in self._space.desk.read(query)[0]]

    def similar(self, task: str, *, limit: int = 3, success: bool = True) -> list[Run]:
        """The successes, or else the failures, whose tasks are most like this one. See `Run.example`."""
        space, most, verdict = self._space, read_count(limit, "limit"), read_flag(success, "success")
        wanted, standing = Wanted.of(space.desk, task), standing_now(space)

        def nearest(catalog: Catalog, reader: Reader) -> list[EpisodeRow]:
            near = [pair for pair in catalog.nearest(wanted) if pair[0].id not in standing.hidden]
            near.sort(key=lambda pair: -pair[1] - LIKENESS_A_LOGIT * standing.lift.get(pair[0].id, 0))
            found: list[EpisodeRow] = []
            for first in range(0, len(near), _PAGE):
                page = [row for row, _ in near[first : first + _PAGE]]
                (outcomes,) = reader.read(having(EpisodeRow, "id", [outcome_id(row.id) for row in page]))
                fitting = {row.session for row in outcomes if json.loads(row.metadata)["success"] == verdict}
                found += [row for row in page if row.id in fitting]
                if len(found) >= most:
                    break
            return found[:most]

        rows = space.caches.follower(Catalog, "run").ask(space.desk, nearest)
        return [Run(space, to_episode(row)) for row in rows]

    def _stored(self, id: str) -> EpisodeRow | None:
        rows: list[EpisodeRow] = self._space.desk.read(having(EpisodeRow, "id", [id]))[0]
        if rows and rows[0].kind != "run":
            raise InputError(f"{quoted(id)} is the id of a {rows[0].kind}, not of a run. Use another id.")
        return rows[0] if rows else None

    def _make_way(self, requests: Sequence[Request]) -> None:
        """Erase an earlier import of this run from where it differs, so that the entries stay in order."""
        run = requests[0].episode.id
        if not self._stored(run):
            return
        keys = [(run, kind) for kind in ("run", "prompt", "turn", "step", "outcome")]
        stored = {
            row.id: row for row in self._space.desk.read(Select(EpisodeRow, ("session", "kind"), keys))[0]
        }
        for number, request in enumerate(requests):
            row = stored.get(request.episode.id)
            if row is None and any(later.episode.id in stored for later in requests[number:]):
                continue
            if row is None or not request.repeats(row):
                later = [digest(run, n) for n in range(number - 1, len(stored) + len(requests))]
                self._space.erase(
                    [id for id in (request.episode.id, *later, outcome_id(run)) if id in stored]
                )
                return


def _opening(
    space: Workspace, id: str, task: str, group: str | None, at: When | None, source: str | None
) -> Request:
    fields = {"group": read_label(group, "group") or None}
    text = read_text(task, "task")
    return space.request("run", text, fields, role="user", session=id, at=at, source=source, id=id)


def _task_and_rest(task: str | None, drafts: list[Draft]) -> tuple[str, list[Draft]]:
    """The task, and the drafts less an opening message that is the task."""
    spoken = [draft for draft in drafts if draft.get("role") not in SYSTEM_ROLES]
    if task is None:
        task = next((draft["text"] for draft in spoken if draft.get("role") == "user"), None)
        if task is None:
            raise InputError("The messages have none from the user to take the task from. Pass task=.")
        task = task[:_LONGEST_OPENING]
    if spoken and (spoken[0].get("role"), spoken[0].get("text")) == ("user", task):
        rest = [draft for draft in drafts if draft is not spoken[0]]
        if rest and not rest[0]["at"]:
            rest[0]["at"] = spoken[0]["at"]
        return task, rest
    return task, drafts
