"""Checks on what callers pass in. Each returns the value in the form that graphmem works with."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic_core import to_jsonable_python

from graphmem.model.errors import InputError
from graphmem.model.time import Bound, Precision, offset_of

When = datetime | date | str

MAX_TEXT = 2_000_000
MAX_NAME = 500
MAX_METADATA = 1_000_000
MAX_NESTING = 64

_COARSE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)


def quoted(value: object) -> str:
    """A value as an error message shows it."""
    try:
        shown = repr(value[:80] if isinstance(value, str | bytes) else value)
    except (RecursionError, ValueError):  # Python prints neither deep nesting nor a very long number.
        shown = f"<a huge {type(value).__name__}>"
    return shown if len(shown) <= 80 else shown[:79] + "…"


def read_zone(zone: str | tzinfo) -> tzinfo:
    """A time zone from its IANA name."""
    if isinstance(zone, tzinfo):
        return zone
    try:
        return UTC if zone == "UTC" else ZoneInfo(zone)
    except (ZoneInfoNotFoundError, ValueError, TypeError, OSError):
        raise InputError(f"{quoted(zone)} is no time zone. Use a name such as 'Europe/Lisbon'.") from None


def read_bound(value: When, zone: tzinfo, what: str = "time") -> Bound:
    """A time with the precision that it was given in, at a fixed offset.

    >>> read_bound("2019-05", UTC).precision
    'month'
    """
    try:
        moment, precision = _parse(value)
        if moment.utcoffset() is None:
            moment = moment.replace(tzinfo=zone)
        offset = timezone(timedelta(seconds=offset_of(moment)))
        return Bound(datetime.combine(moment.date(), moment.time(), offset), precision)
    except (ValueError, TypeError) as error:
        reason = f" ({error})" if "must be in" in str(error) or "range" in str(error) else ""
        raise InputError(
            f"{what}: {quoted(value)} is not a date{reason}. "
            "Write it like '2024', '2024-05', '2024-05-03' or '2024-05-03T18:00+02:00'."
        ) from None


def _parse(value: When) -> tuple[datetime, Precision]:
    if isinstance(value, datetime):
        return value, "instant"
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day), "day"
    if not isinstance(value, str):
        raise TypeError
    if match := _COARSE.fullmatch(value.strip()):
        year, month, day = match.groups()
        precision: Precision = "day" if day else "month" if month else "year"
        return datetime(int(year), int(month or 1), int(day or 1)), precision
    return datetime.fromisoformat(value.strip().upper()), "instant" if len(value.strip()) > 10 else "day"


def read_moment(value: When, zone: tzinfo, what: str = "time") -> datetime:
    """The first instant of a time."""
    return read_bound(value, zone, what).at


def read_text(value: object, what: str, limit: int = MAX_TEXT, *, empty: bool = False) -> str:
    """Text that a store can hold."""
    if not isinstance(value, str):
        raise InputError(f"{what} must be a string, not {quoted(value)}.")
    if len(value) > limit:
        raise InputError(f"{what} has {len(value):,} characters, and the limit is {limit:,}. Shorten it.")
    if not (empty or value.strip()):
        raise InputError(f"{what} is empty. Pass some text.")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{what} has half of a surrogate pair at character {error.start}. Decode it as UTF-8 first."
        ) from None
    return value


def read_name(value: object, what: str) -> str:
    """A name, label or id: text that is short enough to index."""
    return read_text(value, what, MAX_NAME)


def read_count(value: object, what: str) -> int:
    """A limit or an offset."""
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise InputError(f"{what} must be a whole number, 0 or more, not {quoted(value)}.")
    return min(value, 2**31 - 1)


def read_json(value: object, what: str, limit: int = MAX_METADATA) -> str:
    """A mapping as JSON. Dates and the like become strings."""
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a dict, not {quoted(value)}.")
    _check_extent(value, what, limit)
    try:
        text = json.dumps(dict(value), ensure_ascii=False, allow_nan=False, default=to_jsonable_python)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} cannot be stored as JSON: {error}.") from None
    return read_text(text, what, limit)


def _check_extent(value: Any, what: str, limit: int) -> None:
    """Refuse before writing JSON, in which a part that is held many times is written out each time."""
    level, least = [value], 0
    for _ in range(MAX_NESTING + 1):
        below: list[Any] = []
        for item in level:
            if isinstance(item, str):
                least += len(item)
            elif isinstance(item, list | tuple | set | frozenset | Mapping):
                least += 2 * len(item)
                if least <= limit:
                    below += [*item, *item.values()] if isinstance(item, Mapping) else item
            if least > limit:
                raise InputError(
                    f"{what} is too long as JSON: the limit is {limit:,} characters. Shorten it."
                )
        if not (level := below):
            return
    raise InputError(f"{what} is nested more than {MAX_NESTING} deep. Flatten it.")


def read_choice(value: object, what: str, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{what} must be one of {', '.join(map(repr, choices))}, not {quoted(value)}.")
    return value


def read_label(value: object, what: str) -> str:
    """A session, source or id; empty for none. A number counts as its digits."""
    return "" if value in (None, "") else read_name(str(value) if isinstance(value, int) else value, what)


def read_filters(session: object, source: object, where: object) -> dict[str, Any]:
    """Recall's filters, in the form in which episodes are stored."""
    return {
        "session": read_label(session, "session") or None,
        "source": read_label(source, "source") or None,
        "where": None if where is None else json.loads(read_json(where, "where")),
    }
