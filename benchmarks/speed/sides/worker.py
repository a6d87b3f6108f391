"""The command's end of a side's process."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.speed.sides.environments import CHECKOUT, python_of

_QUIET = {
    "MEM0_TELEMETRY": "False",
    "GRAPHITI_TELEMETRY_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Mem0 and Graphiti build an OpenAI client that these calls never use.
    "OPENAI_API_KEY": "unused",
}


class Place(NamedTuple):
    location: str
    namespace: str


class Call(NamedTuple):
    seconds: float
    result: Any


class Worker:
    """One side, in a new process. What it prints goes to a log in `work`."""

    def __init__(self, side: str, work: Path) -> None:
        folder = work / "peers"
        self._side, self._log = side, folder / f"{side}.log"
        settings = _QUIET | {"MEM0_DIR": str(folder / "mem0-home"), "PEERS_FOLDER": str(folder)}
        if not side.startswith("graphmem"):
            settings["HF_HUB_OFFLINE"] = "1"  # Otherwise a peer's start would include asking the hub.
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [python_of(side, work), "-m", "benchmarks.speed.sides", side],
                cwd=CHECKOUT,
                env=os.environ | settings,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def call(self, place: Place, method: str, inputs: Sequence[object]) -> list[Call]:
        """Call a method once for each input. The side times each call itself."""
        print(json.dumps([place, method, inputs], default=str), file=self._process.stdin, flush=True)
        if not (reply := self._process.stdout.readline()):
            raise SystemExit(f"{self._side} failed in {method}. See {self._log}.")
        return [Call(*call) for call in json.loads(reply)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()
