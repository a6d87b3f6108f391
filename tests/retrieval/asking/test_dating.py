import pytest

from graphmem import Memory
from graphmem.model.claim import Claim, Mention


class Told:
    """Gives one undated claim, so that these tests do not depend on how text is read."""

    def __init__(self, claim):
        self.subject, self.relation, self.object, self.kind = claim.split()

    def extract(self, episode, context):
        yield Mention(name=self.subject)
        yield Claim(**vars(self), sentence=episode.text.split(". ")[0])


def answer(text, claim, question, role="user", **options):
    with Memory(":memory:", extractors=[Told(claim)]) as memory:
        memory.observe(text, at="2024-06-10T09:00", speaker="Mara", role=role)
        return memory.ask(question, asked_at="2025-01-01", asked_by="Mara", **options)


MOVE = "Mara lives_in Ghent holds", "When did I move to Ghent?"
UPGRADE = "When did billing go to 2.1?"
RETIREMENT = "Tom lives_in Ghent holds", "When did Tom retire?"


@pytest.mark.parametrize(
    ("text", "claim", "question", "values"),
    [
        ("I live in Ghent now. I arrived on 20 May.", *MOVE, ["2024-05-20"]),
        ("I live in Ghent now. I moved house in May.", *MOVE, ["2024-05"]),
        ("I live in Ghent now. It rained on 20 May.", *MOVE, []),
        ("I live in Ghent now. My sofa arrived on 20 May.", *MOVE, []),
        ("I moved to Ghent.", "Mara lives_in Ghent starts", MOVE[1], []),
        ("We upgraded billing to 2.1.", "billing has_version 2.1 starts", UPGRADE, ["2024-06-10"]),
        ("billing is on 2.1.", "billing has_version 2.1 holds", UPGRADE, []),
        ("Tom is in Ghent. Tom retired in March.", *RETIREMENT, ["2024-03"]),
        ("Tom is in Ghent. Tom said Ada retired in March.", *RETIREMENT, []),
        ("Tom is in Ghent. Tom almost retired in March.", *RETIREMENT, []),
        ("Tom is in Ghent. Tom didn't retire in March.", *RETIREMENT, []),
        ("Tom is in Ghent. Tom will retire in March.", *RETIREMENT, []),
        ("Tom is in Ghent. Tom wanted to retire in March.", *RETIREMENT, []),
    ],
)
def test_the_date_of_an_undated_change(text, claim, question, values):
    assert answer(text, claim, question).values == values


def test_a_date_with_no_fact_cites_its_episode():
    text = "Tom retired in March."
    found = answer(text, *RETIREMENT)
    assert (found.facts, [episode.text for episode in found.episodes]) == ([], [text])


@pytest.mark.parametrize("options", [{"role": "assistant"}, {"known_at": "2020-01-01"}])
def test_a_sentence_that_is_no_evidence_gives_no_date(options):
    assert answer("Tom retired in March.", *RETIREMENT, **options).values == []
