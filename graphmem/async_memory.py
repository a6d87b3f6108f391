"""`AsyncMemory`: each call of `Memory` and of its parts, awaited. The work is done in worker threads."""

import asyncio
import inspect
import os
import threading
from collections.abc import Callable, Collection, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from copy import copy
from datetime import datetime, tzinfo
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from graphmem.agent.blocks import Blocks
from graphmem.agent.lessons import Lessons
from graphmem.agent.runs.entries import Decision, Step, Turn
from graphmem.agent.runs.run import Run
from graphmem.agent.runs.runs import Runs
from graphmem.agent.skills import Skills
from graphmem.agent.tools.tools import Tools
from graphmem.extraction.protocol import Extractor
from graphmem.language.embedding import Embedder, Reranker
from graphmem.language.llm import LLM
from graphmem.memory import Memory
from graphmem.model.arguments import read_name
from graphmem.model.errors import StoreError

__all__ = ["AsyncBlocks", "AsyncLessons", "AsyncMemory", "AsyncRun", "AsyncRuns", "AsyncSkills", "AsyncTools"]

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S")
Later = Coroutine[Any, Any, R]


class _Twin(Generic[S]):
    """Stands for an object whose calls block, and which may itself take time to get."""

    def __init__(self, get: Callable[[], S]) -> None:
        self._get = get

    @property
    def sync(self) -> S:
        """The same thing with blocking calls. If the store is not open yet, this waits to open it."""
        return self._get()


def _awaited(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[_Twin[S], P], Later[R]]:
    @wraps(method)
    async def call(self: _Twin[S], /, *args: P.args, **kwargs: P.kwargs) -> R:
        loop, bridged = asyncio.get_running_loop(), []

        def blocking(value: Any) -> Any:
            if isinstance(value, AsyncRun):
                return value.sync
            if _is_async(value):
                bridged.append(value)
                return lambda *given: asyncio.run_coroutine_threadsafe(value(*given), loop).result()
            # A batch is not walked, since a long one would hold up the loop.
            if type(value) in (list, tuple) and value and (callable(value[0]) or type(value[0]) is AsyncRun):
                return [blocking(each) for each in value]
            return value

        given = [blocking(value) for value in args]
        named = {name: blocking(value) for name, value in kwargs.items()}
        run: Callable[..., R] = method
        if not bridged:
            return await asyncio.to_thread(lambda: run(self.sync, *given, **named))
        # A callback may await this memory, so a call that waits for one must not fill the shared pool.
        own = ThreadPoolExecutor(1)
        try:
            return await loop.run_in_executor(
                own, copy_context().run, lambda: run(self.sync, *given, **named)
            )
        finally:
            own.shutdown(wait=False)

    return call


def _is_async(value: object) -> bool:
    return callable(value) and any(map(inspect.iscoroutinefunction, (value, type(value).__call__)))


def _giving_run(method: Callable[Concatenate[S, P], Run]) -> Callable[Concatenate[S, P], "AsyncRun"]:
    def call(self: S, /, *args: P.args, **kwargs: P.kwargs) -> "AsyncRun":
        return AsyncRun(method(self, *args, **kwargs))

    return wraps(method)(call)


def _giving_runs(
    method: Callable[Concatenate[S, P], list[Run]],
) -> Callable[Concatenate[S, P], list["AsyncRun"]]:
    def call(self: S, /, *args: P.args, **kwargs: P.kwargs) -> list["AsyncRun"]:
        return [AsyncRun(run) for run in method(self, *args, **kwargs)]

    return wraps(method)(call)


class AsyncRun(_Twin[Run]):
    """A `Run`. What it reads from the store is awaited too: `await run.steps`."""

    def __init__(self, run: Run) -> None:
        super().__init__(lambda: run)
        self.id, self.task, self.at = run.id, run.task, run.at
        self.agent, self.group, self.parent = run.agent, run.group, run.parent

    def __repr__(self) -> str:
        return repr(self.sync).replace("Run", "AsyncRun", 1)

    @property
    async def steps(self) -> list[Step]:
        return await asyncio.to_thread(lambda: self.sync.steps)

    @property
    async def turns(self) -> list[Turn]:
        return await asyncio.to_thread(lambda: self.sync.turns)

    @property
    async def decisions(self) -> list[Decision]:
        return await asyncio.to_thread(lambda: self.sync.decisions)

    @property
    async def success(self) -> bool | None:
        return await asyncio.to_thread(lambda: self.sync.success)

    @property
    async def reward(self) -> float | None:
        return await asyncio.to_thread(lambda: self.sync.reward)

    step = _awaited(Run.step)
    say = _awaited(Run.say)
    extend = _awaited(Run.extend)
    decide = _awaited(Run.decide)
    finish = _awaited(Run.finish)
    delegate = _awaited(_giving_run(Run.delegate))
    tried = _awaited(Run.tried)
    is_looping = _awaited(Run.is_looping)
    fold = _awaited(Run.fold)
    messages = _awaited(Run.messages)
    example = _awaited(Run.example)


class AsyncRuns(_Twin[Runs]):
    start = _awaited(_giving_run(Runs.start))
    add = _awaited(_giving_run(Runs.add))
    get = _awaited(_giving_run(Runs.get))
    all = _awaited(_giving_runs(Runs.all))
    similar = _awaited(_giving_runs(Runs.similar))


class AsyncBlocks(_Twin[Blocks]):
    set = _awaited(Blocks.set)
    append = _awaited(Blocks.append)
    replace = _awaited(Blocks.replace)
    get = _awaited(Blocks.get)
    history = _awaited(Blocks.history)
    all = _awaited(Blocks.all)
    remove = _awaited(Blocks.remove)
    rollback = _awaited(Blocks.rollback)
    optimize = _awaited(Blocks.optimize)


class AsyncLessons(_Twin[Lessons]):
    add = _awaited(Lessons.add)
    search = _awaited(Lessons.search)
    all = _awaited(Lessons.all)
    refine = _awaited(Lessons.refine)


class AsyncSkills(_Twin[Skills]):
    add = _awaited(Skills.add)
    get = _awaited(Skills.get)
    resolve = _awaited(Skills.resolve)
    history = _awaited(Skills.history)
    all = _awaited(Skills.all)
    remove = _awaited(Skills.remove)
    record = _awaited(Skills.record)
    search = _awaited(Skills.search)


class AsyncTools(_Twin[Tools]):
    register = _awaited(Tools.register)
    get = _awaited(Tools.get)
    all = _awaited(Tools.all)
    remove = _awaited(Tools.remove)
    record = _awaited(Tools.record)
    search = _awaited(Tools.search)
    check = _awaited(Tools.check)
    calls = _awaited(Tools.calls)
    export = _awaited(Tools.export)


class _Opening:
    """Opens a memory once, in whichever thread needs it first. After a failure, the next call tries again."""

    def __init__(self, open: Callable[[], Memory]) -> None:
        self._open, self._lock, self._closed = open, threading.Lock(), False
        self._memory: Memory | None = None

    def memory(self) -> Memory:
        with self._lock:
            if self._memory is None:
                if self._closed:
                    raise StoreError("This memory was closed. Make a new AsyncMemory.")
                self._memory = self._open()
            return self._memory

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._memory is not None:
            self._memory.close()


class AsyncMemory(_Twin[Memory]):
    """`Memory` for asyncio, with the same arguments and calls. It never blocks the loop.

    The store is opened by `async with`, or else by the first call. A call that is cancelled still runs to
    its end in its thread, so a write is never left in half.

    >>> async def main():
    ...     async with AsyncMemory(":memory:") as memory:
    ...         await memory.add_fact("Mara", "lives_in", "Porto")
    ...         return [fact.object for fact in await memory.facts("Mara")]
    >>> asyncio.run(main())
    ['Porto']
    """

    def __init__(
        self,
        store: str | os.PathLike[str] | None = None,
        *,
        namespace: str = "default",
        agent: str | None = None,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
        timezone: str | tzinfo = "UTC",
        extractors: Sequence[Extractor] | None = None,
        packs: Sequence[str | Path] | None = None,
        embedder: str | Embedder | None = None,
        reranker: str | Reranker | None = None,
        llm: LLM | None = None,
        clock: Callable[[], datetime] | None = None,
        trust_roles: Collection[str] = (),
    ) -> None:
        options = {name: value for name, value in locals().items() if name not in ("self", "__class__")}
        self._namespace = read_name(namespace, "namespace")
        opening = _Opening(partial(Memory, **options))
        self._opening: _Opening | None = opening
        super().__init__(opening.memory)

    @property
    def namespace(self) -> str:
        return self._namespace

    def scope(self, namespace: str, *, agent: str | None = None) -> Self:
        """Another namespace or agent, on the same connection and models. It is not awaited."""
        scoped = copy(self)
        scoped._namespace, scoped._opening = read_name(namespace, "namespace"), None
        scoped._get = cache(lambda: self.sync.scope(namespace, agent=agent))
        return scoped

    async def close(self) -> None:
        """Release the store. Closing a scope leaves it open."""
        if self._opening:
            await asyncio.to_thread(self._opening.close)

    async def __aenter__(self) -> Self:
        await asyncio.to_thread(self._get)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<AsyncMemory namespace={self.namespace!r}>"

    @property
    def blocks(self) -> AsyncBlocks:
        return AsyncBlocks(lambda: self.sync.blocks)

    @property
    def runs(self) -> AsyncRuns:
        return AsyncRuns(lambda: self.sync.runs)

    @property
    def lessons(self) -> AsyncLessons:
        return AsyncLessons(lambda: self.sync.lessons)

    @property
    def skills(self) -> AsyncSkills:
        return AsyncSkills(lambda: self.sync.skills)

    @property
    def tools(self) -> AsyncTools:
        return AsyncTools(lambda: self.sync.tools)

    observe = _awaited(Memory.observe)
    observe_many = _awaited(Memory.observe_many)
    add_fact = _awaited(Memory.add_fact)
    add_facts = _awaited(Memory.add_facts)
    end_fact = _awaited(Memory.end_fact)
    retract = _awaited(Memory.retract)
    forget = _awaited(Memory.forget)
    clear = _awaited(Memory.clear)
    define = _awaited(Memory.define)
    merge = _awaited(Memory.merge)
    unmerge = _awaited(Memory.unmerge)
    reindex = _awaited(Memory.reindex)
    check = _awaited(Memory.check)
    facts = _awaited(Memory.facts)
    history = _awaited(Memory.history)
    changes = _awaited(Memory.changes)
    get = _awaited(Memory.get)
    why = _awaited(Memory.why)
    conflicts = _awaited(Memory.conflicts)
    entities = _awaited(Memory.entities)
    episodes = _awaited(Memory.episodes)
    stats = _awaited(Memory.stats)
    graph = _awaited(Memory.graph)
    to_frame = _awaited(Memory.to_frame)
    plot_timeline = _awaited(Memory.plot_timeline)
    plot_graph = _awaited(Memory.plot_graph)
    view = _awaited(Memory.view)
    recall = _awaited(Memory.recall)
    ask = _awaited(Memory.ask)
    context = _awaited(Memory.context)
    feedback = _awaited(Memory.feedback)
    pin = _awaited(Memory.pin)
    expire = _awaited(Memory.expire)
    consolidate = _awaited(Memory.consolidate)
    prune = _awaited(Memory.prune)
