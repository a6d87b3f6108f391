"""What a namespace was told, which nothing can derive again, and whether it is all there."""

import json
from collections.abc import Callable, Iterator
from typing import Any, Literal, get_args, get_origin

from graphmem.language.names import name_key
from graphmem.ledger.definitions import rules_of, with_packs
from graphmem.ledger.desk import Desk
from graphmem.ledger.entries import make_entry
from graphmem.model.claim import Claim
from graphmem.model.rows import ClaimRow, EpisodeRow, LinkRow, MentionRow, NamespaceRow, Row, Strings
from graphmem.model.time import ALWAYS
from graphmem.store.protocol import Inspection, having
from graphmem.store.tables import column_types, key_of, memoised

# These columns are derived, so they are compared and mended, whatever they hold.
_DERIVED = {
    NamespaceRow: ("recorded", "seq", "epoch", "generation"),
    ClaimRow: (
        *("subject", "relation", "object", "replaces"),
        *("said", "recorded", "offset", "wide", "reach", "onset"),
    ),
    MentionRow: ("entity", "session", "said", "seq"),
}


class Evidence:
    """All of it in memory, but for texts: those of episodes and the sentences of claims are blank."""

    def __init__(self, desk: Desk, store: Inspection) -> None:
        self.unreadable: list[str] = []
        """The rows that hold what graphmem never writes. Nothing can be derived while there is one."""
        self._store = store
        # A header that was lost is made anew, with the packs' rules.
        self.header = store.header
        if self._is_readable(store.header) and not store.header.seq:
            self.header = with_packs(store.header, desk.vocabulary)
        self.episodes = {e.id: e._replace(text="", metadata="{}") for e in self._readable(EpisodeRow)}
        self.claims = [claim._replace(sentence="") for claim in self._readable(ClaimRow)]
        self.mentions: list[MentionRow] = list(self._readable(MentionRow))
        self.links: list[LinkRow] = list(self._readable(LinkRow))

    def lost(self) -> list[str]:
        """The episodes and claims that other rows show to be gone."""
        named = {row.episode for rows in (self.claims, self.mentions, self.links) for row in rows}
        named.update(link.source for link in self.links)
        claiming = {claim.episode for claim in self.claims}
        return [
            *(f"episode {id} is gone" for id in sorted(named - self.episodes.keys())),
            *(
                f"the claim of episode {id} is gone"
                for id, episode in self.episodes.items()
                if episode.kind == "fact" and id not in claiming
            ),
        ]

    def missing_mentions(self) -> list[MentionRow]:
        """Mentions made anew for the names that claims use and their episodes do not list."""
        listed = {(mention.episode, mention.key) for mention in self.mentions}
        lacking = [
            claim
            for claim in self.claims
            if any(name and (claim.episode, name_key(name)) not in listed for name in names_in(claim))
        ]
        (rows,) = self._store.read(having(EpisodeRow, "id", [claim.episode for claim in lacking]))
        episodes, relations = {row.id: row for row in rows}, rules_of(self.header).relations
        made: dict[tuple[str, str], MentionRow] = {}
        for claim in lacking:
            subject, relation, object, replaces = claim.written
            stated = Claim(subject=subject, relation=relation, object=object, replaces=replaces)
            episode = episodes.get(claim.episode) or _stand_in(claim)
            for mention in make_entry(episode, [stated], relations).mentions:
                made.setdefault((mention.episode, mention.key), mention)
        return [mention for key, mention in made.items() if key not in listed]

    def _readable(self, table: Any) -> Iterator[Any]:
        return filter(self._is_readable, self._store.scan(table))

    def _is_readable(self, row: Row) -> bool:
        wrong = [column for i, column, fits in _tests(type(row)) if not fits(row[i])]
        if wrong:
            name = " ".join([type(row).__name__.removesuffix("Row").lower(), *map(str, key_of(row))])
            self.unreadable.append(f"{name} has an unreadable {wrong[0]}")
        return not wrong


def names_in(claim: ClaimRow) -> tuple[str, str, str]:
    """Its subject, object and replaced value, as they were written."""
    subject, _, object, replaces = claim.written
    return subject, object, replaces


def _stand_in(claim: ClaimRow) -> EpisodeRow:
    text = " ".join(claim.written)
    return EpisodeRow(claim.episode, 0, "message", text, ALWAYS, 0, ALWAYS, None, "user", "", "", "{}", 0)


@memoised
def _tests(table: type[Row]) -> list[tuple[int, str, Callable[[Any], bool]]]:
    special: dict[str, Callable[[Any], bool]] = {
        "metadata": lambda value: value == "{}" or _parses(lambda: json.loads(value).items()),
        "relations": lambda value: _parses(lambda: rules_of(NamespaceRow(relations=value))),
        "written": lambda value: isinstance(value, tuple) and len(value) == 4 and all(value[:2]),
    }
    return [
        (i, column, special.get(column) or _fits(kind))
        for i, (column, kind) in enumerate(column_types(table).items())
        if column not in _DERIVED.get(table, ())
    ]


def _fits(kind: Any) -> Callable[[Any], bool]:
    options = (kind,) if kind == Strings or get_origin(kind) in (None, Literal) else get_args(kind)
    values = tuple(value for option in options if get_origin(option) is Literal for value in get_args(option))
    types = tuple(get_origin(option) or option for option in options if get_origin(option) is not Literal)
    return lambda value: isinstance(value, types) or value in values


def _parses(parse: Callable[[], object]) -> bool:
    try:
        parse()
    except (ValueError, TypeError, AttributeError):
        return False
    return True
