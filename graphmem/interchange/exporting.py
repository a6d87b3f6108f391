"""Taking a memory away: to a file, or into another memory."""

import gzip
import io
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

from pydantic import BaseModel

from graphmem.interchange.fact_files import write_csv, write_graphml
from graphmem.interchange.portable import (
    VERSION,
    Footer,
    Header,
    PortableEpisode,
    PortableMerge,
    PortableRelation,
)
from graphmem.interchange.writer import Writer
from graphmem.ledger.dumping import Dump
from graphmem.memory import Memory
from graphmem.model.arguments import read_choice
from graphmem.model.errors import InputError
from graphmem.model.report import Progress, Report

Format = Literal["jsonl", "csv", "graphml"]

_SUFFIXES: dict[str, Format] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".graphml": "graphml"}


def export_file(
    memory: Memory,
    path: str | os.PathLike[str],
    *,
    format: Format | None = None,
    progress: Progress | None = None,
) -> int:
    """Write the namespace to a file, and return how many episodes or facts that is.

    JSON Lines holds everything, and `import_file` makes the same memory of it. CSV and GraphML hold the
    facts. The file appears whole or not at all.

    Args:
        format: By default from the name: .jsonl, .csv or .graphml, and then .gz to compress it.
        progress: Called with the episodes done and the total.
    """
    target = Path(path).expanduser()
    packed = target.suffix.lower() == ".gz"
    format = format or _SUFFIXES.get((Path(target.stem) if packed else target).suffix.lower())
    if format is None:
        raise InputError(f"End the name {path} in .jsonl, .csv or .graphml, or name the format.")
    read_choice(format, "format", ("jsonl", "csv", "graphml"))
    if target.resolve() == Path(memory._desk.store.location).resolve():
        raise InputError(f"{path} is the store itself. Export to another file.")
    try:
        with _replacing(target) as file:
            if not packed:
                return write_export(memory, file, format, progress)
            with io.BufferedWriter(gzip.GzipFile("", "wb", 6, file, 0)) as packing:
                return write_export(memory, packing, format, progress)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def write_export(memory: Memory, file: IO[bytes], format: Format, progress: Progress | None = None) -> int:
    if format != "jsonl":
        facts = memory.history()
        if format == "csv":
            write_csv(facts, file)
        else:
            write_graphml(facts, memory.entities(), file)
        return len(facts)
    dump = Dump(memory._desk)
    for line in _lines(dump, progress):
        fields = line.model_dump(exclude_defaults=True)
        file.write(json.dumps(fields, ensure_ascii=False).translate(_LINE_BREAKS).encode() + b"\n")
    return len(dump)


# JSON lets these stand unescaped, but some readers end a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def copy_memory(source: Memory, target: Memory, *, progress: Progress | None = None) -> Report:
    """Add all of one memory's namespace to another's, as an export and an import would.

    With the same embedder on both sides nothing is embedded again. Copying again adds only what is new.

    Args:
        progress: Called with the episodes done and the total.
    """
    dump, writer, done = Dump(source._desk), Writer(target), 0
    for definition in dump.definitions:
        with writer.row(None):
            writer.restorer.define(definition)
            writer.count("relations")
    for page in dump.pages(writer.desk.embedder.name):
        for entry in page:
            writer.restore(entry)
            writer.count("episodes")
        writer.flush()
        done += len(page)
        if progress:
            progress(done, len(dump))
    for merge in dump.merges:
        with writer.row(None):
            writer.restorer.merge(merge)
            writer.count("merges")
    return writer.finish()


def _lines(dump: Dump, progress: Progress | None) -> Iterator[BaseModel]:
    yield Header(type="graphmem", version=VERSION)
    for relation, outranks_packs in dump.definitions:
        yield PortableRelation(type="relation", **relation.model_dump(), from_pack=not outranks_packs)
    done = 0
    for page in dump.pages():
        yield from map(PortableEpisode.of, page)
        done += len(page)
        if progress:
            progress(done, len(dump))
    yield from (PortableMerge(type="merge", name=name, into=into) for name, into in dump.merges)
    yield Footer(type="end", episodes=done)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place once it is whole, so that a failure spares the last backup."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    handle, draft = tempfile.mkstemp(".part", ".graphmem-", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
