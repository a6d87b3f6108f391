"""The tools that write. Each replies only once its write is durable and searchable."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from graphmem.agent.budget import line
from graphmem.integrations.tools.definition import Arguments, Grant, Tool, from_json
from graphmem.integrations.tools.lines import fact_line, fitting
from graphmem.integrations.tools.reading import evidence_lines
from graphmem.language.names import USER
from graphmem.ledger import requests
from graphmem.ledger.desk import Desk
from graphmem.ledger.erasure import forget_episodes
from graphmem.ledger.recording import BATCH, record
from graphmem.memory import Memory
from graphmem.model.arguments import quoted
from graphmem.model.errors import GraphmemError, InputError, NotFoundError
from graphmem.model.fact import Fact
from graphmem.model.results import Receipt
from graphmem.retrieval.context import inert

_TOLD_IN = "episode:"
"""Starts the `source` of a fact that was handed over with a text."""
_MOST_RELATIONS = 80
_LABEL = 100


class Stated(Arguments):
    subject: str
    """A name, spelled as it is in memory."""
    relation: str
    object: str
    valid_from: str = ""
    """When it began, only as precisely as is known: "2019", "2019-05" or "2019-05-03"."""
    valid_to: str = ""
    """When it stopped, or will."""
    happened_at: str = ""
    """For a single event, in place of valid_from and valid_to."""
    ended: bool = False
    """True if it is no longer so, whether or not you know valid_to."""

    def request(
        self, desk: Desk, at: str | None, source: str | None, names: dict[str, str]
    ) -> requests.Request:
        subject = names.get(self.subject.strip().lower(), self.subject)
        triple, valid_to = (subject, self.relation, self.object), self.valid_to or None
        if self.ended and not (self.valid_from or self.happened_at):
            return requests.ending(desk, *triple, valid_to, at, source, None)
        if self.ended and not (valid_to or self.happened_at):
            raise InputError("With ended and valid_from, give valid_to; or send the start and the end apart.")
        times: dict[str, Any] = {
            "valid_from": self.valid_from or None,
            "happened_at": self.happened_at or None,
        }
        return requests.fact(desk, *triple, valid_to=valid_to, at=at, source=source, **times)


class Learn(Tool):
    """Store something for later conversations. Call it when you are told something lasting about the user,
    people or projects, or that something has changed; not for small talk, guesses or secrets. A new value
    ends the old one by itself, and the past stays on record. Facts are read out of English text by rules that
    miss some, so also hand over in `facts` those that you have understood.
    """

    tool, effect = "learn", "adds"

    text: str = ""
    """What was said, in its own words, with names in place of "he", "she" and "it"."""
    at: str = ""
    """When it was said, as an ISO date or time, if not now. "Last month" in the text counts from this."""
    speaker: str = ""
    """Whom "I" in the text means, if not the user."""
    facts: Annotated[list[Stated], BeforeValidator(from_json)] = Field([], max_length=BATCH - 1)
    """The facts in it."""
    retract: Annotated[list[str], BeforeValidator(from_json)] = Field([], max_length=BATCH)
    """The ids of stored facts that were never true. Not for those that have merely ended."""

    @classmethod
    def describe(cls, grant: Grant) -> str:
        return f'{super().describe(grant)} In facts, the user is "{grant.speaker or USER}".'

    @classmethod
    def parameters(cls, grant: Grant) -> dict[str, Any]:
        schema = super().parameters(grant)
        relations = ", ".join(list(grant.memory._desk.vocabulary.relations)[:_MOST_RELATIONS])
        relation = schema["properties"]["facts"]["items"]["properties"]["relation"]
        relation["description"] = f"One of these where it fits, else your own: {relations}."
        return schema

    def run(self, grant: Grant) -> str:
        memory, batch = grant.memory, self._requests(grant)
        wrong = {fact.id: fact for fact in (_fact(memory, id) for id in self.retract)}
        if not (batch or wrong):
            raise InputError("There is nothing to learn. Give text, facts or retract.")
        # Retractions go first, or they would take with them a corrected fact that joins the wrong one.
        receipts = [memory.retract(fact) for fact in wrong.values()]
        try:
            receipts += record(memory._desk, batch)
        except GraphmemError as error:
            if wrong:
                raise GraphmemError(f"The retractions are stored, but the rest failed. {error}") from error
            raise
        return _report(memory, receipts[len(wrong) if batch else 0], receipts, grant.room)

    def _requests(self, grant: Grant) -> list[requests.Request]:
        """The text and its facts, for one transaction. Forgetting the text erases the facts."""
        desk, at, speaker = grant.memory._desk, self.at or None, self.speaker or grant.speaker
        batch = [requests.observation(desk, self.text, at=at, speaker=speaker)] if self.text.strip() else []
        told = tuple(request.episode.id for request in batch)
        # Whatever they are told, models write these, and the facts would be nobody's.
        names = {"i": speaker or USER, "user": grant.speaker or USER, "the user": grant.speaker or USER}
        for index, fact in enumerate(self.facts):
            try:
                batch.append(
                    fact.request(desk, at, _TOLD_IN + told[0] if told else None, names)._replace(sources=told)
                )
            except InputError as error:
                raise InputError(f"facts.{index}: {error} Nothing was stored.") from None
        return batch


def _fact(memory: Memory, id: str) -> Fact:
    if isinstance(found := memory.get(id), Fact):
        return found
    raise InputError(
        f"{quoted(id)} is an episode's id. retract takes those of facts; forget erases an episode."
    )


def _report(memory: Memory, main: Receipt, receipts: list[Receipt], room: int) -> str:
    state = "Stored" if any(receipt.new for receipt in receipts) else "Already stored"
    head = f"{state} as episode {main.episode.id}, said on {main.episode.at.date()}."
    if main.pending:
        head += f" Its facts could not be read yet: {line(main.pending, 200)}"
    effects: dict[tuple[str, bool], str] = {}
    for effect, fact in (pair for receipt in receipts for pair in receipt.effects()):
        # A fact that is both read from the text and handed over is news once.
        effects.setdefault((fact.id, effect in ("ended", "retracted")), f"{effect} {fact_line(fact, memory)}")
    kept = fitting([head, *effects.values()], room)
    if left := len(effects) + 1 - len(kept):
        kept.append(f"[note] {left:,} more facts changed. history lists them.")
    elif not effects and main.new:
        kept.append("[note] No fact changed. The text is searchable all the same.")
    return "\n".join(kept)


class Forget(Tool):
    """Erase for good, with all that was derived from it. It cannot be undone, so call it only when the user
    asks you to forget or delete something. If a fact has changed or was wrong, call learn instead.
    """

    tool, effect = "forget", "destroys"

    id: str = ""
    """The id of an episode or a lesson, a skill's name, or a block's label."""
    entity: str = ""
    """In place of id, a name: erases every episode that mentions it or that it spoke."""

    def run(self, grant: Grant) -> str:
        if bool(self.id) == bool(self.entity):
            raise InputError("Give either id or entity. Nothing was erased.")
        memory = grant.memory
        if self.entity:
            counts = memory.forget(entity=self.entity)
        else:
            counts = forget_episodes(memory._desk, self._episodes(memory, grant.room))
        return f"Erased for good. Episodes: {counts.episodes:,}. Facts: {counts.facts:,}."

    def _episodes(self, memory: Memory, room: int) -> list[str]:
        try:
            item = memory.get(self.id)
        except NotFoundError:
            versions = memory.skills.history(self.id) or memory.blocks.history(self.id)
            if not versions:
                raise
            return [version.id for version in versions]
        if isinstance(item, Fact):
            refusal = "That is a fact, and nothing was erased. Forget each episode that tells of it:"
            raise InputError("\n".join(fitting([refusal, *evidence_lines(item, memory)], room)))
        if item.kind == "fact" and (source := item.source or "").startswith(_TOLD_IN):
            # The text that it came with says the same.
            with suppress(NotFoundError):
                return [memory.get(source.removeprefix(_TOLD_IN)).id]
        if item.kind == "lesson" and item.session:
            return [repeat.id for repeat in memory.episodes(session=item.session)]
        return [item.id]


class Feedback(Tool):
    """Say whether something from memory helped, so that it ranks higher or lower from now on. Call it when a
    result clearly helped or misled, and after each use of a skill.
    """

    tool, effect = "feedback", "adds"

    id: str
    """The id of a fact, episode or lesson, or a skill's name."""
    helpful: bool
    """For a skill, whether it worked."""

    def run(self, grant: Grant) -> str:
        try:
            grant.memory.feedback(self.id, self.helpful)
        except NotFoundError:
            if not grant.memory.skills.history(self.id):
                raise
            skill = grant.memory.skills.record(self.id, ok=self.helpful)
            return f"Noted. The version to use next is {skill.version}."
        return "Noted."


class EditBlock(Tool):
    """Edit a block: a short note that context always returns, such as the user's standing instructions or the
    state of a long task. It adds `text` as a line, or with `old` replaces that. Earlier versions are kept.
    """

    tool, effect = "edit_block", "adds"

    label: str
    """Such as "user" or "project". A new label makes a block."""
    text: str
    """Empty, with old, to remove that."""
    old: str = ""
    """The exact words to replace. They must occur once."""

    def run(self, grant: Grant) -> str:
        blocks = grant.memory.blocks
        try:
            if self.old:
                block = blocks.replace(self.label, self.old, self.text)
            else:
                block = blocks.append(self.label, self.text)
        except (InputError, NotFoundError) as error:
            # The library's cure names Python calls, which a model does not have.
            cause = str(error).rpartition(". ")[0] or str(error)
            cure = "context and show return a block's text; to change or shorten it, quote a part in old."
            raise InputError(f"{cause}. {cure}") from None
        size = f"{len(block.text):,} of its {block.limit:,} characters"
        return f"Stored version {block.version} of block {line(block.label, _LABEL)}, which uses {size}."


class AddLesson(Tool):
    """Store what to do or avoid next time. Call it after a mistake, a correction, or a fix that was hard to
    find. context returns it for similar tasks.
    """

    tool, effect = "add_lesson", "adds"

    text: str
    """The advice and its reason, in a sentence or two."""
    task: str = ""
    """The kind of task that it applies to."""

    def run(self, grant: Grant) -> str:
        lesson = grant.memory.lessons.add(self.text, task=self.task or None)
        again = f", now learned {lesson.strength} times" if lesson.strength > 1 else ""
        return f"Stored as lesson {inert(lesson.id)}{again}."


class AddSkill(Tool):
    """Store code or a procedure that has worked and will be needed again. context lists it for similar tasks,
    and show returns it. A known name gets a new version. Memory never runs it.
    """

    tool, effect = "add_skill", "adds"

    name: str
    code: str
    """Source code, or the steps in words."""
    description: str = ""
    """What it is for. It is found by this."""

    def run(self, grant: Grant) -> str:
        skill = grant.memory.skills.add(self.name, self.code, description=self.description)
        return f"Stored version {skill.version} of skill {line(skill.name, _LABEL)}."
