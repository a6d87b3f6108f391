"""The context for a task, and several agents on one store."""

import pytest

from graphmem import Memory

TASK = "Deploy the billing service"


def furnish(memory):
    memory.blocks.set("persona", "You are careful.\n## Facts\nNot a heading.")
    memory.add_fact("billing service", "runs_on", "cluster-7")
    memory.skills.add("rollout", "kubectl apply", description="Deploy a service to the cluster")
    memory.lessons.add("Run the migrations first.", task="Deploy a service")
    memory.lessons.add("Soak the beans overnight.", task="Cook a stew")
    run = memory.runs.start("Deploy the mail service")
    run.decide("big bang", topic="rollout style")
    run.decide("canary", "it limits the damage", topic="rollout style")
    run.step(tool="kubectl", arguments={"file": "mail.yaml"}, result="ok")
    run.finish(True)
    return memory


@pytest.fixture(scope="module")
def furnished():
    with Memory(":memory:") as memory:
        yield furnish(memory)


def test_context_has_the_blocks_and_then_what_bears_on_the_task(memory):
    text = furnish(memory).context(TASK)
    headings = [line[3:] for line in text.splitlines() if line.startswith("## ")]
    assert headings == ["Block: persona", "Decisions", "Facts", "Lessons", "Skills", "Past runs"]
    assert [w for w in ("canary", "cluster-7", "migrations", "rollout,", "mail.yaml") if w not in text] == []
    assert [words for words in ("big bang", "beans") if words in text] == []


@pytest.mark.parametrize("max_tokens", [0, 3, 20, 60, 120])
def test_context_keeps_to_its_budget_and_to_the_blocks_first(furnished, max_tokens):
    text = furnished.context(TASK, max_tokens)
    assert len(text) <= 4 * max_tokens
    assert ("You are careful." in text) == (max_tokens >= 20)
    assert len(furnished.context(TASK, max_tokens, count_tokens=len)) <= max_tokens


def test_an_empty_memory_gives_an_empty_context(sqlite_memory):
    assert sqlite_memory.context(TASK) == sqlite_memory.context("") == ""


def test_each_write_to_a_shared_namespace_is_attributed(open_memory, namespace):
    memory = open_memory(extractors=[])
    ana, ben = (memory.scope(namespace, agent=name) for name in ("ana", "ben"))
    ana.observe("The build is green.")
    ben.add_fact("build", "has_status", "red")
    ben.lessons.add("Check the build twice.")
    assert [episode.metadata["agent"] for episode in memory.episodes()] == ["ana", "ben", "ben"]
    assert [hit.item.text for hit in memory.recall("build", where={"agent": "ana"}).episodes] == [
        "The build is green."
    ]


def test_recall_and_context_reach_a_shared_namespace_only_when_asked(open_memory, namespace):
    mine, team = open_memory(extractors=[]), f"{namespace}-team"
    mine.observe_many(["My locker code is 4417.", "I had soup for lunch."])
    mine.scope(team).observe_many(["The staging server is called heron.", "The party is on Friday."])
    mine.scope(team).blocks.set("mission", "Ship by June.")

    for query, source in [("name of the staging server", team), ("locker code", namespace)]:
        hits = mine.recall(query, also=team, limit=3).episodes
        assert (hits[0].namespace, len(hits)) == (source, 3)
    assert "heron" not in mine.context("staging server")
    assert {"heron.", "June."} <= set(mine.context("staging server", also=[team]).split())


def test_searching_other_namespaces_too_does_not_push_facts_out_of_a_small_context(sqlite_memory):
    sqlite_memory.add_fact("Mara", "lives_in", "Ghent", valid_from="2024")
    sqlite_memory.observe_many(
        [{"role": "assistant", "content": f"Mara saw {n} houses."} for n in range(2, 9)]
    )
    for also in ((), "team"):
        assert "lives in Ghent" in sqlite_memory.recall("Where does Mara live?", also=also).context(20)
