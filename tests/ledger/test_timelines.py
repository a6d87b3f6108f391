"""Facts over time, through the public calls."""

import os
import time
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import permutations

import pytest

from graphmem import GraphmemError
from tests.scripted import lines, ticking


def objects(facts):
    return [fact.object for fact in facts]


def test_only_a_single_valued_relation_ends_its_old_value(memory):
    memory.add_fact("Mara", "works_at", "Norvik", at="2024-01-10")
    memory.add_fact("Mara", "administers", "Norvik's wiki", at="2024-03-10")
    memory.add_fact("api", "uses", "cache", at="2024-01-10")
    memory.add_fact("cache", "uses", "Redis", at="2024-03-10")
    memory.add_fact("api", "uses", "Postgres", at="2024-04-10")
    assert len(memory.facts()) == 5


def test_a_return_is_a_second_interval(memory):
    memory.add_fact("Ivo", "works_on", "Atlas", valid_from="2024-01", valid_to="2024-03")
    memory.add_fact("Ivo", "works_on", "Atlas", valid_from="2024-09")
    assert [fact.when for fact in memory.history("Ivo")] == ["2024-01 to 2024-03", "from 2024-09"]
    assert [len(memory.facts("Ivo", as_of=day)) for day in ("2024-02-01", "2024-06-01", "2024-09-01")] == [
        1,
        0,
        1,
    ]


def test_a_receipt_says_what_started_ended_and_was_confirmed(memory):
    memory.add_fact("Mara", "lives_in", "Porto", at="2023-02-10")
    again = memory.add_fact("Mara", "lives_in", "Porto", at="2023-08-01")
    moved = memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2024-05")
    assert str(again) == "confirmed Mara lives_in Porto, from 2023-02-10"
    assert (
        str(moved)
        == "started Mara lives_in Ghent, from 2024-05; ended Mara lives_in Porto, 2023-02-10 to 2024-05"
    )


def test_each_receipt_of_a_batch_has_its_own_effects(memory):
    rows = [("Porto", "2020"), ("Ghent", "2022"), ("Ghent", "2023")]
    receipts = memory.add_facts(
        {"subject": "Mara", "relation": "lives_in", "object": city, "valid_from": year} for city, year in rows
    )
    effects = [[(effect, fact.object) for effect, fact in receipt.effects()] for receipt in receipts]
    assert effects == [
        [("started", "Porto")],
        [("started", "Ghent"), ("ended", "Porto")],
        [("confirmed", "Ghent")],
    ]


def test_why_quotes_what_started_confirmed_and_ended_a_fact(memory):
    memory.observe("Nice day. I like olives.", speaker="Mara", at="2023-01-01")
    memory.add_fact("Mara", "likes", "olives", at="2023-06-01")
    (fact,) = memory.observe("I no longer like olives.", speaker="Mara", at="2024-01-01").ended
    assert [(e.effect, e.sentence, e.speaker) for e in memory.why(fact.id)] == [
        ("started", "I like olives.", "Mara"),
        ("confirmed", "Mara likes olives.", None),
        ("ended", "I no longer like olives.", "Mara"),
    ]


def test_the_order_of_arrival_changes_no_interval(memory):
    writes = [
        lambda m: m.observe("I work at Norvik.", speaker="Mara", at="2022-01-10"),
        lambda m: m.observe("I left Norvik yesterday.", speaker="Mara", at="2024-03-10"),
        lambda m: m.add_fact("Mara", "works_at", "Tarn", valid_from="2026-02", at="2026-03-01"),
    ]
    for number, order in enumerate(permutations(writes)):
        scoped = memory.scope(f"{memory.namespace}-{number}")
        for write in order:
            write(scoped)
        assert lines(scoped.history()) == [
            "Mara works_at Norvik, 2022-01-10 to 2024-03-09",
            "Mara works_at Tarn, from 2026-02",
        ]


def test_every_field_survives_reopening(open_memory):
    first = open_memory(timezone="Asia/Tokyo")
    details = {"speaker": "Mara", "role": "user", "session": "s1", "source": "chat", "id": "m1"}
    metadata = {"nested": {"list": [1, "two", None, 3.5, {"deep": True}]}, "null": None}
    said = first.observe("I live in Porto.", at="2023-02-10T18:00", metadata=metadata, **details)
    added = first.add_fact("Mara", "studies_at", "Keio", valid_from="2015-04", valid_to="2019", source="cv")
    first.close()

    memory = open_memory()
    assert memory.get("m1") == said.episode == memory.episodes()[0] == memory.recall("Porto").episodes[0].item
    assert said.episode.model_dump().items() >= {**details, "metadata": metadata}.items()
    assert memory.get("m1").at.isoformat() == "2023-02-10T18:00:00+09:00"
    (fact,) = added.started
    assert memory.get(fact.id) == fact == memory.history()[0] == memory.facts(as_of="2016")[0]
    assert memory.changes(added.episode.recorded_at).started == [fact]
    assert memory.graph("2016").edges["Mara", "Keio", fact.id]["valid_to"] == fact.valid_to
    stored = memory.get(fact.id)
    assert (stored.valid_from.isoformat(), stored.from_precision) == ("2015-04-01T00:00:00+09:00", "month")
    assert (stored.valid_to.isoformat(), stored.to_precision) == ("2019-01-01T00:00:00+09:00", "year")
    assert (stored.recorded_at, stored.episode_ids) == (added.episode.recorded_at, [added.episode.id])


def test_an_old_observation_gets_no_time_from_today(memory):
    (fact,) = memory.observe("I live in Porto.", speaker="Mara", at="2021-04-01").started
    assert (fact.valid_from.year, fact.valid_to) == (2021, None)
    assert fact.recorded_at.year > 2021


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the host's zone cannot be set on this system")
@pytest.mark.parametrize("host_zone", ["UTC", "Pacific/Kiritimati", "America/Adak"])
def test_offsets_count_and_the_hosts_zone_does_not(memory, host_zone):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "TZ", host_zone)
        time.tzset()
        memory.add_fact("Mara", "works_at", "Norvik", valid_from="2024-05-03T18:00+09:00")
        held = [
            bool(memory.facts(as_of=t))
            for t in ("2024-05-03T09:30Z", "2024-05-03T08:59", datetime(2024, 5, 3, 9))
        ]
    time.tzset()
    assert held == [True, False, True]


@pytest.mark.parametrize(
    ("given", "precision", "expected"),
    [
        ("2019", "year", "2019-01-01T00:00:00+01:00"),
        ("2019-07", "month", "2019-07-01T00:00:00+02:00"),
        (date(2019, 7, 3), "day", "2019-07-03T00:00:00+02:00"),
        (
            datetime(2019, 7, 3, 8, tzinfo=timezone(timedelta(hours=-5))),
            "instant",
            "2019-07-03T08:00:00-05:00",
        ),
        ("0001-01-01T00:00+14:00", "instant", "0001-01-01T00:00:00+14:00"),
        ("9999-12-31", "day", "9999-12-31T00:00:00+01:00"),
    ],
)
def test_a_time_keeps_its_precision_and_offset(open_memory, given, precision, expected):
    memory = open_memory(timezone="Europe/Berlin")
    memory.add_fact("a", "r", "b", valid_from=given)
    assert [(f.from_precision, f.valid_from.isoformat()) for f in memory.history()] == [(precision, expected)]


def test_a_fact_stops_being_current_when_the_clock_passes_its_end(open_memory):
    now = [datetime(2024, 1, 1, tzinfo=UTC)]
    memory = open_memory(clock=lambda: now[0])
    memory.add_fact("Mara", "works_at", "Norvik", valid_to="2024-06")
    memory.add_fact("Mara", "works_at", "Tarn", valid_from="2024-09")
    seen = []
    for month in (2, 7, 10):
        now[0] = datetime(2024, month, 1, tzinfo=UTC)
        seen.append(objects(memory.facts("Mara")))
    assert seen == [["Norvik"], [], ["Tarn"]]


def test_a_frozen_clock_dates_every_call_and_hides_none(open_memory):
    frozen = datetime(2024, 1, 1, tzinfo=UTC)
    memory = open_memory(clock=lambda: frozen)
    episodes = [memory.add_fact("Mara", "likes", drink).episode for drink in ("tea", "wine")]
    episodes.append(memory.end_fact("Mara", "likes", "tea").episode)
    assert objects(open_memory(clock=lambda: frozen).facts()) == ["wine"]
    assert {episode.at for episode in episodes} == {frozen}
    assert frozen == episodes[0].recorded_at < episodes[1].recorded_at < episodes[2].recorded_at


def test_undated_items_of_a_batch_are_said_in_order(memory):
    memory.add_facts(
        {"subject": "Mara", "relation": "lives_in", "object": c} for c in ("Porto", "Ghent", "Bern")
    )
    assert objects(memory.history()) == ["Porto", "Ghent", "Bern"]


def test_retracting_a_plan_does_not_revive_its_earlier_date(memory):
    memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2025-03", at="2025-01-01")
    memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2025-06", at="2025-02-01")
    memory.retract(*memory.history())
    assert memory.history() == []


def test_known_at_shows_what_was_believed_then(open_memory):
    memory = open_memory(clock=ticking())
    first = memory.add_fact("Mara", "lives_in", "Porto", valid_from="2020").episode.recorded_at
    second = memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2024").episode.recorded_at
    assert memory.history(known_at=first - timedelta(microseconds=1)) == []
    assert lines(memory.facts("Mara", known_at=first)) == ["Mara lives_in Porto, from 2020"]
    assert lines(memory.history(object="Porto", known_at=first)) == ["Mara lives_in Porto, from 2020"]
    assert lines(memory.history(object="Porto", known_at=second)) == ["Mara lives_in Porto, 2020 to 2024"]
    assert list(memory.graph(known_at=first)) == ["Mara", "Porto"]
    assert str(memory.changes(first, second)) == "started Mara lives_in Porto, from 2020"
    assert [effect for effect, _ in memory.changes(second).effects()] == ["started", "ended"]


def test_a_retracted_interval_was_never_true_but_was_believed(open_memory):
    memory = open_memory(clock=ticking())
    memory.add_fact("Mara", "lives_in", "Porto", valid_from="2020")
    wrong = memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2024")
    memory.end_fact("Mara", "lives_in", "Ghent", valid_to="2025")
    receipt = memory.retract(wrong.started[0])
    assert objects(receipt.retracted) == ["Ghent"]
    assert lines(memory.history()) == ["Mara lives_in Porto, from 2020"]
    assert objects(memory.facts(known_at=wrong.episode.recorded_at)) == ["Ghent"]
    assert [e.effect for e in memory.why(wrong.started[0])] == ["started", "ended", "retracted"]
    with pytest.raises(GraphmemError, match="retracted already"):
        memory.retract(wrong.started[0])
    memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2025-06")
    assert objects(memory.facts()) == ["Ghent"]


def test_a_symmetric_fact_is_found_from_either_end(memory):
    memory.add_fact("Mara", "married_to", "Ivo", valid_from="2015")
    memory.add_fact("Ana", "married_to", "Ivo", valid_from="2022")
    assert lines(memory.history("Ivo")) == [
        "Ivo married_to Mara, 2015 to 2022",
        "Ivo married_to Ana, from 2022",
    ]
    assert lines(memory.history(object="Mara")) == ["Ivo married_to Mara, 2015 to 2022"]
    assert lines(memory.facts("Ivo", "married_to", "Ana")) == ["Ivo married_to Ana, from 2022"]
    assert len(memory.history()) == 2


def test_existing_timelines_follow_a_definition_that_is_kept(open_memory):
    memory = open_memory()
    memory.add_fact("Ivo", "plays for", "Braga", valid_from="2015")
    memory.add_fact("Ivo", "Plays_For", "Gent", valid_from="2019")
    assert objects(memory.facts()) == ["Braga", "Gent"]
    memory.define("plays_for", single=True)
    assert objects(memory.facts()) == ["Gent"]
    other = open_memory()
    other.add_fact("Ivo", "plays_for", "Lyon", valid_from="2021")
    assert objects(other.facts()) == ["Lyon"]
    other.define("plays_for")
    assert objects(memory.facts()) == ["Braga", "Gent", "Lyon"]


def test_a_definition_outranks_the_packs(open_memory):
    open_memory().define("works_at", single=False)
    memory = open_memory()
    memory.add_facts(
        {"subject": "Ivo", "relation": "works_at", "object": firm} for firm in ("Norvik", "Tarn")
    )
    assert objects(memory.facts()) == ["Norvik", "Tarn"]


def test_conflicts_list_overlaps_and_losers(memory):
    memory.add_fact("Ivo", "lives_in", "Porto", valid_from="2015", valid_to="2019")
    memory.add_fact("Ivo", "lives_in", "Ghent", valid_from="2018", valid_to="2020")
    memory.add_fact("Mara", "lives_in", "Bern", valid_from="2015", at="2021-01-01")
    memory.add_fact("Mara", "lives_in", "Lyon", valid_from="2015", at="2020-01-01")
    assert [(f.object, f.conflict) for f in memory.conflicts()] == [
        ("Porto", "overlaps"),
        ("Ghent", "overlaps"),
        ("Lyon", "lost"),
    ]
    assert objects(memory.history("Mara")) == ["Bern"]


def test_an_event_is_in_history_but_never_current(memory):
    memory.add_fact("Mara", "visited", "Oslo", happened_at="2024-05")
    assert (memory.facts(as_of="2024-05-10"), lines(memory.history())) == (
        [],
        ["Mara visited Oslo, in 2024-05"],
    )


def test_an_event_may_lie_in_the_very_last_instant(memory):
    (event,) = memory.add_fact("a", "r", "b", happened_at="9999-12-31T23:59:59.999999").started
    assert event.valid_to == datetime.max.replace(tzinfo=UTC)


def test_lists_are_paged(memory):
    memory.add_facts({"subject": "a", "relation": "r", "object": f"o{n}", "at": f"202{n}"} for n in range(5))
    for call in (memory.facts, memory.history, memory.entities, memory.episodes):
        assert call(limit=2, offset=1) == call()[1:3]
        assert call(offset=4) == call()[4:]
        assert call(limit=0) == []


def test_the_id_of_any_supporting_claim_finds_the_fact(memory):
    memory.add_fact("Mara", "lives_in", "Porto", at="2020")
    between = memory.add_fact("Mara", "lives_in", "Ghent", at="2021")
    (second,) = memory.add_fact("Mara", "lives_in", "Porto", at="2022").started
    memory.forget(between)
    assert memory.get(second.id) == memory.history()[0] != second


def test_changes_and_evidence_are_paged_and_a_hit_stands_for_its_fact(memory):
    memory.add_fact("Mara", "lives_in", "Porto", valid_from="2020")
    memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2024")
    whole = memory.changes("2000").effects()
    assert [memory.changes("2000", limit=2, offset=n).effects() for n in (0, 2)] == [whole[:2], whole[2:]]
    [porto] = memory.recall("Mara's home", as_of="2021").facts
    assert [evidence.effect for evidence in memory.why(porto, offset=1)] == ["ended"]
    with pytest.raises(ValueError, match="is a fact"):
        memory.forget(porto)
    assert memory.retract(porto).retracted == [porto.item]
