"""Feedback, expiry, consolidation and pruning."""

from datetime import UTC, datetime, timedelta

import pytest

from graphmem import GraphmemError


class Calendar:
    now = datetime(2025, 1, 1, tzinfo=UTC)

    def __call__(self):
        return self.now


@pytest.fixture
def calendar():
    return Calendar()


@pytest.fixture
def memory(open_memory, calendar):
    return open_memory(clock=calendar, extractors=[])


def ids(memory, query, **options):
    return [hit.item.id for hit in memory.recall(query, **options).episodes]


def test_feedback_moves_an_episode_down_and_up_again(memory):
    memory.observe("The printer jams with thick paper.", session="a")
    memory.observe("The printer jams with damp paper.", session="b")
    first, second = ids(memory, "why does the printer jam")
    for _ in range(2):
        memory.feedback(first, False)
    assert ids(memory, "why does the printer jam", limit=1) == [second]
    for _ in range(3):
        memory.feedback(first, True)
    assert ids(memory, "why does the printer jam") == [first, second]


def test_feedback_moves_facts_and_lessons(sqlite_memory):
    for drink in ("tea", "cocoa"):
        sqlite_memory.add_fact("Mara", "likes", drink)
        sqlite_memory.lessons.add(f"Bring {drink} to the meeting.", task="Prepare a meeting")
    for search in (
        lambda: sqlite_memory.recall("What does Mara like?").facts,
        lambda: sqlite_memory.lessons.search("Prepare a meeting"),
    ):
        first, second = search()
        sqlite_memory.feedback(first, False)
        sqlite_memory.feedback(second, True)
        assert [hit.item.id for hit in search()] == [second.item.id, first.item.id]
    with pytest.raises(GraphmemError, match="No episode or fact"):
        sqlite_memory.feedback("nothing", True)


def test_an_episode_leaves_recall_when_it_expires_unless_it_is_pinned(memory, calendar):
    note = memory.observe("The lift is out of order.").episode.id
    memory.expire(note, "2025-01-05")
    assert ids(memory, "lift") == [note]
    calendar.now += timedelta(days=5)
    assert ids(memory, "lift") == []
    assert ids(memory, "lift", as_of="2025-01-03") == [note]
    memory.pin(note)
    assert ids(memory, "lift") == [note]


def test_repeats_are_folded_and_come_back_if_the_kept_one_is_forgotten(memory):
    texts = ["The backup runs at 02:00.", "FYI: the backup runs at 02:00!", "The backup runs at 03:00."]
    old, new, other = (memory.observe(text).episode.id for text in texts)
    assert memory.consolidate().duplicates == {old: new}
    assert set(ids(memory, "backup")) == {new, other}
    memory.forget(new)
    assert set(ids(memory, "backup")) == {old, other}


def test_a_folded_repeat_is_still_found_by_a_filter(memory):
    full = memory.observe("The deploy key is stored in the team vault.", session="a").episode.id
    short = memory.observe("The deploy key is in the team vault.", session="b").episode.id
    assert memory.consolidate().duplicates == {full: short}
    assert (ids(memory, "deploy key"), ids(memory, "deploy key", session="a")) == ([short], [full])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"text": "I do like olives."}, {"text": "I do not like olives."}),
        ({"text": "I work at the mill."}, {"text": "I worked at the mill."}),
        ({"text": "I quit my job at the old mill."}, {"text": "I almost quit my job at the old mill."}),
        ({"text": "Ana pays Ivo."}, {"text": "Ivo pays Ana."}),
        ({"text": "I like olives.", "speaker": "Ana"}, {"text": "I like olives.", "speaker": "Ivo"}),
        ({"text": "I ran today.", "at": "2024-05-01"}, {"text": "I ran today.", "at": "2024-05-02"}),
    ],
)
def test_near_texts_with_different_meanings_are_not_folded(sqlite_memory, one, other):
    sqlite_memory.observe_many([{"role": "assistant", **one}, {"role": "assistant", **other}])
    assert sqlite_memory.consolidate().duplicates == {}


def test_only_idle_and_unimportant_episodes_fade_and_use_revives_them(memory, calendar):
    idle, pinned, praised, recalled = (
        memory.observe(text).episode.id
        for text in ("Lunch was soup.", "Keep this.", "Useful tip.", "The safe is behind the painting.")
    )
    memory.pin(pinned)
    memory.feedback(praised, True)
    calendar.now += timedelta(days=100)
    assert ids(memory, "where is the safe", limit=1) == [recalled]

    assert memory.consolidate().faded == [idle]
    assert memory.recall("soup for lunch").episodes[0].signals["feedback"] < 0
    memory.consolidate()
    assert "feedback" not in memory.recall("soup for lunch").episodes[0].signals


def test_profiles_reflections_communities_and_conflicts(memory):
    rows = "Mara works_at Norvik,Mara lives_in Ghent,Ivo works_at Norvik,Zoe drives Saab,Zoe drives Fiat"
    keys = ("subject", "relation", "object")
    memory.add_facts(
        [dict(zip(keys, row.split(), strict=True), valid_from="2020") for row in rows.split(",")]
    )
    memory.add_fact("Mara", "speaks", "Dutch")
    report = memory.consolidate()

    [profile] = report.profiles
    assert "Mara lives in Ghent" in profile.text
    assert {memory.get(id).subject for id in profile.metadata["facts"]} == {"Mara"}
    assert {"Zoe", "Saab"} in [set(group) for group in report.communities]
    assert [fact.object for fact in report.conflicts] == ["Fiat"]
    before = memory.stats()
    assert (memory.consolidate().profiles, memory.stats()) == ([profile], before)


def test_a_reflection_ties_a_community_together(sqlite_memory):
    for name in ("Ana", "Ivo", "Mara"):
        sqlite_memory.add_fact(name, "works_at", "Norvik")
    [reflection] = sqlite_memory.consolidate().reflections
    assert len(reflection.metadata["facts"]) == 3 and reflection.metadata["entities"][0] == "Norvik"


def test_a_profile_is_erased_with_its_evidence_and_rewritten_when_facts_change(memory, calendar):
    memory.add_facts([{"subject": "Mara", "relation": "likes", "object": thing} for thing in ("tea", "figs")])
    before = memory.stats()
    secret = memory.add_fact("Mara", "lives_in", "Zanzibar")
    memory.feedback(secret, True)
    assert "Zanzibar" in memory.consolidate().profiles[0].text
    memory.forget(secret)
    assert memory.stats() == before

    for city in ("Porto", "Ghent"):
        calendar.now += timedelta(days=1)
        memory.add_fact("Mara", "lives_in", city)
        assert "Profile" not in memory.context("Who is Mara?")
        memory.consolidate()
    [profile] = [episode for episode in memory.episodes() if episode.kind == "profile"]
    assert "Ghent" in profile.text and "Porto" not in profile.text
    assert "Profile" in memory.context("Who is Mara?")


def test_prune_is_a_dry_run_and_spares_pins_and_last_evidence(memory):
    chat, pinned = (memory.observe(text).episode.id for text in ("Small talk.", "Keep this."))
    first, second = (memory.add_fact("Mara", "lives_in", "Ghent").episode.id for _ in range(2))
    memory.add_fact("Mara", "likes", "olives")
    ending = memory.end_fact("Mara", "likes", "olives").episode.id
    memory.pin(pinned)
    for id in (chat, pinned, first, second, ending):
        memory.expire(id, "2024")
    before = memory.stats()

    plan = memory.prune()
    assert (plan.episodes, set(plan.spared), memory.stats()) == (
        [chat, second],
        {pinned, first, ending},
        before,
    )
    assert memory.prune(dry_run=False).episodes == plan.episodes
    assert [fact.object for fact in memory.facts()] == ["Ghent"]
    assert not {chat, second} & {episode.id for episode in memory.episodes()}


def test_prune_spares_what_a_pinned_lesson_or_a_standing_decision_rests_on(sqlite_memory):
    run = sqlite_memory.runs.start("Deploy")
    step = run.step(tool="deploy", error="no")
    run.finish(False)
    sqlite_memory.pin(sqlite_memory.lessons.all()[0])
    deciding = sqlite_memory.runs.start("Plan")
    deciding.decide("Postgres", topic="database")
    sqlite_memory.expire(deciding, "2020")
    pruning = sqlite_memory.prune(older_than=timedelta(0), dry_run=False)
    assert (pruning.episodes, set(pruning.spared)) == ([], {step.id, deciding.id})


def test_a_dry_run_lists_what_would_go_with_an_episode(sqlite_memory):
    run = sqlite_memory.runs.start("Deploy")
    step = run.step(tool="deploy", error="no")
    run.finish(False)
    plan = sqlite_memory.prune(older_than=timedelta(0))
    assert (plan.episodes, plan.derived) == ([step.id], [sqlite_memory.lessons.all()[0].id])
