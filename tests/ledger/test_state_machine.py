"""Random writes, retractions, merges and erasures: SQLite, Neo4j and the pure function agree."""

import uuid
from datetime import UTC, datetime

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from graphmem import GraphmemError, Memory
from graphmem.language.names import name_key
from graphmem.ledger.definitions import rules_of
from graphmem.model.rows import ClaimRow, FactRow, MentionRow, NameRow, NamespaceRow
from graphmem.store.protocol import Select
from graphmem.timeline.derive import derive
from tests.claims import DAYS, TIMES, instant
from tests.scripted import Scripted, script

NAMES = ["Mara", "MARA", "Ivo", "Ivo Brandt", "Ivo Reyes", "Porto", "Ghent"]
names = st.sampled_from(NAMES)
relations = st.sampled_from(
    ["lives_in", "works_at", "has_role", "married_to", "friend_of", "likes", "dislikes", "met"]
)
days = st.sampled_from(DAYS)
times = st.sampled_from(TIMES)
picks = st.integers(0, 100)


@st.composite
def findings(draw):
    kind = draw(st.sampled_from(["holds", "starts", "ends", "ends", "corrects", "denies", "cancels"]))
    claim = {"subject": draw(names), "relation": draw(relations), "object": draw(names), "kind": kind}
    if kind == "starts":
        claim["valid_from"] = draw(times)
    if kind == "ends" and draw(st.booleans()):
        del claim["object"]
    full = [name for name in (claim["subject"], claim.get("object", "")) if " " in name]
    return [claim, *({"name": name, "short_forms": ["Ivo"]} for name in full)]


def expected_entity(key, mentions, merges):
    """The rules for names, written out again without any of the ledger's bookkeeping."""
    if key in merges:
        return key if merges[key] == key else expected_entity(merges[key], mentions, merges)
    if any(m.exact for m in mentions if m.key == key):
        return key

    def declared(name):
        return min((m.type for m in mentions if m.key == name and m.declared), default=None)

    longer = {m.key for m in mentions if key in m.shorts and None in (declared(key), declared(m.key))}
    longer |= {m.key for m in mentions if key in m.shorts and declared(key) == declared(m.key)}
    fits = {expected_entity(full, mentions, merges) for full in longer}
    return fits.pop() if len(fits) == 1 else key


class Machine(RuleBasedStateMachine):
    stores = ()

    def __init__(self):
        super().__init__()
        namespace = str(uuid.uuid4())
        self.memories = [store.scope(namespace) for store in self.stores]
        self.ids = (f"e{n}" for n in range(1000))

    def teardown(self):
        assert [problem for memory in self.memories for problem in memory.check().problems] == []

    def everywhere(self, call, *arguments, **options):
        outcomes = []
        for memory in self.memories:
            try:
                outcomes.append(getattr(memory, call)(*arguments, **options))
            except GraphmemError as error:
                assert isinstance(error, LookupError | ValueError)
                outcomes.append(str(error))
        assert all(outcome == outcomes[0] for outcome in outcomes)

    @rule(s=names, r=relations, o=names, at=days, bounds=st.tuples(st.none() | times, st.none() | times))
    def add_fact(self, s, r, o, at, bounds):
        start, end = sorted(bounds, key=instant) if all(bounds) else bounds
        self.everywhere("add_fact", s, r, o, valid_from=start, valid_to=end, at=at)

    @rule(rows=st.lists(st.tuples(names, relations, names, times, days), max_size=4))
    def add_facts(self, rows):
        keys = ("subject", "relation", "object", "valid_from", "at")
        self.everywhere("add_facts", [dict(zip(keys, row, strict=True)) for row in rows])

    @rule(s=names, r=relations, o=names, at=days, end=st.none() | times)
    def end_fact(self, s, r, o, at, end):
        self.everywhere("end_fact", s, r, o, valid_to=end, at=at)

    @rule(found=findings(), at=days, id=st.sampled_from([None, None, "edited"]))
    def observe(self, found, at, id):
        self.everywhere("observe", script(*found), at=at, id=id)

    @precondition(lambda self: self.memories[0].history())
    @rule(pick=picks)
    def retract(self, pick):
        facts = self.memories[0].history()
        # A retraction's id is random, and the stores are compared by ids too.
        with pytest.MonkeyPatch.context() as patch:
            id = next(self.ids)
            patch.setattr("secrets.token_hex", lambda _: id)
            self.everywhere("retract", facts[pick % len(facts)])

    @precondition(lambda self: self.memories[0].episodes())
    @rule(pick=picks)
    def forget(self, pick):
        episodes = self.memories[0].episodes()
        self.everywhere("forget", episodes[pick % len(episodes)])

    @rule(name=names)
    def forget_entity(self, name):
        self.everywhere("forget", entity=name)

    @rule(name=names, into=names)
    def merge(self, name, into):
        self.everywhere("merge", name, into)

    @rule(name=names)
    def unmerge(self, name):
        self.everywhere("unmerge", name)

    @rule(single=st.booleans(), symmetric=st.booleans())
    def define(self, single, symmetric):
        self.everywhere("define", "met", single=single, symmetric=symmetric)

    @rule()
    def reindex_changes_no_fact(self):
        before = self.memories[0].history()
        self.everywhere("reindex")
        assert self.memories[0].history() == before

    @rule(at=days)
    def add_then_forget_changes_nothing(self, at):
        for memory in self.memories:
            before = memory.history(), memory.conflicts(), memory.entities(), memory.stats()
            memory.forget(memory.add_fact("Mara", "lives_in", "Lyon", at=at, id="passing"))
            assert (memory.history(), memory.conflicts(), memory.entities(), memory.stats()) == before

    @invariant()
    def stores_hold_the_pure_function_of_their_claims(self):
        tables = (NamespaceRow, ClaimRow, FactRow, MentionRow, NameRow)
        held = [[sorted(rows) for rows in m._desk.read(*map(Select, tables))] for m in self.memories]
        assert all(rows == held[0] for rows in held)
        headers, claims, facts, mentions, name_rows = held[0]
        merges = {row.key: row.merged_into for row in name_rows if row.merged_into}
        entity = {m.key: expected_entity(m.key, mentions, merges) for m in mentions} | {"": ""}
        shown = {row.key: row.name for row in name_rows if row.canonical}
        assert shown.keys() == set(entity.values()) - {""}
        assert all(mention.entity == entity[mention.key] for mention in mentions)
        resolved = [
            c._replace(subject=entity[name_key(c.written[0])], object=entity[name_key(c.written[2])])
            for c in claims
        ]
        assert resolved == claims
        pure = derive(resolved, rules_of(headers[0])) if headers else []
        assert facts == [f._replace(subject_name=shown[f.subject], object_name=shown[f.object]) for f in pure]


def play(locations, examples):
    frozen = datetime(2026, 1, 1, tzinfo=UTC)
    stores = [Memory(location, extractors=[Scripted()], clock=lambda: frozen) for location in locations]
    try:
        machine = type("Played", (Machine,), {"stores": stores})
        run_state_machine_as_test(machine, settings=settings(max_examples=examples, stateful_step_count=25))
    finally:
        for store in stores:
            store.close()


def test_sqlite_holds_the_pure_function():
    play([":memory:"], 40)


def test_sqlite_and_neo4j_agree_with_it(neo4j_uri):
    play([":memory:", neo4j_uri], 10)
