"""Choosing what a fold has room for."""

import collections
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeGuard

from graphmem.agent.budget import line
from graphmem.agent.folding import essentials
from graphmem.agent.folding.fold import Episodic, Fold, Tooling, Working
from graphmem.agent.folding.values import UNNAMED, Ranked, Value, rank, values_in
from graphmem.agent.runs.entries import Decision, Entry, Step, Turn, call_of
from graphmem.agent.workspace import Workspace
from graphmem.language.tokens import CHARACTERS_A_TOKEN, Counter, rough_tokens
from graphmem.model.time import moment_at

_LIKELY, _POSSIBLE = 1.3, 0.6
"""How needed a value must be to come before the rest of the prose, and before the latest events."""
_HEADING = len("Constraints:\n")
_ROOMY = 2000
"""From this many characters, the latest events have a share that no number of identifiers takes."""
_READ_BY_MODEL = 6000
_SUMMARISE = "Summarise this agent's log briefly: what is done, what was found, and what is left."


class Material(NamedTuple):
    """A run at one moment."""

    task: str
    entries: Sequence[Entry]
    ids: Sequence[str]
    """All of its episodes, its own first."""
    values: dict[str, list[Value]]
    summaries: dict[tuple[int, int], str | None]
    """Like `values`, a cache that an erasure empties."""


class _Piece(NamedTuple):
    section: str
    place: int
    text: str


def fold_run(space: Workspace, run: Material, max_tokens: int, count_tokens: Counter | None) -> Fold:
    """The fold that fits. Nothing is stored, so a fold never outlives what it was made from."""
    count, length = count_tokens or rough_tokens, max_tokens * CHARACTERS_A_TOKEN
    values, summary = _ranked_values(run), _summary(space, run, length // 5)
    while (tokens := count(str(fold := _fill(run, values, summary, length)))) > max_tokens and length:
        length = min(length - 1, length * max_tokens // tokens)
    return fold


def _ranked_values(run: Material) -> list[Ranked]:
    entries = [Turn(id=run.ids[0], at=moment_at(0), role="user", text=run.task), *run.entries]
    for entry in entries:
        if entry.id not in run.values:
            run.values[entry.id] = values_in(entry)
    talk = " ".join([entry.text[:2000] for entry in entries if isinstance(entry, Turn)][-50:])
    return rank([run.values[entry.id] for entry in entries], talk)


def _summary(space: Workspace, run: Material, length: int) -> str:
    key = len(run.entries), length
    if space.llm and run.entries and length >= 100 and key not in run.summaries:
        latest = run.entries[-_READ_BY_MODEL // 100 :]
        log = "\n".join(line(str(entry), _READ_BY_MODEL // len(latest)) for entry in latest)
        material = f"Task: {line(run.task, 1000)}\n{log}"
        run.summaries[key] = space.improve(_SUMMARISE, material, length // CHARACTERS_A_TOKEN)
    return run.summaries.get(key) or ""


def _fill(run: Material, values: Sequence[Ranked], summary: str, length: int) -> Fold:
    """Each kind of content takes its turn, up to a share of the whole, and later takes what is left."""
    page, width = _Page(length), min(max(length // 10, 100), 500)
    goal = line(run.task, min(max(length // 7, 120), length - _HEADING - 3))
    page.take([_Piece("goal", 0, goal)], 1)
    needed = list(_essentials(run, goal, width))
    page.take(needed, 0.7 if any(piece.section in ("decisions", "failures") for piece in needed) else 0.3)
    if length >= _ROOMY:
        page.take(_events(run.entries, width), page.filled + 0.1, gaps=False)
    page.take([_Piece("summary", 0, line(summary, length // 5))], 0.8)
    page.take_values(value for value in values if value.need >= _LIKELY)
    page.take(needed, 1)
    page.take_values(value for value in values if _POSSIBLE <= value.need < _LIKELY)
    calls = collections.Counter(e.tool for e in run.entries if isinstance(e, Step) and e.tool)
    page.take(
        (_Piece("calls", n, f"{line(tool, 200)} x{times}") for n, (tool, times) in enumerate(calls.items())),
        1,
    )
    page.take(_events(run.entries, width), 0.95, gaps=False)
    page.take_values(value for value in values if value.need < _POSSIBLE)
    page.lengthen_goal(run.task)
    return page.fold()


def _essentials(run: Material, goal: str, width: int) -> Iterator[_Piece]:
    """One of each kind in turn, so that fifty failures cannot crowd out the one decision."""
    said = [entry.text for entry in run.entries if isinstance(entry, Turn) and entry.role == "user"]
    rules = [
        text
        for rule in essentials.constraints([run.task, *said])
        if (text := line(rule, 2 * width)) not in goal
    ]
    decisions = [entry for entry in run.entries if isinstance(entry, Decision)]
    failures = essentials.failures(run.entries)
    kinds = [
        [_Piece("pending", n, line(call_of(e), width)) for n, e in enumerate(run.entries) if _is_pending(e)][
            ::-1
        ],
        [
            _Piece("decisions", n, essentials.decision_words(decision, 2 * width))
            for n, decision in sorted(enumerate(decisions), key=lambda pair: (pair[1].reversed, -pair[0]))
        ],
        [_Piece("constraints", n, rule) for n, rule in enumerate(rules)],
        [
            _Piece("failures", n, failure.words(width * 3 // 2))
            for n, failure in sorted(enumerate(failures), key=lambda pair: (bool(pair[1].remedy), -pair[0]))
        ],
        [_Piece("request", 0, line(text, width)) for text in said[-1:] if line(text, 2 * width) not in rules],
    ]
    return (piece for pieces in zip_longest(*kinds) for piece in pieces if piece)


def _is_pending(entry: Entry) -> TypeGuard[Step]:
    return isinstance(entry, Step) and entry.pending


def _events(entries: Sequence[Entry], width: int) -> Iterator[_Piece]:
    for place in reversed(range(len(entries))):
        if not (isinstance(entry := entries[place], Decision) or _is_pending(entry)):
            yield _Piece("events", place, line(str(entry), width))


class _Page:
    """The pieces and values chosen so far, and the characters that they will take."""

    def __init__(self, length: int) -> None:
        self._length, self._used = length, 0
        self._sections: dict[str, dict[int, str]] = collections.defaultdict(dict)
        self._values: dict[str, list[tuple[int, str]]] = {}
        self._prose = ""

    @property
    def filled(self) -> float:
        return self._used / max(self._length, 1)

    def take(self, pieces: Iterable[_Piece], share: float, *, gaps: bool = True) -> None:
        """Add the pieces that keep the page within `share` of its length."""
        for section, place, text in pieces:
            taken = self._sections[section]
            cost = len(text) + 3 + (0 if taken else _HEADING)
            if not text or place in taken:
                continue
            if self._used + cost <= min(share, 1) * self._length:
                taken[place] = text
                self._used += cost
                self._prose += f"\n{text}"
            elif not gaps:
                return

    def take_values(self, values: Iterable[Ranked]) -> None:
        for _, place, field, value in values:
            if self._length - self._used < 4:
                return
            name = field if field.isidentifier() else line(field, 40)
            text = value if value.isprintable() and "[" not in value else line(value, len(value))
            text = f'"{text}"' if "," in text or ";" in text else text
            cost = len(text) + 1 + (0 if name in self._values else len(name) + 2) + 8 * (not self._values)
            # A field that lacks some of its values can mislead, so only a tight fold saves on repeats.
            once = field == UNNAMED or self._length < _ROOMY
            if self._used + cost <= self._length and not (once and self._says(value)):
                self._values.setdefault(name, []).append((place, text))
                self._used += cost

    def lengthen_goal(self, task: str) -> None:
        if goal := self._sections["goal"].get(0):
            self._sections["goal"][0] = (
                line(task, len(goal) + self._length - self._used) if goal[-1] == "…" else goal
            )

    def fold(self) -> Fold:
        def listed(section: str) -> list[str]:
            return [text for _, text in sorted(self._sections[section].items())]

        def only(section: str) -> str:
            return "".join(listed(section))

        values = {name: sorted(found) for name, found in self._values.items()}
        calls = (text.rpartition(" x") for text in listed("calls"))
        return Fold(
            episodic=Episodic(
                goal=only("goal"),
                summary=only("summary"),
                decisions=listed("decisions"),
                events=listed("events"),
            ),
            working=Working(
                constraints=listed("constraints"),
                request=only("request"),
                pending=listed("pending"),
                values={
                    name: [text for _, text in values[name]]
                    for name in sorted(values, key=values.__getitem__)
                },
            ),
            tool=Tooling(calls={tool: int(times) for tool, _, times in calls}, failures=listed("failures")),
        )

    def _says(self, value: str) -> bool:
        return value in self._prose and bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", self._prose))
