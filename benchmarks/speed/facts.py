"""`facts(subject)` among a million facts, against among a thousand."""

import random
from functools import partial

from benchmarks.speed.fact_stores import MILLION, PEOPLE, THOUSAND, people, person
from benchmarks.speed.options import Options
from benchmarks.speed.timing import compare
from graphmem import Memory

CALLS = 1_000


def _look_up(memory: Memory, size: int, as_of: str | None, draw: int) -> None:
    copy, number = divmod(draw % (size // THOUSAND * PEOPLE), PEOPLE)
    if not memory.facts(person(number, copy), as_of=as_of):
        raise SystemExit(f"Nothing is known of {person(number, copy)}. Run this again with --rebuild.")


def measure(options: Options) -> None:
    folder, rng = options.folder("facts"), random.Random(0)
    with Memory(people(folder, THOUSAND)) as small, Memory(people(folder, MILLION)) as large:
        for what, as_of in ("facts(subject)", None), ("facts(subject, as_of)", "2013-06-01"):
            sides = {
                "a thousand facts": partial(_look_up, small, THOUSAND, as_of),
                "a million facts": partial(_look_up, large, MILLION, as_of),
            }
            draws = [rng.randrange(MILLION) for _ in range(CALLS)]
            compare(f"{what} at a million facts", sides, draws, warm_up=20, at_most=2)
