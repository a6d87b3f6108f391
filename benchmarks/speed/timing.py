"""Timing several things in turn, so that a busy machine slows all alike, and printing the rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from time import perf_counter
from typing import TypeVar

import numpy as np

T = TypeVar("T")
Times = dict[str, list[float]]
"""Each side's seconds."""


class Took(float):
    """Seconds that a side measured itself, as one in another process does. They replace the clock's."""


def interleaved(
    sides: Mapping[str, Callable[[T], object]], inputs: Iterable[T], *, warm_up: int = 0
) -> Times:
    """Give each input to every side. They take turns at going first; `warm_up` inputs are not timed."""
    times: Times = {name: [] for name in sides}
    order = list(sides)
    for number, each in enumerate(inputs):
        for name in order:
            start = perf_counter()
            result = sides[name](each)
            taken = result if isinstance(result, Took) else perf_counter() - start
            if number >= warm_up:
                times[name].append(taken)
        order.append(order.pop(0))
    return times


def report(
    what: str,
    times: Mapping[str, Sequence[float]],
    *,
    at_most: float | None = None,
    at_least: float | None = None,
) -> float:
    """Print each side's p50 and p95, and return the ratio: the quickest other side's p50 over the first's."""
    spreads = {name: 1000 * np.percentile(taken, [50, 95]) for name, taken in times.items()}
    first, *others = (p50 for p50, _ in spreads.values())
    ratio = float(min(others) / first)
    figure(what, ratio, "times", at_most=at_most, at_least=at_least)
    for name, (p50, p95) in spreads.items():
        print(f"    {name:44}p50 {p50:10,.2f} ms   p95 {p95:10,.2f} ms", flush=True)
    return ratio


def compare(
    what: str,
    sides: Mapping[str, Callable[[T], object]],
    inputs: Iterable[T],
    *,
    warm_up: int = 0,
    at_most: float | None = None,
    at_least: float | None = None,
) -> float:
    """Time the sides in turn, and report them."""
    return report(what, interleaved(sides, inputs, warm_up=warm_up), at_most=at_most, at_least=at_least)


def figure(
    what: str, value: float, unit: str = "", *, at_most: float | None = None, at_least: float | None = None
) -> None:
    """Print one figure, such as a count or a size, with its target if it has one."""
    line = f"{what}: {value:,}" if isinstance(value, int) else f"{what}: {value:,.2f}"
    line = f"{line} {unit}".rstrip()
    if at_most is not None:
        line += f" (at most {at_most:,g}: {'met' if value <= at_most else 'MISSED'})"
    if at_least is not None:
        line += f" (at least {at_least:,g}: {'met' if value >= at_least else 'MISSED'})"
    print(line, flush=True)
