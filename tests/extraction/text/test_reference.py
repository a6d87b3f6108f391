"""Messages that lean on earlier ones."""

import pytest

from graphmem.extraction import Mention


@pytest.mark.parametrize(
    ("texts", "relation", "expected"),
    [
        (["My sister Ana called.", "My sister moved to Oslo."], "lives_in", "Ana: Oslo"),
        (["My sister Ana and my brother Tom called.", "My brother moved to Oslo."], "lives_in", "Tom: Oslo"),
        (["My sisters Ana and Bea called.", "My sister moved to Oslo."], "lives_in", ""),
        (["My sister lives in Oslo."], "lives_in", "Mara's sister: Oslo"),
        (["My mother Rosa called.", "Mum has moved to Faro."], "lives_in", "Rosa: Faro"),
        (["Ana Ruiz works at Norvik.", "She lives in Oslo."], "lives_in", "Ana Ruiz: Oslo"),
        (["Ana Ruiz works at Norvik.", "Ruiz lives in Oslo."], "lives_in", "Ana Ruiz: Oslo"),
        (["Ana Ruiz works at Norvik. Ana lives in Oslo."], "lives_in", "Ana Ruiz: Oslo"),
        (["Ana lives in Oslo.", "Long time, Ana! Got married last week."], "married_to", ""),
        (["Thanks, Ana!", "She lives in Oslo."], "lives_in", ""),
        (["I work at Norvik.", "Ana works there too."], "works_at", "Ana: Norvik; Mara: Norvik"),
        (["I work at Norvik.", "We hired Ana."], "works_at", "Ana: Norvik; Mara: Norvik"),
        (["My wife Zoe and I live in Porto.", "We moved to Ghent."], "lives_in", "Mara: Ghent; Zoe: Ghent"),
        (
            ["billing-api runs on Heroku.", "The service now runs on Render."],
            "runs_on",
            "billing-api: Render",
        ),
        (["OPS-7 is assigned to Bo.", "It was reassigned to Cy."], "assigned_to", "OPS-7: Cy"),
        (
            ["Ana works at Norvik Marine Systems.", "Bo works at NMS."],
            "works_at",
            "Ana: Norvik Marine Systems; Bo: Norvik Marine Systems",
        ),
        (["I use Vim.", "I use Emacs.", "I have ditched Vim."], "uses", "Mara: Emacs"),
        (["I use Vim and Emacs.", "I no longer use Vim or Emacs."], "uses", ""),
    ],
)
def test_a_reference_finds_what_was_said_before(after, texts, relation, expected):
    assert after(texts, relation) == expected


@pytest.mark.parametrize(
    ("texts", "relation", "expected"),
    [
        (["I live in Tartu.", "I left Tartu."], "lives_in", ""),
        (["I work at Tartu.", "I left Tartu."], "works_at", ""),
        (["I joined the Harbour Choir.", "I quit the choir."], "member_of", ""),
        (["Ana works at Norvik.", "Norvik moved to Oslo."], "based_in", "Norvik: Oslo"),
        (["I drive a Ford Fiesta.", "I sold the Fiesta."], "drives", ""),
        (["My cat Miso is ill.", "Miso died last week."], "has_pet", ""),
        (["I own a canoe.", "I sold the canoe to Ana."], "owns", "Ana: canoe"),
        (
            ["Bo is on the Search team.", "Bo transferred to the Billing team."],
            "member_of",
            "Bo: Billing team",
        ),
        (["Bo is on the platform team.", "Bo is no longer on the platform team."], "member_of", ""),
        (["OPS-7 is assigned to Bo.", "OPS-7 has no assignee."], "assigned_to", ""),
        (["I use MongoDB.", "We decided to use Postgres instead of MongoDB."], "uses", "Mara: Postgres"),
        (["I'm moving to Oslo on 1 September 2021.", "The move is off."], "lives_in", ""),
    ],
)
def test_what_is_known_settles_what_a_verb_means(after, texts, relation, expected):
    assert after(texts, relation) == expected


@pytest.mark.parametrize(
    "correction",
    [
        "Sorry, I meant Lyon.",
        "It's Lyon, not Porto.",
        "I live in Lyon, not Porto.",
        "I live in Lyon. I never lived in Porto.",
    ],
)
def test_a_correction_takes_the_place_of_the_mistake(sqlite_memory, correction):
    sqlite_memory.observe("I live in Porto.", at="2023-02-10")
    sqlite_memory.observe(correction, at="2023-02-11")
    assert [str(fact) for fact in sqlite_memory.history()] == ["user lives_in Lyon, from 2023-02-10"]


def test_forgetting_an_episode_undoes_what_it_resolved(memory):
    first = memory.observe("My sister Quenby called.", speaker="Mara", at="2023-01-01")
    memory.observe("My sister moved to Oslo.", speaker="Mara", at="2024-01-01")
    memory.forget(first)
    assert [fact.subject for fact in memory.facts(relation="lives_in")] == ["Mara's sister"]
    assert "Quenby" not in repr(memory.entities())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is Ana Ruiz coming?", Mention(name="Ana Ruiz", short_forms=("Ana", "Ruiz"))),
        ("Feed my cat Miso.", Mention(name="Miso", type="pet", nouns=("cat",))),
        (
            "Restart the billing-api service.",
            Mention(name="billing-api", type="software", nouns=("service",)),
        ),
        ("Pause Project Atlas.", Mention(name="Project Atlas", type="project", short_forms=("Atlas",))),
        (
            "Tell me about Halden Ltd.",
            Mention(name="Halden Ltd", type="organisation", short_forms=("Halden",)),
        ),
        ("What about FC Porto B?", Mention(name="FC Porto B", short_forms=("FPB",))),
    ],
)
def test_a_name_is_a_mention_whether_or_not_a_claim_uses_it(extract, text, expected):
    assert [each for each in extract(text) if isinstance(each, Mention)] == [expected]
