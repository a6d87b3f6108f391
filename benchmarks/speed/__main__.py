"""Measure speed against the targets: python -m benchmarks.speed DATA [PART ...] --work DIR"""

import argparse
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from benchmarks.speed.options import Options

PARTS = ("writing", "facts", "recall", "peers", "limits")
"""Modules of this package, each with a function `measure(options)`."""


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public sets")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--work", type=Path, required=True, help="keeps stores and environments for reuse")
    parser.add_argument(
        "--neo4j", metavar="URI", help="a server to fill; by default one is started in --work"
    )
    parser.add_argument("--rebuild", action="store_true", help="build graphmem's own stores again")
    arguments = parser.parse_intermixed_args(argv)
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(sorted(unknown))}; there are {', '.join(PARTS)}")

    arguments.work.mkdir(parents=True, exist_ok=True)
    options = Options(arguments.data.resolve(), arguments.work.resolve(), arguments.rebuild, arguments.neo4j)
    with options.cleanup:
        for part in arguments.parts or PARTS:
            print(f"\n== {part}", flush=True)
            import_module(f"benchmarks.speed.{part}").measure(options)


if __name__ == "__main__":
    main()
