"""Blocks, and optimising one."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem import GraphmemError


def test_every_version_is_kept_and_can_be_read_as_of_its_time(memory):
    memory.blocks.set("user", "Likes tea.", at="2024-01-01")
    memory.blocks.append("user", "Has a cat.", at="2024-02-01")
    memory.blocks.replace("user", "tea", "coffee", at="2024-03-01")

    assert memory.blocks.get("user").text == "Likes coffee.\nHas a cat."
    assert memory.blocks.get("user", as_of="2024-02-15").text == "Likes tea.\nHas a cat."
    assert [block.version for block in memory.blocks.history("user")] == [1, 2, 3]
    with pytest.raises(GraphmemError, match="no block"):
        memory.blocks.get("user", as_of="2023")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda blocks: blocks.append("plan", "and much more"), "limit is 12"),
        (lambda blocks: blocks.set("plan", "x" * 13), "limit is 12"),
        (lambda blocks: blocks.replace("plan", "z", "y"), "0 times"),
        (lambda blocks: blocks.replace("plan", "go", "y"), "2 times"),
        (lambda blocks: blocks.replace("other", "go", "y"), "no block"),
        (lambda blocks: blocks.set("plan", "stop", if_version=0), "at version 1"),
        (lambda blocks: blocks.set("", "stop"), "empty"),
        (lambda blocks: blocks.rollback("plan"), "no earlier version"),
    ],
)
def test_a_bad_edit_changes_nothing(sqlite_memory, edit, message):
    block = sqlite_memory.blocks.set("plan", "go, go", limit=12)
    with pytest.raises(GraphmemError, match=message):
        edit(sqlite_memory.blocks)
    assert sqlite_memory.blocks.all() == [block]


def test_agents_that_edit_one_block_lose_no_edit(open_memory):
    def work(memory):
        for number in range(4):
            memory.blocks.append("board", f"{id(memory)} {number}")

    agents = [open_memory(agent=name) for name in ("ana", "ben", "cai")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(work, agents))
    versions = agents[0].blocks.history("board")
    assert len(set(versions[-1].text.splitlines())) == 12
    assert [block.version for block in versions] == list(range(1, 13))
    assert {block.agent for block in versions} == {"ana", "ben", "cai"}


def test_recall_shows_only_the_version_of_its_time(memory):
    memory.blocks.set("user", "The door code is 1111.", at="2024-01-01")
    memory.blocks.set("user", "The door code is 2222.", at="2024-02-01")
    assert [hit.item.text for hit in memory.recall("door code").episodes] == ["user: The door code is 2222."]
    then = memory.recall("door code", as_of="2024-01-15")
    assert [hit.item.text for hit in then.episodes] == ["user: The door code is 1111."]


def test_forgetting_a_version_erases_those_that_repeat_it(sqlite_memory):
    sqlite_memory.blocks.set("user", "Likes tea.")
    secret = sqlite_memory.blocks.append("user", "Owes Zanzibar money.")
    sqlite_memory.blocks.append("user", "Has a cat.")
    sqlite_memory.forget(secret.id)
    assert [block.text for block in sqlite_memory.blocks.history("user")] == ["Likes tea."]


def test_a_proposal_is_kept_only_if_it_scores_higher_and_can_be_rolled_back(sqlite_memory):
    blocks, run = sqlite_memory.blocks, sqlite_memory.runs.start("Answer the customer")
    blocks.set("rules", "Be kind.")
    run.finish(False, feedback="Quote the order number")

    assert not blocks.optimize("rules", lambda text: -len(text), runs=[run]).kept
    assert blocks.get("rules").version == 1
    proposal = blocks.optimize("rules", lambda text: "order number" in text, runs=[run])
    assert (proposal.kept, proposal.baseline, proposal.score) == (True, 0, 1)
    assert blocks.get("rules").text == proposal.text
    assert blocks.rollback("rules").text == "Be kind."


def test_a_proposal_never_overwrites_an_edit_made_while_it_was_scored(sqlite_memory):
    def evaluate(text):
        sqlite_memory.blocks.set("rules", "Edited meanwhile.")
        return len(text)

    sqlite_memory.blocks.set("rules", "Be kind.")
    with pytest.raises(GraphmemError, match="was edited"):
        sqlite_memory.blocks.optimize("rules", evaluate, feedback=["Be brief."])
    assert sqlite_memory.blocks.get("rules").text == "Edited meanwhile."


def test_blocks_are_paged_and_removed_with_every_version(memory):
    for label, text in [("rules", "Ask first."), ("plan", "Ship."), ("rules", "Never ask.")]:
        memory.blocks.set(label, text)
    assert [block.label for block in memory.blocks.all(limit=1, offset=1)] == ["plan"]
    memory.blocks.remove("rules")
    assert [episode.text for episode in memory.episodes()] == ["plan: Ship."]
    with pytest.raises(LookupError, match="no block 'rules'"):
        memory.blocks.remove("rules")
