"""`memory.blocks`: small labelled texts that are always in the context. Each version is an episode."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from pydantic import AwareDatetime, BaseModel

from graphmem.agent.arguments import read_list, read_title
from graphmem.agent.following import in_session
from graphmem.agent.optimizing import Proposal, Proposer, compare, feedback_on
from graphmem.agent.runs.run import Run
from graphmem.agent.workspace import ConflictError, Workspace
from graphmem.ledger.listing import Page
from graphmem.model.arguments import When, quoted, read_count, read_moment, read_text
from graphmem.model.display import Table
from graphmem.model.errors import InputError, NotFoundError
from graphmem.model.rows import EpisodeRow
from graphmem.model.time import FOREVER, micros, moment_at
from graphmem.store.protocol import Reader

DEFAULT_LIMIT = 2000
MAX_LIMIT = 200_000


class Block(BaseModel, frozen=True):
    """One version of a block."""

    id: str
    label: str
    text: str
    limit: int
    """The most characters that it may have."""
    version: int
    agent: str | None
    at: AwareDatetime

    def __str__(self) -> str:
        return self.text


class Latest:
    """The newest version of each block."""

    def __init__(self) -> None:
        self.blocks: dict[str, Block] = {}

    def absorb(self, rows: Sequence[EpisodeRow], reader: Reader) -> None:
        self.blocks.update((block.label, block) for block in map(_to_block, rows))


class Blocks:
    """The blocks of a namespace. An edit applies to the newest version, whoever wrote it: none is lost."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def set(
        self,
        label: str,
        text: str,
        *,
        limit: int | None = None,
        if_version: int | None = None,
        at: When | None = None,
    ) -> Block:
        """Write a block whole. An empty one is left out of the context.

        Args:
            limit: In characters. By default the block's last limit, or 2,000.
            if_version: Refuse unless this is still the newest version; 0 for a block that must not exist.
        """
        text = read_text(text, "The text", empty=True)

        def whole(old: Block | None) -> str:
            if if_version is not None and if_version != (version := old.version if old else 0):
                raise InputError(
                    f"Block {quoted(label)} is at version {version}, not {quoted(if_version)}. "
                    "Read it again, and redo the edit."
                )
            return text

        return self._edit(label, whole, limit=limit, at=at)

    def append(self, label: str, text: str, *, at: When | None = None) -> Block:
        """Add a line to a block, which need not exist yet."""
        text = read_text(text, "The text")
        return self._edit(
            label, lambda old: f"{old.text}\n{text}" if old and old.text else text, at=at, builds=True
        )

    def replace(self, label: str, old: str, new: str, *, at: When | None = None) -> Block:
        """Replace the one occurrence of `old`."""
        old, new = read_text(old, "old", empty=True), read_text(new, "new", empty=True)

        def swapped(block: Block | None) -> str:
            text = (block or self.get(label)).text
            if (found := text.count(old) if old else 0) != 1:
                cure = "Quote more of the text around it." if found else "Read the block again."
                raise InputError(f"Block {quoted(label)} has {quoted(old)} {found} times, not once. {cure}")
            return text.replace(old, new)

        return self._edit(label, swapped, at=at, builds=True)

    def get(self, label: str, *, as_of: When | None = None) -> Block:
        """A block as it is, or as it was. One that does not exist then is an error."""
        desk = self._space.desk
        moment = FOREVER if as_of is None else micros(read_moment(as_of, desk.zone, "as_of"))
        if block := _newest(desk, label, moment):
            return block
        then = "" if as_of is None else f" as of {as_of}"
        raise NotFoundError(f"There is no block {quoted(label)}{then}. blocks.all() lists the labels.")

    def history(self, label: str, *, limit: int | None = None, offset: int = 0) -> list[Block]:
        """Every version, oldest first."""
        (rows,) = self._space.desk.read(in_session(_session(label), "block"))
        return Table(map(_to_block, Page.of(limit, offset).cut(rows)))

    def all(self, *, limit: int | None = None, offset: int = 0) -> list[Block]:
        """The newest version of each block, in the order in which they were made."""
        page, follower = Page.of(limit, offset), self._space.caches.follower(Latest, "block")
        return follower.ask(self._space.desk, lambda latest, _: Table(page.cut([*latest.blocks.values()])))

    def remove(self, label: str) -> None:
        """Erase every version of a block."""
        self._space.erase([block.id for block in self.history(self.get(label).label)])

    def rollback(self, label: str, version: int | None = None) -> Block:
        """Write an earlier version again, by default the one before the newest."""
        versions = self.history(label)
        earlier = versions[:-1] if version is None else [b for b in versions if b.version == version]
        if not earlier:
            which = "earlier version" if version is None else f"version {quoted(version)}"
            raise NotFoundError(f"Block {quoted(label)} has no {which}. blocks.history() lists them.")
        old = earlier[-1]
        return self._edit(label, lambda _: old.text, limit=old.limit, sources=[old.id])

    def optimize(
        self,
        label: str,
        evaluate: Callable[[str], float],
        *,
        runs: Iterable[Run] = (),
        feedback: Iterable[str] = (),
        propose: Proposer | None = None,
    ) -> Proposal:
        """Propose a new version of some instructions, and keep it only if `evaluate` scores it higher.

        Args:
            runs: Those whose lessons it learns from. With neither runs nor feedback, the strongest lessons.
            feedback: What people said of the agent's work.
            propose: Takes the text and those notes, and returns a new text. By default the memory's `llm`;
                without one, the notes that fit are appended.
        """
        old = self.get(label)
        remarks = [read_text(remark, "feedback") for remark in read_list(feedback, "feedback")]
        notes, sources = feedback_on(self._space, read_list(runs, "runs"), remarks)
        proposal = compare(self._space, old.text, old.limit, notes, evaluate, propose)

        def if_unchanged(block: Block | None) -> str:
            if block is None or block.id != old.id:
                raise InputError(
                    f"Block {quoted(label)} was edited while it was evaluated. Optimize it again."
                )
            return proposal.text

        if proposal.kept:
            self._edit(label, if_unchanged, sources=sources, builds=True)
        return proposal

    def _edit(
        self,
        label: str,
        change: Callable[[Block | None], str],
        *,
        limit: int | None = None,
        at: When | None = None,
        sources: Sequence[str] = (),
        builds: bool = False,
    ) -> Block:
        """`builds`: the new text repeats the old, and so has to be erased with it."""
        if limit is not None and read_count(limit, "limit") > MAX_LIMIT:
            raise InputError(f"limit is {limit:,}, and a block may have {MAX_LIMIT:,} characters. Lower it.")
        while True:
            old = _newest(self._space.desk, label)
            text, most = change(old), (old.limit if old else DEFAULT_LIMIT) if limit is None else limit
            if len(text) > most:
                raise InputError(
                    f"Block {quoted(label)} would have {len(text):,} characters, and its limit is {most:,}. "
                    "Shorten it with replace(), or raise the limit with set()."
                )
            if old and (old.text, old.limit) == (text, most):
                return old
            fields = {
                "label": label,
                "limit": most,
                "version": old.version + 1 if old else 1,
                "length": len(text),
            }
            rests_on = [*sources, old.id] if old and builds else sources
            request = self._space.request(
                "block", f"{label}: {text}", fields, sources=rests_on, session=_session(label), at=at
            )
            with suppress(ConflictError):
                guarded = request._replace(guard=partial(_require_newest, label, old))
                return _to_block(guarded.episode._replace(id=self._space.write([guarded])[0].id))


def _session(label: str) -> str:
    return f"block:{read_title(label, 'label')}"


def _newest(reader: Reader, label: str, said_by: int = FOREVER) -> Block | None:
    (rows,) = reader.read(in_session(_session(label), "block", newest=1, said_by=said_by))
    return _to_block(rows[0]) if rows else None


def _require_newest(label: str, block: Block | None, reader: Reader) -> None:
    if _newest(reader, label) != block:
        raise ConflictError


def _to_block(row: EpisodeRow) -> Block:
    fields = json.loads(row.metadata)
    return Block(
        id=row.id,
        label=fields["label"],
        text=row.text[len(fields["label"]) + 2 :],
        limit=fields["limit"],
        version=fields["version"],
        agent=fields.get("agent"),
        at=moment_at(row.said, row.offset),
    )
