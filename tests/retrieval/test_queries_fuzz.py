"""No text means anything to SQL, Cypher or Lucene: it is only searched for."""

import random

import pytest

from graphmem import Memory
from graphmem.store.neo4j.store import Neo4jStore
from tests.retrieval.embedders import WordCounts

SYNTAX = (
    r"""" ' ` \ \\ \u12 / ( ) [ ] { } + - && || ! ^2 ~ * ? : ; -- /* % _ $ns ?1 AND OR NOT TO text: gm_ns:*"""
)
WORDS = """Where did does Mara Mara's I my live in before after since 2020 May 0001 9999 last year ago
who when how long many and or the first Porto quinces ?"""
ODD = [
    "\x00",
    "\n",
    "\u202e",
    "\ufeff",
    "İ",
    "ß",
    "ﬃ",
    "e\u0301",
    "٣",
    "²",
    "🙂",
    "茶" * 1100,
    "a-" * 1100,
    "9" * 5000,
]
PIECES = [*SYNTAX.split(), *WORDS.split() * 2, *ODD, " ".join(f"w{n}" for n in range(1100))]


def draw(chance):
    return "".join(chance.choice(PIECES) + chance.choice(["", " ", " "]) for _ in range(chance.randint(1, 9)))


def check(memory, seed):
    chance = random.Random(seed)
    text, label = draw(chance), draw(chance)[:100].strip() or "x"
    found = memory.recall(text, effort=chance.choice(["fast", "thorough"]), asked_by="Mara")
    assert all("secret" not in hit.item.text for hit in found.episodes), text
    assert "secret" not in memory.ask(text, asked_by="Mara").values, text
    for narrowed in ({"session": label}, {"source": label}, {"where": {label: text}}):
        assert memory.recall("quinces", **narrowed).episodes == [], label


@pytest.fixture
def searched(location, namespace, monkeypatch):
    """A memory beside another's secrets. On Neo4j it is so large that the server's indexes search."""
    monkeypatch.setattr(Neo4jStore, "resident", 3)
    with Memory(location, namespace=namespace, embedder=WordCounts(), extractors=[]) as memory:
        fill(memory)
        yield memory


def fill(memory):
    memory.scope(f"{memory.namespace}-other").add_fact("Mara", "lives_in", "secret")
    memory.add_fact("Mara", "lives_in", "Porto", valid_from="2019")
    memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2021-05")
    memory.observe_many({"text": f"I planted {n} quinces.", "speaker": "Mara"} for n in range(6))


def test_any_text_can_be_asked(searched):
    for seed in range(25):
        check(searched, seed)
