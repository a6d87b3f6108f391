"""The tools that only read."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import Field

from graphmem.agent.budget import line
from graphmem.integrations.tools.definition import Grant, Tool
from graphmem.integrations.tools.lines import fact_line, page
from graphmem.language.tokens import CHARACTERS_A_TOKEN
from graphmem.memory import Memory
from graphmem.model.arguments import quoted
from graphmem.model.errors import InputError, NotFoundError
from graphmem.model.fact import Fact
from graphmem.retrieval.context import inert

_HITS = 20
_QUOTE = 400
_LABEL = 100


class Recall(Tool):
    """Search long-term memory. Call it before you answer anything that may depend on an earlier conversation:
    the user, people, projects, preferences, decisions. It returns the best matches as dated lines with ids:
    facts, with when they held, and episodes, which are what was said. A fact marked "ended" is no longer
    true.
    """

    tool, effect = "recall", "reads"

    query: str
    """A question or a few words, with the names in it. It may name a time: "last March", "before Ghent"."""
    as_of: str = ""
    """An ISO date, to keep to what held then. By default, now."""

    def run(self, grant: Grant) -> str:
        found = grant.memory.recall(
            self.query, limit=_HITS, as_of=self.as_of or None, asked_by=grant.speaker, also=grant.also
        )
        text = found.context(grant.room // CHARACTERS_A_TOKEN)
        if not text:
            return "[note] Nothing in memory matches."
        if _HITS in (len(found.facts), len(found.episodes)) or len(found.context(10**7)) > len(text):
            text += (
                "\n[note] There is more than these best matches. For the rest, ask more narrowly, "
                "or call history with an entity to page through all of its facts."
            )
        return text


class History(Tool):
    """List all facts about one person, project or thing, oldest first, with when each began and ended.
    Call it for "what changed", "since when" and "everything about", where recall gives only the best.
    """

    tool, effect = "history", "reads"

    entity: str = ""
    """Its name. Leave it out to list the facts about everything."""
    relation: str = ""
    """Keep to one relation, such as works_at."""
    as_of: str = ""
    """An ISO date, or "now", to list only what held then."""
    offset: int = Field(0, ge=0)
    """How many lines to skip. A reply that is cut short gives the next offset."""

    def run(self, grant: Grant) -> str:
        # A symmetric fact is found from both ends, and is shown with the entity as its subject.
        unique: dict[tuple[str, str], Fact] = {}
        for memory in grant.readable:
            for fact in self._facts(memory):
                unique.setdefault((memory.namespace, fact.id), fact)
        if not unique:
            return "[note] No facts match. recall also searches what was said, and other spellings."
        facts = sorted(unique.values(), key=lambda f: f.valid_from or f.valid_to or f.recorded_at)
        lines = (fact_line(fact, grant.memory) for fact in facts[self.offset :])
        return page(
            lines, len(facts), self.offset, grant.room, self.tool, ", or narrow it by relation or as_of"
        )

    def _facts(self, memory: Memory) -> Iterator[Fact]:
        relation, as_of = self.relation or None, None if self.as_of.lower() == "now" else self.as_of
        for subject, object in [(self.entity, None), (None, self.entity)] if self.entity else [(None, None)]:
            if self.as_of:
                yield from memory.facts(subject, relation, object, as_of=as_of)
            else:
                yield from memory.history(subject, relation, object)


class Show(Tool):
    """Read one thing in full: the sentences that started, confirmed and ended a fact; the whole text of an
    episode, lesson or block; or a skill's code. Call it to check where a fact came from, and before
    you use a skill.
    """

    tool, effect = "show", "reads"

    id: str
    """An id from another reply, a skill's name, or a block's label."""
    offset: int = Field(0, ge=0)
    """Where to go on. A reply that is cut short gives the next offset."""

    def run(self, grant: Grant) -> str:
        for memory in grant.readable:
            if shown := self._in(memory, grant.room):
                return shown
        raise NotFoundError(f"Nothing has the id or name {quoted(self.id)}. recall and context give them.")

    def _in(self, memory: Memory, room: int) -> str | None:
        with suppress(NotFoundError):
            item = memory.get(self.id)
            if isinstance(item, Fact):
                lines = [fact_line(item, memory), *evidence_lines(item, memory)]
                return page(lines[self.offset :], len(lines), self.offset, room, self.tool)
            speaker = line(item.speaker or item.role, _LABEL)
            return self._part(
                f"[episode {inert(item.id)}, {item.at.isoformat()}, {speaker}]", item.text, room
            )
        # An id need not be fit to be a name.
        with suppress(NotFoundError, InputError):
            skills = memory.skills.resolve(self.id)
            skill, code = skills[-1], "\n\n".join(each.code for each in skills)
            record = f"worked {skill.successes}, failed {skill.failures}"
            return self._part(
                f"[skill {line(skill.name, _LABEL)}, version {skill.version}, {record}]", code, room
            )
        with suppress(NotFoundError, InputError):
            block = memory.blocks.get(self.id)
            return self._part(
                f"[block {line(block.label, _LABEL)}, version {block.version}]", block.text, room
            )
        return None

    def _part(self, citation: str, text: str, room: int) -> str:
        """A stretch of a text. It keeps its lines, each quoted so that none can pass for a citation."""
        if self.offset and self.offset >= len(text):
            return f"[note] The text has {len(text):,} characters, so offset {self.offset} is past its end."
        citation, length = citation[: room // 2], room
        while len(shown := _quoting(citation, text[self.offset : self.offset + length])) > room:
            length = length * 9 // 10
        if (end := self.offset + length) < len(text):
            rest = f"For the rest, call show again with offset={end}."
            shown += f"\n[note] {end:,} of {len(text):,} characters. {rest}"
        return shown


class Context(Tool):
    """Get what to know before a task: the blocks, which hold standing notes and instructions, and the facts,
    lessons and skills that bear on it. Call it once at the start of a conversation or of a new task.
    """

    tool, effect = "context", "reads"

    task: str = ""
    """What you are about to do, in a sentence. Without it, only the blocks."""

    def run(self, grant: Grant) -> str:
        text = grant.memory.context(self.task, grant.max_tokens, asked_by=grant.speaker, also=grant.also)
        return text or "[note] Memory has nothing for this yet."


def evidence_lines(fact: Fact, memory: Memory) -> list[str]:
    return [
        f"[episode {inert(each.episode_id)}, {each.at.date()}, {each.effect}] {line(each.sentence, _QUOTE)}"
        for each in memory.why(fact)
    ]


def _quoting(citation: str, text: str) -> str:
    return "\n> ".join([citation, *text.splitlines()])
