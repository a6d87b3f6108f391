"""A memory as one HTML file that needs no server and no network. The page itself is in `page/`."""

import json
from base64 import b64encode
from datetime import tzinfo
from functools import partial
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from graphmem.explore.excerpt import Excerpt, among, ends, instant, nearest, read_excerpt
from graphmem.explore.quotes import Quote, quotes
from graphmem.ledger.desk import Desk
from graphmem.ledger.views import to_fact
from graphmem.model.arguments import When, read_count
from graphmem.model.fact import Entity
from graphmem.model.rows import FactRow
from graphmem.model.time import ALWAYS, FOREVER, micros, moment_at, offset_of
from graphmem.model.view import View

MOST_ENTITIES = 20_000
MOST_FACTS = 50_000
_MOST_QUOTES = 12
_LONGEST_QUOTE = 600

_PAGE = Path(__file__).parent / "page"
_STYLES = "theme frame graph panel"
# They are joined into one script, so each may use what those before it define.
_SCRIPTS = "elements memory scale sketch layout camera graph panel slider search main"


def view(
    desk: Desk, entity: Entity | str | None, hops: int, as_of: When | None, known_at: When | None
) -> View:
    opens_at, known = instant(desk, as_of, "as_of"), instant(desk, known_at, "known_at")
    excerpt = read_excerpt(desk, entity, read_count(hops, "hops"), known_at)
    facts = _fitting(excerpt)
    names = dict.fromkeys([*filter(None, [excerpt.centre]), *(name for fact in facts for name in ends(fact))])
    numbers = {name: number for number, name in enumerate(names)}
    evidence, clock = desk.view(partial(quotes, facts=facts)), partial(_wall_clock, desk.zone)
    data = {
        "namespace": desk.namespace,
        "now": clock(micros(desk.clock.now())),
        "opensAt": clock(opens_at),
        "knownAt": clock(known),
        "centre": numbers.get(excerpt.centre or ""),
        "leftOut": len(excerpt.facts) - len(facts),
        "symmetric": sorted({fact.relation_name for fact in facts if fact.relation in excerpt.symmetric}),
        "entities": [_entity(excerpt.entities.get(name) or Entity(name=name)) for name in names],
        "facts": [_fact(fact, numbers, evidence[fact.id], desk.zone) for fact in facts],
    }
    return View(_page(desk.namespace, data), len(names), len(facts), len(excerpt.facts) - len(facts))


def _fitting(excerpt: Excerpt) -> list[FactRow]:
    """What a browser can hold: the nearest entities, and their states before their newest events."""
    facts = excerpt.facts
    if len(excerpt.entities) > MOST_ENTITIES:
        facts = among(facts, nearest(facts, excerpt.centre, MOST_ENTITIES))
    ranked = sorted(facts, key=lambda fact: (excerpt.centre in ends(fact), fact.kind == "state"))
    kept = {fact.id for fact in ranked[-MOST_FACTS:]}
    return [fact for fact in facts if fact.id in kept]


def _wall_clock(zone: tzinfo, moment: int | None) -> float | None:
    """Milliseconds on the memory's own clock, so that the page shows the same dates in any time zone."""
    if moment is None or moment in (ALWAYS, FOREVER):
        return None
    try:
        offset = offset_of(moment_at(moment).astimezone(zone))
    except OverflowError:
        offset = 0
    shifted = moment + offset * 1_000_000
    return shifted / 1000 if shifted % 1000 else shifted // 1000


def _entity(entity: Entity) -> list[Any]:
    return [entity.name, entity.type, entity.aliases]


def _fact(row: FactRow, numbers: dict[str, int], evidence: list[Quote], zone: tzinfo) -> list[Any]:
    """A row, as `page/memory.js` reads it."""
    half = _MOST_QUOTES // 2
    shown = evidence if len(evidence) <= _MOST_QUOTES else evidence[:half] + evidence[-half:]
    return [
        row.id,
        numbers[row.subject_name],
        row.relation_name,
        numbers[row.object_name],
        row.kind,
        _wall_clock(zone, row.holds_from),
        _wall_clock(zone, row.holds_to),
        row.start is not None,
        to_fact(row).when,
        row.conflict,
        [quote._replace(sentence=_cut(quote.sentence)) for quote in shown],
        len(evidence) - len(shown),
    ]


def _cut(sentence: str) -> str:
    return sentence if len(sentence) <= _LONGEST_QUOTE else sentence[: _LONGEST_QUOTE - 1] + "…"


def _page(title: str, data: dict[str, Any]) -> str:
    style = "\n".join(_source(f"{name}.css") for name in _STYLES.split())
    script = "\n".join(_source(f"{name}.js") for name in _SCRIPTS.split())
    return Template(_source("page.html")).substitute(
        title=escape(title),
        # Even if some text did become markup, the browser would run none of it and fetch nothing.
        policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
        style=style,
        script=script,
        # Without "<", no name can close the element that holds the data.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _source(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
