"""JSON, a record at a time, so that a file need not fit in memory."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any, NamedTuple

from graphmem.interchange.sources import UnreadableError

MAX_RECORD = 500_000_000
"""The characters of one line, one item of an array, or one document that is no array."""
WRONG_ENCODING = "It is not in the expected encoding. Pass the file's, such as --encoding cp1252."

_CHUNK = 1 << 20
_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,]*")
_UNDECODED = re.compile("[\udc80-\udcff]")
# An error this near the end of what has been read may be only a literal or an escape cut in two.
_CUT = 16


class Line(NamedTuple):
    """One row by its headings, or why it cannot be read."""

    number: int
    fields: dict[str, Any]
    problem: str = ""


def is_undecoded(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))


def looks_like_utf16(text: str) -> bool:
    """Read as UTF-8, it has an undecoded byte order mark, or a NUL beside each ASCII character."""
    return text.startswith(("\udcff\udcfe", "\udcfe\udcff")) or 4 * text[:100].count("\x00") > len(text[:100])


def too_long(name: str) -> UnreadableError:
    return UnreadableError(f"{name} has a record of more than {MAX_RECORD:,} characters. Split it.")


def json_lines(lines: Iterator[str]) -> Iterator[Line]:
    for number, line in enumerate(lines, 1):
        # Files that were joined end to end each bring their byte order mark.
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield _record(number, _DECODER.decode(line), line)
            except (ValueError, RecursionError) as error:
                yield Line(number, {}, f"Not JSON: {getattr(error, 'msg', error)}.")


def json_values(start: str, text: IO[str], name: str) -> Iterator[Line]:
    """The items of an array, or documents that follow one another. `start` was already read from `text`."""
    window = _Window(start, text, name)
    inside, numbers = False, count(1)
    while mark := window.peek():
        if mark == "[]"[inside]:
            inside = not inside
            window.position += 1
        else:
            yield _record(next(numbers), *window.value())
    if inside:
        raise UnreadableError(f"{name} is not valid JSON: it ends inside an array. Get the file again.")


def _record(number: int, value: Any, written: str) -> Line:
    if is_undecoded(written):
        return Line(number, {}, WRONG_ENCODING)
    if isinstance(value, str) and value.startswith("{"):
        return next(json_lines(iter([value])))._replace(number=number)
    return Line(number, value) if isinstance(value, dict) else Line(number, {}, "Not a JSON object.")


class _Window:
    """The part of a text that is being decoded."""

    def __init__(self, start: str, text: IO[str], name: str) -> None:
        self._buffer, self._text, self._name = start, text, name
        self._lines_gone = 0
        self.position = 0

    def peek(self) -> str:
        """The first character of what comes next; empty at the end."""
        while True:
            gap = _GAP.match(self._buffer, self.position)
            self.position = gap.end() if gap else self.position
            if self.position < len(self._buffer) or not self._extend():
                return self._buffer[self.position : self.position + 1]

    def value(self) -> tuple[Any, str]:
        """The next value, and how it is written."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self.position)
            except json.JSONDecodeError as error:
                line = self._lines_gone + error.lineno
                left = len(self._buffer) - error.pos
                cut = not left or error.msg.startswith("Unterminated")
                if (cut or left < _CUT) and self._extend():
                    continue
                cause = "it ends too soon" if cut else error.msg
                raise UnreadableError(f"{self._name} is not valid JSON: {cause}, in line {line}.") from None
            except (ValueError, RecursionError) as error:
                raise UnreadableError(f"{self._name} is not valid JSON: {error}.") from None
            written, self.position = self._buffer[self.position : end], end
            return value, written

    def _extend(self) -> bool:
        held = len(self._buffer) - self.position
        if held >= MAX_RECORD:
            raise too_long(self._name)
        # Doubling keeps the time spent on false starts in proportion to the value's length.
        more = self._text.read(min(max(held, _CHUNK), MAX_RECORD - held))
        self._lines_gone += self._buffer.count("\n", 0, self.position)
        self._buffer, self.position = self._buffer[self.position :] + more, 0
        return bool(more)
