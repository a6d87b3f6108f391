"""A run as the messages to send to a model."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from graphmem.agent.arguments import as_text
from graphmem.agent.runs.entries import Entry, Step, Turn, output_of
from graphmem.language.tokens import CHARACTERS_A_TOKEN, Counter
from graphmem.model.errors import InputError

Message = dict[str, Any]

_NO_RESULT = "No result was recorded."
_STRIDE = 8
"""The fold's edge moves this many entries at a time, so that a provider's prompt cache holds in between."""
_FOLD_SHARE = 0.4
_SHORTEST_PART = 40


def within_budget(
    prompts: Sequence[Turn],
    task: str,
    entries: Sequence[Entry],
    fold: Callable[[int, int], str],
    max_tokens: int,
    count: Counter,
    form: str,
) -> list[Message]:
    """The run whole if it fits, else `fold(entries, tokens)` of its start and then its latest entries."""

    def size(messages: Sequence[Message]) -> int:
        return sum(count(json.dumps(message, ensure_ascii=False)) for message in messages)

    def render(opening: str, cut: int, length: int | None = None) -> list[Message]:
        return to_messages(prompts, opening, entries[cut:], form, length)

    bare = size(render(".", len(entries)))
    if bare >= max_tokens:
        raise InputError(
            f"max_tokens is {max_tokens:,}, and the messages need {bare:,} before the task. Raise max_tokens."
        )
    used = [0]
    for entry in reversed(entries):
        if used[-1] > max_tokens:
            break
        used.append(used[-1] + size(to_messages((), None, [entry], form)))
    if used[-1] <= max_tokens and size(whole := render(task, 0)) <= max_tokens:
        return whole

    room = int((max_tokens - bare) * _FOLD_SHARE)
    cut = len(entries) - (sum(tokens <= max_tokens - bare - room for tokens in used) - 1)
    cut = max(min(-(-cut // _STRIDE) * _STRIDE, len(entries) - _STRIDE // 2), cut)
    # The latest result, and calls that await theirs, are what the model must answer: shorten them instead.
    cut = max(min(cut, _first_waiting(entries) - 1), 0)
    opening, length = fold(cut, room) or ".", max_tokens * CHARACTERS_A_TOKEN
    while size(messages := render(opening, cut, length)) > max_tokens and length > _SHORTEST_PART:
        length = length * 4 // 5
    room = max_tokens - bare
    while size(messages) > max_tokens:
        messages, room = render(fold(len(entries), room) or ".", len(entries)), room * 9 // 10
    return messages


def to_messages(
    prompts: Sequence[Turn], task: str | None, entries: Sequence[Entry], form: str, length: int | None = None
) -> list[Message]:
    """Messages in which every call is followed by its result. `length` cuts each text's middle."""
    messages: list[Message] = [{"role": prompt.role, "content": prompt.text} for prompt in prompts]
    opener = next((entry for entry in entries if isinstance(entry, Turn) and entry.role == "user"), None)
    if task is not None and not (opener and opener.text == task):
        messages.append({"role": "user", "content": task})
    waiting, ids = _first_waiting(entries), set[str]()
    for entry in entries[:waiting]:
        if isinstance(entry, Step) and entry.tool:
            messages += _exchange([entry], ids, length, final=False)
        elif isinstance(entry, Turn) and entry.role == "tool":
            text = f"A tool's result, with no call on record: {entry.text}"
            messages.append({"role": "user", "content": _cut(text, length)})
        elif isinstance(entry, Turn):
            messages.append({"role": entry.role, "content": _cut(entry.text, length)})
        else:
            messages.append({"role": "assistant", "content": _cut(str(entry), length)})
    if last := [entry for entry in entries[waiting:] if isinstance(entry, Step)]:
        messages += _exchange(last, ids, length, final=True)
    if form == "anthropic":
        return _for_anthropic(messages[len(prompts) :])
    return [{key: value for key, value in message.items() if key != "is_error"} for message in messages]


def _first_waiting(entries: Sequence[Entry]) -> int:
    """Where the calls begin that still await a result: those that only other calls follow."""
    first = len(entries)
    for place in reversed(range(max(len(entries) - 4 * _STRIDE, 0), len(entries))):
        entry = entries[place]
        if not (isinstance(entry, Step) and entry.tool):
            break
        first = place if entry.pending else first
    return first


def _exchange(steps: Sequence[Step], ids: set[str], length: int | None, *, final: bool) -> list[Message]:
    calls, results = [], []
    for step in steps:
        # Providers refuse an id that comes twice.
        id = step.call_id if step.call_id and step.call_id not in ids else f"call_{step.id}"
        ids.add(id)
        arguments = as_text(_cut_values({} if step.arguments is None else step.arguments, length))
        calls.append({"id": id, "type": "function", "function": {"name": step.tool, "arguments": arguments}})
        if not (step.pending and final):
            output = _NO_RESULT if step.pending else _cut(output_of(step), length)
            results.append({"role": "tool", "tool_call_id": id, "content": output, "is_error": not step.ok})
    thought = _cut("\n".join(step.thought for step in steps if step.thought), length)
    return [{"role": "assistant", "content": thought or None, "tool_calls": calls}, *results]


def _cut(text: str, length: int | None) -> str:
    if length is None or len(text) <= length:
        return text
    head, tail = length * 3 // 4, length // 4
    return f"{text[:head]}… ({len(text) - head - tail:,} characters left out) …{text[-tail:]}"


def _cut_values(arguments: Any, length: int | None) -> Any:
    if isinstance(arguments, dict):
        return {key: _cut_values(value, length) for key, value in arguments.items()}
    return _cut(arguments, length) if isinstance(arguments, str) else arguments


def _for_anthropic(messages: Sequence[Message]) -> list[Message]:
    """Content blocks, in turns that alternate."""
    turns: list[Message] = []
    for message in messages:
        role, content = "assistant" if message["role"] == "assistant" else "user", message["content"]
        if message["role"] == "tool":
            result = {"tool_use_id": _anthropic_id(message["tool_call_id"]), "content": content}
            blocks = [{"type": "tool_result", **result, "is_error": message["is_error"]}]
        else:
            blocks = [{"type": "text", "text": content}] if content else []
            blocks += map(_tool_use, message.get("tool_calls", ()))
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        else:
            turns.append({"role": role, "content": blocks})
    return turns


def _tool_use(call: Message) -> Message:
    written = call["function"]["arguments"]
    try:
        arguments = json.loads(written)
    except (ValueError, RecursionError):
        arguments = written
    given = arguments if isinstance(arguments, dict) else {"input": arguments}
    return {
        "type": "tool_use",
        "id": _anthropic_id(call["id"]),
        "name": call["function"]["name"],
        "input": given,
    }


def _anthropic_id(id: str) -> str:
    return re.sub(r"[^\w-]", "_", id, flags=re.ASCII)
