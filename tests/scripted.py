"""An extractor that reads claims spelled out as JSON, for tests of what happens after extraction."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

from graphmem.extraction import Claim, Mention
from graphmem.model.arguments import read_bound


class Scripted:
    def extract(self, episode, context):
        for line in episode.text.splitlines():
            if line.startswith("{"):
                fields = json.loads(line)
                times = {
                    key: read_bound(fields[key], UTC) for key in ("valid_from", "valid_to") if fields.get(key)
                }
                yield Mention(**fields) if "name" in fields else Claim(**fields | times)


def script(*findings):
    return "\n".join(json.dumps(finding, ensure_ascii=False) for finding in findings)


def ticking(start="2026-01-01", step=timedelta(seconds=1)):
    """A clock that moves on each time it is read."""
    ticks = count()
    return lambda: datetime.fromisoformat(start).replace(tzinfo=UTC) + next(ticks) * step


def lines(facts):
    return [str(fact) for fact in facts]


class Inquisitive(Scripted):
    """Asks the memory all that a reader of text would, and keeps the answers."""

    def __init__(self):
        self.answers = []

    def extract(self, episode, context):
        findings = list(super().extract(episode, context))
        written = [getattr(each, field, None) for each in findings for field in ("name", "subject", "object")]
        speaker = episode.speaker or "user"
        known = context.known([speaker, *filter(None, written)])
        recent = context.recent()
        edges = {name: context.edges(name) for name in known}
        far = [end.name for edge in edges.get(speaker, ())[:3] for end in (edge.subject, edge.object)]
        edges |= {name: context.edges(name) for name in {*far, *(e.name for e in recent[:3])} - edges.keys()}
        self.answers.append((known, recent, edges))
        return findings
