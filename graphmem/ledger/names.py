"""Which entity each name stands for: a function of the mentions and the merges."""

from collections.abc import Collection, Iterable, Sequence

from graphmem.model.rows import MentionRow, NameRow
from graphmem.store.protocol import Lead, Reader, Select, having

# The first few longer names usually show that a short one is ambiguous, which saves loading the rest.
_GLANCE = 8


class Names:
    """A working copy of the names that one piece of work touches. It adds what it reads to `stored`."""

    def __init__(self, reader: Reader, stored: dict[str, NameRow | None] | None = None) -> None:
        self._reader = reader
        self._stored = {} if stored is None else stored
        self._rows: dict[str, NameRow | None] = {}
        self._unsettled: set[str] = set()

    def take(self, queries: Sequence[Select[NameRow]], found: Sequence[Sequence[NameRow]]) -> None:
        """Keep what `name_selects` found, when they were sent along with other queries."""
        self._stored.update((row.key, row) for rows in found for row in rows if row.key not in self._stored)
        for (key,) in queries[0].keys:
            self._stored.setdefault(key, None)

    def load(self, keys: Iterable[str]) -> None:
        wanted = [key for key in keys if key not in self._rows]
        if missing := [key for key in wanted if key not in self._stored]:
            queries = name_selects(missing)
            self.take(queries, self._reader.read(*queries))
        self._rows.update((key, self._stored[key]) for key in wanted)

    def rows(self, keys: Collection[str]) -> dict[str, NameRow | None]:
        self.load(keys)
        return {key: self._rows[key] for key in keys}

    def get(self, key: str) -> NameRow | None:
        if key not in self._rows:
            self.load([key])
        return self._rows[key]

    def entity(self, key: str) -> str:
        """The key of the entity that a name stands for; empty if there is none."""
        row = self.get(key) if key else None
        return row.entity if row else ""

    def absorb(self, mentions: Collection[MentionRow]) -> None:
        """Count more mentions in."""
        self.load(keys_of(mentions))
        for mention in mentions:
            self._set(_joined(self._rows[mention.key] or NameRow(mention.key, "", mention.name), mention))

    def recount(self, key: str, mentions: Collection[MentionRow]) -> None:
        """Have a name rest on these mentions alone."""
        if old := self.get(key):
            row = NameRow(
                key, old.entity, old.name, old.canonical, longer=old.longer, merged_into=old.merged_into
            )
            for mention in mentions:
                row = _joined(row, mention)
            self._set(row)

    def merge(self, key: str, into: str, spelling: str) -> None:
        """Have a name stand for the entity `into`, which need not be known. Into itself, it stands alone."""
        target = self.get(into) or NameRow(into, into, spelling)
        # A target never becomes short for another name, so merges cannot go in a circle.
        self._set(target._replace(merged_into=into, name=target.name if target.mentioned else spelling))
        row = self.get(key)
        assert row is not None
        self._set(row._replace(merged_into=into))

    def settle(self) -> set[str]:
        """Work out the entity of each name that a change has reached, and return their keys."""
        reached: set[str] = set()
        while self._unsettled:
            keys, self._unsettled = sorted(self._unsettled), set()
            reached.update(keys)
            rows = [row for key in keys if (row := self._rows[key])]
            self.load(key for row in rows for key in (*row.longer[:_GLANCE], *row.shorts))
            for key in keys:
                if row := self._rows[key]:
                    self._settle(row)
        return reached

    def seen(self) -> dict[str, NameRow | None]:
        """Every name that was read or changed, as it is now."""
        return self._stored | self._rows

    def changes(self) -> list[tuple[NameRow | None, NameRow | None]]:
        """Each name that differs from the store, before and after."""
        return [(self._stored[key], row) for key, row in self._rows.items() if row != self._stored[key]]

    def _set(self, row: NameRow) -> None:
        old = self._rows[row.key]
        if row == old:
            return
        self._rows[row.key] = row
        before = old.shorts if old else ()
        self.load((*before, *row.shorts))
        for key in {*before, *row.shorts}:
            short = self._rows[key] or NameRow(key, "", key)
            if (key in before) != (key in row.shorts):
                short = short._replace(longer=tuple(sorted(set(short.longer) ^ {row.key})))
            self._rows[key] = short
            self._unsettled.add(key)
        self._unsettled.add(row.key)
        if old and old.merged_into:
            self.load([old.merged_into])
            self._unsettled.update([old.merged_into, *self._merged_into(old)])

    def _settle(self, row: NameRow) -> None:
        if not row.mentioned and not (row.merged_into and self._merged_into(row)):
            # Nobody says it and nothing is merged into it: at most it is short for something.
            row = row._replace(name=row.key, merged_into=None)
        entity = self._resolve(row)
        self._set(row._replace(entity=entity, canonical=entity == row.key))
        if not (row.mentioned or row.longer or row.merged_into):
            self._rows[row.key] = None

    def _resolve(self, row: NameRow) -> str:
        if row.merged_into:
            return row.key if row.merged_into == row.key else self.entity(row.merged_into)
        fits: set[str] = set()
        for i, key in enumerate(() if row.exact else row.longer):
            if i == _GLANCE:
                self.load(row.longer)
            longer = self.get(key)
            if longer and longer.entity and not (row.declared and longer.type not in (None, row.type)):
                fits.add(longer.entity)
            if len(fits) > 1:
                break
        return fits.pop() if len(fits) == 1 else row.key if row.mentioned else ""

    def _merged_into(self, row: NameRow) -> list[str]:
        if stored := self._stored[row.key]:
            (members,) = self._reader.read(having(NameRow, "entity", [stored.entity]))
            for member in members:
                self._rows.setdefault(member.key, self._stored.setdefault(member.key, member))
        return [key for key, o in self._rows.items() if o and o.merged_into == row.key != key]


def name_selects(keys: Collection[str], *leads: Lead) -> list[Select[NameRow]]:
    """The selects for some names, and for those that settling them is likely to take."""
    own = having(NameRow, "key", keys, *leads)
    return [own, having(NameRow, "key", (), *kin_of(own))]


def kin_of(names: Select[NameRow]) -> list[Lead]:
    """The keys of the other names that settling some takes."""
    return [Lead(names, "entity"), Lead(names, "longer", _GLANCE), Lead(names, "shorts")]


def keys_of(mentions: Iterable[MentionRow]) -> list[str]:
    """The names whose rows some mentions bear on."""
    return [key for mention in mentions for key in (mention.key, *mention.shorts)]


def _joined(row: NameRow, mention: MentionRow) -> NameRow:
    """A name with one more mention. Each choice is by content, so the order of mentions changes nothing."""
    type, declared = min((row.type, row.declared), (mention.type, mention.declared), key=_type_rank)
    return row._replace(
        name=min(row.name, mention.name, key=_spelling_rank) if row.mentioned else mention.name,
        mentioned=True,
        type=type,
        declared=declared,
        exact=row.exact or mention.exact,
        nouns=tuple(sorted({*row.nouns, *mention.nouns})),
        shorts=tuple(sorted({*row.shorts, *mention.shorts})),
    )


def _type_rank(typed: tuple[str | None, bool]) -> tuple[bool, bool, str]:
    """A declared type before a guess, and a guess before none."""
    return typed[0] is None, not typed[1], typed[0] or ""


def _spelling_rank(name: str) -> tuple[bool, bool, int, str]:
    """Mara before MARA before mara, and GitHub before Github."""
    return name.islower(), name.isupper(), len(name), name
