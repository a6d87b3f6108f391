"""What a memory of the story answers, as plain data."""

from pydantic_core import to_jsonable_python

from tests.format.story import AGENT, PEOPLE


def answers(memory):
    people, agent = memory.scope(PEOPLE), memory.scope(AGENT)
    found = {"people": _graph(people) | _searches(people), "agent": _graph(agent) | _agent_memory(agent)}
    return to_jsonable_python(found)


def _graph(memory):
    episodes, history = memory.episodes(), memory.history()
    return {
        "episodes": episodes,
        "facts": memory.facts(as_of="2027-01-01"),
        "history": history,
        "known_at": [list(map(str, memory.history(known_at=episode.recorded_at))) for episode in episodes],
        "why": [memory.why(fact) for fact in history],
        "conflicts": memory.conflicts(),
        "entities": memory.entities(),
    }


def _searches(memory):
    """Only what any sound ranking puts first, so that ranking can improve."""

    def best(query, **filters):
        return memory.recall(query, **filters).episodes[0].item.id

    return {
        "by word": best("walrus"),
        "by meaning": best("a new kitten"),
        "by metadata": best("news", where={"mood": "glad"}),
        "by session": sorted(hit.item.id for hit in memory.recall("Mara", session="chat").episodes),
        "by fact": str(memory.recall("Where does Mara work?").facts[0].item),
        "by alias": memory.history("Inês", "drives") + memory.history(object="NYC"),
    }


def _agent_memory(memory):
    (run,) = memory.runs.all()
    return {
        "blocks": memory.blocks.history("rules"),
        "run": [run.id, run.task, run.success, run.steps, run.turns, run.decisions],
        "lessons": memory.lessons.all(),
        "skills": memory.skills.all(),
        "tools": memory.tools.all(),
        "found": [
            memory.runs.similar("Get me a train to Bruges")[0].id,
            memory.lessons.search("Find a hotel room")[0].item.text,
            memory.skills.search("What is the price?")[0].item.name,
            memory.tools.search("I need a train ticket")[0].item.name,
        ],
    }
