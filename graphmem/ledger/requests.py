"""The arguments of a write, checked and turned into an episode."""

import json
import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import cache
from inspect import signature
from typing import Any, NamedTuple

from pydantic import BaseModel

from graphmem.language.names import tidy
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import digest, is_usable
from graphmem.model.arguments import (
    MAX_TEXT,
    When,
    quoted,
    read_bound,
    read_json,
    read_label,
    read_moment,
    read_name,
    read_text,
)
from graphmem.model.claim import Claim, ClaimKind, Mention
from graphmem.model.errors import InputError
from graphmem.model.rows import ClaimRow, EpisodeRow
from graphmem.model.time import ALWAYS, Bound, micros, offset_of
from graphmem.store.protocol import Reader

Observation = str | Mapping[str, Any] | BaseModel

_WORD_BREAKS = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")


class Request(NamedTuple):
    episode: EpisodeRow
    dated: bool
    """The caller gave `at`."""
    claims: tuple[Claim | Mention, ...] = ()
    """What the call states. An episode of the `READ_KINDS` goes to the extractors instead."""
    targets: tuple[ClaimRow, ...] = ()
    """The claims that a retraction withdraws."""
    sources: tuple[str, ...] = ()
    """The episodes that it was made from. It is erased with any of them."""
    guard: Callable[[Reader], None] | None = None
    """Runs under the lock before anything is written, and raises to call the write off."""

    def repeats(self, stored: EpisodeRow) -> bool:
        """Whether this is the stored episode again."""
        return _content(self.episode) == _content(stored) and not (
            self.dated and self.episode.said != stored.said
        )


def _content(e: EpisodeRow) -> tuple[Any, ...]:
    metadata = e.metadata if e.metadata == "{}" else json.dumps(json.loads(e.metadata), sort_keys=True)
    return e.kind, e.text, e.speaker, e.role, e.session, e.source, metadata


def observation(
    desk: Desk,
    text: Observation,
    *,
    at: When | None = None,
    speaker: str | None = None,
    role: str = "user",
    session: str | None = None,
    source: str | None = None,
    metadata: Mapping[str, Any] | None = None,
    id: str | None = None,
) -> Request:
    record = text.model_dump(mode="json") if isinstance(text, BaseModel) else text
    if isinstance(record, Mapping) and record:
        kind, body = "record", read_json(record, "The record", MAX_TEXT)
    else:
        kind, body = "message", read_text(record, "The text")
    return _said(desk, kind, body, at, speaker, role, session, source, metadata, id)


def _said(
    desk: Desk,
    kind: str,
    body: str,
    at: When | None = None,
    speaker: str | None = None,
    role: str = "user",
    session: str | None = None,
    source: str | None = None,
    metadata: Mapping[str, Any] | None = None,
    id: str | None = None,
) -> Request:
    fields = {
        "speaker": None if speaker in (None, "") else _name(speaker, "speaker"),
        "role": read_name("user" if role is None else role, "role").strip().lower(),
        "session": read_label(session, "session"),
        "metadata": "{}" if metadata is None else read_json(metadata, "metadata"),
    }
    return _request(desk, kind, body, at, source, id, None, **fields)


def fact(
    desk: Desk,
    subject: str,
    relation: str,
    object: str,
    *,
    valid_from: When | None = None,
    valid_to: When | None = None,
    happened_at: When | None = None,
    at: When | None = None,
    source: str | None = None,
    id: str | None = None,
) -> Request:
    start, stop = _bound(desk, valid_from, "valid_from"), _bound(desk, valid_to, "valid_to")
    kind: ClaimKind = "during" if start and stop else "starts" if start else "holds"
    when = (f" from {start}" if start else "") + (f" {'to' if start else 'until'} {stop}" if stop else "")
    if happened_at is not None:
        if start or stop:
            raise InputError(
                "Give happened_at for an event, or valid_from and valid_to for a state, not both."
            )
        kind, start = "happened", read_bound(happened_at, desk.zone, "happened_at")
        when = f" {'in' if start.precision in ('year', 'month') else 'on'} {start}"
    if start and stop and (stop.until <= start.at or (start.precision == "instant" and stop.at == start.at)):
        raise InputError(f"valid_to, {stop}, is not after valid_from, {start}. Swap them or correct one.")
    claim = _claim(subject, relation, _name(object, "object"), kind, start, stop)
    return _request(desk, "fact", f"{_phrase(claim)}{when}.", at, source, id, claim)


def ending(
    desk: Desk,
    subject: str,
    relation: str,
    object: str | None,
    valid_to: When | None,
    at: When | None,
    source: str | None,
    id: str | None,
) -> Request:
    stop = _bound(desk, valid_to, "valid_to")
    claim = _claim(subject, relation, None if object is None else _name(object, "object"), "ends", None, stop)
    text = f"Ended: {_phrase(claim)}{f' until {stop}' if stop else ''}."
    return _request(desk, "fact", text, at, source, id, claim)


def entry(desk: Desk, kind: str, text: str, **arguments: Any) -> Request:
    """An episode of a kind that no extractor reads, from `observation`'s arguments."""
    return _said(desk, kind, read_text(text, "The text"), **arguments)


def retraction(desk: Desk, targets: tuple[ClaimRow, ...]) -> Request:
    subject, relation, object, _ = targets[0].written
    claim = Claim(subject=subject, relation=relation, object=object, kind="retracts")
    request = _request(desk, "retraction", f"Retracted: {_phrase(claim)}.", None, None, None, claim)
    return request._replace(targets=targets)


def message_arguments(item: Any) -> Any:
    """The arguments of `observe` for a bare string or an OpenAI- or Anthropic-style message."""
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, Mapping) or "text" in item or not ("content" in item or "tool_calls" in item):
        return item
    rest = {key: value for key, value in item.items() if value is not None}
    content = rest.pop("content", "")
    if isinstance(content, list):
        content = "\n".join(map(_part_text, content))
    if not content and rest.get("tool_calls"):
        content = json.dumps(rest.pop("tool_calls"), ensure_ascii=False, default=str)
    arguments = {"text": content, "speaker": rest.pop("name", None)}
    arguments |= {key: rest.pop(key) for key in list(rest) if key in _parameters(observation)}
    if rest and isinstance(arguments.setdefault("metadata", {}), Mapping):
        arguments["metadata"] = rest | dict(arguments["metadata"])
    return arguments


def _part_text(part: Any) -> str:
    if not isinstance(part, Mapping):
        return str(part)
    if part.get("type") in ("tool_use", "tool_result"):
        return json.dumps(part, ensure_ascii=False, default=str)
    return str(part.get("text") or f"[{part.get('type', 'attachment')}]")


def from_arguments(desk: Desk, make: Callable[..., Request], item: Any) -> Request:
    """The request for one dict of `observation`'s or `fact`'s arguments."""
    if not isinstance(item, Mapping):
        raise InputError(f"Expected a dict of arguments, not {quoted(item)}.")
    known = _parameters(make)
    if unknown := [key for key in item if key not in known]:
        raise InputError(f"{quoted(unknown[0])} is not one of: {', '.join(known)}.")
    if missing := [key for key, required in known.items() if required and key not in item]:
        raise InputError(f"'{missing[0]}' is missing.")
    return make(desk, **item)


def from_batch(desk: Desk, make: Callable[..., Request], items: Iterable[Any]) -> list[Request]:
    """A request for each item, or an error that names the first bad one."""
    if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"Pass a list of items, not {quoted(items)}.")
    requests, problems = [], {}
    for index, item in enumerate(items):
        try:
            requests.append(
                from_arguments(desk, make, message_arguments(item) if make is observation else item)
            )
        except InputError as error:
            problems[index] = str(error)
    if problems:
        index = min(problems)
        more = f" {len(problems) - 1} later items are bad too." if len(problems) > 1 else ""
        raise InputError(f"Item {index + 1} (index {index}): {problems[index]}{more} Nothing was written.")
    return requests


@cache
def _parameters(make: Callable[..., Request]) -> dict[str, bool]:
    """Whether each argument after the desk is required."""
    return {p.name: p.default is p.empty for p in list(signature(make).parameters.values())[1:]}


def _request(
    desk: Desk,
    kind: str,
    text: str,
    at: When | None,
    source: str | None,
    id: str | None,
    claim: Claim | None,
    **fields: Any,
) -> Request:
    said = desk.clock.stamp() if at is None else read_moment(at, desk.zone, "at")
    fields = {"speaker": None, "role": "user", "session": "", "metadata": "{}"} | fields
    if desk.agent:
        fields["metadata"] = json.dumps(
            {"agent": desk.agent} | json.loads(fields["metadata"]), ensure_ascii=False
        )
    episode = EpisodeRow(
        "",
        0,
        kind,
        text,
        micros(said),
        offset_of(said),
        ALWAYS,
        source=read_label(source, "source"),
        generation=0,
        **fields,
    )
    if id is not None:
        id = read_label(id, "id") or read_name(id, "id")
    elif at is None:
        id = secrets.token_hex(8)
    else:
        id = digest(*_content(episode), episode.said, *((claim.subject, claim.relation) if claim else ()))
    return Request(episode._replace(id=id), at is not None, (claim,) if claim else ())


def _claim(
    subject: str, relation: str, object: str | None, kind: ClaimKind, start: Bound | None, stop: Bound | None
) -> Claim:
    triple = {"subject": _name(subject, "subject"), "relation": _name(relation, "relation"), "object": object}
    return Claim.model_validate({**triple, "kind": kind, "valid_from": start, "valid_to": stop})


def _phrase(claim: Claim) -> str:
    """A claim as words, so that it is searchable like any other episode."""
    return tidy(f"{claim.subject} {_WORD_BREAKS.sub(' ', claim.relation).lower()} {claim.object or ''}")


def _bound(desk: Desk, value: When | None, what: str) -> Bound | None:
    return None if value is None else read_bound(value, desk.zone, what)


def _name(value: object, what: str) -> str:
    name = read_name(str(value) if isinstance(value, int | float | date) else value, what)
    if not is_usable(name):
        raise InputError(f"{what} {quoted(name)} is too long to index. Shorten it.")
    return name
