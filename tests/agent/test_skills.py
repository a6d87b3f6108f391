"""Skills: versions, dependencies, validation and outcomes."""

import pytest

from graphmem import GraphmemError


def test_a_skill_is_found_by_meaning_in_its_newest_version(memory):
    memory.skills.add("shrink", "v1", description="Resize a photo to a smaller width")
    memory.skills.add("shrink", "v2")
    memory.skills.add("mail", "send()", description="Send an email with attachments")
    codes = [hit.item.code for hit in memory.skills.search("make a thumbnail of this image")]
    assert codes[0] == "v2" and "v1" not in codes


def test_a_version_that_starts_failing_yields_to_the_last_good_one(memory):
    skills = memory.skills
    skills.add("parse", "good", description="Parse a CSV file")
    skills.record("parse", ok=True)
    skills.add("parse", "untried")
    skills.add("parse", "bad")
    assert skills.record("parse", ok=False).code == "bad"
    assert skills.record("parse", ok=False, error=KeyError("id")).code == "good"
    assert skills.search("read a CSV")[0].item.code == "good"
    assert [(s.successes, s.failures, s.failing) for s in skills.history("parse")] == [
        (1, 0, False),
        (0, 0, False),
        (0, 2, True),
    ]
    assert skills.add("parse", "mended") == skills.get("parse")


@pytest.mark.parametrize(
    "validate", [lambda skill: False, lambda skill: compile(skill.code, "skill", "exec")]
)
def test_a_validator_gates_a_new_version(sqlite_memory, validate):
    sqlite_memory.skills.add("f", "x = 1")
    with pytest.raises(GraphmemError, match="was not stored"):
        sqlite_memory.skills.add("f", "x = = 2", validate=validate)
    assert sqlite_memory.skills.add("f", "x = 1").version == 1


def test_dependencies_come_first_and_must_exist_without_a_cycle(sqlite_memory):
    skills = sqlite_memory.skills
    skills.add("wood", "chop")
    skills.add("plank", "saw", depends_on=["wood"])
    skills.add("table", "join", depends_on=["plank", "wood"])
    assert [skill.name for skill in skills.resolve("table")] == ["wood", "plank", "table"]
    with pytest.raises(GraphmemError, match="no skill 'glue'"):
        skills.add("chair", "join", depends_on=["glue"])
    with pytest.raises(GraphmemError, match="themselves"):
        skills.add("wood", "burn", depends_on=["table"])


def test_stored_code_is_never_run(sqlite_memory, tmp_path):
    sqlite_memory.skills.add("touch", f"open({str(tmp_path / 'ran')!r}, 'w')", description="Make a file")
    assert "touch" in sqlite_memory.context("Make a file") and sqlite_memory.skills.resolve("touch")
    assert not (tmp_path / "ran").exists()


def test_skills_are_paged_and_removed_with_every_version_and_trial(memory):
    for name, code in [("fare", "return 1"), ("tax", "return 2"), ("fare", "return 3")]:
        memory.skills.add(name, code)
        memory.skills.record(name, ok=True)
    assert [skill.name for skill in memory.skills.all(offset=1)] == ["tax"]
    assert [skill.code for skill in memory.skills.history("fare", limit=1)] == ["return 1"]
    memory.skills.remove("fare")
    assert {episode.session for episode in memory.episodes()} == {"skill:tax"}
