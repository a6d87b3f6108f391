"""A wrong fact is worse than a missed one."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Does Ana work at Norvik?",
        "Does Ana live in Oslo?",
        "Ana lives in Oslo, right?",
        "Has Ana moved to Oslo?",
        "has ana moved to oslo",
        "Is Ana working at Norvik now?",
        "Was Ana born in Oslo?",
        "Is Ana married to Bo?",
        "Should OPS-7 be assigned to Bo?",
        "Can you get billing-api running on Render?",
        "Please assign OPS-7 to Bo.",
        "I want OPS-7 assigned to Bo.",
        "Make sure billing-api is running on Heroku.",
        "Check that billing-api runs on Heroku.",
        "Neither Ana nor Bo works at Norvik.",
        "Either Ana or Bo works at Norvik.",
        "Ana lives in Oslo or Bergen.",
        "Is the Atlas team using Redis?",
        "Is Ana from Norvik moving to Oslo in May?",
        "Is OPS-7 assigned to Bo?",
        "Why is billing-api running on Heroku?",
        "Isn't Norvik based in Oslo?",
        "does ana work at norvik",
        "Ana works at Norvik, doesn't she?",
        "So you think I live in Oslo?",
        "I want to move to Oslo.",
        "I might join Norvik next year.",
        "I'm moving to Oslo.",
        "We decided to move to Oslo.",
        "I would love to work at Norvik.",
        "If I lived in Oslo, I'd cycle.",
        "If the offer comes, I start at Norvik on Monday.",
        "Suppose billing-api runs on Heroku.",
        "Idea: billing-api moves to Render on 1 July.",
        "I think Ana lives in Oslo.",
        "Ana lives in Oslo, I think.",
        "Apparently Ana works at Norvik.",
        "Someone said Ana left Norvik.",
        "I almost joined Norvik.",
        "When I move to Oslo, remind me.",
        "Use Postgres.",
        "They want OPS-7 closed.",
        'The sign reads "I work at Norvik".',
        "> I work at Norvik.",
        "```\nI work at Norvik.\n```",
        "Translate this: I work at Norvik.",
        "I work at NASA. Just kidding!",
    ],
)
def test_what_is_not_stated_claims_nothing(claims, text):
    assert claims(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "I'm in Oslo for five days.",
        "I have lived in Paris.",
        "I'm not working tomorrow.",
        "I work out at Fitbox.",
        "I live in a small flat.",
        "I'm a terrible cook.",
        "The recipe uses eggs.",
        "Success depends on luck.",
        "I love it!",
        "I love the light and shade effect.",
        "Spoke with that jazz fan I met.",
        "I love the way you think.",
        "We had a great time.",
        "I've got a funny story.",
        "You work at Norvik.",
        "Hi there, good morning!",
        "You are a helpful assistant. Always answer briefly.",
        "HEARTBEAT ok seq=4411 uptime=86400",
    ],
)
def test_visits_remarks_and_small_talk_claim_nothing(claims, text):
    assert claims(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Ich wohne in Berlin und arbeite bei Siemens.",
        "Je travaille chez Airbus et j'habite à Toulouse.",
        "Vivo en Madrid y trabajo en Telefónica.",
        "Ik woon in Gent en werk bij Norvik.",
        "Eu moro no Porto e uso Postgres.",
        "Я живу в Киеве.",
        "彼は京都に住んでいます。",
    ],
)
def test_other_languages_claim_nothing(claims, text):
    assert claims(text) == ""


HOLDING = {
    "works_at": ("I work at Norvik.", "Mara: Norvik"),
    "has_role": ("I am a nurse.", "Mara: nurse"),
    "lives_in": ("I live in Porto.", "Mara: Porto"),
    "drives": ("I drive a Kia Niro.", "Mara: Kia Niro"),
    "has_pet": ("I have a dog, Rex.", "Mara: Rex"),
    "partner_of": ("I am dating Tom.", "Mara: Tom"),
    "studies_at": ("I study at Leeds University.", "Mara: Leeds University"),
}


@pytest.mark.parametrize(
    ("relation", "text"),
    [
        ("works_at", "I left work early."),
        ("works_at", "I left Norvik a message."),
        ("works_at", "Today is my last day in Lisbon."),
        ("works_at", "My phone contract ended."),
        ("works_at", "I joined Ana for lunch."),
        ("works_at", "I'm back at Lipa Hospital for more tests."),
        ("works_at", "I do my shopping at Tesco."),
        ("works_at", "My first job at Tarn Labs taught me a lot."),
        ("works_at", "Once I leave Norvik I'll travel."),
        ("works_at", "The form says I work at Tarn Labs, which is wrong."),
        ("works_at", "I'm writing a story where I work at Tarn Labs."),
        ("works_at", "I'm leaving Norvik to join Tarn Labs."),
        ("works_at", "I was at the Tarn Festival from 20 to 25 January."),
        ("has_role", "I'm a keen gardener."),
        ("has_role", "I'm busy between 9 AM and 3 PM EST."),
        ("has_role", "I liked the play, especially the actor."),
        ("has_role", "Title: Notes on tides"),
        ("has_role", "I'm no engineer."),
        ("lives_in", "I'm leaving Porto today for a conference."),
        ("lives_in", "I've been in Lisbon for three days."),
        ("lives_in", "We moved to Leeds when I was ten."),
        ("lives_in", "Living in Lisbon would be great."),
        ("drives", "I'm driving a hire car, a Fiat Panda."),
        ("drives", "I dropped the Niro at the garage."),
        ("drives", "I don't drive much."),
        ("has_pet", "I gave Rex a bath."),
        ("lives_in", "My tennis partner lives in Oslo."),
        ("has_pet", "My old dog Rex is deaf."),
        ("partner_of", "I'm seeing Ana for coffee."),
        ("studies_at", "I dropped out of the race."),
        ("studies_at", "I completed an online course."),
    ],
)
def test_a_near_miss_changes_nothing(after, relation, text):
    first, expected = HOLDING[relation]
    assert after([first, text], relation) == expected
