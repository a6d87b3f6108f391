import pytest


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Just to confirm, where is Norvik based?", ["Oslo"]),
        ("I can't remember where Lise works.", ["Quill Press"]),
        ("Where did I say I work?", ["Norvik"]),
        ("Do you know which car I drive?", ["Kia Soul"]),
        ("Where does Lise's other half work?", []),
        ("What line of work is Lise's other half in?", ["pilot"]),
        ("What's the latest on KIT-7?", ["closed"]),
        ("What's the latest mail-relay?", ["2.0.1"]),
        ("Who ended up with KIT-7?", ["Odile"]),
        ("When is Project Kite supposed to be done?", ["2025-10-01"]),
        ("Who does Ms. Ines Calder report to?", ["Piet Maas"]),
        ("whats lises employer", ["Quill Press"]),
        ("Where does Mum live?", ["Rennes"]),
        ("Who is Nino's mother?", ["Odile"]),
        ("Where is our head office?", ["Oslo"]),
        ("Who else works at my company?", ["Ines Calder"]),
        ("What does mail-relay rely on today?", ["keystore"]),
        ("What does billing use?", ["mail-relay"]),
        ("Which version of mail-relay do we have?", ["2.0.1"]),
        ("What did we migrate mail-relay off?", ["Heroku", "MySQL"]),
    ],
)
def test_a_question_in_other_words(ask, question, values):
    assert sorted(ask(question)) == values


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Which car did the Kia replace?", ["Skoda Fabia"]),
        ("What did I trade the Skoda in for?", ["Kia Soul"]),
        ("Who did Hugo pass KIT-7 to?", ["Odile"]),
        ("Who did Ines take over the Atlas team from?", ["Hugo Perrault"]),
        ("Where did I move from when I came to Ghent?", ["Porto"]),
        ("Where have I moved to?", ["Tartu"]),
        ("Where have I been living since 2022?", ["Tartu"]),
        ("Where did I live at the time of the 2020 floods?", ["Ghent"]),
        ("When did I say goodbye to Ghent?", ["2022-08-14"]),
        ("When did I go back to Norvik?", ["2021-02-01"]),
        ("When did mail-relay get off Heroku?", ["2023-07-04"]),
        ("When did we retire MySQL?", ["2022-05"]),
        ("When did we upgrade mail-relay?", ["2024-03-05"]),
        ("When did things end between Lise and Jon Eide?", ["2017"]),
    ],
)
def test_a_question_about_a_change(ask, question, values):
    assert sorted(ask(question)) == values


@pytest.mark.parametrize(
    "question",
    [
        "At the festival, where did I live?",
        "What did I study?",
        "Which instrument did I scrap?",
        "Which city do I work in?",
        "Which platform does billing run on?",
        "When does KIT-7 have to be in?",
        "When did Lise retire?",
    ],
)
def test_a_near_miss_is_not_answered(ask, question):
    assert ask(question) == []
