"""`consolidate`: tidying what recall shows. It erases nothing that anyone said."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from pydantic import BaseModel

from graphmem.agent.upkeep import fading
from graphmem.agent.upkeep.portraits import Portrait, communities, portrait_request, portraits
from graphmem.agent.upkeep.standing import mark_request
from graphmem.agent.upkeep.survey import Survey, episodes_of, read_age
from graphmem.agent.workspace import Workspace
from graphmem.ledger import listing
from graphmem.ledger.entries import READ_KINDS
from graphmem.ledger.listing import Page
from graphmem.ledger.requests import Request
from graphmem.ledger.views import to_episode
from graphmem.model.episode import Episode
from graphmem.model.errors import NotFoundError
from graphmem.model.fact import Fact
from graphmem.model.rows import EpisodeRow
from graphmem.store.protocol import Reader, having

_BATCH = 500
_USE_NOTED_FOR = timedelta(days=1) // timedelta.resolution


class Consolidation(BaseModel, frozen=True):
    """What `consolidate` found and did."""

    duplicates: dict[str, str]
    """The episodes that were newly folded, each with the id of the one that stands for it."""
    faded: list[str]
    """The ids of the episodes that newly faded."""
    conflicts: list[Fact]
    profiles: list[Episode]
    reflections: list[Episode]
    communities: list[list[str]]

    def __repr__(self) -> str:
        return f"<Consolidation: {', '.join(f'{len(found)} {name}' for name, found in self)}>"

    __str__ = __repr__


def consolidate(space: Workspace, fade_after: timedelta | None) -> Consolidation:
    age = None if fade_after is None else read_age(fade_after, "fade_after")
    _note_use(space)

    def look(reader: Reader) -> tuple[Survey, dict[str, str], list[str]]:
        survey = Survey.of(space, reader)
        twins = fading.duplicates(episodes_of(reader, READ_KINDS), survey)
        idle = [] if age is None else fading.unneeded(episodes_of(reader, fading.FADING_KINDS), survey, age)
        return survey, twins, idle

    survey, twins, idle = space.desk.view(look)
    # A duplicate's mark rests on the episode that was kept, so forgetting that brings the other back.
    _write(space, [mark_request(space, "duplicate", id, id, kept) for id, kept in twins.items()])
    _write(space, [mark_request(space, "faded", id) for id in idle])
    groups = communities(survey.current)
    written = _portray(space, list(portraits(survey.current, groups)))
    return Consolidation(
        duplicates=twins,
        faded=idle,
        conflicts=space.desk.view(partial(listing.conflicts, page=Page(None, 0))),
        profiles=[episode for episode in written if episode.kind == "profile"],
        reflections=[episode for episode in written if episode.kind == "reflection"],
        communities=groups,
    )


def _note_use(space: Workspace) -> None:
    """Recall writes nothing, so it is here that what it returned goes on record."""
    recalled = space.caches.recalled.copy()
    if not recalled:
        return
    survey = space.desk.view(partial(Survey.of, space))
    (rows,) = space.desk.read(having(EpisodeRow, "id", sorted(recalled)))
    due = [
        row.id
        for row in rows
        if row.kind in fading.FADING_KINDS
        and survey.marks.used.get(row.id, row.recorded) + _USE_NOTED_FOR <= survey.now
    ]
    _write(space, [mark_request(space, "used", id) for id in due])
    space.caches.recalled.difference_update(recalled)


def _portray(space: Workspace, wanted: Sequence[Portrait]) -> list[Episode]:
    """Write the portraits that are new, and erase those that the facts have left behind."""
    ids = [portrait.id for portrait in wanted]
    stored = space.desk.view(
        lambda reader: {row.id for row in episodes_of(reader, ("profile", "reflection"))}
    )
    _write(space, [portrait_request(space, portrait) for portrait in wanted if portrait.id not in stored])
    space.erase(stored.difference(ids))
    rows = {row.id: row for row in space.desk.read(having(EpisodeRow, "id", ids))[0]}
    return [to_episode(rows[id]) for id in ids if id in rows]


def _write(space: Workspace, requests: Sequence[Request]) -> None:
    """Write those whose sources are still there: others may forget things meanwhile."""
    for first in range(0, len(requests), _BATCH):
        batch = list(requests[first : first + _BATCH])
        while batch:
            try:
                space.write(batch)
                break
            except NotFoundError:
                (rows,) = space.desk.read(
                    having(EpisodeRow, "id", [id for each in batch for id in each.sources])
                )
                present = {row.id for row in rows}
                batch = [request for request in batch if present.issuperset(request.sources)]
