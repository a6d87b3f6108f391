"""Better instructions, from lessons and feedback, judged by the caller's evaluator."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel

from graphmem.agent.arguments import read_number
from graphmem.agent.budget import line
from graphmem.agent.lessons import Lessons
from graphmem.agent.runs.run import Run
from graphmem.agent.workspace import Workspace
from graphmem.language.tokens import CHARACTERS_A_TOKEN
from graphmem.model.arguments import quoted, read_text
from graphmem.model.errors import InputError

Proposer = Callable[[str, list[str]], str]

_MOST_LESSONS = 8
_REWRITE = (
    "Rewrite an agent's instructions so that it avoids the problems in the notes. Keep what still applies. "
    "Reply with the new instructions only, in at most {limit} characters."
)


class Proposal(BaseModel, frozen=True):
    """A new text for a block, and how it fared."""

    text: str
    score: float
    baseline: float
    """The score of the text that it was to replace."""
    kept: bool


def feedback_on(space: Workspace, runs: Sequence[Run], remarks: list[str]) -> tuple[list[str], list[str]]:
    """The notes to learn from, and the episodes that they quote."""
    if strays := [run for run in runs if not isinstance(run, Run)]:
        raise InputError(f"runs must be Run objects, not {quoted(strays[0])}. runs.get(id) gives one.")
    ids = {run.id for run in runs}
    lessons = [each for each in Lessons(space).all() if ids.intersection(each.runs) or not (runs or remarks)]
    chosen = lessons[:_MOST_LESSONS]
    return [*remarks, *(lesson.text for lesson in chosen)], [lesson.id for lesson in chosen]


def compare(
    space: Workspace,
    text: str,
    limit: int,
    notes: list[str],
    evaluate: Callable[[str], float],
    propose: Proposer | None,
) -> Proposal:
    """A proposal, scored against the present text."""
    new = (
        read_text(propose(text, notes), "What propose returned")
        if propose
        else _proposed(space, text, limit, notes)
    )
    baseline = read_number(evaluate(text), "What evaluate returned")
    score = baseline if new == text else read_number(evaluate(new), "What evaluate returned")
    return Proposal(text=new, score=score, baseline=baseline, kept=score > baseline)


def _proposed(space: Workspace, text: str, limit: int, notes: list[str]) -> str:
    points = [point for note in notes if (point := f"- {line(note, 600)}") not in text]
    if not points:
        return text
    material = "\n".join([f"Instructions:\n{text}\n\nNotes:", *points])
    tokens = min(limit // CHARACTERS_A_TOKEN + 1, 4096)
    if (written := space.improve(_REWRITE.format(limit=limit), material, tokens)) and len(written) <= limit:
        return written
    for point in points:
        if len(text) + 1 + len(point) <= limit:
            text = f"{text}\n{point}"
    return text
