"""What the fixture was told: every kind of row, in two namespaces."""

from datetime import UTC

from graphmem.extraction import Claim, Mention
from graphmem.model.arguments import read_bound

PEOPLE, AGENT = NAMESPACES = ("format-people", "format-agent")


def _claim(subject, relation, object, kind="holds", start=None, **more):
    start = start and read_bound(start, UTC)
    return Claim(subject=subject, relation=relation, object=object, kind=kind, valid_from=start, **more)


READINGS = {
    "I work at Norvik and live in Porto.": [
        _claim("Mara", "works_at", "Norvik"),
        _claim("Mara", "lives_in", "Porto"),
    ],
    "My sister is Inês Brandt.": [
        Mention(name="Inês Brandt", type="person", nouns=("sister",), short_forms=("Inês",)),
        _claim("Mara", "sibling_of", "Inês Brandt"),
    ],
    "She adopted a cat, Miso.": [_claim("Inês Brandt", "has_pet", "Miso", "starts", depends_on=("sister",))],
    "Inês drives a Volvo.": [_claim("Inês", "drives", "Volvo")],
    "Sorry, I meant a Saab.": [_claim("Inês", "drives", "Saab", "corrects", replaces="Volvo")],
    "I moved to Ghent last month.": [_claim("Mara", "lives_in", "Ghent", "starts", "2024-05")],
    '{"ticket": "T-1", "status": "open"}': [_claim("T-1", "has_status", "open")],
}


class ByHeart:
    """Reads the story the same way whatever becomes of the real extractor."""

    def extract(self, episode, context):
        return READINGS.get(episode.text, ())


def tell_people(memory):
    chat = {"speaker": "Mara", "session": "chat", "source": "phone"}
    memory.observe("I work at Norvik and live in Porto.", at="2023-02-10T09:00+01:00", id="first", **chat)
    memory.observe("My sister is Inês Brandt.", at="2023-03-01", id="sister", **chat)
    memory.observe("She adopted a cat, Miso.", at="2023-03-02", id="cat", metadata={"mood": "glad"}, **chat)
    memory.observe("Inês drives a Volvo.", at="2023-03-03", id="car", **chat)
    memory.observe("Sorry, I meant a Saab.", at="2023-03-04", id="correction", **chat)
    memory.observe("Shall I book the dentist?", role="assistant", at="2023-03-05", id="offer", session="chat")
    memory.observe("I moved to Ghent last month.", at="2024-06-12", id="moved", **chat)
    memory.observe({"ticket": "T-1", "status": "open"}, at="2024-06-13", id="record")
    memory.observe(
        "Logbook\n" + "The harbour was calm. " * 33 + "A walrus slept there.", at="2024-07", id="log"
    )

    memory.define("keeps", single=True)
    memory.add_fact("Ivo", "keeps", "bees", valid_from="2015", at="2024-08-01")
    memory.add_fact("Ivo", "keeps", "goats", valid_from="2019-05", at="2024-08-02")
    memory.add_fact("Ivo", "keeps", "hens", valid_from="2019-05", at="2024-08-03")
    memory.add_fact("Ivo", "lives_in", "NYC", valid_from="2010", valid_to="2014", at="2024-08-04")
    memory.add_fact("Ivo", "visited", "東京", happened_at="2018-04-02", at="2024-08-05")
    memory.end_fact("Ivo", "works_at", "Halden", valid_to="2012", at="2024-08-06")
    memory.retract(memory.add_fact("Mara", "likes", "liquorice", at="2024-08-07").started[0])
    memory.merge("NYC", "New York")
    memory.forget(memory.add_fact("Mara", "lives_in", "Lyon", at="2024-09-01"))
    memory.feedback("moved", True)
    memory.pin("first")
    memory.expire("offer", "2024-01-01")


def tell_agent(memory):
    memory.blocks.set("rules", "Confirm before you pay.", limit=500)
    memory.blocks.append("rules", "Quote prices in euros.")
    schema = {"type": "object", "properties": {"train": {"type": "string"}}, "required": ["train"]}
    memory.tools.register(
        [
            {"name": "book", "description": "Reserve a seat on a train", "parameters": schema},
            {"name": "forecast", "description": "Tell tomorrow's weather"},
        ]
    )
    memory.tools.record("book", task="Get me to Ghent by rail", ok=True)
    run = memory.runs.start("Book a train to Ghent.", id="trip")
    run.extend([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Before noon."}])
    run.step("Try the direct one.", tool="book", arguments={"train": "IC-1832"}, error="sold out")
    run.decide("IC-2210", "it arrives by 11:40", rejected=["the bus"], topic="train")
    run.step(tool="book", arguments={"train": "IC-2210"}, result={"ticket": "TK-90412"}, seconds=0.4)
    run.finish(True, answer="You are on the IC-2210.")
    lesson = memory.lessons.add("Hotels fill up during the festival.", task="Find a hotel")
    memory.feedback(lesson, True)
    memory.skills.add("fare", "def fare(km):\n    return 2 + 0.15 * km", description="Estimate a price")
    memory.skills.record("fare", ok=True)
