import numpy as np
import pytest

from graphmem import Memory
from graphmem.retrieval import channels
from tests.retrieval.test_stores_alike import QUERIES, chatter, fill

RANDOM = np.random.default_rng(0)
SCORES = {
    "distinct": RANDOM.normal(size=50_000),
    "many ties": RANDOM.integers(0, 9, 50_000).astype(float),
    "all equal": np.zeros(50_000),
    "best where the sample looks": RANDOM.random(50_000) + (np.arange(50_000) % 31 == 0),
    "few finite": np.where(np.arange(50_000) % 5_000 == 7, 1, -np.inf),
}


@pytest.mark.parametrize("kind", SCORES)
@pytest.mark.parametrize("count", [1, 80, 2_000, 60_000])
def test_top_is_the_start_of_a_full_sort(kind, count):
    expected = np.argsort(SCORES[kind], kind="stable")[::-1][:count]
    assert np.array_equal(channels.top(SCORES[kind], count), expected)


@pytest.fixture(scope="module")
def crowded():
    with Memory(":memory:") as memory:
        fill(memory)
        memory.observe_many(turn | {"role": "assistant"} for turn in chatter(120))
        for number in range(60):
            memory.blocks.set("garden", f"Quinces and medlars ripen in week {number}.")
        yield memory


@pytest.fixture
def by_signs(monkeypatch):
    def switch():
        monkeypatch.setattr(channels, "EXACT", 50)
        monkeypatch.setattr(channels, "_SURVIVORS", 3)

    return switch


@pytest.mark.parametrize("options", [{}, {"effort": "thorough"}])
def test_sign_bits_keep_the_best_of_an_exact_search(crowded, by_signs, options):
    queries = [query for query in QUERIES if "like" not in query]
    exact = [crowded.recall(query, **options).episodes[0].item for query in queries]
    by_signs()
    assert [crowded.recall(query, **options).episodes[0].item for query in queries] == exact


def test_sign_bits_choose_among_what_a_filter_allows(crowded, by_signs):
    by_signs()
    found = crowded.recall("Who fixed the pump?", session="log").episodes
    assert [hit.item.session for hit in found] == ["log"] * 10


def test_hidden_episodes_do_not_crowd_out_the_choice_by_sign_bits(crowded, by_signs):
    by_signs()
    texts = [hit.item.text for hit in crowded.recall("When do quinces and medlars ripen?").episodes]
    assert len(texts) == 10
    assert [text for text in texts if "ripen" in text] == ["garden: Quinces and medlars ripen in week 59."]
