"""An episode with all that was read out of it, as rows that wait for their numbers and entities."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

from graphmem.language.names import USER, name_key, relation_key, tidy
from graphmem.model.arguments import MAX_NAME
from graphmem.model.claim import Claim, Mention
from graphmem.model.relation import Relation
from graphmem.model.rows import ClaimRow, EpisodeRow, MentionRow, PassageRow, TokensRow
from graphmem.model.time import Bound, micros, offset_of
from graphmem.timeline.append import placed

# Three keys share one index entry, which Neo4j caps at about 8 kB.
_MAX_KEY_BYTES = 2000
_MAX_SENTENCE = 2000
PENDING = -1
READ_KINDS = ("message", "record")
"""The kinds of episode that extractors read. The others carry their claims with them."""


@dataclass
class Entry:
    episode: EpisodeRow
    claims: list[ClaimRow] = field(default_factory=list)
    mentions: list[MentionRow] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    """The episodes that it rests on."""
    passages: list[tuple[PassageRow, TokensRow]] = field(default_factory=list)
    pending: str | None = None


def digest(*parts: object) -> str:
    """A stable id for some strings and numbers."""
    return blake2b("".join(f"{len(str(p))}:{p}" for p in parts).encode(), digest_size=8).hexdigest()


def is_usable(name: str) -> bool:
    """Whether a name can be stored and indexed."""
    return len(name) <= MAX_NAME and 0 < len(name_key(name).encode(errors="replace")) <= _MAX_KEY_BYTES


def make_entry(
    episode: EpisodeRow, findings: Iterable[Claim | Mention], relations: Mapping[str, Relation]
) -> Entry:
    """The rows for what was found in an episode."""
    entry, mentions = Entry(episode), _Mentions(episode)
    for finding in findings:
        if isinstance(finding, Mention):
            if is_usable(finding.name):
                mentions.add(finding)
                entry.sources.update(finding.depends_on)
        elif (
            all(is_usable(name) for name in _written(finding) if name)
            and finding.subject
            and finding.relation
        ):
            rule = relations.get(relation_key(finding.relation)) or Relation(name="")
            mentions.declare(finding.subject, rule.subject_type)
            for value in filter(None, (finding.object, finding.replaces)):
                mentions.declare(value, rule.object_type)
            entry.claims.append(_claim_row(episode, len(entry.claims), finding))
            entry.sources.update(finding.depends_on)
    entry.mentions = mentions.with_speaker()
    entry.sources.discard(episode.id)
    return entry


def _written(claim: Claim) -> tuple[str, str, str, str]:
    return claim.subject, claim.relation, claim.object or "", claim.replaces or ""


def _claim_row(episode: EpisodeRow, place: int, claim: Claim) -> ClaimRow:
    subject, relation, object, replaces = written = tuple(map(tidy, _written(claim)))
    start, stop = claim.valid_from, claim.valid_to
    row = ClaimRow(
        id=digest(episode.id, subject, relation, object, place),
        episode=episode.id,
        place=place,
        kind=claim.kind,
        subject=name_key(subject),
        relation=relation_key(relation),
        object=name_key(object),
        said=episode.said,
        recorded=episode.recorded,
        offset=episode.offset,
        start=_instant(start),
        start_precision=start.precision if start else None,
        start_offset=offset_of(start.at) if start else 0,
        stop=_instant(stop),
        stop_precision=stop.precision if stop else None,
        stop_offset=offset_of(stop.at) if stop else 0,
        replaces=name_key(replaces),
        single=claim.single,
        written=written,
        sentence=(claim.sentence or episode.text)[:_MAX_SENTENCE],
    )
    return placed(row)


def _instant(bound: Bound | None) -> int | None:
    return micros(bound.at) if bound else None


class _Mentions:
    """One row for each name in an episode, however often it occurs."""

    def __init__(self, episode: EpisodeRow) -> None:
        self._episode = episode
        self._spelled = name_key(f"{episode.text} {episode.speaker or USER}")
        self._rows: dict[str, MentionRow] = {}

    def add(self, mention: Mention) -> None:
        row = self._row(mention.name)
        # A short form must be shorter, so that no name can come to stand for itself.
        shorts = (key for key in map(name_key, mention.short_forms) if 0 < len(key) < len(row.key))
        self._rows[row.key] = row._replace(
            type=row.type or mention.type,
            nouns=tuple(sorted({*row.nouns, *mention.nouns})),
            shorts=tuple(sorted({*row.shorts, *shorts})),
        )

    def declare(self, name: str, type: str | None) -> None:
        row = self._row(name)
        self._rows[row.key] = row if row.declared or not type else row._replace(type=type, declared=True)

    def with_speaker(self) -> list[MentionRow]:
        speaker = self._episode.speaker
        if speaker and name_key(speaker) not in self._rows:
            row = self._row(speaker)
            self._rows[row.key] = row._replace(
                place=-1, type="person" if self._episode.role == "user" else None
            )
        return list(self._rows.values())

    def _row(self, name: str) -> MentionRow:
        key, episode = name_key(name), self._episode
        return self._rows.get(key) or MentionRow(
            episode=episode.id,
            key=key,
            entity=key,
            name=tidy(name),
            place=len(self._rows),
            type=None,
            declared=False,
            exact=episode.kind not in ("message", "retraction") or key == name_key(episode.speaker or ""),
            borrowed=key not in self._spelled,
            nouns=(),
            shorts=(),
            session=episode.session,
            said=episode.said,
        )
