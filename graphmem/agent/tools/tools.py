"""`memory.tools`: finding, checking and judging an agent's tools."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from graphmem.agent.arguments import as_mapping, plain, read_amount, read_flag, read_list, read_title
from graphmem.agent.catalog import LONGEST_TASK
from graphmem.agent.following import in_session
from graphmem.agent.hits import to_hits
from graphmem.agent.runs.runs import Runs
from graphmem.agent.runs.writing import error_text, new_id, parsed, with_event
from graphmem.agent.tools import ranking
from graphmem.agent.tools.credit import Call, credited
from graphmem.agent.tools.schemas import (
    Check,
    Tool,
    check_arguments,
    nearest_names,
    read_tool,
    searchable,
    spaced,
)
from graphmem.agent.tools.task import Task
from graphmem.agent.tools.toolbox import KINDS, Toolbox
from graphmem.agent.upkeep.standing import standing_now
from graphmem.agent.workspace import Workspace
from graphmem.ledger.listing import Page
from graphmem.ledger.views import require_embedder
from graphmem.model.arguments import When, quoted, read_count, read_text
from graphmem.model.display import Table
from graphmem.model.errors import InputError, NotFoundError
from graphmem.retrieval.results import Hit
from graphmem.store.protocol import Reader, header_of


class Tools:
    """The tools of a namespace."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._ask = partial(space.caches.follower(Toolbox, *KINDS).ask, space.desk)

    def register(self, tools: Iterable[Any]) -> list[Tool]:
        """Store OpenAI, Anthropic or MCP tool schemas. A known name is updated, and keeps its record."""
        listed = as_mapping(tools)
        if isinstance(listed, Mapping) and "name" not in listed:
            listed = listed.get("tools", listed)
        given, requests = {}, {}
        for index, item in enumerate(read_list(listed, "tools")):
            try:
                fields = read_tool(item)
                given[name := fields["name"]] = fields
                requests[name] = self._space.request(
                    "tool", searchable(**fields), fields, session=_session(name)
                )
            except InputError as error:
                raise InputError(f"Tool {index + 1} (index {index}): {error} Nothing was written.") from None

        def changed(box: Toolbox, _: Reader) -> list[str]:
            stored = {name: box.tools[box.positions[name]] for name in given if name in box.positions}
            return [
                n
                for n, new in given.items()
                if n not in stored or any(stored[n].get(k) != new[k] for k in new)
            ]

        self._space.write([requests[name] for name in self._ask(changed)])
        return self._ask(
            lambda box, _: Table(box.tool(box.positions[n]) for n in given if n in box.positions)
        )

    def get(self, name: str) -> Tool:
        """A tool, with its record."""
        if tool := self._find(name):
            return tool
        raise NotFoundError(f"{self._unknown(name)} Register it first.")

    def all(self, *, limit: int | None = None, offset: int = 0) -> list[Tool]:
        """The tools, by name."""
        page = Page.of(limit, offset)
        return self._ask(
            lambda box, _: Table(box.tool(box.positions[n]) for n in page.cut(sorted(box.positions)))
        )

    def remove(self, name: str) -> None:
        """Erase a tool and what `record` noted of it. Runs keep their steps."""
        session = _session(self.get(name).name)
        found = self._space.desk.read(in_session(session, "tool"), in_session(session, "use"))
        self._space.erase([row.id for rows in found for row in rows])

    def record(
        self,
        name: str,
        *,
        task: str,
        ok: bool,
        arguments: Any = None,
        error: str | BaseException | None = None,
        seconds: float | None = None,
        at: When | None = None,
    ) -> None:
        """Note that a tool served for a task, or did not. The calls in runs count without this."""
        name, worked, problem = self.get(name).name, read_flag(ok, "ok"), error_text(error)
        fields = {
            "tool": name,
            "ok": worked,
            "arguments": parsed(plain(arguments, "arguments")),
            "error": problem and problem[:2000],
            "seconds": read_amount(seconds, "seconds"),
        }
        text = read_text(task, "task")[:LONGEST_TASK]
        request = self._space.request("use", text, fields, session=_session(name), at=at, id=new_id())
        self._space.write([with_event(self._space, request, name, worked)])

    def search(self, task: str, *, limit: int = 5) -> list[Hit[Tool]]:
        """The tools for a task, best first: by their descriptions, and by how they did at like tasks."""
        desk, most = self._space.desk, read_count(limit, "limit")
        if not read_text(task, "task", empty=True).strip() or not most:
            return []
        require_embedder(desk.view(header_of), desk.embedder, desk.store.location)
        wanted, lift = Task.of(desk.embedder, task), standing_now(self._space).lift

        def rank(box: Toolbox, reader: Reader) -> list[Hit[Tool]]:
            if not box.positions:
                return []
            found = ranking.shortlist(box, reader, wanted, most)
            parts, positions = found.parts(ranking.default_weights()), found.positions.tolist()
            parts["feedback"] = np.array([lift.get(box.tools[position]["id"], 0.0) for position in positions])
            order = np.argsort(-np.sum(list(parts.values()), axis=0), kind="stable")[:most].tolist()
            scored = [(box.tool(positions[n]), {k: float(v[n]) for k, v in parts.items()}) for n in order]
            return to_hits(scored, sharpness=1)

        return self._ask(rank)

    def check(self, name: str, arguments: Any = None) -> Check:
        """Whether a call names a known tool and keeps to its schema. `arguments` is a dict or JSON text."""
        if tool := self._find(name):
            return check_arguments(
                tool, {} if arguments in (None, "") else parsed(plain(arguments, "arguments"))
            )
        return self._unknown(name)

    def calls(self, name: str | None = None, *, limit: int | None = None, offset: int = 0) -> list[Call]:
        """The answered calls of all runs, or those of one tool, each with its credit."""
        page, runs = Page.of(limit, offset), credited(Runs(self._space).all())
        return Table(page.cut([call for _, calls in runs for call in calls if name in (None, call.tool)]))

    def export(self, path: str | os.PathLike[str], *, messages: bool = False) -> int:
        """Write `calls()` as JSON Lines for a trainer, and return how many.

        Args:
            messages: Add to each call the OpenAI messages that came before it.
        """
        written, target = 0, Path(path).expanduser()
        try:
            target.touch(mode=0o600)
            with target.open("w", encoding="utf-8", newline="\n") as file:
                for run, calls in credited(Runs(self._space).all()):
                    for call in calls:
                        before = {"messages": run.messages(before=call.id)} if messages else {}
                        record = call.model_dump(mode="json") | before
                        file.write(json.dumps(record) + "\n")
                    written += len(calls)
        except OSError as error:
            raise InputError(f"{path} cannot be written ({error.strerror}). Choose another path.") from None
        return written

    def _find(self, name: str) -> Tool | None:
        name = read_text(name, "name", empty=True)
        return self._ask(lambda box, _: box.tool(box.positions[name]) if name in box.positions else None)

    def _unknown(self, name: str) -> Check:
        near = nearest_names(name[:200], self._ask(lambda box, _: list(box.positions)))
        near = near or [hit.item.name for hit in self.search(spaced(name[:200]), limit=3)]
        return Check(problems=(f"There is no tool {quoted(name)}.",), suggestions=tuple(near))


def _session(name: str) -> str:
    return f"tool:{read_title(name, 'name')}"
