"""Deriving a part of a timeline gives what deriving all of it does."""

import random
from collections import Counter

import pytest

from graphmem.ledger import shortcuts
from graphmem.ledger.timelines import load_timelines
from graphmem.store.opening import open_store
from graphmem.timeline.derive import derive
from graphmem.timeline.statements import state
from tests.claims import KINDS, RULES, claim, instant

YEARS = range(2015, 2023)
DAYS = [f"{year}-{day}" for year in YEARS for day in ("01-01", "05-01", "05-02", "05-09")]
TIMES = [*DAYS, *DAYS, *map(str, YEARS), *(f"{year}-05" for year in YEARS)]
FAMILIES = [["lives_in"]] * 4 + [["works_at"], ["has_role"], ["uses"], ["likes"], ["friend_of"], ["colour"]]
FAMILIES += [["works_at", "has_role"], ["likes", "dislikes"], ["married_to"]]


def draw(rng, relations, odd):
    """Mostly plain news of the past, and with the chance `odd` anything."""
    plain = rng.random() >= odd
    kind = rng.choice(["holds", "starts", "starts", "starts", "during", "happened"] if plain else KINDS)
    start = stop = None
    if kind in ("since", "during") or (kind in ("starts", "happened", "corrects") and rng.random() < 0.8):
        start = rng.choice(TIMES)
    if kind == "during" or (kind == "happened" and start and rng.random() < 0.2):
        stop = rng.choice([time for time in TIMES if 0 <= instant(time) - instant(start) < 3e13])
    elif kind in ("ends", "holds") and not plain:
        stop = rng.choice([None, *TIMES])
    said = rng.choice(DAYS)
    if plain and start:
        later = [day for day in DAYS if instant(day) >= instant(stop or start)]
        said = rng.choice([later[0], rng.choice(later), "2026-01-01"])
    relation = rng.choice(relations)
    objects = ["a", "b", "c", *([""] if kind in ("ends", "cancels", "retracts") else [])]
    more = {
        "subject": rng.choice(["mara"] * 7 + ["a"]),
        "single": relation == "colour" and rng.random() < 0.8,
    }
    return claim(kind, rng.choice(objects), said, start, stop, relation=relation, **more)


def play(seed, store):
    """The facts after some new claims: by the ledger's parts, and by the full function."""
    rng = random.Random(seed)
    relations, odd = rng.choice(FAMILIES), rng.choice([0, 0.1, 0.3])
    old = [draw(rng, relations, odd) for _ in range(rng.randint(1, 12))]
    new = [draw(rng, relations, odd) for _ in range(rng.choice([1, 1, 1, 2]))]
    stored = derive(old, RULES)

    def work(transaction):
        transaction.write([*old, *stored])
        before, after, left = shortcuts.take_short_cuts(transaction, RULES, new)
        claims, facts = load_timelines(transaction, RULES, left, with_facts=True)
        untouched = set(stored) - {*before, *facts.values()}
        return sorted([*untouched, *after, *derive([*claims.values(), *left], RULES)])

    return store.update(str(seed), work), derive([*old, *new], RULES)


@pytest.fixture
def store():
    store = open_store(":memory:")
    yield store
    store.close()


def test_every_short_cut_equals_the_full_function(store, monkeypatch):
    taken = Counter()

    def counted(name, function):
        def call(*arguments):
            result = function(*arguments)
            taken[name] += result is not None
            return result

        return call

    monkeypatch.setattr(shortcuts, "LONG", 0)
    for name in ("append", "confirm", "insert"):
        monkeypatch.setattr(shortcuts, name, counted(name, getattr(shortcuts, name)))
    for seed in range(800):
        in_parts, whole = play(seed, store)
        assert in_parts == whole, seed
    assert min(taken[name] for name in ("append", "confirm", "insert")) >= 10


def day(number):
    return f"{2000 + number // 300}-{number % 300 // 25 + 1:02}-{number % 25 + 1:02}"


@pytest.mark.parametrize(
    ("stored", "new"),
    [
        (lambda n: {"object": f"City {n % 7}", "valid_from": day(n)}, {"valid_from": "2000-06-27"}),
        (lambda n: {"object": f"City {n % 7}", "valid_from": day(n), "at": day(n)}, {"valid_from": day(150)}),
        (lambda n: {"object": f"City {n % 7}", "at": day(n)}, {"at": "2000-06-10T12:00"}),
        (lambda n: {"object": "Lyon", "at": day(n)}, {"at": "2000-06-27"}),
        (lambda n: {"object": "Lyon", "happened_at": day(n)}, {"happened_at": day(150)}),
    ],
    ids=["start", "start on a crowded day", "sighting", "confirmation", "event"],
)
def test_a_late_write_derives_only_the_claims_around_it(sqlite_memory, monkeypatch, stored, new):
    triple = {"subject": "Mara", "relation": "lives_in", "object": "Lyon"}
    sqlite_memory.add_facts(triple | stored(number) for number in range(300))
    derived = []
    with monkeypatch.context() as patch:
        patch.setattr("graphmem.timeline.derive.state", lambda row, r: derived.append(row) or state(row, r))
        sqlite_memory.add_fact(**triple | new)
    assert len(derived) < 40
    assert sqlite_memory.check().problems == []
