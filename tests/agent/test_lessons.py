"""Lessons from runs, from callers and from critics."""

import pytest

from graphmem import GraphmemError


def fail_to_deploy(memory, service):
    run = memory.runs.start(f"Deploy the {service} service to production")
    run.step(tool="build", result="ok")
    run.step(tool="deploy", arguments={"name": service}, error=f"migration {len(service)} is pending")
    run.finish(False)
    return run


def test_a_failed_run_leaves_a_lesson_that_similar_tasks_find(memory):
    fail_to_deploy(memory, "billing")
    [hit] = memory.lessons.search("Ship the search service to production")
    assert (
        hit.item.text == "Tried build(). deploy(name=billing) failed: migration 7 is pending. The run failed."
    )
    assert memory.lessons.search("Write a poem about autumn") == []


def test_repeats_strengthen_a_lesson_and_forgetting_one_takes_its_part_back(memory):
    first, second = fail_to_deploy(memory, "billing"), fail_to_deploy(memory, "mail")
    assert [(lesson.strength, lesson.runs) for lesson in memory.lessons.all()] == [(2, (first.id, second.id))]
    memory.forget(second.id)
    assert [(lesson.strength, "mail" in lesson.text) for lesson in memory.lessons.all()] == [(1, False)]


def test_a_later_success_adds_what_worked(sqlite_memory):
    run = sqlite_memory.runs.start(fail_to_deploy(sqlite_memory, "billing").task)
    run.step(tool="migrate", result="ok")
    run.step(tool="deploy", result="ok")
    run.finish(True)
    fail_to_deploy(sqlite_memory, "mail")
    [lesson] = sqlite_memory.lessons.all()
    assert lesson.text.endswith("What then worked: migrate(); deploy().")
    assert [h.item.id for h in sqlite_memory.recall("migration").episodes if h.item.kind == "lesson"] == [
        lesson.id
    ]


def test_a_run_that_recovers_says_how_and_a_clean_one_says_nothing(sqlite_memory):
    sqlite_memory.runs.start("Say hello").finish(True)
    run = sqlite_memory.runs.start("Book a table")
    run.step(tool="book", arguments={"day": "1/5"}, error="dates are ISO")
    run.step(tool="book", arguments={"day": "2025-05-01"}, result="booked")
    run.finish(True)
    assert list(map(str, sqlite_memory.lessons.all())) == [
        "book(day=1/5) failed: dates are ISO. Then book(day=2025-05-01) worked."
    ]


def test_the_same_advice_is_one_lesson_and_its_opposite_is_another(sqlite_memory):
    for text in ("Deploy on Fridays.", "Don't deploy on Fridays!", "Please do not deploy on a Friday."):
        sqlite_memory.lessons.add(text)
    assert [lesson.strength for lesson in sqlite_memory.lessons.all()] == [2, 1]


def test_a_lesson_is_erased_with_what_it_quotes(memory):
    run = memory.runs.start("Log in")
    step = run.step(tool="login", arguments={"password": "zanzibar"}, error="wrong password")
    run.finish(False)
    note = memory.add_fact("Ivo", "owes", "Zanzibar")
    memory.lessons.add("Never mention Zanzibar to Ivo.", evidence=[note])
    assert len(memory.lessons.all()) == 2
    memory.forget(step.id)
    memory.forget(note)
    assert memory.lessons.all() == []
    assert "zanzibar" not in str([episode.model_dump() for episode in memory.episodes()]).lower()


def test_refine_revises_until_every_critic_agrees_and_remembers_the_critiques(sqlite_memory):
    parts = {
        "draft": lambda task, lessons: " ".join(["Sorry.", *(lesson.split()[-1] for lesson in lessons)]),
        "critics": [
            lambda task, text: None if "refund" in text else "Offer a refund",
            lambda task, text: None if "date" in text else "Give the date",
        ],
        "revise": lambda task, text, objections: f"{text} {objections[0].split()[-1]}",
    }
    first = sqlite_memory.lessons.refine("Apologise for a late parcel", **parts)
    assert (first.text, first.accepted, len(first.drafts)) == ("Sorry. refund date", True, 3)
    assert [lesson.strength for lesson in sqlite_memory.lessons.all()] == [1, 1]
    assert len(sqlite_memory.lessons.refine("Apologise for a lost parcel", **parts).drafts) == 1


def test_refine_stops_after_its_rounds(sqlite_memory):
    parts = {"draft": lambda *_: "a", "critics": lambda *_: "No.", "revise": lambda _, text, __: text + "a"}
    refinement = sqlite_memory.lessons.refine("Please me", rounds=2, **parts)
    assert (refinement.text, refinement.accepted) == ("aaa", False)
    with pytest.raises(GraphmemError, match="llm"):
        sqlite_memory.lessons.refine("Please me")


def test_a_success_at_another_task_is_not_taken_for_the_answer(sqlite_memory):
    fail_to_deploy(sqlite_memory, "billing")
    run = sqlite_memory.runs.start("Describe the billing service in production")
    run.step(tool="read", result="ok")
    run.finish(True)
    assert ["worked" in lesson.text for lesson in sqlite_memory.lessons.all()] == [False]


def test_a_cure_by_another_call_is_named(sqlite_memory):
    run = sqlite_memory.runs.start("Deploy")
    run.step(tool="build", result="ok")
    run.step(tool="deploy", error="the token has expired")
    login = run.step(tool="login", result="ok")
    run.step(tool="deploy", result="ok")
    run.finish(True)
    [lesson] = sqlite_memory.lessons.all()
    assert lesson.text == "deploy() failed: the token has expired. After login(), deploy() worked."
    sqlite_memory.forget(login.id)
    assert sqlite_memory.lessons.all() == []


def test_forget_takes_a_run_or_a_whole_lesson(memory):
    first, *_ = [fail_to_deploy(memory, service) for service in ("billing", "mail", "search")]
    memory.forget(first)
    [hit] = memory.lessons.search("Deploy a service")
    assert (hit.item.strength, len(memory.runs.all())) == (2, 2)
    assert memory.forget(hit).episodes == 2
    assert (memory.lessons.all(), len(memory.runs.all())) == ([], 2)
