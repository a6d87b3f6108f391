"""What extractors are told of the memory."""

import random

from graphmem import Memory
from tests.claims import DAYS
from tests.retrieval.embedders import WordCounts
from tests.scripted import Inquisitive, script

NAMES = ["Mara", "MARA", "Ivo", "Ivo Brandt", "Ivo Reyes", "Porto", "Ghent", "Norvik"]


def opened(location=":memory:"):
    extractor = Inquisitive()
    return Memory(location, extractors=[extractor], embedder=WordCounts()), extractor.answers


def said(subject, relation, object, kind="holds"):
    full = [{"name": name, "short_forms": ["Ivo"]} for name in (subject, object) if " " in name]
    return script({"subject": subject, "relation": relation, "object": object, "kind": kind}, *full)


def test_what_is_kept_between_writes_equals_what_a_new_process_reads(tmp_path):
    rng = random.Random(0)
    (warm, kept), (other, _) = opened(tmp_path / "warm.db"), opened(tmp_path / "warm.db")
    fresh = []
    for number in range(120):
        cold, answers = opened(tmp_path / "cold.db")
        subject, object = rng.sample(NAMES, 2)
        relation, at = rng.choice(["lives_in", "likes", "friend_of", "married_to"]), rng.choice(DAYS)
        text = said(subject, relation, object, rng.choice(["holds", "holds", "ends"]))
        details = {"speaker": rng.choice(["Mara", None]), "session": rng.choice("ab"), "id": f"e{number}"}
        aside, writer = rng.random(), rng.choice([warm, other])
        for observer, meddler in (warm, writer), (cold, cold):
            observer.observe(text, at=at, **details)
            if aside < 0.1:
                meddler.add_fact(object, relation, subject, at=at)
            elif aside < 0.15:
                meddler.forget(f"e{number}")
            elif aside < 0.2:
                meddler.merge(subject, object)
            elif aside < 0.3:
                meddler.unmerge(subject)
        fresh += answers
        cold.close()
    warm.close()
    other.close()
    assert kept == fresh
    assert sum(len(edges) for _, _, by_name in kept for edges in by_name.values()) > 1000


def test_a_long_batch_is_told_what_single_writes_are():
    rng = random.Random(0)
    items = [
        {
            "text": said("Mara", relation, f"{relation} {rng.randrange(30)}".replace(" ", "-")),
            "speaker": "Mara",
            "at": f"{1700 + number}-01-01",
        }
        for number, relation in enumerate(rng.choices(["lives_in", "likes", "uses"], k=270))
    ]
    (single, one_by_one), (batch, at_once) = opened(), opened()
    with single, batch:
        for item in items:
            single.observe(**item)
        batch.observe_many(items)
    assert at_once == one_by_one


def test_turns_said_at_one_instant_are_recent_in_the_order_that_they_came(open_memory):
    first, second = Inquisitive(), Inquisitive()
    turns = [{"text": script({"name": f"Guest {number}"}), "at": "2024-01-01"} for number in range(6)]
    open_memory(extractors=[first]).observe_many(turns[:3])
    open_memory(extractors=[second]).observe_many(turns[3:])
    assert [each.name[-1] for each in second.answers[-1][1]] == list("43210")
