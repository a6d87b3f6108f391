"""The cost of a step at step 5,000, against at step 50, with the checks that an agent makes around it."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from itertools import count, cycle
from pathlib import Path
from typing import Any

from benchmarks.agent.data import folder_argument, tau_sets
from benchmarks.speed.timing import compare
from graphmem import Memory

EARLY, LATE, TIMED = 50, 5000, 50
LONGEST_RESULT = 200


def stepper(memory: Memory, calls: list[dict[str, Any]], steps: int) -> Callable[[dict[str, Any]], None]:
    """Take a run to `steps`, and return what takes it one further."""
    run, numbers = memory.runs.start("Serve the airline's customers"), count()

    def step(call: dict[str, Any]) -> None:
        run.tried(call["tool"], call["arguments"])
        run.step(f"Step {next(numbers)}.", **call)
        run.is_looping()

    for _, call in zip(range(steps), cycle(calls)):
        step(call)
    return step


def main() -> None:
    runs = next(iter(tau_sets(folder_argument(__doc__)).values()))
    calls = [
        {
            "tool": call["function"]["name"],
            "arguments": call["function"]["arguments"],
            "result": answer["content"][:LONGEST_RESULT],
        }
        for run in runs
        for message, answer in zip(run["traj"], run["traj"][1:], strict=False)
        for call in message.get("tool_calls") or ()
    ]
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        sides = {
            f"at {steps:,}": stepper(
                stack.enter_context(Memory(Path(scratch) / f"{steps}.db")), calls, steps - TIMED // 2
            )
            for steps in (EARLY, LATE)
        }
        compare("A step", sides, calls[:TIMED])


if __name__ == "__main__":
    main()
