"""Decisions that change how the evidence is read: definitions, merges and retractions."""

from graphmem.language.names import name_key, tidy
from graphmem.ledger import requests
from graphmem.ledger.definitions import with_definition
from graphmem.ledger.desk import Desk
from graphmem.ledger.reading import Books
from graphmem.ledger.recording import record
from graphmem.ledger.revision import Revision
from graphmem.ledger.timelines import load_timelines
from graphmem.model.arguments import quoted, read_name
from graphmem.model.errors import NotFoundError
from graphmem.model.relation import Relation
from graphmem.model.results import Receipt
from graphmem.model.rows import ClaimRow, NameRow
from graphmem.store.protocol import Reader, Transaction
from graphmem.timeline.derive import derive


def define(desk: Desk, name: str, *, opposite: str | None, ends_with: str | None, **flags: bool) -> None:
    links = {"opposite": opposite, "ends_with": ends_with}
    relation = Relation.model_validate(
        {"name": tidy(read_name(name, "relation"))}
        | flags
        | {key: read_name(value, key) for key, value in links.items() if value is not None}
    )

    def work(transaction: Transaction) -> None:
        revision = Revision(desk, transaction)
        revision.header = with_definition(revision.header, relation)
        revision.commit()

    desk.update(work)


def merge(desk: Desk, name: str, into: str) -> None:
    def work(transaction: Transaction) -> None:
        revision = Revision(desk, transaction)
        row, target = _known(revision, name), revision.names.get(name_key(into))
        entity = revision.names.get(target.entity) if target and target.entity else None
        if entity and entity.key == row.entity and (row.canonical or row.merged_into):
            return
        revision.names.merge(
            row.key, *((entity.key, entity.name) if entity else (name_key(into), tidy(into)))
        )
        revision.commit()

    desk.update(work)


def unmerge(desk: Desk, name: str) -> None:
    def work(transaction: Transaction) -> None:
        revision = Revision(desk, transaction)
        row = _known(revision, name)
        if not row.canonical:
            revision.names.merge(row.key, row.key, row.name)
            revision.commit()

    desk.update(work)


def _known(revision: Revision, name: str) -> NameRow:
    row = revision.names.get(name_key(name))
    if row is None or not (row.mentioned or row.merged_into):
        raise NotFoundError(f"No episode uses the name {quoted(name)}. entities() lists the known names.")
    return row


def retract(desk: Desk, id: str) -> Receipt:
    return record(desk, [requests.retraction(desk, desk.view(lambda reader: _behind(reader, id)))])[0]


def _behind(reader: Reader, id: str) -> tuple[ClaimRow, ...]:
    """A fact's claims, and those that it superseded, such as an earlier date for the same plan."""
    books = Books(reader)
    fact = books.fact(id)
    if fact is None:
        raise NotFoundError(f"No fact has the id {quoted(id)}. It may be retracted already; see history().")
    claims, facts = load_timelines(reader, books.rules, [fact], with_facts=True)
    shown = {claim for other in facts.values() for claim in other.claims}
    targets = set(fact.claims)
    while revived := {
        claim
        for other in derive((claim for claim in claims.values() if claim.id not in targets), books.rules)
        if other.relation == fact.relation and {other.subject, other.object} == {fact.subject, fact.object}
        for claim in other.claims
        if claim not in shown
    }:
        targets |= revived
    return tuple(sorted((claims[id] for id in targets), key=lambda claim: (claim.recorded, claim.place)))
