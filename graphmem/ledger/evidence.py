"""Why a fact is believed, and what was learned when."""

from typing import Any

from graphmem.ledger.effects import effects
from graphmem.ledger.listing import Page
from graphmem.ledger.names import Names
from graphmem.ledger.reading import Books
from graphmem.ledger.timelines import load_timelines, named
from graphmem.ledger.views import to_fact
from graphmem.model.arguments import quoted
from graphmem.model.errors import NotFoundError
from graphmem.model.fact import Evidence
from graphmem.model.results import EFFECTS, Changes
from graphmem.model.rows import ClaimRow, EpisodeRow, FactRow
from graphmem.model.time import moment_at
from graphmem.store.protocol import Reader, Select, having
from graphmem.timeline.derive import claim_id_of, derive


def why(reader: Reader, id: str) -> list[Evidence]:
    """The sentences behind a fact: what started it, then confirmed, ended and retracted it."""
    books = Books(reader)
    fact, retractions = (found, []) if (found := books.fact(id)) else _former_fact(books, id)
    (claims,) = reader.read(having(ClaimRow, "id", [*fact.claims, *fact.ended_by]))
    stated = [(claim, _effect(claim, fact)) for claim in claims] + [
        (claim, "retracted") for claim in retractions
    ]
    (episodes,) = reader.read(having(EpisodeRow, "id", [claim.episode for claim, _ in stated]))
    speakers = {episode.id: episode.speaker for episode in episodes}
    rank: Any = ("started", "confirmed", "ended", "retracted").index
    evidence = [
        Evidence.model_validate(
            {
                "effect": effect,
                "sentence": claim.sentence,
                "speaker": speakers.get(claim.episode),
                "at": moment_at(claim.said, claim.offset),
                "episode_id": claim.episode,
            }
        )
        for claim, effect in sorted(
            stated, key=lambda pair: (rank(pair[1]), pair[0].said, pair[0].place, pair[0].id)
        )
    ]
    return list(dict.fromkeys(evidence))


def _effect(claim: ClaimRow, fact: FactRow) -> str:
    return "started" if claim.id == fact.started_by else "ended" if claim.id in fact.ended_by else "confirmed"


def _former_fact(books: Books, id: str) -> tuple[FactRow, list[ClaimRow]]:
    """A fact as it last stood, and the claims that took it back."""
    (seeds,) = books.reader.read(having(ClaimRow, "id", [claim_id_of(id)]))
    claims = load_timelines(books.reader, books.rules, seeds)[0].values()
    for seed in seeds:
        later = [c for c in claims if c.recorded > seed.recorded and _may_take_back(c, books)]
        for recorded in sorted({claim.recorded for claim in later}, reverse=True):
            for fact in derive((claim for claim in claims if claim.recorded < recorded), books.rules):
                if seed.id in fact.claims:
                    return fact, [claim for claim in later if claim.recorded == recorded]
    raise NotFoundError(f"No fact has the id {quoted(id)}. `facts` and `history` show ids.")


def _may_take_back(claim: ClaimRow, books: Books) -> bool:
    return claim.kind not in ("holds", "happened") or books.rules[claim.relation].timeless


def changes(reader: Reader, since: int, until: int, page: Page) -> Changes:
    """What the episodes recorded from `since` up to `until` did to the facts."""
    rules = Books(reader).rules
    (episodes,) = reader.read(Select(EpisodeRow, within={"recorded": (since, until)}))
    (new,) = reader.read(having(ClaimRow, "episode", [episode.id for episode in episodes]))
    claims = load_timelines(reader, rules, new)[0].values()
    names = Names(reader)
    before, after = (
        {fact.id: fact for fact in named(names, derive((c for c in claims if c.recorded < limit), rules))}
        for limit in (since, until)
    )
    happened = dict.fromkeys(effect[:2] for effect in effects(before, after, {c.id for c in new}))
    found = Changes()
    for name, fact in page.cut(
        sorted(happened, key=lambda e: (EFFECTS.index(e[0]), e[1].holds_from, e[1].id))
    ):
        getattr(found, name).append(to_fact(fact))
    return found
