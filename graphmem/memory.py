"""`Memory`: the calls, their arguments and their documentation. The work is done in the layers below."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from graphmem.agent import context, sharing
from graphmem.agent.arguments import read_flag, read_list
from graphmem.agent.blocks import Blocks
from graphmem.agent.lessons import Lessons
from graphmem.agent.runs.runs import Runs
from graphmem.agent.skills import Skills
from graphmem.agent.tools.tools import Tools
from graphmem.agent.upkeep import consolidation, marking, pruning
from graphmem.agent.upkeep.standing import standing_in
from graphmem.agent.workspace import Caches, Workspace
from graphmem.explore import frames, plots, viewer
from graphmem.explore.graph import to_graph
from graphmem.extraction.packs import load_packs
from graphmem.extraction.protocol import Extractor
from graphmem.language.embedding import Embedder, Reranker
from graphmem.language.llm import LLM
from graphmem.language.models import load_embedder, load_reranker
from graphmem.ledger import checking, curation, erasure, evidence, listing, reading, reindexing, requests
from graphmem.ledger.clock import Clock
from graphmem.ledger.desk import UNTRUSTED_ROLES, Desk, read_extractors
from graphmem.ledger.listing import Page
from graphmem.ledger.reading import Books
from graphmem.ledger.recording import record
from graphmem.model.arguments import (
    When,
    read_choice,
    read_count,
    read_filters,
    read_moment,
    read_name,
    read_text,
    read_zone,
)
from graphmem.model.checkup import Checkup
from graphmem.model.display import Table
from graphmem.model.episode import Episode
from graphmem.model.errors import InputError
from graphmem.model.fact import Entity, Evidence, Fact
from graphmem.model.results import Changes, Counts, Receipt, Stats, Target, episode_ids, id_of
from graphmem.model.time import FOREVER, micros
from graphmem.model.view import View
from graphmem.retrieval.asking import Answer, Asker
from graphmem.retrieval.results import Hit, Recall
from graphmem.retrieval.search import Searcher
from graphmem.store.opening import open_store
from graphmem.store.protocol import Store

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from networkx import MultiDiGraph
    from pandas import DataFrame

_WARM_NAMESPACES = 128


class Memory:
    """A temporal knowledge-graph memory. It is thread-safe, and a context manager.

    Every time argument takes a datetime, a date or an ISO string. One without a zone is read in `timezone`.

    >>> memory = Memory(":memory:")
    >>> _ = memory.add_fact("Mara", "lives_in", "Porto", valid_from="2023-02")
    >>> _ = memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2024-05")
    >>> [str(fact) for fact in memory.facts("Mara", as_of="2023-12-01")]
    ['Mara lives_in Porto, 2023-02 to 2024-05']

    Args:
        store: A path, ":memory:", or a neo4j:// or bolt:// URI. By default $GRAPHMEM_STORE, else one file
            in the user's data folder.
        namespace: No call reads or writes outside it.
        agent: Whom each write is attributed to, under "agent" in its episode's metadata.
        auth: Neo4j's user and password.
        database: Neo4j's database, if not the server's default.
        timezone: An IANA name.
        extractors: What reads claims out of observations. By default one `TextExtractor`.
        packs: TOML files that add relations and words to the built-in packs.
        embedder: A sentence-transformers model's name, or an `Embedder`. By default MiniLM on ONNX Runtime.
        reranker: A cross-encoder's name, or a `Reranker`.
        llm: A language model for `ask`, thorough recall, folds, lessons and profiles. Nothing needs one.
        clock: Returns the present.
        trust_roles: Roles such as "assistant" whose turns are to count as evidence.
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
        zone, ranker = read_zone(timezone), load_reranker(reranker)
        trusted = [trust_roles] if isinstance(trust_roles, str) else trust_roles or ()
        if llm is not None and not hasattr(llm, "structured"):
            raise InputError("llm must be a language model. Pass graphmem.LLM(model, base_url=...).")
        # The store comes last, so that a bad argument leaves no file and no connection behind.
        self._desk = desk = Desk(
            namespace=read_name(namespace, "namespace"),
            agent=None if agent is None else read_name(agent, "agent"),
            clock=Clock(clock, zone),
            zone=zone,
            vocabulary=load_packs([packs] if isinstance(packs, str | Path) else packs),
            extractors=read_extractors(extractors),
            embedder=load_embedder(embedder),
            silent_roles=UNTRUSTED_ROLES - {role.lower() for role in trusted},
            store=open_store(store, auth, database),
        )
        self._llm = llm
        self._owns_store = True
        models = {"embedder": desk.embedder, "vocabulary": desk.vocabulary, "reranker": ranker, "llm": llm}
        self._warm = lru_cache(_WARM_NAMESPACES)(partial(_warm_up, desk.store, models))

    @property
    def namespace(self) -> str:
        return self._desk.namespace

    def scope(self, namespace: str, *, agent: str | None = None) -> Self:
        """Another namespace or agent, on the same connection and models. Closing it leaves this one open."""
        scoped = copy(self)
        scoped._desk = replace(self._space.acting_as(agent).desk, namespace=read_name(namespace, "namespace"))
        scoped._owns_store = False
        return scoped

    def close(self) -> None:
        """Release the store. Every write is already durable."""
        if self._owns_store:
            self._desk.store.close()
            self._warm.cache_clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Memory({self._desk.store.location!r}, namespace={self.namespace!r})"

    def observe(
        self,
        text: requests.Observation,
        *,
        at: When | None = None,
        speaker: str | None = None,
        role: str = "user",
        session: str | None = None,
        source: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        id: str | None = None,
    ) -> Receipt:
        """Store what was said at `at` (default now), and the facts in it. It is searchable on return.

        With `at` or `id`, the same observation again changes nothing. The same `id` with new content
        replaces the episode. A dict or a pydantic model is stored as a record, for a `RecordExtractor`.
        """
        details = {
            "speaker": speaker,
            "role": role,
            "session": session,
            "source": source,
            "metadata": metadata,
        }
        return self._record(requests.observation, text=text, at=at, id=id, **details)

    def observe_many(self, items: Iterable[Mapping[str, Any] | str]) -> list[Receipt]:
        """`observe` for each dict of its arguments, or `{"role", "content"}` message: faster, in order."""
        return record(self._desk, requests.from_batch(self._desk, requests.observation, items))

    def add_fact(
        self,
        subject: str,
        relation: str,
        object: str,
        *,
        valid_from: When | None = None,
        valid_to: When | None = None,
        happened_at: When | None = None,
        at: When | None = None,
        source: str | None = None,
        id: str | None = None,
    ) -> Receipt:
        """State a fact, or with `happened_at` an event. "2019" and "2019-05" keep their precision.

        Without `valid_from` it holds from `at`. `at` and `id` work as in `observe`.
        """
        triple = {"subject": subject, "relation": relation, "object": object}
        times = {"valid_from": valid_from, "valid_to": valid_to, "happened_at": happened_at, "at": at}
        return self._record(requests.fact, source=source, id=id, **triple, **times)

    def add_facts(self, items: Iterable[Mapping[str, Any]]) -> list[Receipt]:
        """`add_fact` for each dict of its arguments: faster, and in order."""
        return record(self._desk, requests.from_batch(self._desk, requests.fact, items))

    def end_fact(
        self,
        subject: str,
        relation: str,
        object: str | None = None,
        *,
        valid_to: When | None = None,
        at: When | None = None,
        source: str | None = None,
        id: str | None = None,
    ) -> Receipt:
        """State that a fact stopped being true: at `valid_to`, or else by `at`. No object: the latest."""
        triple = {"subject": subject, "relation": relation, "object": object}
        return self._record(requests.ending, valid_to=valid_to, at=at, source=source, id=id, **triple)

    def retract(self, fact: Fact | Hit[Fact] | str) -> Receipt:
        """State that an interval was never true. `known_at` still shows that it was believed."""
        return curation.retract(self._desk, id_of(fact, "The fact's id"))

    def forget(self, episode: Target | None = None, *, entity: Entity | str | None = None) -> Counts:
        """Erase an episode for good, with all derived from it; or each that an entity spoke or is in.

        It takes an id, an episode, its receipt or hit, or a part of agent memory such as a run or a lesson.
        """
        if episode is not None and entity is None:
            return erasure.forget_episodes(self._desk, episode_ids(episode))
        if entity is not None and episode is None:
            return erasure.forget_entity(self._desk, _name(entity, "entity"))
        raise InputError("Give forget() either an episode or entity=name. clear() erases everything.")

    def clear(self) -> Counts:
        """Erase this namespace for good, with its merges and definitions."""
        return erasure.clear(self._desk)

    def define(
        self,
        relation: str,
        *,
        single: bool = False,
        symmetric: bool = False,
        timeless: bool = False,
        opposite: str | None = None,
        ends_with: str | None = None,
    ) -> None:
        """Set all of a relation's rules. They are stored, outrank packs, and apply to existing facts.

        Args:
            single: A new value ends the old one.
            symmetric: It is found from either end.
            timeless: A second value corrects the first.
            opposite: A relation that ends this one, and is ended by it, for the same subject and object.
            ends_with: A relation whose end ends this one, as leaving a job ends a role.
        """
        flags = {"single": single, "symmetric": symmetric, "timeless": timeless}
        flags = {name: read_flag(value, name) for name, value in flags.items()}
        curation.define(self._desk, relation, opposite=opposite, ends_with=ends_with, **flags)

    def merge(self, name: Entity | str, into: Entity | str) -> None:
        """Have a name stand for another entity. Its facts move, and it still finds them."""
        curation.merge(self._desk, _name(name, "name"), _name(into, "into"))

    def unmerge(self, name: Entity | str) -> None:
        """Make a merged name, or a short name that was taken for a full one, an entity of its own."""
        curation.unmerge(self._desk, _name(name, "name"))

    def reindex(
        self,
        *,
        pending: bool = False,
        force: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> int:
        """Extract and embed every episode again, in order of `at`, and return how many.

        What was added by call, retracted or merged is kept. If cut short, it goes on where it stopped.

        Args:
            pending: Only the episodes that an extractor could not read, such as after a time-out.
            force: Go on although a pack that gave facts is not loaded, and lose those facts.
            progress: Called with the number done and the total.
        """
        pending, force = read_flag(pending, "pending"), read_flag(force, "force")
        return reindexing.reindex(self._desk, pending=pending, force=force, progress=progress)

    def check(self, *, repair: bool = False) -> Checkup:
        """Derive this namespace's names and facts again, and compare them and its indexes with the store.

        `.ok` says whether all is well, and `.problems` what is not.

        Args:
            repair: Mend what is derived. It never drops an episode, a claim or a merge.
        """
        return checking.check(self._desk, [self.namespace], repair=read_flag(repair, "repair"))

    def facts(
        self,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        *,
        as_of: When | None = None,
        known_at: When | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Fact]:
        """What holds at `as_of` (default now), on the evidence recorded by `known_at` (default all)."""
        moment = micros(self._moment(as_of, "as_of") or self._desk.clock.now())
        return self._list((subject, relation, object), moment, known_at, Page.of(limit, offset))

    def history(
        self,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        *,
        known_at: When | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Fact]:
        """Every interval and event, oldest first."""
        return self._list((subject, relation, object), None, known_at, Page.of(limit, offset))

    def changes(
        self, since: When, until: When | None = None, *, limit: int | None = None, offset: int = 0
    ) -> Changes:
        """What was learned from `since` up to, and not including, `until`, in recorded time.

        `limit` and `offset` count through its `effects()`.
        """
        start, end = read_moment(since, self._desk.zone, "since"), self._moment(until, "until")
        if end and end < start:
            raise InputError(f"until, {end.isoformat()}, is before since, {start.isoformat()}. Swap them.")
        return self._desk.view(
            partial(
                evidence.changes,
                since=micros(start),
                until=micros(end) if end else FOREVER,
                page=Page.of(limit, offset),
            )
        )

    def get(self, id: Target) -> Episode | Fact:
        """The episode or fact with this id. An unknown id is an error."""
        return self._desk.view(partial(listing.get, id=id_of(id, "id")))

    def why(
        self, fact: Fact | Hit[Fact] | str, *, limit: int | None = None, offset: int = 0
    ) -> list[Evidence]:
        """The quoted sentences that started, confirmed and ended a fact."""
        found = self._desk.view(partial(evidence.why, id=id_of(fact, "The fact's id")))
        return Table(Page.of(limit, offset).cut(found))

    def conflicts(self, *, limit: int | None = None, offset: int = 0) -> list[Fact]:
        """The facts that lost to a rival with the same start, and the rivals that overlap."""
        return self._desk.view(partial(listing.conflicts, page=Page.of(limit, offset)))

    def entities(self, *, limit: int | None = None, offset: int = 0) -> list[Entity]:
        """The entities, by name."""
        return self._desk.view(partial(listing.entities, page=Page.of(limit, offset)))

    def episodes(
        self, *, session: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Episode]:
        """The episodes, in the order that they were said."""
        return self._desk.view(partial(listing.episodes, session=session, page=Page.of(limit, offset)))

    def stats(self) -> Stats:
        """How much this namespace holds."""
        return self._desk.view(partial(reading.stats, now=micros(self._desk.clock.now())))

    def graph(self, as_of: When | None = None, known_at: When | None = None) -> "MultiDiGraph[str]":
        """What holds at `as_of` (default now) as a NetworkX graph, with an edge for each fact."""
        return to_graph(self.facts(as_of=as_of, known_at=known_at), self.entities())

    def to_frame(
        self, table: frames.Name = "facts", *, as_of: When | None = None, known_at: When | None = None
    ) -> "DataFrame":
        """The "facts" (all, or those that hold at `as_of`), "episodes", "runs", "calls" or "lessons"."""
        return frames.to_frame(self._space, table, as_of, known_at)

    def plot_timeline(
        self, entity: Entity | str | None = None, *, known_at: When | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the intervals and events of an entity, or of all, with Matplotlib."""
        return plots.plot_timeline(self._desk, entity, known_at, ax)

    def plot_graph(
        self,
        entity: Entity | str | None = None,
        *,
        hops: int = 2,
        as_of: When | None = None,
        known_at: When | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw what holds at `as_of` (default now), within `hops` of an entity or in all, with Matplotlib."""
        return plots.plot_graph(self._desk, entity, hops, as_of, known_at, ax)

    def view(
        self,
        entity: Entity | str | None = None,
        *,
        hops: int = 2,
        as_of: When | None = None,
        known_at: When | None = None,
    ) -> View:
        """An offline page with the graph, a time slider and the evidence. `save` it, or show it inline.

        With an entity, it holds only the facts within `hops` of that. It opens at `as_of` (default now).
        """
        return viewer.view(self._desk, entity, hops, as_of, known_at)

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        asked_at: When | None = None,
        asked_by: str | None = None,
        as_of: When | None = None,
        known_at: When | None = None,
        session: str | None = None,
        source: str | None = None,
        where: Mapping[str, Any] | None = None,
        effort: Literal["auto", "fast", "thorough"] = "auto",
        also: str | Sequence[str] = (),
    ) -> Recall:
        """The facts and episodes that bear on a query, best first, up to `limit` of each.

        Args:
            asked_at: The "now" of the question.
            asked_by: Its "I".
            as_of: Keep to what held at that time.
            known_at: Keep to what was recorded by then.
            where: Metadata keys that must be equal. Like `session` and `source`, it applies before the limit.
            effort: "thorough" splits the question and searches again through what it finds.
            also: Other namespaces to search too, such as a team's. Each hit then names its `namespace`.
        """
        query, limit = read_text(query, "query", empty=True), read_count(limit, "limit")
        options = {
            "as_of": self._moment(as_of, "as_of"),
            "effort": read_choice(effort, "effort", ("auto", "fast", "thorough")),
            **read_filters(session, source, where),
            **self._asking(asked_at, asked_by, known_at),
        }
        found = {}
        for namespace in self._reach(also):
            searcher, caches = self._warm(namespace)
            found[namespace] = caches.noting(searcher.recall(query, limit=limit, **options))
        return sharing.merged(found, self._desk.embedder, limit)

    def ask(
        self,
        question: str,
        *,
        asked_at: When | None = None,
        asked_by: str | None = None,
        known_at: When | None = None,
    ) -> Answer:
        """Answer from the graph, with the facts and episodes behind it. Empty `values`: it does not say."""
        desk, searcher = self._desk, self._warm(self.namespace)[0]
        asker = Asker(
            desk.store,
            desk.namespace,
            vocabulary=desk.vocabulary,
            searcher=searcher,
            embedder=desk.embedder,
            llm=self._llm,
        )
        return asker.ask(
            read_text(question, "question", empty=True), **self._asking(asked_at, asked_by, known_at)
        )

    @property
    def blocks(self) -> Blocks:
        """Small labelled texts that are always in the context."""
        return Blocks(self._space)

    @property
    def runs(self) -> Runs:
        """Attempts at tasks, step by step."""
        return Runs(self._space)

    @property
    def lessons(self) -> Lessons:
        """What failures and critiques taught."""
        return Lessons(self._space)

    @property
    def skills(self) -> Skills:
        """Code and procedures that worked."""
        return Skills(self._space)

    @property
    def tools(self) -> Tools:
        """The agent's tools, and how their calls went."""
        return Tools(self._space)

    def context(
        self,
        task: str,
        max_tokens: int = 2000,
        *,
        asked_by: str | None = None,
        also: str | Sequence[str] = (),
        count_tokens: Callable[[str], int] | None = None,
    ) -> str:
        """Prompt text: the blocks, then the decisions, facts, lessons, skills and runs for a task."""
        spaces = [self.scope(namespace)._space for namespace in self._reach(also)]
        recall = partial(self.recall, limit=context.RECALLED, asked_by=asked_by, also=also)
        return context.context(spaces, recall, task, max_tokens, count_tokens)

    def feedback(self, id: Target, helpful: bool) -> None:
        """Move an episode, fact, lesson, skill, tool or run up or down in ranking. It also takes a hit."""
        marking.feedback(self._space, id, helpful)

    def pin(self, id: Target, pinned: bool = True) -> None:
        """Keep an episode, or a fact's evidence, from fading, expiry and `prune`; not from `forget`."""
        marking.pin(self._space, id, pinned)

    def expire(self, id: Target, at: When | None) -> None:
        """Have an episode leave recall at a time; with None, never. Its facts stay, and nothing is erased."""
        marking.expire(self._space, id, at)

    def consolidate(
        self, *, fade_after: timedelta | None = timedelta(days=90)
    ) -> consolidation.Consolidation:
        """Fold repeats, list conflicts, write profiles, find communities, and let idle episodes fade."""
        return consolidation.consolidate(self._space, fade_after)

    def prune(
        self,
        *,
        expired: bool = True,
        duplicates: bool = False,
        faded: bool = False,
        older_than: timedelta | None = None,
        dry_run: bool = True,
    ) -> pruning.Pruning:
        """List the episodes that any of these policies takes; with `dry_run=False`, erase them for good.

        It never takes the last evidence of a current fact, or anything pinned.
        """
        return pruning.prune(self._space, expired, duplicates, faded, older_than, dry_run)

    @property
    def _space(self) -> Workspace:
        return Workspace(self._desk, self._warm(self.namespace)[1], self._llm)

    def _reach(self, also: str | Sequence[str]) -> list[str]:
        return list(
            dict.fromkeys([self.namespace, *(read_name(name, "also") for name in read_list(also, "also"))])
        )

    def _record(self, make: Callable[..., requests.Request], **arguments: Any) -> Receipt:
        return record(self._desk, [make(self._desk, **arguments)])[0]

    def _list(
        self, pattern: listing.Pattern, as_of: int | None, known_at: When | None, page: Page
    ) -> list[Fact]:
        known = self._moment(known_at, "known_at")
        return self._desk.view(
            lambda r: listing.facts(Books(r, micros(known) if known else None), pattern, as_of, page)
        )

    def _asking(self, asked_at: When | None, asked_by: str | None, known_at: When | None) -> dict[str, Any]:
        return {
            "asked_at": self._moment(asked_at, "asked_at") or self._desk.clock.now(),
            "asked_by": None if asked_by is None else read_name(asked_by, "asked_by"),
            "known_at": self._moment(known_at, "known_at"),
        }

    def _moment(self, value: When | None, what: str) -> datetime | None:
        return None if value is None else read_moment(value, self._desk.zone, what)


def _warm_up(store: Store, models: Mapping[str, Any], namespace: str) -> tuple[Searcher, Caches]:
    caches = Caches()
    return Searcher(store, namespace, standing=partial(standing_in, caches), **models), caches


def _name(entity: Entity | str, what: str) -> str:
    return read_name(entity.name if isinstance(entity, Entity) else entity, what)
