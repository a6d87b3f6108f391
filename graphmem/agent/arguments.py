"""Checks on the arguments that only agent memory takes."""

import json
import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from graphmem.model.arguments import MAX_NESTING, quoted, read_text
from graphmem.model.errors import InputError

_MAX_TITLE = 200


def read_title(value: object, what: str) -> str:
    """The name of a block, skill or tool."""
    return read_text(value, what, _MAX_TITLE)


def read_flag(value: object, what: str) -> bool:
    if value is None or isinstance(value, str) or not any(value == flag for flag in (True, False)):
        raise InputError(f"{what} must be True or False, not {quoted(value)}.")
    return bool(value)


def read_number(value: object, what: str, least: float = -math.inf) -> float:
    if not isinstance(value, Real) or not math.isfinite(value) or float(value) < least:
        bound = "" if least == -math.inf else f", {least:g} or more"
        raise InputError(f"{what} must be a finite number{bound}, not {quoted(value)}.")
    return float(value)


def read_amount(value: object, what: str) -> float | None:
    """Seconds or a cost, if given."""
    return None if value is None else read_number(value, what, 0)


def read_list(value: object, what: str) -> list[Any]:
    """Some items. A lone string, dict or model counts as one."""
    if isinstance(value, str | Mapping | BaseModel):
        return [value]
    if not isinstance(value, Iterable) or isinstance(value, bytes):
        raise InputError(f"{what} must be a list, not {quoted(value)}.")
    return list(value)


def storable(text: str) -> str:
    """A program's output, which nobody can be asked to mend: half a surrogate pair becomes "?"."""
    return text.encode(errors="replace").decode()


def plain(value: object, what: str, depth: int = 0) -> Any:
    """Whatever a tool took or returned, as JSON's types. An object with no JSON form becomes its `repr`.

    >>> plain({"rows": (1, float("nan")), "raw": b"ok"}, "result")
    {'rows': [1, 'NaN'], 'raw': 'ok'}
    """
    if depth >= MAX_NESTING - 1:
        raise InputError(f"{what} is nested too deeply, or contains itself. Flatten it, or pass it as text.")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, Mapping):
        return {storable(str(key)): plain(item, what, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, what, depth + 1) for item in value]
    if isinstance(value, int):
        # Python refuses to print a longer number in decimal.
        return value if value.bit_length() < 10_000 else hex(value)
    try:
        return json.loads(to_json(value, inf_nan_mode="strings", fallback=repr))
    except ValueError:
        return storable(repr(value))


def as_text(value: Any) -> str:
    """A JSON value as a model reads it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_mapping(item: Any) -> Any:
    """An SDK's message or tool object as the dict that it stands for."""
    return item.model_dump(by_alias=True, exclude_none=True) if hasattr(item, "model_dump") else item
