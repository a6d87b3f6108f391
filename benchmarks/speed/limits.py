"""Past a limit the refusal is quick, and below it time and memory grow in proportion to the input."""

import gzip
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path

from benchmarks.speed.options import Options
from benchmarks.speed.shapes import FILES, TEXTS
from benchmarks.speed.timing import figure, interleaved, report
from graphmem import GraphmemError, Memory, find_periods, import_file
from graphmem.integrations import MemoryTools
from graphmem.model.arguments import MAX_NAME, MAX_NESTING, MAX_TEXT

USUAL, TIMES = 4_000, 10
"""The characters of a long message, and how many times that the large input has."""
IN_PROPORTION = 2 * TIMES
"""Linear work gives about 10, and quadratic work about 100."""
ROUNDS = 3
QUICK_MS = 1000


def _refusals(memory: Memory, folder: Path) -> dict[str, Callable[[], object]]:
    text, name = "word " * (2 * MAX_TEXT), "n" * (TIMES * MAX_NAME)
    deep = reduce(lambda inner, _: {"a": inner}, range(1000 * MAX_NESTING), {})
    repeated = reduce(lambda inner, _: {"a": inner, "b": inner}, range(MAX_NESTING - 1), {})
    (folder / "row.jsonl").write_text(f'{{"text": "{text}"}}')
    (folder / "packed.jsonl.gz").write_bytes(gzip.compress(b" " * 10_000_000) * 100)
    return {
        "a text": partial(memory.observe, text),
        "a query": partial(memory.recall, text),
        "a question": partial(memory.ask, text),
        "a name": partial(memory.add_fact, name, "likes", "tea"),
        "long metadata": partial(memory.observe, "Hello.", metadata={"a": text}),
        "deep metadata": partial(memory.observe, "Hello.", metadata=deep),
        "metadata that holds one part many times": partial(memory.observe, "Hello.", metadata=repeated),
        "a tool's text": lambda: MemoryTools(memory).call("learn", {"text": text}).is_error,
        "an imported row": lambda: import_file(memory, folder / "row.jsonl").skipped,
        "an archive": partial(import_file, memory, folder / "packed.jsonl.gz"),
    }


def _refuse(attempt: Callable[[], object], _: object) -> None:
    """A tool and an import tell of a refusal in what they return."""
    try:
        told = attempt()
    except GraphmemError:
        return
    if told is not True and not (isinstance(told, list) and told):
        raise SystemExit(f"What is past a limit was taken: {told!r:.200}")


def _peak(work: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _growth(what: str, work: Callable[[str, str], object], shapes: dict[str, Callable[[int], str]]) -> None:
    """Report the shape whose time grows most, and the one whose memory does."""
    times, peaks = {}, {}
    for name, shape in shapes.items():
        runs = {f"{size:,} characters": partial(work, name, shape(size)) for size in (USUAL, TIMES * USUAL)}
        sides = {side: lambda _, run=run: run() for side, run in runs.items()}
        small, large = runs.values()
        small()
        times[name] = interleaved(sides, range(ROUNDS))
        peaks[name] = _peak(large) / _peak(small)
    worst = max(times, key=lambda name: reduce(lambda a, b: b / a, map(min, times[name].values())))
    report(f"{what}, ten times the size, at worst ({worst})", times[worst], at_most=IN_PROPORTION)
    worst = max(peaks, key=peaks.__getitem__)
    figure(f"    Python's peak memory, at worst ({worst})", peaks[worst], "times", at_most=IN_PROPORTION)


def _observe(_: str, text: str) -> None:
    with Memory(":memory:") as memory:
        memory.observe(text, speaker="Mara")


def _import(folder: Path, name: str, content: str) -> None:
    (folder / name).write_text(content)
    with Memory(":memory:") as memory:
        import_file(memory, folder / name)


def measure(options: Options) -> None:
    with tempfile.TemporaryDirectory(dir=options.work) as scratch, Memory(":memory:") as memory:
        memory.observe("I live in Porto, and have worked at Norvik since 2019.", speaker="Mara")
        attempts = {name: partial(_refuse, each) for name, each in _refusals(memory, Path(scratch)).items()}
        for name, taken in interleaved(attempts, range(ROUNDS)).items():
            figure(f"Refusing {name}, far past its limit", 1000 * max(taken), "ms", at_most=QUICK_MS)

        _growth("find_periods", lambda _, text: find_periods(text, "2024-06-12"), TEXTS)
        _growth("recall", lambda _, text: memory.recall(text), TEXTS)
        _growth("ask", lambda _, text: memory.ask(text), TEXTS)
        _growth("observe", _observe, TEXTS)
        _growth("import_file", partial(_import, Path(scratch)), FILES)
