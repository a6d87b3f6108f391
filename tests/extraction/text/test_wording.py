"""Markup and turns of phrase that must not change what a message says."""

import pytest


@pytest.mark.parametrize(
    "line",
    [
        "[fact 837c8d73b8d668d7, from 2024-05] Mara lives in Ghent",
        "- [fact 837c8d73b8d668d7, 2020 to 2022, ended] Mara works at Lipa",
        "[episode 244a3a67d83dfdad, 2024-06-12, Mara] I moved to Ghent. My sister Ana works at Lipa.",
        "[episode note-1, 2024-06-12, user] Ana Ruiz worked at Lipa from 2015 to 2019.",
    ],
)
def test_a_pasted_line_of_context_claims_nothing(claims, line):
    assert claims(line) == ""
    assert claims(f"I speak Dutch.\n{line}\nI live in Oslo.") == "Mara speaks Dutch; Mara lives_in Oslo"


def test_the_writer_goes_on_after_a_pasted_fact(claims):
    text = "You said [fact 837c8d73b8d668d7, from 2024-05] Mara lives in Ghent. I work at Lipa."
    assert claims(text) == "Mara works_at Lipa"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I work at [Acme](https://acme.example).", "Mara works_at Acme"),
        ('I work at [_Tarn Labs_](https://tarn.example/a_(b) "Home").', "Mara works_at Tarn Labs"),
        ("I work at _Acme_ and live in __Porto__.", "Mara works_at Acme; Mara lives_in Porto"),
        ("_I live in Porto._", "Mara lives_in Porto"),
        ("I live in ~~Porto~~ Lyon.", "Mara lives_in Lyon"),
        ("billing_api depends on _auth_core_.", "billing_api depends_on auth_core"),
        ("my_app depends on `_my_core_`.", "my_app depends_on _my_core_"),
    ],
)
def test_markdown_is_no_part_of_a_name(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I live in Ghent and work at Tarn Labs.", "Mara lives_in Ghent; Mara works_at Tarn Labs"),
        ("I work at Tarn Labs and report to Ana Ruiz.", "Mara works_at Tarn Labs; Mara reports_to Ana Ruiz"),
        (
            "I live in Ghent, work at Tarn Labs and use Vim.",
            "Mara lives_in Ghent; Mara works_at Tarn Labs; Mara uses Vim",
        ),
        ("I work at Tarn Labs and study at Tartu is free.", "Mara works_at Tarn Labs"),
        ("I want to live in Ghent and work at Tarn Labs.", ""),
        ("I might live in Ghent and work at Tarn Labs.", ""),
    ],
)
def test_a_second_verb_shares_the_subject(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Sorry, it's cashews I'm allergic to, not peanuts.",
        "It's cashews, not peanuts, that I'm allergic to.",
        "It's not peanuts I'm allergic to, it's cashews.",
        "It isn't peanuts but cashews that I am allergic to.",
    ],
)
def test_a_cleft_corrects(after, text):
    assert after(["I'm allergic to peanuts.", text], "allergic_to") == "Mara: cashews"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I love tempeh.", "Mara likes tempeh"),
        ("Ana takes ramipril.", "Ana takes ramipril"),
        ("I take sertraline 50mg and 10 mg of ramipril.", "Mara takes sertraline; Mara takes ramipril"),
        ("As a nurse at Lipa, I sleep badly.", "Mara has_role nurse; Mara works_at Lipa"),
        ("I'm at Norvik as a data analyst.", "Mara has_role data analyst; Mara works_at Norvik"),
        ("Ana joined Norvik as a designer.", "Ana has_role designer starts; Ana works_at Norvik starts"),
        ("My Kia Niro needs new tyres.", "Mara drives Kia Niro"),
        ("I'm driving a Fiat Panda this week.", ""),
        ("I own a flat in Leeds.", "Mara owns flat"),
        ("We moved to Austin, Texas in 2019.", "Mara lives_in Austin starts 2019"),
        ("I'm at PyCon as a speaker.", ""),
        ("I'm allergic to sesame, and latex too.", "Mara allergic_to sesame; Mara allergic_to latex"),
        (
            "Ana, whose husband Tom works at Lipa, lives in Oslo.",
            "Ana married_to Tom; Tom works_at Lipa; Ana lives_in Oslo",
        ),
    ],
)
def test_a_plain_statement_is_read(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("texts", "relation", "expected"),
    [
        (["billing-api uses Redis.", "We dropped Redis."], "uses", ""),
        (["billing-api uses Redis.", "We replaced Redis with Valkey."], "uses", "billing-api: Valkey"),
        (["billing-api uses Redis.", "billing-api now uses Valkey instead."], "uses", "billing-api: Valkey"),
        (["Ana works on Project Elm and Project Oak.", "Ana left both projects."], "works_on", ""),
        (["I'm married to Tom.", "Tom is my ex-husband now."], "married_to", ""),
        (["OPS-1 is assigned to Ana.", "OPS-1 is Tom's now."], "assigned_to", "OPS-1: Tom"),
        (["OPS-1 is assigned to Ana.", "OPS-1 is mine now."], "assigned_to", "OPS-1: Mara"),
        (["Ana is a nurse at Lipa.", "Lipa made her ward manager."], "has_role", "Ana: ward manager"),
        (["I work at Lipa.", "Lipa made me redundant in May."], "works_at", ""),
        (["I live in Porto.", "I moved again, this time to Lyon."], "lives_in", "Mara: Lyon"),
        (["We had a baby girl last week. Her name is Ida."], "parent_of", "Mara: Ida"),
        (["Ana works at Lipa.", "Sorry, it's Bo who works at Lipa, not Ana."], "works_at", "Bo: Lipa"),
        (["Ana works at Lipa.", "Sorry, I said Lipa but it's actually Norvik."], "works_at", "Ana: Norvik"),
        (["I live in Porto.", "Typo, that should be Lyon."], "lives_in", "Mara: Lyon"),
        (["Ana has left Lipa to become CTO of Norvik."], "has_role", "Ana: CTO"),
        (["Ana was promoted to head of design at Norvik."], "has_role", "Ana: head of design"),
        (["Ana joined the Search team as a designer."], "works_at", ""),
        (["billing-api is a Django app hosted on Heroku."], "runs_on", "billing-api: Heroku"),
        (["I've lived in Lyon ever since I was ten."], "lives_in", "Mara: Lyon"),
        (["Ana is our new team lead."], "led_by", ""),
        (["We pinned billing-api at 2.1.3."], "has_version", "billing-api: 2.1.3"),
        (["I take metformin.", "My doctor swapped my metformin for Ozempic."], "takes", "Mara: Ozempic"),
        (["Tom is CEO of Norvik.", "Ana has replaced Tom as CEO of Norvik."], "has_role", "Ana: CEO"),
        (["The deadline for OPS-1 was extended from 1 July to 30 July."], "due_on", "OPS-1: 2020-07-30"),
        (["Ana leads the Search team.", "Tom has replaced Ana as lead."], "led_by", "Search team: Tom"),
        (["We got a cat and named her Tofu."], "has_pet", "Mara: Tofu"),
    ],
)
def test_a_plain_change_is_followed(after, texts, relation, expected):
    assert after(texts, relation) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("How do I tell my boss that I live in Porto?", "Mara lives_in Porto"),
        ("Is it bad that I live in Porto and work at Norvik?", "Mara lives_in Porto; Mara works_at Norvik"),
        ("Is it true that I live in Porto?", ""),
        ("Do you know if I live in Porto?", ""),
        ("As a vegetarian, what can I order?", "Mara has_diet vegetarian"),
        ("As a pilot, what would I earn?", ""),
        ("As someone who lives in Porto, what should I see?", "Mara lives_in Porto"),
        ("Which tyres are best for my Kia Niro?", "Mara drives Kia Niro"),
        ("My metformin makes me queasy.", "Mara takes metformin"),
        ("Because of my shellfish allergy I avoid paella.", "Mara allergic_to shellfish"),
        ("Since my move to Lisbon in May, I walk everywhere.", "Mara lives_in Lisbon starts 2024-05"),
        ("After my move to Lisbon I will walk everywhere.", ""),
        ("We were short of hands following Ana's departure in May.", "Ana works_at ends 2024-05"),
        ("Ana Ruiz of Tarn Labs rang.", "Ana Ruiz works_at Tarn Labs"),
        ("Ana from Leeds rang.", ""),
    ],
)
def test_what_is_taken_for_granted_counts(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm seeing someone. His name is Tomek.", "Mara partner_of Tomek"),
        ("I have a puppy! A beagle called Rex.", "Mara has_pet Rex"),
        ("I'm a 34-year-old teacher living in Porto.", "Mara has_role teacher; Mara lives_in Porto"),
        ("Norvik, a Bergen company, builds boats.", "Norvik based_in Bergen"),
        ("Norvik is run from Leeds.", "Norvik based_in Leeds"),
        ("Ana took over as my manager.", "Mara reports_to Ana starts"),
        ("Bo is taking over OPS-7.", "OPS-7 assigned_to Bo"),
        ("v2.2 of billing-api is live.", "billing-api has_version 2.2"),
        ("We have to submit the budget report by 21 June.", "budget report due_on 2024-06-21"),
        ("Ana's contract with Norvik runs until 30 September.", "Ana works_at Norvik ends 2024-09-30"),
        ("I joined Tarn Labs in 2010 and left in 2013.", "Mara works_at Tarn Labs during 2010 2013"),
        (
            "Ana moved to London in 2001, then to Paris in 2005.",
            "Ana lives_in London starts 2001; Ana lives_in Paris starts 2005",
        ),
        (
            "Ana is on Project Fern, with Bo still working on Project Wick.",
            "Ana works_on Project Fern; Bo works_on Project Wick",
        ),
    ],
)
def test_a_fact_may_be_spread_over_several_phrases(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("texts", "relation", "expected"),
    [
        (["Ana is a nurse at Lipa Clinic.", "Ana joined Tarn Health, same title."], "has_role", "Ana: nurse"),
        (["I work at Norvik.", "I left Norvik.", "I rejoined last week."], "works_at", "Mara: Norvik"),
        (["I study at Leeds University.", "I transferred to LSU."], "studies_at", "Mara: LSU"),
        (["I take sertraline.", "My doctor switched me to fluoxetine."], "takes", "Mara: fluoxetine"),
        (["I use Jira.", "I moved everything from Jira to Linear."], "uses", "Mara: Linear"),
        (["Ana is an engineer.", "Ana's last day was Friday."], "has_role", ""),
        (["I am in the Tarn Choir and the Chess Club.", "I ended both of my memberships."], "member_of", ""),
        (["I drive a Kia Niro.", "I passed the Niro on to my niece."], "drives", ""),
        (["billing-api runs on Heroku.", "We archived billing-api."], "runs_on", ""),
    ],
)
def test_the_memory_supplies_what_a_change_leaves_out(after, texts, relation, expected):
    assert after(texts, relation) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ended up moving to Lisbon.", "Mara lives_in Lisbon starts"),
        ("Ana is due to start at Tarn Labs on 1 July.", "Ana works_at Tarn Labs starts 2024-07-01"),
        ("I was due to start at Tarn Labs on Monday.", ""),
        ("I'm thrilled to have joined Tarn Labs.", "Mara works_at Tarn Labs starts"),
        ("I'm excited to live in Lisbon.", ""),
        ("I love living in Lisbon.", "Mara lives_in Lisbon"),
        ("I would love living in Lisbon.", ""),
        ("I've signed with Tarn Labs and start on Monday.", "Mara works_at Tarn Labs starts 2024-06-17"),
        ("I start in September at Norvik.", "Mara works_at Norvik starts 2024-09"),
        ("I resigned from Norvik today. My last day is 30 June.", "Mara works_at Norvik ends 2024-06-30"),
        ("We've decided not to move to Oslo.", "Mara lives_in Oslo cancels"),
        ("The move isn't going ahead.", "Mara lives_in cancels"),
    ],
)
def test_the_words_before_a_verb_say_when_it_holds(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Before you ask, I live in Oslo.",
        "Not sure if I said, but I live in Oslo.",
        "I should mention I live in Oslo.",
        "Recommend a gym in Oslo, where I live.",
        "How do I say that I live in Oslo?",
    ],
)
def test_a_doubt_covers_only_its_own_clause(claims, text):
    assert claims(text) == "Mara lives_in Oslo"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My boss is strict. Her name is Dorota.", "Mara reports_to Dorota"),
        ("Ana is in town. Her boss is Dan Lind.", "Ana reports_to Dan Lind"),
        ("I have a parrot. He is called Captain.", "Mara has_pet Captain"),
        ("Take Tarn Labs, a small firm based in Bergen.", "Tarn Labs based_in Bergen"),
        ("Notes for the project: Ana Ruiz, a nurse, is away.", "Ana Ruiz has_role nurse"),
        ("Named head chef in May, Ana is busy.", "Ana has_role head chef starts 2024-05"),
    ],
)
def test_a_description_finds_its_name(claims, text, expected):
    assert claims(text) == expected
