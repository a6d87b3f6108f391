"""A language model behind any OpenAI-compatible endpoint (the `llm` extra)."""

import os
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from graphmem.model.arguments import read_count, read_name
from graphmem.model.errors import InputError, ModelError, UnavailableError
from graphmem.model.extras import needing

Reply = TypeVar("Reply", bound=BaseModel)

_NO_KEY = "no-key-given"
_OLD_CAP, _NEW_CAP = _CAPS = "max_tokens", "max_completion_tokens"
_REASONING_TOKENS = 25_000
"""Reasoning counts against the cap, and OpenAI advises leaving this much room for it."""
_FILTERED = "was stopped by its content filter. Use another model for this text."
_CURES: dict[str | int, str] = {
    "context_length_exceeded": "Use a model with a longer context, or shorter texts.",
    "insufficient_quota": "Add credit to the account, or raise its budget.",
    400: "Check the options, and that the model takes JSON schemas and a text this long.",
    401: "Check api_key.",
    403: "Check that api_key may use this model.",
    404: "Check the model's name, and base_url, which usually ends in /v1.",
    413: "Use shorter texts.",
    422: "Check the options.",
    429: "Try again later, or raise the account's limit.",
}


class LLM:
    """A chat model. It is thread-safe, and connects only when it is asked something.

    Without `base_url` it is OpenAI's, or $OPENAI_BASE_URL's, with $OPENAI_API_KEY. That key is never sent to
    a `base_url`. `timeout` is in seconds, for each of `1 + retries` attempts. `options`, such as
    `temperature`, go with every request. `max_tokens` or `max_completion_tokens` among them replaces
    each call's own cap.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        timeout: float = 60,
        retries: int = 1,
        **options: Any,
    ) -> None:
        self.model = read_name(model, "model")
        self._options = options
        if base_url is not None:
            _check_url(base_url)
        with needing("llm"):
            import openai
        key = (api_key or "").strip() or (
            _NO_KEY if base_url else os.environ.get("OPENAI_API_KEY", "").strip()
        )
        if not key:
            raise ModelError(
                f"{model} has no API key. Set $OPENAI_API_KEY, or pass api_key or a server's base_url."
            )
        self._client = openai.OpenAI(
            base_url=base_url, api_key=key, timeout=timeout, max_retries=read_count(retries, "retries")
        )
        # OpenAI's newer models refuse the old name, and several other servers know only that one.
        is_openai = self._client.base_url.host.endswith((".openai.com", ".azure.com"))
        self._cap = _NEW_CAP if is_openai else _OLD_CAP, 0
        if base_url and not is_openai:
            # The SDK takes these from the environment, and would tell any server.
            self._client.organization = self._client.project = None

    def __repr__(self) -> str:
        return f"<LLM {self}>"

    def __str__(self) -> str:
        return f"{self.model} at {self._client.base_url.netloc.decode()}"

    def complete(self, system: str, user: str, *, max_tokens: int = 1024) -> str:
        """The model's reply, cut at `max_tokens` unless the model reasons."""
        text: str = self._ask(system, user, max_tokens, None)
        return text

    def structured(self, system: str, user: str, schema: type[Reply], *, max_tokens: int = 1024) -> Reply:
        """The model's reply as an instance of `schema`, which the server gets as a strict JSON schema."""
        reply: Reply = self._ask(system, user, max_tokens, schema)
        return reply

    def _ask(self, system: str, user: str, max_tokens: int, schema: type[BaseModel] | None) -> Any:
        import openai

        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        try:
            choice = self._choice(messages, max_tokens, schema)
            if not (problem := _problem_with(choice, whole=schema is not None)):
                return choice.message.parsed if schema else choice.message.content
        except openai.APITimeoutError:
            problem = "did not answer in time. Try again, or raise timeout."
        except openai.APIConnectionError:
            problem = "cannot be reached. Check base_url, and that the server runs."
        except openai.APIStatusError as error:
            # Servers quote the key that they refuse.
            said = _line(error.response.text.replace(self._client.api_key, "***"))
            cure = _CURES.get(str(error.code)) or _CURES.get(error.status_code, "Try again.")
            problem = f"answered {error.status_code} ({said}). {cure}"
        except openai.ContentFilterFinishReasonError:
            problem = _FILTERED
        except ValidationError:
            problem = "did not keep to the JSON schema. Use a server that enforces `response_format`."
        except (openai.OpenAIError, ValueError, TypeError, AttributeError, LookupError) as error:
            # The SDK does not validate a reply's shape, so a web page or stray JSON ends up here.
            problem = f"gave no chat completion ({type(error).__name__}). Check base_url and the options."
        # Raised out here, it carries no cause, and so no request with its headers.
        raise UnavailableError(f"The language model {self} {problem}")

    def _choice(self, messages: list[Any], max_tokens: int, schema: type[BaseModel] | None) -> Any:
        """The reply. A model that needs another cap is asked again, and has that cap from then on."""
        import openai

        name, reserve = self._cap
        capped = not self._options.keys().isdisjoint(_CAPS)
        request: dict[str, Any] = {"model": self.model, "messages": messages, **self._options}
        if not capped:
            request[name] = max_tokens + reserve
        if schema:
            request["response_format"] = schema
        completions = self._client.chat.completions
        try:
            reply: Any = completions.parse(**request) if schema else completions.create(**request)
        except openai.LengthFinishReasonError as error:
            reply = error.completion
        except openai.BadRequestError as error:
            if capped or name != _OLD_CAP or (error.code, error.param) != ("unsupported_parameter", name):
                raise
            self._cap = _NEW_CAP, reserve
            return self._choice(messages, max_tokens, schema)
        if not (capped or reserve) and reply.choices[0].finish_reason == "length" and _reasoned(reply):
            self._cap = name, _REASONING_TOKENS
            return self._choice(messages, max_tokens, schema)
        return reply.choices[0]


def _reasoned(reply: Any) -> bool:
    """OpenAI counts hidden reasoning in the usage, and other servers return it beside the content."""
    details, message = getattr(reply.usage, "completion_tokens_details", None), reply.choices[0].message
    shown = (getattr(message, field, None) for field in ("reasoning_content", "reasoning"))
    return bool(getattr(details, "reasoning_tokens", 0)) or any(shown)


def _problem_with(choice: Any, *, whole: bool) -> str | None:
    message = choice.message
    written = isinstance(message.content, str) and message.content.strip()
    if message.refusal:
        return f"refused ({_line(message.refusal)}). Use another model for this text."
    if choice.finish_reason == "content_filter":
        return _FILTERED
    if choice.finish_reason == "length" and (whole or not written):
        return "ran out of tokens before it finished. Raise max_tokens."
    return None if written else "replied with nothing. Try again."


def _line(said: str) -> str:
    return " ".join(said.split())[:300]


def _check_url(base_url: str) -> None:
    try:
        address = urlsplit(base_url)
        usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError("base_url is no HTTP address. Write it like 'http://localhost:8080/v1'.")
