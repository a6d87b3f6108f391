import socket
import sys
import traceback
from typing import Literal

import pytest
from pydantic import BaseModel

from graphmem.language.llm import LLM
from graphmem.model.errors import GraphmemError, InputError, ModelError, UnavailableError

KEY = "sk-not-a-real-key"
ROUTE = "/v1/chat/completions"


class Capital(BaseModel):
    city: Literal["Paris", "Lisbon"]
    sure: bool


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    return {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


@pytest.fixture
def scripted(httpserver):
    return LLM("tiny", base_url=httpserver.url_for("/v1"), api_key=KEY, retries=0)


def test_a_real_server_completes(llm_url):
    reply = LLM("tiny", base_url=llm_url).complete(
        "Be brief.", "What is the capital of France?", max_tokens=20
    )
    assert "Paris" in reply


def test_a_real_server_keeps_to_a_schema(llm_url):
    reply = LLM("tiny", base_url=llm_url).structured("Be brief.", "What is the capital of France?", Capital)
    assert isinstance(reply, Capital)


def test_a_reply_that_a_real_server_cuts_short_is_unavailable(llm_url):
    with pytest.raises(UnavailableError, match="Raise max_tokens"):
        LLM("tiny", base_url=llm_url).structured("Be brief.", "Name a capital.", Capital, max_tokens=2)


def test_a_request_has_the_key_the_options_and_a_strict_schema(httpserver):
    httpserver.expect_request(ROUTE).respond_with_json(completion('{"city": "Paris", "sure": true}'))
    llm = LLM("tiny", base_url=httpserver.url_for("/v1"), api_key=KEY + "\n", temperature=0)
    assert llm.structured("system", "user", Capital, max_tokens=9) == Capital(city="Paris", sure=True)
    [(request, _)] = httpserver.log
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert (request.json["model"], request.json["temperature"], request.json["max_tokens"]) == ("tiny", 0, 9)
    assert request.json["response_format"]["json_schema"]["strict"] is True


def test_openais_key_and_account_are_not_sent_to_another_server(httpserver, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, KEY)
    httpserver.expect_request(ROUTE).respond_with_json(completion("Hello"))
    assert LLM("tiny", base_url=httpserver.url_for("/v1")).complete("system", "user") == "Hello"
    assert KEY not in str(httpserver.log[0][0].headers)


def caps(httpserver):
    return [{k: v for k, v in request.json.items() if k.endswith("tokens")} for request, _ in httpserver.log]


@pytest.mark.parametrize(
    "spent",
    [
        completion("", "length") | {"usage": {"completion_tokens_details": {"reasoning_tokens": 9}}},
        completion('{"ci', "length", reasoning_content="Let me think."),
    ],
)
def test_a_model_that_spends_its_tokens_on_reasoning_gets_room_for_that(scripted, httpserver, spent):
    httpserver.expect_oneshot_request(ROUTE).respond_with_json(spent)
    httpserver.expect_request(ROUTE).respond_with_json(completion('{"city": "Paris", "sure": true}'))
    assert scripted.structured("system", "user", Capital, max_tokens=9).city == "Paris"
    assert "Paris" in scripted.complete("system", "user", max_tokens=80)
    assert caps(httpserver) == [{"max_tokens": 9}, {"max_tokens": 25_009}, {"max_tokens": 25_080}]


def test_a_gateway_to_openai_gets_the_caps_new_name(scripted, httpserver):
    refusal = {"error": {"message": "Unsupported.", "param": "max_tokens", "code": "unsupported_parameter"}}
    httpserver.expect_oneshot_request(ROUTE).respond_with_json(refusal, 400)
    httpserver.expect_request(ROUTE).respond_with_json(completion("Hello"))
    assert [scripted.complete("system", "user", max_tokens=9) for _ in range(2)] == ["Hello", "Hello"]
    assert caps(httpserver) == [{"max_tokens": 9}, *[{"max_completion_tokens": 9}] * 2]


@pytest.mark.parametrize("cap", [{"max_tokens": 500}, {"max_completion_tokens": 500}])
def test_the_users_own_cap_is_the_only_one(httpserver, cap):
    httpserver.expect_request(ROUTE).respond_with_json(completion("", "length", reasoning="Hm."))
    with pytest.raises(UnavailableError, match="Raise max_tokens"):
        LLM("tiny", base_url=httpserver.url_for("/v1"), **cap).complete("system", "user", max_tokens=9)
    assert caps(httpserver) == [cap]


@pytest.mark.parametrize(
    ("reply", "status", "said"),
    [
        (completion(None, refusal="I cannot help."), 200, r"refused \(I cannot help"),
        (completion("Half a", "content_filter"), 200, "content filter"),
        ({"error": {"code": "insufficient_quota"}}, 429, "Add credit"),
        ({"error": {"code": "rate_limit_exceeded"}}, 429, "Try again later"),
        ({"error": {"code": "context_length_exceeded"}}, 400, "longer context"),
        ({"error": {"code": "unsupported_value", "param": "temperature"}}, 400, "Check the options"),
    ],
)
def test_each_documented_failure_has_its_own_cure(scripted, httpserver, reply, status, said):
    httpserver.expect_request(ROUTE).respond_with_json(reply, status)
    with pytest.raises(UnavailableError, match=said):
        scripted.complete("system", "user")
    with pytest.raises(UnavailableError, match=said):
        scripted.structured("system", "user", Capital)


def test_a_rate_limit_is_retried(httpserver):
    httpserver.expect_oneshot_request(ROUTE).respond_with_json({}, 429, headers={"retry-after-ms": "1"})
    httpserver.expect_request(ROUTE).respond_with_json(completion("Hello"))
    assert LLM("tiny", base_url=httpserver.url_for("/v1")).complete("system", "user") == "Hello"


@pytest.mark.parametrize("status", [400, 401, 404, 429, 500])
def test_an_http_error_is_unavailable_and_hides_the_key(scripted, httpserver, status):
    httpserver.expect_request(ROUTE).respond_with_json({"error": {"message": f"Bad key {KEY}"}}, status)
    with pytest.raises(UnavailableError, match=f"answered {status}") as raised:
        scripted.complete("system", "user")
    assert KEY not in "".join(traceback.format_exception(raised.value)) + repr(scripted)


@pytest.mark.parametrize(
    "reply",
    [
        {},
        [],
        {"choices": []},
        {"choices": [{}]},
        completion(""),
    ],
    ids=str,
)
def test_a_reply_with_no_text_is_unavailable(scripted, httpserver, reply):
    httpserver.expect_request(ROUTE).respond_with_json(reply)
    with pytest.raises(UnavailableError):
        scripted.complete("system", "user")
    with pytest.raises(UnavailableError):
        scripted.structured("system", "user", Capital)


@pytest.mark.parametrize("content_type", ["text/html", "application/json"])
def test_a_web_page_is_unavailable(scripted, httpserver, content_type):
    httpserver.expect_request(ROUTE).respond_with_data("<h1>Welcome</h1>", content_type=content_type)
    with pytest.raises(UnavailableError, match="Check base_url"):
        scripted.structured("system", "user", Capital)


@pytest.mark.parametrize("content", ["Paris, I think.", '{"city": "Par', '{"city": "Oslo", "sure": true}'])
def test_a_reply_outside_the_schema_is_unavailable(scripted, httpserver, content):
    httpserver.expect_request(ROUTE).respond_with_json(completion(content))
    with pytest.raises(UnavailableError, match="JSON schema"):
        scripted.structured("system", "user", Capital)


@pytest.mark.parametrize(("listens", "cure"), [(True, "raise timeout"), (False, "that the server runs")])
def test_a_server_that_is_silent_or_down_is_unavailable(listens, cure):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        url = f"http://127.0.0.1:{server.getsockname()[1]}/v1"
        with pytest.raises(UnavailableError, match=cure):
            LLM("tiny", base_url=url, timeout=0.5, retries=0).complete("system", "user")


@pytest.mark.parametrize("url", ["", "localhost:8080", "http://", "http://localhost:port/v1"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(InputError, match="base_url"):
        LLM("tiny", base_url=url)


def test_a_missing_key_is_named(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(ModelError, match="OPENAI_API_KEY"):
        LLM("tiny")


def test_without_the_library_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(GraphmemError, match=r"\[llm\] extra"):
        LLM("tiny")
