"""graphmem against other memories that run without a language model, on the same turns and the same model.

The turns are LoCoMo's, then the users' turns of LongMemEval, and the questions are LoCoMo's.
The peers' stores are filled once and kept. Each ratio is the faster peer's time over graphmem's.
Run it on a quiet machine: torch's threads wait for each other, so load slows the peers most.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from hashlib import sha256
from itertools import islice
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from typing import Any

from benchmarks.recall.sets import locomo, longmemeval
from benchmarks.speed.options import Options
from benchmarks.speed.sides.environments import CHECKOUT, python_of
from benchmarks.speed.sides.worker import Call, Place, Worker
from benchmarks.speed.timing import Times, Took, figure, interleaved, report
from graphmem.language.parser import load_parser

OURS, ON_TORCH = "graphmem", "graphmem-torch"
EMBEDDED = (OURS, ON_TORCH, "memvara", "mem0")
ON_NEO4J = (OURS, ON_TORCH, "neo4j-agent-memory", "graphiti")
SMALL, LARGE = 1_000, 10_000
WRITES, QUESTIONS, STARTS = 150, 60, 5
BLOCK = 10
"""Calls that a side makes in a row. Torch's threads spin after a call, and would slow the next side's."""


class Corpus:
    """The turns, no text twice, since some peers keep a text once."""

    def __init__(self, data: Path) -> None:
        self._samples = list(locomo(data))
        self._data = data

    def turns(self, count: int) -> list[dict[str, Any]]:
        return list(islice(self._distinct(), count))

    def _distinct(self) -> Iterator[dict[str, Any]]:
        seen = set()
        for samples in (self._samples, longmemeval(self._data)):
            for sample in samples:
                for turn in sample.observations:
                    if turn.get("role", "user") == "user" and turn["text"] not in seen:
                        seen.add(turn["text"])
                        session = f"{sample.name}-{turn['session']}"
                        speaker = turn.get("speaker", f"user {sample.name}")
                        yield {"text": turn["text"], "at": turn["at"], "speaker": speaker, "session": session}

    def questions(self) -> list[str]:
        """Questions that the smaller store answers too."""
        stored, questions = {turn["text"] for turn in self.turns(SMALL)}, []
        for sample in self._samples:
            ids = {turn["id"] for turn in sample.observations if turn["text"] in stored}
            questions += [question.text for question in sample.questions if question.evidence <= ids]
        return random.Random(0).sample(questions, min(len(questions), BLOCK + QUESTIONS))


class Race:
    """The sides' processes and stores."""

    def __init__(self, options: Options) -> None:
        self.corpus, self.work = Corpus(options.data), options.work
        self._given, self._stack, self._workers = options.given_neo4j, ExitStack(), {}
        self._ours, self._theirs = options.folder("peers-graphmem"), options.work / "peers"
        self._theirs.mkdir(exist_ok=True)
        for side in {*EMBEDDED, *ON_NEO4J}:
            python_of(side, self.work)  # Now, so that no start is timed with it.
        if not (self._theirs / "pipeline").exists():
            load_parser().to_disk(self._theirs / "pipeline")
        if not (self._theirs / "vectors.npy").exists():
            texts = [turn["text"] for turn in self.corpus.turns(LARGE)]
            (self._theirs / "texts.json").write_text(json.dumps(texts))
            command = [
                python_of(ON_TORCH, options.work),
                "-m",
                "benchmarks.speed.sides.vectors",
                self._theirs,
            ]
            subprocess.run(command, cwd=CHECKOUT, check=True)

    def worker(self, side: str) -> Worker:
        if side not in self._workers:
            self._workers[side] = self._stack.enter_context(Worker(side, self.work))
        return self._workers[side]

    def close(self) -> None:
        """End the processes. Others start when they are next needed."""
        self._stack.close()
        self._workers.clear()

    def filled(self, side: str, size: int, server: str | None = None) -> Place:
        """A side's store of so many turns, in a folder or on a server."""
        side = OURS if side == ON_TORCH else side
        given = self._given
        where = (
            "" if not server else f"-neo4j-{sha256(given.encode()).hexdigest()[:8]}" if given else "-neo4j"
        )
        folder = (self._ours if side == OURS else self._theirs) / f"{side}-{size}{where}"
        place = Place(server or str(folder), f"speed-{size}")
        if not (folder / "filled").exists():
            print(f"Filling {folder.name}", file=sys.stderr, flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            turns = self.corpus.turns(size)
            copied = self.filled(side, size) if server and side == OURS else None
            with Worker(side, self.work) as worker:
                if server:
                    worker.call(place, "clear", [turns])
                worker.call(place, "copy" if copied else "fill", [copied or turns])
            (folder / "filled").touch()
        return place

    def run(
        self, places: Mapping[str, Place], method: str, inputs: Sequence[object]
    ) -> dict[str, list[Call]]:
        """Every side's calls, made in turns of one block. The first block warms up."""
        calls: dict[str, list[Call]] = {side: [] for side in places}
        for start in range(0, len(inputs), BLOCK):
            for side, place in places.items():
                calls[side] += self.worker(side).call(place, method, inputs[start : start + BLOCK])
        return {side: made[BLOCK:] for side, made in calls.items()}


def _seconds(calls: Mapping[str, list[Call]]) -> Times:
    return {side: [call.seconds for call in made] for side, made in calls.items()}


def _row(what: str, times: Times, target: float) -> None:
    on_torch = times.pop(ON_TORCH)
    report(what, times, at_least=target)
    peer = min(median(taken) for side, taken in times.items() if side != OURS)
    torch = f"    with graphmem on the peers' torch (p50 {1000 * median(on_torch):,.2f} ms)"
    figure(torch, peer / median(on_torch), "times")


def _recall(race: Race, what: str, places: Mapping[str, Place], target: float) -> None:
    calls = race.run(places, "recall", race.corpus.questions())
    _row(what, _seconds(calls), target)
    # A side that finds nothing would be quick too.
    found = (f"{side} {mean(len(call.result) for call in made):.1f}" for side, made in calls.items())
    print("    results for each question:", ", ".join(found), flush=True)


def _start(race: Race, places: Mapping[str, Place]) -> None:
    def first_recall(side: str, question: str) -> Took:
        start = perf_counter()
        with Worker(side, race.work) as worker:
            worker.call(places[side], "recall", [question])
            return Took(perf_counter() - start)

    sides = {side: partial(first_recall, side) for side in places}
    _row("New process to first recall", interleaved(sides, race.corpus.questions()[:STARTS]), 6)


def _embedded(race: Race) -> None:
    with tempfile.TemporaryDirectory(dir=race.work) as scratch, closing(race):
        small, large = ({side: race.filled(side, size) for side in EMBEDDED} for size in (SMALL, LARGE))
        _start(race, small)

        empty = {side: Place(tempfile.mkdtemp(dir=scratch), "speed") for side in EMBEDDED}
        turns = race.corpus.turns(BLOCK + WRITES)
        _row("Writing one at a time", _seconds(race.run(empty, "write", turns)), 3)
        _recall(race, f"Recall at {SMALL:,} episodes", small, 3)
        _recall(race, f"Recall at {LARGE:,} episodes", large, 6)

        embedders = {side: small[side] for side in (OURS, ON_TORCH)}
        texts = {"turn": [turn["text"] for turn in turns], "question": race.corpus.questions()}
        for kind, inputs in texts.items():
            report(
                f"Only embedding a {kind}, torch against ONNX", _seconds(race.run(embedders, "embed", inputs))
            )


def _on_neo4j(race: Race, server: str) -> None:
    with closing(race):
        large = {side: race.filled(side, LARGE, server) for side in ON_NEO4J}
        _recall(race, f"Neo4j: recall at {LARGE:,} episodes", large, 2)

        empty = {side: Place(server, f"speed-{side}") for side in ON_NEO4J if side != "graphiti"}
        turns = race.corpus.turns(BLOCK + WRITES)
        try:
            _row("Neo4j: writing one at a time", _seconds(race.run(empty, "write", turns)), 2)
        finally:
            for side, place in empty.items():
                race.worker(side).call(place, "clear", [turns])


def measure(options: Options) -> None:
    race = Race(options)
    _embedded(race)
    with ExitStack() as stack:
        # All three write `Entity` nodes, so the other parts' large graphs would slow the peers.
        _on_neo4j(race, options.server("peers/neo4j", stack))
