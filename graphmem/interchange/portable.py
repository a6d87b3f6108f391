"""The lines of an export. They are a public format (docs/formats.md): add, but never change."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, PlainSerializer, PlainValidator

from graphmem.agent.runs.writing import MAX_ENTRY
from graphmem.interchange.agent_fields import require_fields
from graphmem.language.names import name_key, tidy
from graphmem.ledger.entries import Entry, is_usable, make_entry
from graphmem.model.arguments import quoted, read_json, read_moment, read_name, read_text
from graphmem.model.claim import Claim, ClaimKind
from graphmem.model.errors import InputError
from graphmem.model.rows import ClaimRow, EpisodeRow, MentionRow
from graphmem.model.time import Bound, Precision, micros, moment_at, offset_of

VERSION = 1


def _usable(name: str) -> str:
    if not is_usable(read_name(name, "It")):
        raise InputError(f"{quoted(name)} is too long to index. Shorten it.")
    return name


def _recorded(moment: datetime) -> datetime:
    if not 1 < moment.year < 9999:
        raise InputError(f"Nothing was recorded in the year {moment.year}. Correct it.")
    return moment


Time = Annotated[
    datetime,
    PlainValidator(lambda value: read_moment(value, UTC)),
    PlainSerializer(lambda moment: moment.isoformat()),
]
Label = Annotated[str, AfterValidator(lambda value: read_name(value, "It"))]
Name = Annotated[str, AfterValidator(_usable)]
Text = Annotated[str, AfterValidator(lambda value: read_text(value, "It", empty=True))]


class PortableBound(BaseModel):
    at: Time
    precision: Precision


class Target(BaseModel):
    claim: Label
    episode: Label


class PortableClaim(BaseModel):
    id: Label
    kind: ClaimKind
    subject: Name
    relation: Name
    object: Name | None = None
    valid_from: PortableBound | None = None
    valid_to: PortableBound | None = None
    replaces: Name | None = None
    single: bool = False
    sentence: Text = ""
    retracts: list[Target] = []

    @classmethod
    def of(cls, row: ClaimRow, text: str) -> Self:
        subject, relation, object, replaces = row.written
        return cls(
            id=row.id,
            kind=row.kind,
            subject=subject,
            relation=relation,
            object=object or None,
            valid_from=_bound(row.start, row.start_offset, row.start_precision),
            valid_to=_bound(row.stop, row.stop_offset, row.stop_precision),
            replaces=replaces or None,
            single=row.single,
            sentence="" if row.sentence == text else row.sentence,
            retracts=[
                Target(claim=c, episode=e) for c, e in zip(row.targets, row.target_episodes, strict=True)
            ],
        )

    def claim(self) -> Claim:
        bounds = {"valid_from": self.valid_from, "valid_to": self.valid_to}
        return Claim.model_validate(
            self.model_dump(exclude={"id", "retracts", *bounds})
            | {name: Bound(bound.at, bound.precision) for name, bound in bounds.items() if bound}
        )


class PortableName(BaseModel):
    name: Name
    type: Text | None = None
    type_is_sure: bool = False
    exact: bool = False
    borrowed: bool = False
    only_speaks: bool = False
    nouns: list[Text] = []
    short_forms: list[Name] = []

    @classmethod
    def of(cls, row: MentionRow) -> Self:
        return cls(
            name=row.name,
            type=row.type,
            type_is_sure=row.declared,
            exact=row.exact,
            borrowed=row.borrowed,
            only_speaks=row.place < 0,
            nouns=list(row.nouns),
            short_forms=list(row.shorts),
        )

    def row(self, episode: EpisodeRow, place: int) -> MentionRow:
        key = name_key(self.name)
        return MentionRow(
            episode=episode.id,
            key=key,
            entity=key,
            name=tidy(self.name),
            place=-1 if self.only_speaks else place,
            type=self.type,
            declared=self.type_is_sure,
            exact=self.exact,
            borrowed=self.borrowed,
            nouns=tuple(self.nouns),
            # Only a shorter name can be short for this one, or names could stand for each other in a circle.
            shorts=tuple(sorted({s for s in map(name_key, self.short_forms) if len(s) < len(key)})),
            session=episode.session,
            said=episode.said,
        )


class PortableEpisode(BaseModel):
    type: Literal["episode"]
    id: Label
    kind: Label
    text: Annotated[str, AfterValidator(lambda value: read_text(value, "It"))]
    at: Time
    recorded_at: Annotated[Time, AfterValidator(_recorded)]
    role: Label
    speaker: Name | None = None
    session: Label | None = None
    source: Label | None = None
    metadata: dict[str, Any] = {}
    pending: bool = False
    rests_on: list[Label] = []
    claims: list[PortableClaim] = []
    names: list[PortableName] = []

    @classmethod
    def of(cls, entry: Entry) -> Self:
        row = entry.episode
        return cls(
            type="episode",
            id=row.id,
            kind=row.kind,
            text=row.text,
            at=moment_at(row.said, row.offset),
            recorded_at=moment_at(row.recorded),
            role=row.role,
            speaker=row.speaker,
            session=row.session or None,
            source=row.source or None,
            metadata=json.loads(row.metadata),
            pending=entry.pending is not None,
            rests_on=sorted(entry.sources),
            claims=[PortableClaim.of(claim, row.text) for claim in entry.claims],
            names=[PortableName.of(mention) for mention in entry.mentions],
        )

    def entry(self) -> Entry:
        require_fields(self.kind, self.session or "", self.metadata)
        episode = EpisodeRow(
            id=self.id,
            seq=0,
            kind=self.kind,
            text=self.text,
            said=micros(self.at),
            offset=offset_of(self.at),
            recorded=micros(self.recorded_at),
            speaker=self.speaker,
            role=self.role,
            session=self.session or "",
            source=self.source or "",
            metadata=read_json(self.metadata, "metadata", MAX_ENTRY),
            generation=0,
        )
        entry = make_entry(episode, [claim.claim() for claim in self.claims], {})
        entry.claims = [
            _with_targets(row._replace(id=given.id), given.retracts)
            for row, given in zip(entry.claims, self.claims, strict=True)
        ]
        # Another program's file need not list the names that its claims use.
        listed = [name.row(episode, place) for place, name in enumerate(self.names)]
        entry.mentions = list({row.key: row for row in (*entry.mentions, *listed)}.values())
        entry.sources = set(self.rests_on) - {self.id}
        entry.pending = "unread" if self.pending else None
        return entry


class PortableRelation(BaseModel):
    type: Literal["relation"]
    name: Name
    single: bool = False
    symmetric: bool = False
    timeless: bool = False
    opposite: Name | None = None
    ends_with: Name | None = None
    subject_type: Label | None = None
    object_type: Label | None = None
    from_pack: bool = False


class PortableMerge(BaseModel):
    type: Literal["merge"]
    name: Name
    into: Name


class Header(BaseModel):
    type: Literal["graphmem"]
    version: int = Field(ge=1)


class Footer(BaseModel):
    type: Literal["end"]
    episodes: int


def _with_targets(row: ClaimRow, targets: list[Target]) -> ClaimRow:
    return row._replace(
        targets=tuple(target.claim for target in targets),
        target_episodes=tuple(target.episode for target in targets),
    )


def _bound(instant: int | None, offset: int, precision: Precision | None) -> PortableBound | None:
    if instant is None:
        return None
    return PortableBound(at=moment_at(instant, offset), precision=precision or "instant")
