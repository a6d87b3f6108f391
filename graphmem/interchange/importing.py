"""Importing a file, a folder or an archive, whatever it holds."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path

from graphmem.interchange.dates import DateOrder
from graphmem.interchange.files import UnknownFormatError, read_rows
from graphmem.interchange.formats import (
    chatgpt,
    claude,
    claude_code,
    exported,
    letta,
    markdown,
    mcp,
    mem0,
    otel,
    rows,
)
from graphmem.interchange.records import Line
from graphmem.interchange.sources import NOTE_SUFFIXES, Source, UnreadableError, open_sources
from graphmem.interchange.writer import Writer
from graphmem.memory import Memory
from graphmem.model.arguments import quoted, read_choice, read_name
from graphmem.model.errors import InputError
from graphmem.model.report import Progress, Report

_FORMATS = (exported, chatgpt, claude, claude_code, mcp, otel, letta, mem0)
_RECORDS_TRIED = 50
_CHATS = re.compile(r"conversations(-\d+)?\.json")


def import_file(
    memory: Memory,
    path: str | os.PathLike[str],
    *,
    speaker: str | None = None,
    encoding: str = "utf-8-sig",
    date_order: DateOrder | None = None,
    progress: Progress | None = None,
) -> Report:
    """Add what a file, a folder or a zip archive holds, and report what cannot be read.

    The format is recognised by content. Importing again adds only what is new, and replaces nothing.

    Args:
        speaker: Who the user is in chats and notes that do not say.
        date_order: How to read 01/02/2024, if the file's other dates do not tell.
        progress: Called with the bytes done and the total.
    """
    if date_order is not None:
        read_choice(date_order, "date_order", ("dmy", "mdy"))
    writer = Writer(memory, None if speaker is None else read_name(speaker, "speaker"))
    with open_sources(Path(path).expanduser(), encoding) as found:
        sources = _wanted(found, path)
        writer.report.ignored_files = sorted({s.name for s in found} - {s.name for s in sources})
        done, total = 0, sum(source.size for source in sources)
        for source in sources:
            if progress:
                writer.on_batch = partial(_tell, progress, source, done, total)
            _import(source, writer, date_order)
            done += source.size
    writer.on_batch = lambda: None
    report = writer.finish()
    if progress:
        progress(total, total)
    return report


def require_importable(path: Path, encoding: str) -> None:
    """Raise what `import_file` would before it writes anything."""
    with open_sources(path.expanduser(), encoding) as found:
        source = _wanted(found, path)[0]
        if not source.inner:
            with _recognised(source, None):
                pass


def _tell(progress: Progress, source: Source, done: int, total: int) -> None:
    progress(done + int(source.share() * source.size), total)


def _wanted(found: Sequence[Source], path: str | os.PathLike[str]) -> list[Source]:
    """The files worth opening. A chat export comes with ratings and uploads, which nobody said."""
    homes = {source.path.parent for source in found if _CHATS.fullmatch(source.path.name)}
    wanted = [
        source
        for source in found
        if not source.inner
        or _CHATS.fullmatch(source.path.name)
        or (source.promising and homes.isdisjoint(source.path.parents))
    ]
    if not wanted:
        raise InputError(f"{path} holds no JSON, CSV, TSV or Markdown file. Name the file to import.")
    return wanted


def _import(source: Source, writer: Writer, date_order: DateOrder | None) -> None:
    writer.file = source.name if source.inner else None
    before = writer.report.added
    try:
        with _recognised(source, date_order) as read:
            read(writer)
    except UnknownFormatError as error:
        if not source.inner:
            raise
        if "--encoding" in str(error):
            writer.skip(None, str(error))
        else:
            writer.report.ignored_files.append(source.name)
    except UnreadableError as error:
        if source.inner:
            writer.skip(None, str(error))
            return
        writer.flush()
        kept = writer.report.added - before
        raise UnreadableError(
            f"{error} The {kept} episodes before that are stored." if kept else str(error)
        ) from None


@contextmanager
def _recognised(source: Source, date_order: DateOrder | None) -> Iterator[Callable[[Writer], None]]:
    """The function that reads this file."""
    with source.open() as text:
        if source.path.suffix.lower() not in NOTE_SUFFIXES:
            try:
                lines = read_rows(text, source.name)
            except UnknownFormatError:
                with source.open() as again:
                    if not markdown.recognises(again.read(1000)):
                        raise
            else:
                yield _reader_of(lines, source, date_order)
                return
    yield partial(markdown.read, source, date_order=date_order)


def _reader_of(lines: Iterator[Line], source: Source, order: DateOrder | None) -> Callable[[Writer], None]:
    seen: list[Line] = []
    read: Callable[[Iterable[Line], Writer], None] | None = None
    for line in islice(lines, _RECORDS_TRIED):
        seen.append(line)
        read = next((format.read for format in _FORMATS if format.recognises(line.fields)), None)
        if read or rows.recognises(line.fields):
            break
    else:
        if seen and not any(line.problem for line in seen):
            raise UnknownFormatError(
                f"{source.name} is JSON of no known kind: its keys are {quoted(list(seen[0].fields))}. "
                "A row needs text, or subject, relation and object."
            )
    reading = read or partial(rows.read, source=source, date_order=order)
    return lambda writer: reading(_sound(chain(seen, lines), writer), writer)


def _sound(lines: Iterable[Line], writer: Writer) -> Iterator[Line]:
    for line in lines:
        if line.problem:
            writer.skip(line.number, line.problem)
        else:
            yield line
