"""A side's process. It answers each line of JSON on its input with the result and the time of each call."""

import json
import os
import sys
from importlib import import_module
from time import perf_counter


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever a library prints must not pass for a reply.
    module, opened = import_module(f"benchmarks.speed.sides.{sys.argv[1].replace('-', '_')}"), {}
    for line in sys.stdin:
        place, method, inputs = json.loads(line)
        if (key := tuple(place)) not in opened:
            opened[key] = module.Side(*place)
        calls = []
        for each in inputs:
            start = perf_counter()
            result = getattr(opened[key], method)(each)
            calls.append((perf_counter() - start, result))
        print(json.dumps(calls), file=replies, flush=True)
    for side in opened.values():
        side.close()


if __name__ == "__main__":
    main()
