"""Recall's fast path as a memory grows to a million episodes, and among hubs; on SQLite and on Neo4j."""

import csv
import gzip
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import fmean
from unittest import mock

from benchmarks.recall.sets import Question
from benchmarks.speed.big_memories import BigMemories, namespace_of
from benchmarks.speed.options import Options
from benchmarks.speed.statements import sent_by
from benchmarks.speed.timing import compare, figure, interleaved, report
from graphmem import Memory, Recall
from graphmem.language.models import load_embedder
from graphmem.retrieval import channels

BASE, MILLION = 1_000, 1_000_000
ON_SQLITE = {10_000: 1.6, 100_000: 3, MILLION: 10}
"""For each size, how many times as long as at BASE a recall may take."""
ON_NEO4J = {10_000: None, 100_000: 4}
QUESTIONS, WARM_UP = 300, 100

_FIRST_RECALL = """
import json, sys, time
import psutil
from graphmem import Memory
started = time.perf_counter()
with Memory(sys.argv[1], namespace=sys.argv[2]) as memory:
    questions = json.load(sys.stdin)
    memory.recall(questions[0])
    taken = time.perf_counter() - started
    for question in questions:
        memory.recall(question, effort="fast")
    with open("/proc/self/status") as status:
        peak = next(1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    print(json.dumps([taken, psutil.Process().memory_info().rss, peak]))
"""


def _fast(memory: Memory, question: Question) -> Recall:
    return memory.recall(question.text, asked_at=question.asked_at, effort="fast")


def _growth(
    what: str, memories: Mapping[int, Memory], targets: Mapping[int, float | None], asked: Sequence[Question]
) -> None:
    sides: dict[str, Callable[[Question], object]] = {
        f"{size:,} episodes": partial(_fast, memory) for size, memory in memories.items()
    }
    base, embedding = f"{BASE:,} episodes", "only embedding the question"
    sides[embedding] = lambda question: load_embedder(None).embed([question.text], query=True)
    times = interleaved(sides, asked, warm_up=WARM_UP)
    report(f"{what} at {BASE:,}, against embedding", {side: times[side] for side in (embedding, base)})
    for size, target in targets.items():
        pair = {side: times[side] for side in (base, f"{size:,} episodes")}
        report(f"{what} at {size:,}, against at {BASE:,}", pair, at_most=target)


def _agreement(memory: Memory, questions: Sequence[Question]) -> float:
    """The share of the top 10 episodes that are the same when every vector is compared in full."""

    def tops() -> list[set[str]]:
        return [{hit.item.id for hit in _fast(memory, question).episodes} for question in questions]

    with mock.patch.object(channels, "EXACT", sys.maxsize):
        exact = tops()
    return fmean(len(found & wanted) / len(wanted) for found, wanted in zip(tops(), exact, strict=True))


def _footprints(files: Mapping[int, Path], questions: Sequence[Question]) -> None:
    """What a new process takes, in time and in memory. The peak is Linux's."""
    texts, resident = json.dumps([question.text for question in questions]), {}
    for size, file in files.items():
        command = [sys.executable, "-c", _FIRST_RECALL, str(file), namespace_of(size)]
        done = subprocess.run(command, input=texts, stdout=subprocess.PIPE, text=True, check=True)
        taken, resident[size], peak = json.loads(done.stdout)
        figure(f"At {size:,}: opening and the first recall", taken, "s")
        figure("    peak memory of the process", peak / 1e9, "GB", at_most=2 if size == MILLION else None)
        figure("    disk for each episode", file.stat().st_size // size, "bytes")
        if size > BASE:
            figure("    memory for each episode", (resident[size] - resident[BASE]) // (size - BASE), "bytes")


def _hubs(data: Path, file: Path) -> None:
    """ICEWS14's events, asked about the entities that have the most, and about those that have a few."""
    with gzip.open(data / "icews14.tsv.gz", "rt", encoding="utf-8") as lines:
        events = list(csv.DictReader(lines, delimiter="\t"))
    degrees = Counter(event[end] for event in events for end in ("subject", "object"))
    hubs = [name for name, _ in degrees.most_common(10)]
    minor = sorted(name for name, degree in degrees.items() if 5 <= degree <= 10)
    forms = ["Who did {} consult?", "Who criticized {} in May 2014?", "What happened to {}?"]
    asked = [(form, number) for number in range(40) for form in forms]
    with Memory(file) as memory:
        if memory.stats().episodes < len(events):
            print("Building a memory of ICEWS14", file=sys.stderr, flush=True)
            dates = [event.pop("date") for event in events]
            memory.add_facts(
                event | {"happened_at": at, "at": at} for event, at in zip(events, dates, strict=True)
            )

        def about(names: Sequence[str], ask: tuple[str, int]) -> Recall:
            return memory.recall(ask[0].format(names[ask[1] % len(names)]), effort="fast")

        sides = {
            "entities with 5 to 10 events": partial(about, minor),
            f"hubs with {degrees[hubs[-1]]:,} to {degrees[hubs[0]]:,}": partial(about, hubs),
        }
        compare(f"Recall about hubs among {len(events):,} events", sides, asked, warm_up=len(forms))


def _statements(uri: str) -> int:
    """The most statements that a recall sends after each kind of write."""
    with (
        Memory(uri, namespace="recall-statements") as memory,
        Memory(uri, namespace=memory.namespace) as other,
    ):
        memory.clear()
        said = memory.observe("I moved to Ghent last month.", speaker="Mara").episode
        writes = [
            lambda: memory.observe("My sister Ana works at Norvik.", speaker="Mara"),
            lambda: memory.blocks.set("plan", "Find Mara a flat."),
            lambda: memory.blocks.append("plan", "Near the station."),
            lambda: memory.lessons.add("Ask Mara for her budget first."),
            lambda: memory.feedback(said.id, helpful=True),
            lambda: memory.runs.start("Find a flat").finish(success=True),
            memory.consolidate,
            lambda: other.observe("Ana lives in Lyon.", speaker="Mara"),
            lambda: memory.forget(said),
        ]
        counts = []
        for write in writes:
            write()
            counts.append(sent_by(lambda: memory.recall("Where does Mara's sister work?", effort="fast")))
    return max(counts)


def measure(options: Options) -> None:
    folder = options.folder("recall")
    built = BigMemories(options.data, folder)
    questions = built.questions(QUESTIONS)
    files = {size: built.file(size) for size in (BASE, *ON_SQLITE)}
    _footprints(files, questions[:WARM_UP])
    with ExitStack() as stack:
        memories = {
            size: stack.enter_context(Memory(file, namespace=namespace_of(size)))
            for size, file in files.items()
        }
        _growth("Recall", memories, ON_SQLITE, questions)
        for size in (size for size in ON_SQLITE if size > channels.EXACT):
            share = _agreement(memories[size], questions)
            figure(f"At {size:,}: of exact search's top 10", 100 * share, "%", at_least=95)
    del memories
    _hubs(options.data, folder / "icews14.db")

    with ExitStack() as stack:
        uri = options.server("recall/neo4j", stack)
        for size in (BASE, *ON_NEO4J):
            built.on_server(uri, size, again=options.rebuild)
        figure("Neo4j: statements for one recall", _statements(uri), at_most=4)
        memories = {
            size: stack.enter_context(Memory(uri, namespace=namespace_of(size))) for size in (BASE, *ON_NEO4J)
        }
        _growth("Neo4j: recall", memories, ON_NEO4J, questions)
