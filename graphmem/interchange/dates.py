"""Dates as files spell them, turned into the ISO strings that the calls take."""

import re
import warnings
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal

from dateutil import parser

from graphmem.model.arguments import quoted
from graphmem.model.errors import InputError

DateOrder = Literal["dmy", "mdy"]

_BLANKS = {"", "-", "null", "none", "nan", "nat", "n/a", "na", "unknown"}
_STILL_OPEN = {"present", "now", "ongoing", "current"}
# Databases write their last day for an end that has not come.
_END_OF_TIME = "9999-12-31"
_ISO = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?)?)?")
_NUMBER = re.compile(r"(\d+)(\.\d+)?")
_SPREADSHEET_DAY = re.compile(r"\d{5}([.,]\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?\d{4}\b")
_FULL_YEAR = re.compile(r"(?<![\d-])\d{4}(?!\d)|(?<=\w-)\d{4}(?!\d)")


class DateReader:
    """Reads one file's dates. `every_date` is consulted once, if 01/02/2024 could be read two ways."""

    def __init__(self, order: DateOrder | None, every_date: Callable[[], Iterable[object]]) -> None:
        self._given = order
        self._every_date = every_date

    def read(self, value: object, column: str) -> str | None:
        text = "" if value is None else str(value).strip()
        if text.lower() in _BLANKS or (column == "valid_to" and text.lower() in _STILL_OPEN):
            return None
        if text.startswith(_END_OF_TIME):
            if column == "valid_to":
                return None
            raise InputError(f"{column}: {quoted(text)} stands for no date. Leave it empty.")
        if _ISO.fullmatch(text):
            return text
        if _SPREADSHEET_DAY.fullmatch(text):
            raise InputError(
                f"{column}: {quoted(text)} is not a date. It looks like a spreadsheet's count of days, "
                "which may start in 1900 or in 1904. Format the column as dates, and save it again."
            )
        try:
            return _from_number(text) if _NUMBER.fullmatch(text) else self._from_words(text, column)
        except InputError:
            raise
        except (ValueError, OverflowError, OSError, Warning):
            raise InputError(
                f"{column}: {quoted(text)} is not a date from year 1 to 9999 with its year in full. "
                "Write it like 2024, 2024-05 or 2024-05-03."
            ) from None

    def _from_words(self, text: str, column: str) -> str:
        if len(text) > 100 or not _FULL_YEAR.search(text):
            raise ValueError(text)
        day_first = False
        if match := _DAY_AND_MONTH.match(text):
            first, second = int(match[1]), int(match[3])
            order = _evident_order(text) or (self._order if first != second else "dmy")
            if order is None:
                raise InputError(
                    f"{column}: {quoted(text)} can be read two ways. Pass --date-order dmy or mdy."
                )
            day_first = order == "dmy"
        with warnings.catch_warnings():
            # dateutil only warns of a zone that it does not know, and would then drop it.
            warnings.simplefilter("error")
            # What two defaults disagree on was not in the text, and that gives the precision.
            a, b = (parser.parse(text, default=datetime(n, n, n, n), dayfirst=day_first) for n in (1, 3))
        if a.year != b.year or (a.month != b.month and a.day == b.day):
            raise ValueError(text)
        width = 4 if a.month != b.month else 7 if a.day != b.day else 10 if a.hour != b.hour else None
        return a.isoformat()[:width]

    @cached_property
    def _order(self) -> DateOrder | None:
        if self._given:
            return self._given
        orders = {_evident_order(str(value).strip()) for value in self._every_date()} - {None}
        return orders.pop() if len(orders) == 1 else None


def _evident_order(text: str) -> DateOrder | None:
    match = _DAY_AND_MONTH.match(text)
    if match is None:
        return None
    return "mdy" if int(match[3]) > 12 else "dmy" if int(match[1]) > 12 or match[2] == "." else None


def _from_number(text: str) -> str:
    number, digits = float(text), len(text.partition(".")[0])
    if digits in (3, 4) and number.is_integer():
        return f"{int(number):04}"
    if digits == 8 == len(text):
        return f"{text[:4]}-{text[4:6]}-{text[6:]}"
    if digits in (9, 10, 12, 13):
        return datetime.fromtimestamp(number / 1000 if digits > 10 else number, UTC).isoformat()
    raise ValueError(text)
