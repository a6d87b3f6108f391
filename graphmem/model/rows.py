"""The stored format: one named tuple a table. Instants are microseconds since 1970, offsets are seconds.

A *key* is a name after case and Unicode normalisation. A change here is a change of the stored format.
"""

from typing import NamedTuple

from graphmem.model.claim import ClaimKind
from graphmem.model.time import ALWAYS, Precision

Strings = tuple[str, ...]


class NamespaceRow(NamedTuple):
    """A namespace's counters and settings. There is one, once anything was written."""

    recorded: int = ALWAYS
    """The latest recorded time."""
    seq: int = 0
    """The highest number given to an episode or a passage. Numbers are never reused."""
    epoch: int = 0
    """Rises when passages are removed or rewritten, so that caches load again."""
    embedder: str = ""
    relations: str = "{}"
    """JSON: the rules that facts were derived with, by relation."""
    defined: Strings = ()
    """The relations whose rules came from `define`, and so outrank packs."""
    generation: int = 0
    """Rises with each reindex."""
    reindexing: str = ""
    """The embedder that an unfinished reindex is moving to."""


class EpisodeRow(NamedTuple):
    id: str
    seq: int
    kind: str
    text: str
    said: int
    offset: int
    recorded: int
    speaker: str | None
    role: str
    session: str
    """Empty for none, like `source`."""
    source: str
    metadata: str
    """JSON."""
    generation: int
    """The reindex that read it last; -1 while an extractor still owes it a reading."""


class LinkRow(NamedTuple):
    """An episode whose reading, or whose very existence, rests on another."""

    episode: str
    source: str


class MentionRow(NamedTuple):
    episode: str
    key: str
    entity: str
    """The key of the entity that the name stands for today."""
    name: str
    place: int
    """Its order in the episode; -1 for a speaker whom the text does not name."""
    type: str | None
    declared: bool
    """The type comes from a relation's rules, not from a guess."""
    exact: bool
    """Given by call, so never short for another name."""
    borrowed: bool
    """The episode does not spell the name out: it was resolved from the memory."""
    nouns: Strings
    shorts: Strings
    session: str
    said: int
    seq: int = 0
    """Its episode's, which orders those that were said at one instant."""


class NameRow(NamedTuple):
    """All that the mentions of one name add up to, and the entity that it stands for."""

    key: str
    entity: str
    """Empty for a short form that nobody used and that fits several entities."""
    name: str
    canonical: bool = False
    """It is an entity's own row."""
    mentioned: bool = False
    type: str | None = None
    declared: bool = False
    exact: bool = False
    nouns: Strings = ()
    shorts: Strings = ()
    longer: Strings = ()
    """The keys of the names that this one is a short form of."""
    merged_into: str | None = None
    """Set by `merge`; its own key after `unmerge`."""


class ClaimRow(NamedTuple):
    """A claim with its names resolved: the timeline's input."""

    id: str
    episode: str
    place: int
    kind: ClaimKind
    subject: str
    relation: str
    object: str
    """Keys, as are `subject`, `relation` and `replaces`. Empty for no object."""
    said: int
    recorded: int
    offset: int = 0
    start: int | None = None
    start_precision: Precision | None = None
    start_offset: int = 0
    stop: int | None = None
    stop_precision: Precision | None = None
    stop_offset: int = 0
    replaces: str = ""
    single: bool = False
    targets: Strings = ()
    """The claims that a `retract` call withdrew."""
    target_episodes: Strings = ()
    """Their episodes, in the same order: a reindex may give a claim another id."""
    written: Strings = ()
    """Subject, relation, object and replaced value, as they were written."""
    sentence: str = ""
    wide: bool = False
    """It can touch other values of its subject and relation, whatever the relation's rules."""
    reach: int = ALWAYS
    """The last instant at which it can affect how a later claim is read."""
    onset: int = ALWAYS
    """The first instant at which it can affect, or be affected by, an earlier claim."""


class FactRow(NamedTuple):
    """An interval or an event: the timeline's output."""

    id: str
    kind: str
    subject: str
    relation: str
    object: str
    start: int | None
    start_precision: Precision | None
    start_offset: int
    stop: int | None
    stop_precision: Precision | None
    stop_offset: int
    holds_from: int
    """`start`, or where that is unknown the earliest that it can have held."""
    holds_to: int
    """`stop`, or FOREVER."""
    recorded: int
    conflict: str
    """Empty, "lost" or "overlaps"."""
    claims: Strings
    """The claims that state it, first recorded first."""
    episodes: Strings
    started_by: str
    """The claim that gave it its start, if any."""
    ended_by: Strings
    """The claims that ended it, outright or by inference."""
    relation_name: str = ""
    subject_name: str = ""
    object_name: str = ""


class PassageRow(NamedTuple):
    """A searchable stretch of an episode, with all that ranking keeps in memory."""

    seq: int
    episode: str
    episode_seq: int
    said: int
    recorded: int
    vector: bytes
    """The embedding, one signed byte a dimension."""
    terms: bytes
    features: bytes


class TokensRow(NamedTuple):
    """A passage's token vectors, fetched only for the best candidates."""

    seq: int
    tokens: bytes


Row = NamespaceRow | EpisodeRow | LinkRow | MentionRow | NameRow | ClaimRow | FactRow | PassageRow | TokensRow
