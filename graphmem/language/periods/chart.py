"""A small bottom-up parser, which the grammar's rules run on.

A pattern is a row of elements: `word`, `SYMBOL`, `this|that`, or any of them with `?` for optional.
A rule's function gets one value for each element that starts with a symbol, and may refuse with None.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from graphmem.language.periods.tokens import Token

Build = TypeVar("Build", bound=Callable[..., Any])
Cell = dict[str, dict[int, Any]]
"""What starts at one token: by symbol, then by the index after its last token."""

# No phrase is longer, and the limit keeps the work linear in the text.
MAX_TOKENS = 24


class Element(NamedTuple):
    """One place in a pattern."""

    choices: tuple[str, ...]
    optional: bool
    captured: bool


class Rule(NamedTuple):
    """A pattern, the symbol that it makes, and the function that gives its value."""

    symbol: str
    elements: tuple[Element, ...]
    build: Callable[..., Any]


class Rules(list[Rule]):
    """The rules of one part of the grammar."""

    def add(self, symbol: str, *patterns: str) -> Callable[[Build], Build]:
        """Make the decorated function the meaning of these patterns."""

        def register(build: Build) -> Build:
            for pattern in patterns:
                elements = (
                    Element(tuple(part.rstrip("?").split("|")), part.endswith("?"), part[0].isupper())
                    for part in pattern.split()
                )
                self.append(Rule(symbol, tuple(elements), build))
            return build

        return register


class Parser:
    """Finds every reading of a row of tokens. Of two with the same symbol and extent, the first stands."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        # Rules are filed under their first two symbols, so that few are tried in vain. "" is no second.
        self._openings: dict[str, dict[str, list[tuple[Rule, int]]]] = {}
        self.words: set[str] = set()
        self.rules = list(rules)
        for rule in self.rules:
            self.words.update(word for each in rule.elements for word in each.choices if not word.isupper())
            for place, first in _next_symbols(rule.elements, 0):
                for second in dict.fromkeys(symbol for _, symbol in _next_symbols(rule.elements, place + 1)):
                    self._openings.setdefault(first, {}).setdefault(second, []).append((rule, place))

    def parse(self, tokens: Sequence[Token]) -> list[Cell]:
        """One cell for each token. Filling them from the right means that a rule only looks things up."""
        chart: list[Cell] = [{} for _ in range(len(tokens) + 1)]
        for start in reversed(range(len(tokens))):
            cell = chart[start]
            agenda = [(symbol, start + 1, value) for symbol, value in tokens[start].symbols().items()]
            for symbol, end, value in agenda:
                ends = cell.setdefault(symbol, {})
                if end not in ends and end - start <= MAX_TOKENS:
                    ends[end] = value
                    if symbol in self._openings:
                        agenda.extend(self._grow(chart, symbol, end, value))
        return chart

    def _grow(self, chart: list[Cell], symbol: str, end: int, value: Any) -> Iterator[tuple[str, int, Any]]:
        by_second = self._openings[symbol]
        for second in ("", *chart[end]):
            for rule, place in by_second.get(second, ()):
                values = tuple(None for each in rule.elements[:place] if each.captured)
                if rule.elements[place].captured:
                    values += (value,)
                for stop, arguments in _matches(chart, rule.elements[place + 1 :], end, values):
                    built = rule.build(*arguments)
                    if built is not None:
                        yield rule.symbol, stop, built


def _next_symbols(elements: Sequence[Element], start: int) -> Iterator[tuple[int, str]]:
    for place in range(start, len(elements)):
        for symbol in elements[place].choices:
            yield place, symbol
        if not elements[place].optional:
            return
    yield len(elements), ""


def _matches(
    chart: list[Cell], elements: Sequence[Element], start: int, values: tuple[Any, ...]
) -> list[tuple[int, tuple[Any, ...]]]:
    states = [(start, values)]
    for choices, optional, captured in elements:
        advanced = []
        for position, held in states:
            cell = chart[position]
            for choice in choices:
                if choice in cell:
                    for end, value in cell[choice].items():
                        advanced.append((end, (*held, value) if captured else held))
            if optional:
                advanced.append((position, (*held, None) if captured else held))
        if not advanced:
            return []
        states = advanced
    return states
