"""Writing in batches against only parsing and embedding, and one write into much against into nothing."""

import json
import random
import secrets
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.recall.sets import locomo
from benchmarks.speed import fact_stores
from benchmarks.speed.fact_stores import (
    FIRST_DAY,
    MILLION,
    PEOPLE,
    THOUSAND,
    TIMELINE,
    fill,
    people,
    person,
    timeline,
)
from benchmarks.speed.options import Options
from benchmarks.speed.statements import sent_by
from benchmarks.speed.timing import compare, figure, interleaved
from graphmem import Memory
from graphmem.language.models import load_embedder
from graphmem.language.parser import load_parser

Turn = dict[str, Any]

BATCH, BATCHES = 250, 6
WRITES, WARM_UP = 60, 10


def conversations(data: Path) -> list[Turn]:
    """LoCoMo: chat with few facts in it."""
    return [
        turn | {key: f"{sample.name}/{turn[key]}" for key in ("id", "session")}
        for sample in locomo(data)
        for turn in sample.observations
    ]


def stories(data: Path) -> list[Turn]:
    """Short messages that nearly all state facts."""
    told = map(json.loads, (data / "stories.jsonl").read_text(encoding="utf-8").splitlines())
    return [turn | {"session": story["id"]} for story in told for turn in story["observations"]]


def _batched(what: str, memory: Memory, turns: Sequence[Turn], target: float | None = 0.7) -> None:
    parser, embedder = load_parser(), load_embedder(None)

    def parse_and_embed(batch: Sequence[Turn]) -> None:
        texts = [turn["text"] for turn in batch]
        list(parser.pipe(texts))
        embedder.embed(texts)

    rest = turns[WARM_UP : WARM_UP + BATCH * BATCHES]
    batches = [turns[:WARM_UP], *(rest[first : first + BATCH] for first in range(0, len(rest), BATCH))]
    sides = {"observe_many": memory.observe_many, "only parsing and embedding": parse_and_embed}
    times = interleaved(sides, batches, warm_up=1)
    ours, least = map(sum, times.values())
    figure(
        f"Batched writing of {what}", least / ours, "of the rate of parsing and embedding", at_least=target
    )
    for side, taken in times.items():
        print(f"    {side:44}{len(rest) / sum(taken):,.0f} a second", flush=True)


def _undated(turns: Sequence[Turn], **changes: Any) -> list[Turn]:
    """Turns that are said now, and so are new to a store that an earlier run wrote to."""
    return [{"text": turn["text"], "speaker": turn.get("speaker")} | changes for turn in turns]


def _against_empty(
    what: str, call: str, empty: Memory, full: Memory, inputs: Sequence[Mapping[str, Any]]
) -> None:
    def write(memory: Memory, arguments: Mapping[str, Any]) -> None:
        getattr(memory, call)(**arguments)

    empty.clear()
    sides = {"empty": partial(write, empty), "full": partial(write, full)}
    compare(what.format(call), sides, inputs, warm_up=WARM_UP, at_most=2)


def _on_timelines(prefix: str, empty: Memory, location: str | Path, rng: random.Random) -> None:
    count = WARM_UP + WRITES
    midnight = datetime.combine(FIRST_DAY, time())
    past = [midnight + timedelta(days=rng.uniform(0, TIMELINE)) for _ in range(count)]
    home = {"subject": "Mara", "relation": "lives_in"}
    moves = [home | {"object": f"Town {number % 7}"} for number in range(count)]
    late = [move | {"valid_from": start} for move, start in zip(moves, past, strict=True)]
    told = [{"text": f"I moved to {city}.", "speaker": "Mara"} for city in ("Ghent", "Lyon") * (count // 2)]
    for values, cases in (
        (50, [("add_fact", "", moves), ("observe", "", told), ("add_fact", ", out of order", late)]),
        (1, [("add_fact", " of one fact", [home | {"object": "City 0"}] * count)]),
    ):
        fill(location, f"timeline-{values}", timeline(values))
        with Memory(location, namespace=f"timeline-{values}") as full:
            for call, kind, inputs in cases:
                _against_empty(f"{prefix}{{}} onto {TIMELINE:,} claims{kind}", call, empty, full, inputs)


def _on_hubs(empty: Memory, file: Path, data: Path, rng: random.Random) -> None:
    """New events on random days of the year, for the triples that already have the most."""
    triples = Counter((e["subject"], e["relation"], e["object"]) for e in fact_stores.icews(data))
    events = [
        dict(zip(("subject", "relation", "object"), triple, strict=True))
        | {"happened_at": f"2014-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"}
        for triple, _ in triples.most_common(WARM_UP + WRITES)
    ]
    with Memory(file) as full:
        _against_empty("{} onto the hubs of ICEWS14", "add_fact", empty, full, events)


def _one_at_a_time(what: str, memory: Memory, turns: Sequence[Turn]) -> None:
    (times,) = interleaved({"": lambda turn: memory.observe(**turn)}, turns, warm_up=WARM_UP).values()
    p50, p95 = 1000 * np.percentile(times, [50, 95])
    figure(what, len(times) / sum(times), "a second")
    print(f"    {'observe':44}p50 {p50:10,.2f} ms   p95 {p95:10,.2f} ms", flush=True)


def _statements(memory: Memory, turns: Sequence[Turn]) -> None:
    counts = [
        sent_by(partial(memory.scope(f"{memory.namespace}-{turn['session']}").observe, **turn))
        for turn in turns
    ]
    figure("Neo4j: statements for one observe, at most", max(counts), at_most=6)
    figure("    on average", sum(counts) / len(counts))
    for session in {turn["session"] for turn in turns}:
        memory.scope(f"{memory.namespace}-{session}").clear()


def on_sqlite(options: Options) -> None:
    folder, rng = options.folder("facts"), random.Random()
    chat, told = conversations(options.data), stories(options.data)
    with tempfile.TemporaryDirectory(dir=options.work) as scratch, Memory(Path(scratch, "new.db")) as new:
        _batched("conversations", new.scope("conversations"), chat)
        _batched("stories", new.scope("stories"), told)
        _one_at_a_time("Writing one at a time", new.scope("single"), chat[: WARM_UP + 3 * WRITES])

        with Memory(Path(scratch, "empty.db")) as empty:
            with Memory(people(folder, MILLION)) as full:
                anyone = [
                    person(rng.randrange(PEOPLE), rng.randrange(MILLION // THOUSAND))
                    for _ in range(WARM_UP + WRITES)
                ]
                moves = [{"subject": who, "relation": "lives_in", "object": "lives 2010-1"} for who in anyone]
                _against_empty("{} into a million facts", "add_fact", empty, full, moves)
                turns = _undated(told[: WARM_UP + WRITES], speaker=anyone[0])
                _against_empty("{} into a million facts", "observe", empty, full, turns)
            _on_timelines("", empty, folder / "timelines.db", rng)
            _on_hubs(empty, fact_stores.events(folder, options.data), options.data, rng)


def on_neo4j(options: Options) -> None:
    with ExitStack() as stack:
        uri = options.server("facts/neo4j", stack)
        new = stack.enter_context(Memory(uri, namespace=f"speed-{secrets.token_hex(4)}"))
        stack.callback(new.clear)
        # This comes first, since it also has the server plan its statements and compile its code.
        _statements(new, stories(options.data)[:200])
        chat = conversations(options.data)
        _one_at_a_time("Neo4j: writing one at a time", new, chat[: WARM_UP + 3 * WRITES])
        new.clear()
        _batched("conversations to Neo4j", new, chat[: WARM_UP + 2 * BATCH], None)
        _on_timelines("Neo4j: ", new, uri, random.Random())


def measure(options: Options) -> None:
    on_sqlite(options)
    on_neo4j(options)
