"""`context`: the blocks, and then what matters for one task, within a budget."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from graphmem.agent.blocks import Block, Blocks
from graphmem.agent.budget import clip, line
from graphmem.agent.catalog import Catalog, Wanted
from graphmem.agent.lessons import Lessons
from graphmem.agent.runs.decisions import RELATION, as_they_stand
from graphmem.agent.runs.entries import Decision, to_entry
from graphmem.agent.runs.runs import Runs
from graphmem.agent.skills import Skills
from graphmem.agent.upkeep.standing import standing_now
from graphmem.agent.workspace import Workspace
from graphmem.language.tokens import CHARACTERS_A_TOKEN, Counter, rough_tokens
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import READ_KINDS
from graphmem.ledger.views import to_episode
from graphmem.model.arguments import read_count, read_text
from graphmem.model.episode import Episode
from graphmem.model.rows import FactRow
from graphmem.model.time import micros
from graphmem.retrieval.context import episode_entry, fact_entry, inert
from graphmem.retrieval.results import Recall
from graphmem.store.protocol import Reader, having

RECALLED = 30
"""Many hits are steps and calls, which have no section here."""

_SECTIONS = ("Decisions", "Facts", "Lessons", "Skills", "Past runs", "Notes")
_OWN_RELATIONS = (RELATION, "called", "failed_calling")
_NOTE_KINDS = (*READ_KINDS, "profile", "reflection")
_MARKUP = re.compile(r"(?:^|(?<=[\n\r\u2028\u2029]))(?=## |\[\w+ )")
_MOST = 10
_SHORTEST = 40


class _Line(NamedTuple):
    score: float
    citation: str
    text: str


def context(
    spaces: Sequence[Workspace],
    recall: Callable[[str], Recall],
    task: str,
    max_tokens: int,
    count_tokens: Counter | None,
) -> str:
    """The sections take turns, so that a small budget has the best of each rather than all of the first."""
    budget, count = read_count(max_tokens, "max_tokens"), count_tokens or rough_tokens
    found: dict[str, list[_Line]] = {section: [] for section in _SECTIONS}
    if read_text(task, "task", empty=True).strip():
        for section, each in [
            *_recalled(spaces, recall(task)),
            *(p for s in spaces for p in _learned(s, task, budget)),
        ]:
            found[section].append(each)
    head = _blocks([block for space in spaces for block in Blocks(space).all() if block.text], budget, count)
    chosen: dict[str, list[str]] = {section: [] for section in _SECTIONS}

    def render() -> str:
        parts = ("\n".join([f"## {section}", *lines]) for section, lines in chosen.items() if lines)
        return "\n\n".join(filter(None, [head, *parts]))

    for turn in zip_longest(*(sorted(lines, key=lambda each: -each.score) for lines in found.values())):
        for section, each in zip(_SECTIONS, turn, strict=True):
            if each is None or any(taken.endswith(f"] {each.text}") for taken in chosen[section]):
                continue
            for length in _lengths(len(each.text)):
                chosen[section].append(f"{each.citation} {clip(each.text, length)}")
                if count(render()) <= budget:
                    break
                chosen[section].pop()
                if chosen[section]:
                    break
    return render()


def _lengths(whole: int) -> Iterator[int]:
    """A section's first line is shortened rather than left out."""
    yield whole
    while (whole := whole * 2 // 3) >= _SHORTEST:
        yield whole


def _blocks(blocks: Sequence[Block], budget: int, count: Counter) -> str:
    """The blocks, the longest cut to fit. A line that could pass for a heading or a citation is indented."""

    def render(length: int) -> str:
        return "\n\n".join(
            f"## Block: {line(block.label, 200)}\n{_MARKUP.sub('    ', clip(block.text, length))}"
            for block in blocks
        )

    length = max((len(block.text) for block in blocks), default=0)
    while blocks and count(render(length)) > budget:
        if length > _SHORTEST:
            length = length * 9 // 10
        else:
            blocks = blocks[:-1]
    return render(length)


def _recalled(spaces: Sequence[Workspace], recall: Recall) -> Iterator[tuple[str, _Line]]:
    desks = {space.desk.namespace: space.desk for space in spaces}
    for fact in recall.facts:
        if fact.item.relation not in _OWN_RELATIONS:
            entry = fact_entry(fact.item, fact.weight, recall.as_of)
            yield "Facts", _Line(fact.score, entry.citation, entry.text)
    for said in [hit for hit in recall.episodes if hit.item.kind in _NOTE_KINDS][:_MOST]:
        if said.item.kind in READ_KINDS or _still_holds(desks.get(said.namespace, spaces[0].desk), said.item):
            entry = episode_entry(said.item, said.excerpt, said.weight)
            yield "Notes", _Line(said.score, entry.citation, entry.text)


def _still_holds(desk: Desk, portrait: Episode) -> bool:
    """Whether no fact of a profile or reflection has ended since it was written."""
    cited, now = portrait.metadata["facts"], micros(desk.clock.now())
    return sum(fact.holds_to > now for fact in desk.read(having(FactRow, "id", cited))[0]) == len(cited)


def _learned(space: Workspace, task: str, budget: int) -> Iterator[tuple[str, _Line]]:
    width = max(budget * CHARACTERS_A_TOKEN // 4, 400)
    for decision, score in _decisions(space, task):
        yield (
            "Decisions",
            _Line(score, f"[decision {decision.id}, {decision.at.date()}]", line(str(decision), width)),
        )
    for lesson in Lessons(space).search(task, limit=_MOST):
        times = f", learned {lesson.item.strength} times" if lesson.item.strength > 1 else ""
        yield (
            "Lessons",
            _Line(lesson.score, f"[lesson {lesson.item.id}{times}]", line(lesson.item.text, 2 * width)),
        )
    for hit in Skills(space).search(task, limit=_MOST // 2):
        skill = hit.item
        citation = f"[skill {line(skill.name, 200)}, version {skill.version}{', failing' * skill.failing}]"
        yield "Skills", _Line(hit.score, citation, line(skill.description or skill.code, width))
    for rank, run in enumerate(Runs(space).similar(task)):
        example = run.example(width // CHARACTERS_A_TOKEN)
        yield "Past runs", _Line(-rank, f"[run {inert(run.id)}, {run.at.date()}, succeeded]", example)


def _decisions(space: Workspace, task: str) -> list[tuple[Decision, float]]:
    """The decisions that stand, and that are about the task or were made in a run at a like task."""
    wanted, hidden = Wanted.of(space.desk, task), standing_now(space).hidden
    runs = space.caches.follower(Catalog, "run").ask(space.desk, lambda catalog, _: catalog.nearest(wanted))
    alike = {row.id: likeness for row, likeness in runs}

    def standing(catalog: Catalog, reader: Reader) -> list[tuple[Decision, float]]:
        scores = {row.id: alike[row.session] for row in catalog.rows.values() if row.session in alike}
        scores |= {
            row.id: max(score, scores.get(row.id, 0)) + score for row, score in catalog.nearest(wanted)
        }
        best = sorted(scores.keys() - hidden, key=lambda id: (-scores[id], -catalog.rows[id].seq))[
            : 5 * _MOST
        ]
        made = [Decision.model_validate(to_entry(to_episode(catalog.rows[id]))) for id in best]
        return [(each, scores[each.id]) for each in as_they_stand(reader, made) if not each.reversed][:_MOST]

    return space.caches.follower(Catalog, "decision").ask(space.desk, standing)
