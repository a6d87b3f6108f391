"""A past run, short enough to show a model how such a task was done."""

from collections.abc import Sequence

from graphmem.agent.budget import clip, line
from graphmem.agent.folding.folder import Material
from graphmem.agent.runs.entries import Entry, Step, Turn, call_of
from graphmem.language.tokens import CHARACTERS_A_TOKEN

_SHORTEST_CALL = 40


def example_text(run: Material, max_tokens: int) -> str:
    length = max_tokens * CHARACTERS_A_TOKEN
    last = run.entries[-1] if run.entries else None
    answered = isinstance(last, Turn) and last.role == "assistant"
    task = f"Task: {line(run.task, length // 4)}"
    answer = f" Answer: {line(last.text, length // 5)}" if isinstance(last, Turn) and answered else ""
    calls = calls_that_worked(run.entries, length - len(task) - len(answer) - len(" Calls: ."))
    return clip(f"{task}{f' Calls: {calls}.' if calls else ''}{answer}", length)


def calls_that_worked(entries: Sequence[Entry], length: int) -> str:
    """The calls in order, each once. Where they are too many, only the tools' names."""
    steps = [entry for entry in entries if isinstance(entry, Step) and entry.ok]
    calls = list(dict.fromkeys(map(call_of, steps)))
    if calls and (each := length // len(calls) - 2) >= _SHORTEST_CALL:
        return "; ".join(line(call, each) for call in calls)
    return line("; ".join(dict.fromkeys(step.tool or "" for step in steps)), max(length, 0))
