"""What the trained network adds to the rules, and what it must leave alone."""

import subprocess
import sys

import pytest

from graphmem import Memory
from graphmem.extraction.text.learned.drafting import SecondReader

FIGURES_OF_SPEECH = [
    (["I work at Norvik.", "Handed my badge back on Friday."], "works_at", ""),
    (["I take ramipril.", "Swallowed my last ever ramipril on Sunday."], "takes", ""),
    (["OPS-7 is assigned to Bo.", "OPS-7 has landed on Ines's plate."], "assigned_to", "OPS-7: Ines"),
    (["billing-api runs on Heroku.", "billing-api's new home is Render."], "runs_on", "billing-api: Render"),
]


@pytest.mark.parametrize(("texts", "relation", "expected"), FIGURES_OF_SPEECH)
def test_a_figure_of_speech_is_read(after, texts, relation, expected):
    assert after(texts, relation) == expected


@pytest.mark.parametrize(("texts", "relation", "expected"), FIGURES_OF_SPEECH)
def test_the_rules_alone_would_miss_it(after, monkeypatch, texts, relation, expected):
    monkeypatch.setattr(SecondReader, "judge", lambda *_: None)
    assert after(texts, relation) != expected


@pytest.mark.parametrize(
    "text",
    [
        "Handed the library its books back on Friday.",
        "We buried a time capsule under the plum tree yesterday.",
        "That was my last day of holiday, sadly.",
        "Thanks, that's all for today. Goodbye!",
        "Can you draft a leaving card for a colleague?",
    ],
)
def test_talk_that_only_sounds_like_an_ending_ends_nothing(sqlite_memory, text):
    sqlite_memory.observe(
        "I work at Norvik and live in Porto with my cat Miso.", speaker="Mara", at="2023-02"
    )
    before = {(fact.relation, fact.object) for fact in sqlite_memory.facts("Mara")}
    sqlite_memory.observe(text, speaker="Mara", at="2024-06-12")
    assert len(before) == 3
    assert before <= {(fact.relation, fact.object) for fact in sqlite_memory.facts("Mara")}


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("My dentist is Dr Lind.", "reports_to"),
        ("My tennis partner is Ana.", "partner_of"),
        ("I have a meeting at Tarn Labs on Monday.", "works_at"),
        ("I have applied for the post of harbour master.", "has_role"),
    ],
)
def test_a_name_in_a_plain_sentence_is_not_forced_into_a_relation(after, text, relation):
    assert after([text], relation) == ""


def test_a_name_taken_from_the_memory_is_erased_with_the_episode_that_gave_it(memory):
    job = memory.observe("I work at Norvik.", speaker="Mara", at="2023-02-10")
    memory.observe("Handed my badge back on Friday.", speaker="Mara", at="2024-06-12")
    (fact,) = memory.history("Mara", "works_at")
    assert f"{fact.valid_to:%F}" == "2024-06-07"
    memory.forget(job)
    assert memory.history("Mara", "works_at") == []
    assert "Norvik" not in [entity.name for entity in memory.entities()]


def test_a_message_can_be_observed_while_the_process_exits(tmp_path):
    script = (
        "import atexit, sys; from graphmem import Memory; memory = Memory(sys.argv[1]);"
        "memory.observe('Hello.'); atexit.register(memory.observe, 'I live in Porto.', speaker='Mara')"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "memory.db"], check=True)
    with Memory(tmp_path / "memory.db") as memory:
        assert [fact.object for fact in memory.facts("Mara")] == ["Porto"]
