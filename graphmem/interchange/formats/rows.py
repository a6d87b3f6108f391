"""Rows that are each a fact or a message."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from graphmem.agent.arguments import storable
from graphmem.extraction.packs import load_packs
from graphmem.interchange.columns import TIMES, arguments_of
from graphmem.interchange.dates import DateOrder, DateReader
from graphmem.interchange.fact_files import from_export
from graphmem.interchange.files import read_rows
from graphmem.interchange.records import Line
from graphmem.interchange.sources import Source
from graphmem.interchange.writer import Writer
from graphmem.language.names import relation_key
from graphmem.ledger import requests
from graphmem.ledger.entries import digest
from graphmem.model.errors import InputError
from graphmem.model.report import Report

_arguments_of = lru_cache(256)(arguments_of)


def recognises(record: dict[str, Any]) -> bool:
    return bool(_arguments_of(tuple(record)))


def read(lines: Iterable[Line], writer: Writer, source: Source, date_order: DateOrder | None) -> None:
    reader = _RowReader(DateReader(date_order, partial(_every_date, source)), writer.report)
    for line in lines:
        with writer.row(line.number):
            given = reader.read(line.fields)
            if "subject" in given:
                writer.add(requests.from_arguments(writer.desk, requests.fact, given))
                writer.count("facts")
                continue
            given = requests.message_arguments(given)
            if not given.get("speaker") and str(given.get("role", "user")).lower() == "user":
                given["speaker"] = writer.speaker
            writer.add(requests.from_arguments(writer.desk, requests.observation, given))
            writer.count("messages")


def _every_date(source: Source) -> Iterator[object]:
    with source.open() as text:
        for line in read_rows(text, source.name):
            names = _arguments_of(tuple(line.fields))
            yield from (line.fields[heading] for heading, argument in names.items() if argument in TIMES)


class _RowReader:
    """Turns a row into the arguments of `add_fact` or `observe`."""

    def __init__(self, dates: DateReader, report: Report) -> None:
        self._dates = dates
        self._report = report
        self._ignored = {"", *report.ignored_columns}
        self._previous = ""
        self._seen: Counter[str] = Counter()

    def read(self, fields: dict[str, Any]) -> dict[str, Any]:
        names = _arguments_of(tuple(fields))
        if not names:
            raise InputError("It has neither text nor subject, relation and object.")
        if "from_precision" in fields:
            fields = from_export(fields)
            names = _arguments_of(tuple(fields))
        given = {argument: fields[heading] for heading, argument in names.items()}
        given |= {time: self._dates.read(given[time], time) for time in TIMES if time in given}
        needed = ("subject", "relation", "object", "text")
        given = {key: value for key, value in given.items() if key in needed or value not in (None, "")}
        rest = {key: value for key, value in fields.items() if key not in names and value not in (None, "")}
        own_id = given.pop("id", None)
        if "text" in given:
            given = _message(given, rest | ({} if own_id is None else {"id": own_id}))
        else:
            new = [heading for heading in map(storable, rest) if heading not in self._ignored]
            self._report.ignored_columns += new
            self._ignored.update(new)
            given = _fact(given, names)
        return given | {"id": self._id(given)}

    def _id(self, arguments: dict[str, Any]) -> str:
        """An id from the row itself. A file's own are often row numbers, which other files reuse."""
        content = previous = digest(json.dumps(arguments, sort_keys=True))
        if "content" in arguments:
            previous, self._previous = self._previous, content
        if any(time in arguments for time in TIMES):
            return content
        # With no date, only its place tells a repeated row from the same row imported again.
        self._seen[place := digest(content, previous)] += 1
        return digest(place, self._seen[place])


def _fact(given: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    """A column called just "date" dates an event, unless the packs know the relation as a state."""
    vague = any(
        argument == "happened_at" and heading.lower() == "date" for heading, argument in names.items()
    )
    if vague and "happened_at" in given and relation_key(str(given["relation"])) in load_packs().relations:
        return {"valid_from": given.pop("happened_at"), **given}
    return given


def _message(given: dict[str, Any], rest: dict[str, Any]) -> dict[str, Any]:
    """A message in the chat APIs' form, which may have parts, and whose other keys become metadata."""
    if isinstance(given.get("metadata"), str):
        try:
            given["metadata"] = json.loads(given["metadata"])
        except (ValueError, RecursionError):
            rest["metadata"] = given.pop("metadata")
    if rest and isinstance(given.setdefault("metadata", {}), dict):
        calls = {"tool_calls": rest.pop("tool_calls")} if "tool_calls" in rest else {}
        given |= {"metadata": rest | given["metadata"], **calls}
    return {"content": given.pop("text"), **given}
