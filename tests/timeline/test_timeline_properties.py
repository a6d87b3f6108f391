from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem.model.time import FOREVER
from graphmem.timeline.append import append, can_append, earliest
from graphmem.timeline.derive import derive
from tests.claims import DAYS, FAMILIES, PLAIN, RULES, TIMES, claims, holds, starts, timelines

thorough = settings(max_examples=400)


def meanings(facts):
    """Facts without their ids and evidence, which follow the order of recording."""
    return sorted(repr((fact[1:13], fact.conflict)) for fact in facts)


@thorough
@given(timelines(), st.randoms(use_true_random=False))
def test_the_order_of_claims_changes_nothing(told, random):
    assert derive(random.sample(told, len(told)), RULES) == derive(told, RULES)


@thorough
@given(timelines(), st.randoms(use_true_random=False))
def test_the_order_of_arrival_and_the_ids_change_no_interval(told, random):
    numbers = random.sample(range(len(told)), len(told))
    again = [claim._replace(id=f"x{n}", recorded=n) for claim, n in zip(told, numbers, strict=True)]
    assert meanings(derive(again, RULES)) == meanings(derive(told, RULES))


@thorough
@given(timelines())
def test_facts_are_well_formed(told):
    facts = derive(told, RULES)
    assert len({fact.id for fact in facts}) == len(facts)
    for fact in facts:
        assert fact.claims
        if fact.kind == "state" and fact.start is not None and fact.conflict != "lost":
            assert fact.holds_from < fact.holds_to
    for relation in ("lives_in", "works_at", "has_role", "born_in"):
        line = [f for f in facts if (f.subject, f.relation, f.kind) == ("mara", relation, "state")]
        assert sum(fact.holds_to == FOREVER for fact in line) <= 1


def later(times, years):
    return [f"{int(time[:4]) + years}{time[4:]}" for time in times]


@st.composite
def appends(draw):
    family = draw(st.sampled_from(FAMILIES))
    old = draw(st.lists(claims(family), max_size=7))
    years = draw(st.sampled_from([2, 3]))
    new = st.lists(claims(family, PLAIN, later(DAYS, years), later(TIMES, years)), min_size=1, max_size=3)
    return old, draw(new)


def test_the_append_short_cut_equals_the_full_function():
    taken = []

    @settings(max_examples=1500)
    @given(appends())
    def check(drawn):
        old, new = drawn
        if not can_append(new, RULES) or any(claim.reach >= earliest(new) for claim in old):
            return
        facts = derive(old, RULES)
        changed = append([fact for fact in facts if fact.stop is None], new, RULES)
        if changed is not None:
            taken.append(drawn)
            assert sorted([*(f for f in facts if f.stop is not None), *changed]) == derive(
                [*old, *new], RULES
            )

    check()
    assert len(taken) > 200


def test_consecutive_days_of_an_import_take_the_short_cut():
    assert starts("a", "2020-01-01").reach < earliest([starts("b", "2020-01-02")])
    assert holds("a", "2020-01-01T10:00").reach < earliest([holds("b", "2020-01-01T10:00:00.001")])
