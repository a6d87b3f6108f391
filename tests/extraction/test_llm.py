import json
from datetime import UTC, datetime

import pytest

from graphmem import Memory
from graphmem.extraction.llm import LLMExtractor, Proposal, borne_out
from graphmem.extraction.protocol import Referent
from graphmem.language.llm import LLM
from graphmem.model.episode import Episode
from graphmem.model.errors import InputError

SAID = datetime(2024, 6, 12, tzinfo=UTC)
ROUTE = "/v1/chat/completions"


def proposal(quote, **fields):
    usual = {"subject": "Mara", "relation": "lives_in", "object": "Porto", "kind": "holds"}
    return Proposal(quote=quote, **usual | {"time": None, "tense": "present"} | fields)


def claim(text, recent=(), **fields):
    episode = Episode(id="e", text=text, at=SAID, recorded_at=SAID, speaker="Mara")
    return borne_out(proposal(**{"quote": text} | fields), episode, recent)


def test_the_text_gives_the_quotation_and_the_names_their_spelling():
    found = claim(
        "Hi! I’m in  Porto now.", quote="i'm in porto", subject="I", relation="Lives in", object="PORTO"
    )
    assert (found.subject, found.relation, found.object) == ("Mara", "lives_in", "Porto")
    assert found.sentence == "I’m in  Porto"


def test_a_script_without_spaces_can_be_quoted():
    assert claim("我住在大阪。", quote="住在大阪", object="大阪").object == "大阪"


@pytest.mark.parametrize(
    "fields",
    [
        {"quote": "I live in Lyon."},
        {"quote": ""},
        {"quote": "."},
        {"subject": "Ivo"},
        {"subject": ""},
        {"object": "Lyon"},
        {"object": "Port"},
        {"object": None},
        {"relation": " "},
        {"time": "since 2019"},
    ],
    ids=str,
)
def test_what_the_text_does_not_bear_out_is_dropped(fields):
    assert claim("I live in Porto.")
    assert claim("I live in Porto.", **fields) is None


def test_a_name_from_an_earlier_episode_depends_on_it():
    found = claim("She lives in Porto.", [Referent("Ada", episode_id="earlier")], subject="ada")
    assert (found.subject, found.depends_on) == ("Ada", ("earlier",))


@pytest.mark.parametrize(
    ("kind", "time", "expected"),
    [
        ("starts", "last month", "starts 2024-05 None"),
        ("ends", "in 2020", "ends None 2020"),
        ("ends", "until 2020", "ends None 2020"),
        ("ends", "from 2015 to 2019", "during 2015 2019"),
        ("ends", "for three years", "ends None None"),
        ("happened", "yesterday", "happened 2024-06-11 None"),
        ("holds", "since 2019", "since 2019 None"),
        ("holds", "for three years", "since 2021 None"),
        ("holds", "until 2030", "holds None 2030"),
        ("holds", "until 2020", "ends None 2020"),
        ("holds", "in 2019", "during 2019 2019"),
        ("holds", "this year", "holds None None"),
        ("holds", "next month", "starts 2024-07 None"),
        ("holds", "happily", "holds None None"),
        ("denies", "in 2019", "denies None None"),
    ],
)
def test_time_words_are_read_here_and_not_by_the_model(kind, time, expected):
    found = claim(f"Porto, {time}.", kind=kind, time=time)
    assert f"{found.kind} {found.valid_from} {found.valid_to}" == expected


def test_it_needs_a_model_and_not_a_name():
    with pytest.raises(InputError, match=r"graphmem\.LLM"):
        LLMExtractor("tiny")


@pytest.fixture
def memory(httpserver):
    llm = LLM("tiny", base_url=httpserver.url_for("/v1"), retries=0)
    with Memory(":memory:", extractors=[LLMExtractor(llm)]) as memory:
        yield memory


@pytest.fixture
def will_reply(httpserver):
    def queue(*proposals):
        content = json.dumps({"facts": [each.model_dump() for each in proposals]})
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
        httpserver.expect_oneshot_request(ROUTE).respond_with_json({"choices": [choice]})

    return queue


def test_the_model_proposes_and_the_timeline_decides(memory, will_reply, httpserver):
    will_reply(proposal("I live in Porto."), proposal("I own a yacht.", relation="owns", object="yacht"))
    memory.observe("I live in Porto.", speaker="Mara", at="2023-02-10")
    will_reply(proposal("I moved to Ghent last month.", object="Ghent", kind="starts", time="last month"))
    memory.observe("I moved to Ghent last month.", speaker="Mara", at=SAID)
    assert [str(fact) for fact in memory.history()] == [
        "Mara lives_in Porto, 2023-02-10 to 2024-05",
        "Mara lives_in Ghent, from 2024-05",
    ]
    assert len(httpserver.log) == 2


def test_the_request_lists_the_relations_and_is_valid_in_strict_mode(memory, will_reply, httpserver):
    will_reply()
    memory.observe("Hello")
    request = httpserver.log[0][0].json
    assert "lives_in(" in request["messages"][0]["content"]
    schema = request["response_format"]["json_schema"]["schema"]
    for shape in (schema, *schema["$defs"].values()):
        assert shape["additionalProperties"] is False
        assert shape["required"] == list(shape["properties"])
        assert not any("default" in field for field in shape["properties"].values())


def test_assistant_turns_and_records_cost_no_call(memory, httpserver):
    memory.observe("Mara lives in Porto.", role="assistant")
    memory.observe({"name": "Mara"})
    assert httpserver.log == []


def test_a_failed_call_loses_no_episode_and_can_be_retried(memory, will_reply, httpserver):
    httpserver.expect_oneshot_request(ROUTE).respond_with_data("overloaded", 503)
    memory.observe("I live in Porto.", speaker="Mara")
    assert (len(memory.episodes()), memory.facts(), memory.stats().pending) == (1, [], 1)
    will_reply(proposal("I live in Porto."))
    memory.reindex(pending=True)
    assert ([fact.object for fact in memory.facts("Mara")], memory.stats().pending) == (["Porto"], 0)


def test_a_real_server_answers_in_the_extractors_schema(llm_url):
    # So small a model can repeat itself until its tokens run out. Then another draw is asked for.
    llm = LLM("tiny", base_url=llm_url, timeout=180, retries=0, temperature=0.7)
    with Memory(":memory:", extractors=[LLMExtractor(llm, max_tokens=200, max_facts=1)]) as memory:
        memory.observe("I live in Porto.", speaker="Mara")
        for _ in range(10):
            memory.reindex(pending=True)
        assert (len(memory.episodes()), memory.stats().pending) == (1, 0)
        assert all(fact.object in "Mara: I live in Porto." for fact in memory.history())
