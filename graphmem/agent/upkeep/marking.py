"""Feedback, pins and expiry."""

from graphmem.agent.arguments import read_flag
from graphmem.agent.upkeep.standing import Mark, mark_request
from graphmem.agent.workspace import Workspace
from graphmem.ledger import listing
from graphmem.model.arguments import When, quoted, read_moment
from graphmem.model.episode import Episode
from graphmem.model.errors import InputError
from graphmem.model.fact import Fact
from graphmem.model.results import Target, id_of
from graphmem.model.time import micros


def feedback(space: Workspace, item: Target, helpful: bool) -> None:
    _mark(space, "helpful" if read_flag(helpful, "helpful") else "unhelpful", _found(space, item))


def pin(space: Workspace, item: Target, pinned: bool) -> None:
    _mark(space, "pinned" if read_flag(pinned, "pinned") else "unpinned", _found(space, item))


def expire(space: Workspace, item: Target, at: When | None) -> None:
    if isinstance(target := _found(space, item), Fact):
        raise InputError(
            f"{quoted(target)} is a fact, and only episodes expire. Use end_fact() or retract()."
        )
    end = None if at is None else micros(read_moment(at, space.desk.zone, "at"))
    space.write([mark_request(space, "expires", target.id, expires=end)])


def _mark(space: Workspace, mark: Mark, target: Episode | Fact) -> None:
    sources = target.episode_ids[:1] if isinstance(target, Fact) else []
    space.write([mark_request(space, mark, target.id, *sources)])


def _found(space: Workspace, item: Target) -> Episode | Fact:
    id = id_of(item)
    return space.desk.view(lambda reader: listing.get(reader, id))
