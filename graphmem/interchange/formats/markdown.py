"""Notes in Markdown. Each section is an episode."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from graphmem.interchange.dates import DateOrder, DateReader
from graphmem.interchange.records import MAX_RECORD, WRONG_ENCODING, is_undecoded, looks_like_utf16, too_long
from graphmem.interchange.sources import Source, UnreadableError
from graphmem.interchange.writer import Writer
from graphmem.ledger import requests
from graphmem.ledger.entries import digest
from graphmem.model.arguments import MAX_NAME, read_bound
from graphmem.model.errors import InputError

# Every section gets a copy of it, as of the headings above it. What is longer stays text.
_LONGEST_FRONT_MATTER = 20_000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_DAY = re.compile(r"(?<!\d)(\d{4})[-_.](\d\d)[-_.](\d\d)(?!\d)")
_WIKILINK = re.compile(r"(?<!!)\[\[(?! )(?:[^\[\]|\n]*\|)?([^\[\]|\n]+)\]\]")


class _Section(NamedTuple):
    line: int
    headings: list[str]
    """Its own, after those that it stands under."""
    body: str


def recognises(start: str) -> bool:
    return bool(re.match(r"\s*(#{1,6} |---[ \t]*[\r\n])", start))


def read(source: Source, writer: Writer, date_order: DateOrder | None) -> None:
    with source.open() as file:
        text = re.sub(r"\r\n?", "\n", file.read(MAX_RECORD))
    if len(text) >= MAX_RECORD:
        raise too_long(source.name)
    if looks_like_utf16(text):
        raise UnreadableError(f"{source.name} looks like UTF-16: pass --encoding utf-16.")
    properties: dict[str, Any] = {}
    if front := _FRONT_MATTER.match(text[:_LONGEST_FRONT_MATTER]):
        with writer.row(1, "The front matter"):
            if (found := _properties(front[1] or "")) is not None:
                properties, text = found, "\n" * front[0].count("\n") + text[front.end() :]
    dated = None
    with writer.row(1, "The front matter"):
        day = DateReader(date_order, list).read(properties.get("date") or properties.get("created"), "date")
        # A date that does not exist is named here, so that it does not cost the note its sections.
        dated = day if day is None or read_bound(day, writer.desk.zone, "date") else None
    name = source.name if source.inner else source.path.name
    writer.count("notes")
    for line, headings, body in _sections(text):
        with writer.row(line):
            said = _WIKILINK.sub(r"\1", "\n".join([*headings[-1:], body])).strip()
            if is_undecoded(said):
                raise InputError(WRONG_ENCODING)
            days = (_day(heading, _DAY.match) for heading in reversed(headings))
            at = next(filter(None, days), None) or dated or _day(source.path.name, _DAY.search)
            request = requests.observation(
                writer.desk,
                said,
                at=at or source.modified,
                speaker=writer.speaker,
                source=name[-MAX_NAME:],
                metadata=properties
                | ({"headings": [each[:MAX_NAME] for each in headings]} if headings else {}),
                # A note is the same wherever its folder is, and whenever it was last saved.
                id=digest("markdown", source.path.name, at, said),
            )
            writer.add(request)
            writer.count("sections")


def _properties(block: str) -> dict[str, Any] | None:
    """The texts and lists of texts in front matter. None if it is only prose between two rules."""
    import yaml

    if is_undecoded(block):
        raise InputError(WRONG_ENCODING)
    try:
        # This loader makes nothing but strings, so "no" and "1.10" stay as they are written.
        found = yaml.load(block, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(
            f"It is not YAML ({getattr(error, 'problem', error)}), and is kept as text."
        ) from None
    if not isinstance(found, dict):
        return None
    return {
        key.lower(): value
        for key, value in found.items()
        if isinstance(value, str) or (isinstance(value, list) and all(isinstance(v, str) for v in value))
    }


def _sections(text: str) -> Iterator[_Section]:
    from markdown_it import MarkdownIt

    lines, tokens = text.split("\n"), MarkdownIt().disable("inline").parse(text)
    marks = [
        (token.map, int(token.tag[1]), tokens[place + 1].content)
        for place, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    trail: dict[int, str] = {}
    first = start = 0
    for (top, bottom), level, heading in [*marks, ([len(lines), len(lines)], 0, "")]:
        body = "\n".join(lines[start:top]).strip()
        # A heading with nothing under it, not even another heading, is all that its section says.
        if body or (trail and level <= max(trail)):
            headings = list(filter(None, trail.values()))
            if body or headings:
                yield _Section(first + 1, headings, body)
        trail = {depth: title for depth, title in trail.items() if depth < level} | {level: heading}
        first, start = top, bottom


def _day(text: str, find: Any) -> str | None:
    with suppress(ValueError):
        return date(*map(int, match.groups())).isoformat() if (match := find(text)) else None
    return None
