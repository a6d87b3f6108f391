"""Seeded calls on a few shared names, and what a memory shows after them."""

import random
from contextlib import suppress
from itertools import count

from graphmem import Memory
from graphmem.model.errors import NotFoundError
from tests.retrieval.embedders import WordCounts
from tests.scripted import Scripted, script

PEOPLE = ["Mara", "Ivo", "Ivo Brandt", "Noor"]
VALUES = {
    "lives_in": ["Porto", "Ghent", "Bern"],
    "works_at": ["Norvik", "Halden"],
    "has_role": ["pilot", "welder"],
    "married_to": PEOPLE,
}


class Curious(Scripted):
    """It asks the memory what a real extractor would, which is read outside the lock."""

    def extract(self, episode, context):
        context.recent(), context.known(PEOPLE), context.edges("Mara")
        return super().extract(episode, context)


def opened(location, namespace="default"):
    """A memory with no model to load, since a model's threads do not survive a fork."""
    return Memory(location, namespace=namespace, extractors=[Curious()], embedder=WordCounts())


def claim(chance):
    relation = chance.choice(list(VALUES))
    return {
        "subject": chance.choice(PEOPLE),
        "relation": relation,
        "object": chance.choice(VALUES[relation]),
        "valid_from": f"{chance.randrange(2000, 2020)}-{chance.randrange(1, 13):02}",
    }


def calls(seed, *, keep=8, reindex=True):
    """Without end, a call's name and arguments. Each can be repeated, and about `keep` episodes stay."""
    chance, live, ids = random.Random(seed), [], (f"{seed}-{n}" for n in count())

    def dated(id):
        live.append(id)
        return {"id": id, "at": f"2021-01-01T00:00:{chance.randrange(60):02}.{chance.randrange(10**6):06}"}

    while True:
        roll = chance.random()
        if len(live) > keep:
            yield "forget", {"episode": live.pop(chance.randrange(len(live)))}
        elif roll < 0.25 and reindex:
            yield "reindex", {}
        elif roll < 0.35:
            yield "merge", {"name": "Ivo", "into": "Ivo Brandt"}
        elif roll < 0.45:
            yield "unmerge", {"name": "Ivo"}
        elif roll < 0.6:
            yield "add_facts", {"items": [claim(chance) | dated(next(ids)) for _ in range(3)]}
        else:
            id = live.pop(0) if live and roll < 0.7 else next(ids)
            yield (
                "observe",
                {"text": script(*({**claim(chance), "kind": "starts"} for _ in "ab")), **dated(id)},
            )


def make(memory, call):
    name, arguments = call
    # The episode is gone already if this is a repeat, and a name to merge may not be in use.
    with suppress(NotFoundError):
        getattr(memory, name)(**arguments)


def shown(memory):
    """All but recorded times, and the ids that depend on them."""
    return (
        sorted((episode.id, episode.text) for episode in memory.episodes()),
        sorted((str(fact), sorted(fact.episode_ids)) for fact in memory.history()),
        memory.entities(),
    )


def read_everything(memory):
    """Each kind of read. Whatever others are writing, Mara never lives in two places."""
    assert len(memory.facts("Mara", "lives_in")) <= 1
    latest = max((episode.recorded_at for episode in memory.episodes()), default=None)
    for fact in memory.history(known_at=latest and latest - latest.resolution)[:1]:
        with suppress(NotFoundError):
            memory.why(fact)
    memory.recall("Where does Mara live?").context(200)
    memory.ask("Where does Ivo work?")
    memory.changes("2000"), memory.conflicts(), memory.entities(), memory.stats()
