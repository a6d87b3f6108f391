"""Memories with many facts, built once and kept. One vector serves all their episodes."""

import gzip
import random
import re
import sqlite3
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from graphmem import Memory
from graphmem.language.embedding import Vectors
from graphmem.language.models import load_embedder
from graphmem.model.rows import NameRow, NamespaceRow
from graphmem.store.sqlite import sql
from graphmem.store.tables import KEYS

PEOPLE, THOUSAND, TIMELINE, MILLION = 100, 1_000, 10_000, 1_000_000
FIRST_DAY = date(1990, 1, 1)

_RELATIONS = ["lives_in"] * 3 + ["works_at"] * 2 + ["likes"] * 4 + ["friend_of"]
_COPY = "@"


class OneVector:
    """Passes for the default embedder, and takes no time."""

    def __init__(self) -> None:
        embedder = load_embedder(None)
        self.name, self._vector = embedder.name, embedder.embed(["Mara lives in Porto."])

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        return np.repeat(self._vector, len(texts), axis=0)


def person(number: int, copy: int | str) -> str:
    return f"Person {number} of {copy}"


def people(folder: Path, size: int) -> Path:
    """`size` episodes that state one fact each: ten about each person. Cities, firms and tastes are hubs."""
    return _kept(folder / f"people-{size}.db", lambda path: _multiply(path, size // THOUSAND))


def events(folder: Path, data: Path) -> Path:
    """All of ICEWS14."""
    return _kept(folder / "icews14.db", lambda path: fill(path, "default", list(icews(data))))


def icews(data: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(data / "icews14.tsv.gz", "rt", encoding="utf-8") as file:
        next(file)
        for line in file:
            yield dict(
                zip(
                    ("subject", "relation", "object", "happened_at"),
                    line.rstrip("\n").split("\t"),
                    strict=True,
                )
            )


def timeline(values: int) -> list[dict[str, Any]]:
    """Mara's home, day after day: a move each day, or with one value the same home stated again."""
    days = (FIRST_DAY + timedelta(days=number) for number in range(TIMELINE))
    return [
        {"subject": "Mara", "relation": "lives_in", "object": f"City {number % values}", "at": day}
        | ({"valid_from": day} if values > 1 else {})
        for number, day in enumerate(days)
    ]


def fill(location: str | Path, namespace: str, facts: Sequence[dict[str, Any]]) -> None:
    """Give a namespace these facts, unless it has as many episodes."""
    with Memory(location, namespace=namespace, embedder=OneVector()) as memory:
        if memory.stats().episodes < len(facts):
            print(f"Adding {len(facts):,} facts to {namespace}", file=sys.stderr, flush=True)
            memory.clear()
            memory.add_facts(facts)


def _kept(path: Path, build: Callable[[Path], None]) -> Path:
    if not path.exists():
        print(f"Building {path.name}", file=sys.stderr, flush=True)
        partial = path.with_suffix(".partial")
        for leftover in path.parent.glob(f"{partial.name}*"):
            leftover.unlink()
        build(partial)
        partial.rename(path)
    # A small store is in the system's file cache once it is opened, so a large one is put there too.
    with path.open("rb") as file:
        while file.read(2**24):
            pass
    return path


def _lives() -> Iterator[dict[str, Any]]:
    rng = random.Random(0)
    for number in range(PEOPLE):
        for year, relation in enumerate(_RELATIONS, 2010):
            other = f"{relation.split('_')[0]} {year}-{rng.randrange(30)}"
            if relation == "friend_of":
                other = person((number + 1) % PEOPLE, _COPY)
            yield {
                "subject": person(number, _COPY),
                "relation": relation,
                "object": other,
                "valid_from": str(year),
            }


def _multiply(path: Path, copies: int) -> None:
    """Add a thousand facts, and copy all their rows in SQL, each time under other names and ids."""
    fill(path, "default", list(_lives()))
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000")
        db.create_function(
            "marked", 1, lambda text: text and re.sub(r"\b[0-9a-f]{16}\b", rf"\g<0>{_COPY}", text)
        )
        db.execute("CREATE TEMP TABLE copies (copy INTEGER)")
        db.executemany("INSERT INTO copies VALUES (?)", [(copy,) for copy in range(copies)])
        indexes = db.execute(
            "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL"
        ).fetchall()
        for name, _ in indexes:
            db.execute(f"DROP INDEX {name}")
        seq, span = db.execute(
            "SELECT (SELECT seq FROM namespace), max(recorded) - min(recorded) + 1 FROM episode"
        ).fetchone()
        for row in KEYS.keys() - {NamespaceRow}:
            table = sql.table(row)
            columns = [
                (f'"{name}"', kind == "TEXT")
                for _, name, kind, *_ in db.execute(f"PRAGMA table_info({table})")
            ]
            marked = ", ".join(f"marked({name}) AS {name}" if text else name for name, text in columns)
            db.execute(f"CREATE TEMP TABLE template AS SELECT {marked} FROM {table}")
            db.execute(f"DELETE FROM {table}")
            shifts = {'"seq"': f" + copy * {seq}", '"episode_seq"': f" + copy * {seq}"}
            shifts['"recorded"'] = f" - ({copies - 1} - copy) * {span}"
            copied = (
                f"replace({name}, '{_COPY}', copy)" if text else name + shifts.get(name, "")
                for name, text in columns
            )
            # The hubs' names are the same in every copy.
            once = "OR IGNORE" if row is NameRow else ""
            db.execute(
                f"INSERT {once} INTO {table} SELECT {', '.join(copied)} FROM copies CROSS JOIN template"
            )
            db.execute("DROP TABLE template")
        db.execute("UPDATE namespace SET seq = seq * ?", [copies])
        for _, statement in indexes:
            db.execute(statement)
