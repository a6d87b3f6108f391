"""One message, said by Mara on Wednesday 12 June 2024, and its claims."""

import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I live in Porto.", "Mara lives_in Porto"),
        ("I was born in Tartu.", "Mara born_in Tartu"),
        ("I am married to Piet Smit.", "Mara married_to Piet Smit"),
        ("I am dating Zoe.", "Mara partner_of Zoe"),
        ("I study at Leiden University.", "Mara studies_at Leiden University"),
        ("I drive a Skoda Fabia.", "Mara drives Skoda Fabia"),
        ("I work at Norvik.", "Mara works_at Norvik"),
        ("I am a data analyst.", "Mara has_role data analyst"),
        ("I report to Jan Berg.", "Mara reports_to Jan Berg"),
        ("Jan Berg leads the Search team.", "Search team led_by Jan Berg"),
        ("Norvik is based in Bergen.", "Norvik based_in Bergen"),
        ("billing-api runs on Heroku.", "billing-api runs_on Heroku"),
        ("billing-api is on v2.3.", "billing-api has_version 2.3"),
        ("OPS-7 is in progress.", "OPS-7 has_status in progress"),
        ("OPS-7 is assigned to Bo.", "OPS-7 assigned_to Bo"),
        ("OPS-7 is due on 3 July.", "OPS-7 due_on 2024-07-03"),
        ("Ana is my sister.", "Mara sibling_of Ana"),
        ("Rosa is my mother.", "Rosa parent_of Mara"),
        ("Zoe is my best friend.", "Mara friend_of Zoe"),
        ("I have a cat named Miso.", "Mara has_pet Miso"),
        ("I own a canoe.", "Mara owns canoe"),
        ("I like olives.", "Mara likes olives"),
        ("I can't stand coriander.", "Mara dislikes coriander"),
        ("I am allergic to penicillin.", "Mara allergic_to penicillin"),
        ("I speak Dutch.", "Mara speaks Dutch"),
        ("I take metformin.", "Mara takes metformin"),
        ("I am a member of the Harbour Choir.", "Mara member_of Harbour Choir"),
        ("I work on Project Atlas.", "Mara works_on Project Atlas"),
        ("I use C++.", "Mara uses C++"),
        ("`billing-api` depends on `tax_tables`.", "billing-api depends_on tax_tables"),
    ],
)
def test_every_fixed_relation_has_its_plain_statement(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Moved to Ghent last month.", "Mara lives_in Ghent starts 2024-05"),
        ("i work at norvik and live in ghent", "Mara works_at norvik; Mara lives_in ghent"),
        (
            "just got a job at halden as a data engineer",
            "Mara has_role data engineer starts; Mara works_at halden starts",
        ),
        ("I speak Dutch, Polish and French.", "Mara speaks Dutch; Mara speaks Polish; Mara speaks French"),
        ("Ana and Bo live in Oslo.", "Ana lives_in Oslo; Bo lives_in Oslo"),
        ("Ana and Bo got married in 2019.", "Ana married_to Bo starts 2019"),
        ("Ana and Bo live in Oslo and Rome respectively.", "Ana lives_in Oslo; Bo lives_in Rome"),
        (
            "Ana Ruiz, a nurse at Lipa, lives in Leeds.",
            "Ana Ruiz has_role nurse; Ana Ruiz works_at Lipa; Ana Ruiz lives_in Leeds",
        ),
        ("Our nurse at Lipa, Ana Ruiz, called.", "Ana Ruiz has_role nurse; Ana Ruiz works_at Lipa"),
        ("Ana Ruiz - Senior Designer, Norvik", "Ana Ruiz has_role Senior Designer; Ana Ruiz works_at Norvik"),
        ("Norvik CEO Jan Berg spoke.", "Jan Berg has_role CEO; Jan Berg works_at Norvik"),
        ("That is Ana, who lives in Leeds and works at Lipa.", "Ana lives_in Leeds; Ana works_at Lipa"),
        ("The Honda Jazz I drive is noisy.", "Mara drives Honda Jazz"),
        (
            "Ana was hired by Norvik in March as a designer.",
            "Ana has_role designer starts 2024-03; Ana works_at Norvik starts 2024-03",
        ),
        ("Bergen-based Norvik is growing.", "Norvik based_in Bergen"),
        ("I have two kids, Ivo and Lena.", "Mara parent_of Ivo; Mara parent_of Lena"),
        ("We got a rabbit. She's called Pip.", "Mara has_pet Pip starts"),
        (
            "Ana is on Project Atlas, and Bo on Project Birch.",
            "Ana works_on Project Atlas; Bo works_on Project Birch",
        ),
        ("OPS-7: owner Bo, due Friday", "OPS-7 assigned_to Bo; OPS-7 due_on 2024-06-14"),
        ("Routed OPS-7 (the printer jams) to Bo.", "OPS-7 assigned_to Bo starts"),
        (
            "billing-api: Heroku -> Render",
            "billing-api runs_on Heroku ends; billing-api runs_on Render starts",
        ),
        ("Bumped billing-api to 2.4.0 yesterday.", "billing-api has_version 2.4.0 starts 2024-06-11"),
        ("billing-api uses Python 3.11 and Redis.", "billing-api uses Python 3.11; billing-api uses Redis"),
        ("billing-api 2.4.0 was deployed.", "billing-api has_version 2.4.0 starts"),
        ("OPS-7 has a deadline of 3 July.", "OPS-7 due_on 2024-07-03"),
        ("I removed OPS-7's due date.", "OPS-7 due_on ends"),
        ("I take metformin once a day.", "Mara takes metformin"),
        ("We decided to use Postgres.", "Mara uses Postgres starts"),
        ("What can I cook for my sister Ana?", "Mara sibling_of Ana"),
        ("I live in Porto, what should I see?", "Mara lives_in Porto"),
        ("I live in Porto, which gym is best?", "Mara lives_in Porto"),
        ("If it helps, I live in Porto.", "Mara lives_in Porto"),
    ],
)
def test_statements_are_read_as_people_write_them(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I have lived in Porto since 2019.", "Mara lives_in Porto since 2019"),
        ("I've been at Norvik for three years.", "Mara works_at Norvik since 2021"),
        ("I worked at Norvik from 2015 to 2019.", "Mara works_at Norvik during 2015 2019"),
        ("I lived in Porto until 2019.", "Mara lives_in Porto ends 2019"),
        ("I used to live in Porto.", "Mara lives_in Porto ends"),
        ("I no longer like olives.", "Mara likes olives ends"),
        ("I stopped using Vim in May.", "Mara uses Vim ends 2024-05"),
        ("I don't work at Norvik.", "Mara works_at Norvik denies"),
        ("I have never worked at Norvik.", "Mara works_at Norvik retracts"),
        ("I quit.", "Mara works_at ends"),
        ("I started at Norvik on Monday.", "Mara works_at Norvik starts 2024-06-10"),
        ("I start at Norvik on Monday.", "Mara works_at Norvik starts 2024-06-17"),
        ("I'm not moving to Oslo after all.", "Mara lives_in Oslo cancels"),
        (
            "I moved to Oslo in 2019 and joined Norvik in 2021.",
            "Mara lives_in Oslo starts 2019; Mara works_at Norvik starts 2021",
        ),
        (
            "In March I left Lipa and joined Norvik.",
            "Mara works_at Lipa ends 2024-03; Mara works_at Norvik starts 2024-03",
        ),
        ("I live in Oslo and joined Norvik in 2021.", "Mara lives_in Oslo; Mara works_at Norvik starts 2021"),
        ("I resigned from Lipa. My last day is 30 June.", "Mara works_at Lipa ends 2024-06-30"),
        (
            "Ana joins Norvik on Monday. She will report to Bo.",
            "Ana works_at Norvik starts 2024-06-17; Ana reports_to Bo starts 2024-06-17",
        ),
        (
            "Ana Ruiz, former CFO of Halden, called.",
            "Ana Ruiz has_role CFO ends; Ana Ruiz works_at Halden ends",
        ),
    ],
)
def test_tense_and_time_phrases_give_the_kind_and_the_bounds(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ran a charity race last Saturday.", "Mara run charity race happened 2024-06-08"),
        ("We visited Lisbon in April.", "Mara visit Lisbon happened 2024-04"),
        ("I play the clarinet.", "Mara plays clarinet"),
        ("Ana Ruiz sings with Bo Lind.", "Ana Ruiz sings_with Bo Lind"),
        ("My favourite tea is sencha.", "Mara favourite_tea sencha"),
        ("The API's rate limit is 500.", "API rate_limit 500"),
        ("The API's rate limit was raised to 900 yesterday.", "API rate_limit 900 starts 2024-06-11"),
        ("I'm 34 years old.", "Mara age 34"),
        ("My birthday is 3 May.", "Mara birthday 3 May"),
        ("I'm a vegetarian.", "Mara has_diet vegetarian"),
    ],
)
def test_what_no_pack_covers_is_kept_if_it_is_concrete(claims, text, expected):
    assert claims(text) == expected
