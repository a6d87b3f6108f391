"""The time of a tool search among 16,000 tools, against among 200. Copies fill up a smaller ToolBench."""

import tempfile
from itertools import count, islice
from pathlib import Path

from benchmarks.agent.data import folder_argument, load, schemas
from benchmarks.speed.timing import compare
from graphmem import Memory

SIZES = (200, 16_000)
TASKS = 200


def main() -> None:
    folder = folder_argument(__doc__)
    data = load(folder / "toolbench.json.gz")
    with tempfile.TemporaryDirectory() as scratch, Memory(Path(scratch) / "tools.db") as memory:
        sides = {}
        for size in SIZES:
            copies = (tool | {"name": f"v{n} {tool['name']}"} for n in count() for tool in schemas(data))
            tools = memory.scope(str(size)).tools
            tools.register(islice(copies, size))
            sides[f"among {size:,}"] = tools.search
        compare("ToolBench's tasks", sides, [task for task, _ in data["test"][:TASKS]])
        # A short task is quick to embed, so the search itself weighs most.
        compare(
            "MetaTool's tasks", sides, [task for task, _ in load(folder / "metatool.json.gz")["test"][:TASKS]]
        )


if __name__ == "__main__":
    main()
