"""Short ways to write claims, and a strategy that draws hard ones."""

from datetime import UTC
from itertools import count

from hypothesis import strategies as st

from graphmem.extraction.packs import load_packs
from graphmem.ledger.definitions import rules_of, with_packs
from graphmem.model.arguments import read_bound
from graphmem.model.rows import ClaimRow, NamespaceRow
from graphmem.model.time import Bound, micros, moment_at, offset_of
from graphmem.timeline.append import placed
from graphmem.timeline.derive import derive

RULES = rules_of(with_packs(NamespaceRow(), load_packs()))
_numbers = count(1)


def instant(time):
    return micros(read_bound(time, UTC).at)


def claim(kind, object, said, start=None, stop=None, *, relation="lives_in", subject="mara", place=0, **more):
    number = next(_numbers)
    for side, time in (("start", start), ("stop", stop)):
        if time:
            at, precision = read_bound(time, UTC)
            more |= {side: micros(at), f"{side}_precision": precision, f"{side}_offset": offset_of(at)}
    episode = more.pop("episode", f"e{number}")
    row = ClaimRow(
        f"c{number}", episode, place, kind, subject, relation, object, instant(said), number, **more
    )
    return placed(row)


def holds(object, said, until=None, **more):
    return claim("holds", object, said, None, until, **more)


def starts(object, start, said="2026-01-01", **more):
    return claim("starts", object, said, start, **more)


def since(object, start, said, **more):
    return claim("since", object, said, start, **more)


def during(object, start, stop, said="2026-01-01", **more):
    return claim("during", object, said, start, stop, **more)


def ends(object, stop=None, said="2026-01-01", **more):
    return claim("ends", object, said, None, stop, **more)


def shown(at, precision, offset):
    """A bound at its precision; one that was moved inside its period as "after <day>"."""
    if at is None:
        return None
    moment = moment_at(at, offset)
    if moment.microsecond:
        return f"after {moment.date()}"
    return str(Bound(moment, "day" if precision == "instant" else precision))


def intervals(claims, relation=None):
    """(object, from, to) of each fact that stands, oldest first."""
    return [
        (
            f.object,
            shown(f.start, f.start_precision, f.start_offset),
            shown(f.stop, f.stop_precision, f.stop_offset),
        )
        for f in sorted(derive(claims, RULES), key=lambda f: (f.holds_from, f.holds_to, f.object))
        if f.conflict != "lost" and relation in (None, f.relation)
    ]


# Few values and crowded dates, so that claims collide.
DAYS = [
    f"{year}-{month}-{day}" for year in (2020, 2021, 2022) for month in ("01", "05") for day in ("01", "09")
]
TIMES = [*DAYS, "2020", "2021", "2022", "2020-05", "2021-01", "2021-05", "2022-05", "2021-05-09T12:00+02:00"]
RELATIONS = [
    "lives_in",
    "works_at",
    "has_role",
    "likes",
    "dislikes",
    "married_to",
    "friend_of",
    "born_in",
    "uses",
]
PLAIN = ["holds", "starts", "since", "during", "ends", "happened", "denies"]
KINDS = [*PLAIN, *PLAIN, "cancels", "corrects", "retracts"]


@st.composite
def claims(draw, relations=RELATIONS, kinds=KINDS, said=DAYS, times=TIMES):
    kind = draw(st.sampled_from(kinds))
    time = st.sampled_from(times)
    start = stop = None
    if kind in ("since", "during"):
        start = draw(time)
    elif kind in ("starts", "happened", "corrects"):
        start = draw(st.none() | time)
    if kind == "during":
        start, stop = sorted((start, draw(time)), key=instant)
    elif kind in ("ends", "holds"):
        stop = draw(st.none() | time)
    bare = kind in ("ends", "cancels", "retracts") and kinds is KINDS
    return claim(
        kind,
        draw(st.sampled_from(["a", "b", "c", *([""] if bare else [])])),
        draw(st.sampled_from(said)),
        start,
        stop,
        relation=draw(st.sampled_from(relations)),
        subject=draw(st.sampled_from(["mara", "mara", "mara", "a"])),
        place=draw(st.integers(0, 1)),
    )


FAMILIES = [
    ["lives_in"],
    ["works_at", "has_role"],
    ["likes", "dislikes"],
    ["married_to"],
    ["friend_of"],
    ["born_in"],
    ["uses"],
]


def timelines(**options):
    """Lists of claims about one family of relations."""
    return st.sampled_from(FAMILIES).flatmap(lambda family: st.lists(claims(family, **options), max_size=9))
