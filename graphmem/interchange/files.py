"""The rows of a file: the records of JSON or JSON Lines, or the lines of a CSV or TSV table."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from graphmem.interchange.columns import arguments_of
from graphmem.interchange.records import (
    MAX_RECORD,
    WRONG_ENCODING,
    Line,
    is_undecoded,
    json_lines,
    json_values,
    looks_like_utf16,
    too_long,
)
from graphmem.model.arguments import MAX_TEXT
from graphmem.model.errors import InputError

_SEPARATORS = "\t,;|"
_TITLE_LINES = 50
_GLANCE = 65536


class UnknownFormatError(InputError):
    """A file is of no kind that can be imported."""


def read_rows(text: IO[str], name: str) -> Iterator[Line]:
    """A file's rows, read as they are asked for."""
    start = text.read(_GLANCE)
    if _is_document(start.lstrip()):
        return json_values(start, text, name)
    lines = _lines(start, text, name)
    head = list(islice(lines, _TITLE_LINES))
    for number, line in enumerate(head):
        if line.strip() == "{" and "".join(head[:number]).strip():
            raise UnknownFormatError(f"{name} has other text before its JSON. Remove that.")
        if line.lstrip().startswith("{"):
            return json_lines(chain(head, lines))
        for separator in _SEPARATORS:
            headings = [cell.strip().strip('"') for cell in line[:_GLANCE].split(separator)]
            if (len(headings) > 1 or (separator == "\t" and line.strip().lower() == "text")) and arguments_of(
                headings
            ):
                return _table(chain(head[number:], lines), number, separator, line)
    if not start.strip():
        raise UnknownFormatError(f"{name} is empty.")
    hint = " It looks like UTF-16: pass --encoding utf-16." if looks_like_utf16(start) else ""
    raise UnknownFormatError(
        f"{name} is not JSON or Markdown, and has no header row with subject, relation and object (or text) "
        f"in its first {_TITLE_LINES} lines.{hint}"
    )


def _is_document(start: str) -> bool:
    """Whether this is JSON that cannot be read a line at a time: an array, indented, or encoded twice."""
    if start.startswith("["):
        return start[1:].lstrip()[:1] in ("{", "]")
    if not start.startswith("{"):
        return start.startswith('"{')
    first, *rest = start.replace("\r", "\n").split("\n")
    second = next((line for line in rest if line.strip()), "{")
    return not (first.rstrip().endswith("}") or second.startswith("{"))


def _lines(start: str, text: IO[str], name: str) -> Iterator[str]:
    head = io.StringIO(start + text.readline(MAX_RECORD), newline="")
    for line in chain(head, iter(lambda: text.readline(MAX_RECORD), "")):
        if len(line) >= MAX_RECORD:
            raise too_long(name)
        yield line


def _table(lines: Iterator[str], skipped: int, separator: str, header: str) -> Iterator[Line]:
    # In TSV a quotation mark is a character like any other, unless the header shows that cells are quoted.
    literal = separator == "\t" and not header.startswith('"')
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT))
    quoting: Any = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    source = _Rewindable(lines, skipped)
    reader = csv.reader(source, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    headings = [cell.strip() for cell in next(reader)]
    while headings and not headings[-1]:
        headings.pop()
    while True:
        number = source.begin_row()
        try:
            cells = [(_unquoted(cell) if literal else cell).strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            source.rewind()
            yield Line(number, {}, f"Bad quoting or too long a cell ({error}).")
            continue
        if any(map(is_undecoded, cells)):
            yield Line(number, {}, WRONG_ENCODING)
        elif any(cells[len(headings) :]):
            yield Line(
                number, {}, f"It has more cells than the header. Quote any {separator!r} inside a value."
            )
        elif any(cells) and cells[: len(headings)] != headings:
            yield Line(number, dict(zip(headings, chain(cells, [""] * len(headings)), strict=False)))


class _Rewindable:
    """Lines that can be read again, since one unclosed quotation mark swallows the good rows after it."""

    def __init__(self, lines: Iterator[str], skipped: int) -> None:
        self._lines = lines
        self._done = skipped
        self._row: list[str] = []
        self._again: deque[str] = deque()

    def __iter__(self) -> "_Rewindable":
        return self

    def __next__(self) -> str:
        if self._row and self._again:
            # The row before was inside quotation marks here too, so this one would fail where that did.
            raise csv.Error("a quotation mark is not closed")
        self._row.append(self._again.popleft() if self._again else next(self._lines))
        return self._row[-1]

    def begin_row(self) -> int:
        """The number of the next line."""
        self._done += len(self._row)
        self._row = []
        return self._done + 1

    def rewind(self) -> None:
        """Go back to the second line of this row."""
        self._again.extendleft(reversed(self._row[1:]))
        del self._row[1:]


def _unquoted(cell: str) -> str:
    """A cell without the quoting that a spreadsheet puts around commas and quotation marks."""
    inner = cell[1:-1]
    wrapped = cell[:1] == cell[-1:] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if wrapped and ('""' in inner or "," in inner) else cell
