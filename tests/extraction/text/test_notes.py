"""Titles, fields and dates as notes and asides give them."""

import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I fly for Skerry Air, first officer.", "Mara has_role first officer; Mara works_at Skerry Air"),
        ("Bar manager, the Crooked Billet.", "Mara has_role Bar manager; Mara works_at Crooked Billet"),
        ("Account Executive | Norvik Marine", "Mara has_role Account Executive; Mara works_at Norvik Marine"),
        ("Professor Ana Ruiz teaches at Lipa College.", "Ana Ruiz works_at Lipa College"),
        ("Ana is a professor.", "Ana has_role professor"),
        ("Ana Ruiz is VP Operations.", "Ana Ruiz has_role VP Operations"),
        ("Ex-Norvik (2015-2019).", "Mara works_at Norvik during 2015 2019"),
        ("OPS-7 Assignee: Ana => Bo", "OPS-7 assigned_to Bo"),
        ("OPS-7 is assigned to Demetrius Fall.", "OPS-7 assigned_to Demetrius Fall"),
        ("OPS-7 is assigned to Bo Berg. Status: open.", "OPS-7 assigned_to Bo Berg; OPS-7 has_status open"),
        ("Security marked OPS-7 resolved.", "OPS-7 has_status resolved starts"),
        ("We installed Postgres, version 15.2.", "Mara uses Postgres starts; Postgres has_version 15.2"),
        ("billing-api runs on Heroku, v1.8.", "billing-api runs_on Heroku; billing-api has_version 1.8"),
        ("Version 0.9.0 of merkle-kit was released.", "merkle-kit has_version 0.9.0 starts"),
        ("release: web-ui v1.15.1", "web-ui has_version 1.15.1"),
        ("Dropped web-ui's dependency on auth-core.", "web-ui depends_on auth-core ends"),
        ("I asked around and joined Lipa.", "Mara works_at Lipa starts"),
        ("With Ana Ruiz leading the Search team, all is well.", "Search team led_by Ana Ruiz"),
        ("I used to report to Ana Ruiz.", "Mara reports_to Ana Ruiz ends"),
        ("Ana manages Tom Reed and Bo Berg.", "Tom Reed reports_to Ana; Bo Berg reports_to Ana"),
        (
            "I have a beagle named Tuba and a cat named Miss Pearl.",
            "Mara has_pet Tuba; Mara has_pet Miss Pearl",
        ),
        ("My twins Ola and Kuba turn 4.", "Mara parent_of Ola; Mara parent_of Kuba"),
        ("Can you suggest jobs given I speak Dutch and Polish?", "Mara speaks Dutch; Mara speaks Polish"),
        ("so i live in baltimore now??", "Mara lives_in baltimore"),
        ("We found out the hard way that Ana is allergic to sesame.", "Ana allergic_to sesame"),
        (
            "The Analytics Team sits in Leeds, headed by Ana Ruiz.",
            "Analytics Team based_in Leeds; Analytics Team led_by Ana Ruiz",
        ),
        (
            "Moved billing-api to Render. It uses Caddy.",
            "billing-api runs_on Render starts; billing-api uses Caddy",
        ),
        (
            "I work at Lipa and my wife, Ana, is a pilot.",
            "Mara works_at Lipa; Mara married_to Ana; Ana has_role pilot",
        ),
    ],
)
def test_each_part_goes_to_whom_it_is_about(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our analyst Ana was promoted to architect in May.", "Ana has_role architect starts 2024-05"),
        ("You will be sorry to hear that Ana leaves Lipa on 29 June.", "Ana works_at Lipa ends 2024-06-29"),
        ("I am going to move to Oslo on 1 July.", "Mara lives_in Oslo starts 2024-07-01"),
        ("Ana resigned from Lipa and left on 30 May.", "Ana works_at Lipa ends 2024-05-30"),
        ("I had four years in Leeds, 2016 to 2020.", "Mara lives_in Leeds during 2016 2020"),
        (
            "I start at Lipa on 1 July. I'm the new ward manager.",
            "Mara works_at Lipa starts 2024-07-01; Mara has_role ward manager starts 2024-07-01",
        ),
        (
            "I joined Lipa in 2015. I'm a ward manager.",
            "Mara works_at Lipa starts 2015; Mara has_role ward manager",
        ),
    ],
)
def test_a_date_reaches_the_claim_that_it_belongs_to(claims, text, expected):
    assert claims(text) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("OPS-7 slips by two weeks.", "2030-08-03"),
        ("We pushed the deadline for OPS-7 back a month.", "2030-08-20"),
        ("OPS-7 was brought forward by three days.", "2030-07-17"),
        ("OPS-7 might slip by two weeks.", "2030-07-20"),
        ("Sorry, I meant 30 July 2030.", "2030-07-30"),
    ],
)
def test_a_deadline_is_told_by_the_old_one(after, change, expected):
    assert after(["OPS-7 is due on 20 July 2030.", change], "due_on") == f"OPS-7: {expected}"


@pytest.mark.parametrize(
    ("texts", "relation", "expected"),
    [
        (["I live in Porto.", "We left Porto at five."], "lives_in", "Mara: Porto"),
        (["I live in Porto.", "In my novel I move to Oslo."], "lives_in", "Mara: Porto"),
        (["I have a cat named Miso.", "We lost Miso for an afternoon."], "has_pet", "Mara: Miso"),
        (["Tom is my boyfriend.", "Tom left me at the gas station."], "partner_of", "Mara: Tom"),
        (["Tom is my boyfriend.", "Finished at 7pm."], "partner_of", "Mara: Tom"),
        (["I work at Lipa.", "I did a trial shift at Lipa."], "works_at", "Mara: Lipa"),
        (["I am a nurse.", "I went to a fundraiser on Friday."], "has_role", "Mara: nurse"),
        (["I am a nurse.", "They made me chair."], "has_role", "Mara: nurse"),
        (["I drive a Kia Niro.", "Driving a Fiat Panda this week."], "drives", "Mara: Kia Niro"),
        (["web-ui is on v2.2.", "Deployed web-ui v2.3 to staging."], "has_version", "web-ui: 2.2"),
        (["web-ui is on v2.2.", "web-ui went from 5.1 to 6.4 ms."], "has_version", "web-ui: 2.2"),
        (["web-ui runs on Heroku.", "web-ui runs on Render in staging."], "runs_on", "web-ui: Heroku"),
    ],
)
def test_what_does_not_last_changes_nothing(after, texts, relation, expected):
    assert after(texts, relation) == expected


@pytest.mark.parametrize(
    ("texts", "relation", "expected"),
    [
        (["Hiro Kishi works at Lipa.", "Kishi-san moved to Oslo."], "lives_in", "Hiro Kishi: Oslo"),
        (["Ravi Murthy works at Lipa.", "Shri Murthy moved to Oslo."], "lives_in", "Ravi Murthy: Oslo"),
        (
            ["web-ui runs on Linode.", "Linode raised its prices, so we moved it to Azure."],
            "runs_on",
            "web-ui: Azure",
        ),
    ],
)
def test_a_reference_passes_over_what_it_cannot_mean(after, texts, relation, expected):
    assert after(texts, relation) == expected
