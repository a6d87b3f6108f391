"""Repeats, batches, bad input and failing extractors."""

from datetime import datetime

import pytest

from graphmem import GraphmemError, Memory
from graphmem.extraction import Claim, UnavailableError


def test_the_same_observation_again_changes_nothing(memory):
    items = [{"text": "I live in Porto.", "speaker": "Mara", "at": "2023"}, {"text": "Hello.", "id": "m2"}]
    first = memory.observe_many([*items, items[0]])
    counts = memory.stats()
    again = [*memory.observe_many(items), memory.observe(**items[0])]
    assert [receipt.new for receipt in (*first, *again)] == [True, True, False, False, False, False]
    assert [receipt.episode for receipt in again] == [receipt.episode for receipt in first]
    assert not any(receipt.effects() for receipt in again)
    assert memory.stats() == counts


def test_the_same_text_at_a_later_time_is_new_evidence(memory):
    memory.observe("I live in Porto.", speaker="Mara", at="2023")
    (fact,) = memory.observe("I live in Porto.", speaker="Mara", at="2024").confirmed
    assert len(fact.episode_ids) == 2


def test_within_a_batch_the_last_content_of_an_id_stands(memory):
    receipts = memory.observe_many([{"text": "one", "id": "m"}, {"text": "two", "id": "m"}])
    assert [receipt.episode.text for receipt in receipts] == ["one", "two"]
    assert [episode.text for episode in memory.episodes()] == ["two"]


def test_a_batch_reads_like_its_items_one_at_a_time(memory):
    texts = ["My sister Ines Costa lives in Lyon.", "My sister moved to Bern.", "Ines works at Norvik."]
    items = [{"text": text, "speaker": "Mara", "at": f"202{n}"} for n, text in enumerate(texts)]
    memory.observe_many(items)
    singly = memory.scope(memory.namespace + "-b")
    for item in items:
        singly.observe(**item)
    assert [str(fact) for fact in memory.history()] == [str(fact) for fact in singly.history()]
    assert {fact.object for fact in memory.facts("Ines Costa")} == {"Mara", "Bern", "Norvik"}


def test_chat_api_messages_are_taken_as_they_are(sqlite_memory):
    call = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
    receipts = sqlite_memory.observe_many(
        [
            {"role": "system", "content": "I live in Rome."},
            {
                "role": "user",
                "name": "Mara",
                "content": [{"type": "text", "text": "I live in Porto."}, {"type": "image_url"}],
            },
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "content": "Sunny", "tool_call_id": "c1"},
        ]
    )
    assert [(fact.subject, fact.object) for fact in sqlite_memory.facts()] == [("Mara", "Porto")]
    assert "weather" in receipts[2].episode.text
    assert receipts[3].episode.metadata == {"tool_call_id": "c1"}


def test_an_assistants_turn_is_evidence_only_when_trusted():
    for trusted, expected in ([], []), (["assistant"], ["Ghent"]):
        with Memory(":memory:", trust_roles=trusted) as memory:
            memory.observe("Ivo lives in Ghent.", role="Assistant")
            assert [fact.object for fact in memory.facts("Ivo")] == expected


def deep(levels):
    return {"in": deep(levels - 1)} if levels else {}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.observe(" \n"), "text is empty"),
        (lambda m: m.observe(None), "must be a string"),
        (lambda m: m.observe("x" * 2_000_001), "limit is 2,000,000"),
        (lambda m: m.observe("half \ud800"), "surrogate"),
        (lambda m: m.observe("x", at="2024-02-30"), "at: '2024-02-30' is not a date"),
        (lambda m: m.observe("x", at="last week"), "Write it like"),
        (lambda m: m.observe("x", at=20240101), "not a date"),
        (lambda m: m.observe("x", metadata={"a": object()}), "cannot be stored as JSON"),
        (lambda m: m.observe("x", metadata={"a": float("nan")}), "cannot be stored as JSON"),
        (lambda m: m.observe("x", metadata=deep(70)), "nested"),
        (lambda m: m.observe("x", metadata=["a"]), "must be a dict"),
        (lambda m: m.observe("x", id=""), "id is empty"),
        (lambda m: m.observe_many([{"text": "fine"}, {"text": ""}]), r"Item 2 \(index 1\)"),
        (lambda m: m.observe_many([{"text": "x", "when": "2024"}]), "'when' is not one of"),
        (lambda m: m.observe_many("text"), "Pass a list"),
        (lambda m: m.add_fact("a", "r", "b", valid_from="2020", valid_to="2019"), "is not after"),
        (lambda m: m.add_fact("a", "r", "b", valid_from="2020", happened_at="2020"), "not both"),
        (lambda m: m.add_fact("a", "", "b"), "relation is empty"),
        (lambda m: m.add_fact("a", "r", None), "object must be a string"),
        (lambda m: m.add_fact("a" * 501, "r", "b"), "limit is 500"),
        (lambda m: m.add_facts([{"subject": "a", "relation": "r"}]), "'object' is missing"),
        (lambda m: m.define("works_at", ends_with="has_role"), "circle"),
        (lambda m: m.facts(as_of="May"), "as_of"),
        (lambda m: m.facts(limit=-1), "whole number"),
        (lambda m: m.changes("2024", "2023"), "Swap"),
        (lambda m: m.get("nope"), "No episode or fact"),
        (lambda m: m.why("nope"), "No fact has the id"),
        (lambda m: m.scope(""), "namespace is empty"),
        (lambda m: m.recall("x", effort="max"), "effort must be one of"),
        (lambda m: Memory(":memory:", timezone="Mars/Olympus"), "no time zone"),
        (lambda m: Memory(":memory:", llm="gpt-5"), "llm must be a language model"),
        (lambda m: Memory(":memory:", clock="2020"), "clock must be a function"),
        (lambda m: m.define("lives_in", single="false"), "single must be True or False"),
        (lambda m: Memory(":memory:", extractors=[str]), "extractors must be a list"),
        (lambda m: Memory("postgres://localhost/db"), "cannot open postgres://"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(sqlite_memory, call, message):
    with pytest.raises(GraphmemError, match=message):
        call(sqlite_memory)
    assert sqlite_memory.episodes() == []


def test_dates_in_metadata_become_strings(sqlite_memory):
    receipt = sqlite_memory.observe("x", metadata={"seen": datetime(2024, 5, 3)})
    assert receipt.episode.metadata == {"seen": "2024-05-03T00:00:00"}


class Fragile:
    def __init__(self, error):
        self.error = error

    def extract(self, episode, context):
        if self.error and episode.text == "item 3":
            raise self.error
        yield Claim(subject="list", relation="has", object=episode.text)


ITEMS = [{"text": f"item {n}"} for n in range(1, 6)]


def test_a_failing_extractor_is_named_and_a_retry_adds_no_duplicates(open_memory):
    extractor = Fragile(RuntimeError("boom"))
    memory = open_memory(extractors=[extractor])
    with pytest.raises(
        GraphmemError, match=r"Item 3 of 5 .* Fragile failed on 'item 3' .*boom.* Nothing was written"
    ):
        memory.observe_many(ITEMS)
    extractor.error = None
    memory.observe_many(ITEMS)
    assert (memory.stats().episodes, memory.stats().facts) == (5, 5)


def test_an_extractor_that_is_unavailable_loses_no_episode(open_memory):
    extractor = Fragile(UnavailableError("It timed out."))
    memory = open_memory(extractors=[extractor])
    assert [receipt.pending for receipt in memory.observe_many(ITEMS)] == [
        None,
        None,
        "It timed out.",
        None,
        None,
    ]
    memory.reindex(pending=True)
    assert (memory.stats().pending, memory.stats().facts) == (1, 4)
    extractor.error = None
    assert memory.reindex(pending=True) == 1
    assert (memory.stats().pending, memory.stats().facts) == (0, 5)


def test_a_source_forgotten_during_extraction_leaves_no_trace(open_memory):
    other = open_memory()
    source = other.add_fact("Mara", "sibling_of", "Ines").episode

    class Racing:
        def extract(self, episode, context):
            for edge in context.edges("Mara"):
                other.forget(source)
                yield Claim(subject=edge.object.name, relation="likes", object="tea", depends_on=(source.id,))

    memory = open_memory(extractors=[Racing()])
    memory.observe("My sister likes tea.")
    assert (len(memory.episodes()), memory.entities()) == (1, [])


def test_a_failure_on_an_episode_that_leans_on_a_replaced_one_is_named():
    class Leaning:
        broken = False

        def extract(self, episode, context):
            if episode.text == "She likes tea." and self.broken:
                raise KeyError("she")
            yield Claim(subject="Ines", relation="likes", object="tea", depends_on=("source",))

    extractor = Leaning()
    with Memory(":memory:", extractors=[extractor]) as memory:
        memory.observe_many([{"text": "Ines came.", "id": "source"}, {"text": "She likes tea."}])
        extractor.broken = True
        with pytest.raises(GraphmemError, match=r"Leaning failed on 'She likes tea.*Nothing was written"):
            memory.observe("Ana came.", id="source")
        assert memory.get("source").text == "Ines came."


def test_a_receipt_or_a_hit_stands_for_its_episode(sqlite_memory):
    receipt = sqlite_memory.observe("Otters hold hands.")
    (hit,) = sqlite_memory.recall("otters").episodes
    assert sqlite_memory.get(receipt) == sqlite_memory.get(hit) == receipt.episode
