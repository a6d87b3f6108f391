"""How well a passage's time fits the question's: when it was said, and the periods that it speaks of."""

from collections.abc import Sequence

import numpy as np

from graphmem.model.time import ALWAYS, FOREVER
from graphmem.retrieval.closeup import Closeup, run_best
from graphmem.retrieval.index import DAY, Floats
from graphmem.retrieval.intent import Intent
from graphmem.retrieval.pool import Pool
from graphmem.retrieval.ranker import Signals

_MONTH = 30.5 * DAY
_YEAR = 365.25 * DAY


def said_signals(pool: Pool, intent: Intent) -> Signals:
    """What the index knows of a candidate's time."""
    said, features, signals = pool.said, pool.features, Signals()
    if intent.wants & {"now", "last"}:
        age = said.max() - said
        signals["time.latest"] = 1 - age / max(age.max(), DAY)
    if intent.periods:
        starts, ends = np.array(intent.periods, float).T[:, :, None]
        early, late = (starts - said) / DAY, (said - ends) / DAY
        signals |= {
            "time.said": ((early <= 0) & (late < 0)).any(axis=0),
            # People tell of a thing in the days after it.
            "time.said_soon_after": ((late >= 0) / (1 + np.abs(late) / 7)).max(axis=0),
            "time.said_near": (1 / (1 + np.maximum(np.maximum(early, late), 0) / 3)).max(axis=0),
            "time.spans": ((features["speaks_from"] < ends) & (features["speaks_to"] > starts)).any(axis=0),
        }
    return signals


def spoken_signals(close: Closeup, asked: Sequence[tuple[int, int]]) -> Signals:
    """How the periods in a candidate, and in its neighbours, lie to those of the question."""
    if not asked or not len(close.periods):
        return {}
    # In "X, who led it from 1999 to 2008, won what in 2005?" the periods at the end are those asked about.
    each = [_against(close, *period) for period in asked[-2:]]
    return {name: np.add(each[0][name], each[-1][name], dtype=float) / 2 for name in each[0]}


def _bounded(start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """An open side says little, so "since 2011" is compared as the year from its start."""
    return np.where(start <= ALWAYS, end - _YEAR, start), np.where(end >= FOREVER, start + _YEAR, end)


def _against(close: Closeup, asked_from: int, asked_to: int) -> Signals:
    periods, owners = close.periods, close.period_owners
    first, last = _bounded(periods["start"].astype(float), periods["end"].astype(float))
    start, end = _bounded(np.array(asked_from, float), np.array(asked_to, float))
    unit = np.clip(end - start, DAY, _YEAR)
    off_start, off_end = np.abs(first - start), np.abs(last - end)
    shared = np.maximum(np.minimum(last, end) - np.maximum(first, start), 0)
    opens, closes = 1 / (1 + np.square(off_start / unit)), 1 / (1 + np.square(off_end / unit))
    near = 1 / (1 + off_start / unit / 5)
    names_by_sentence = run_best(close.rarity * close.named, close.sentences, close.size << 8)
    named = names_by_sentence[owners << 8 | periods["sentence"]]
    columns = {
        "speaks": shared > 0,
        "overlap": shared / np.maximum(np.maximum(last, end) - np.minimum(first, start), 1),
        "opens": opens,
        "closes": closes,
        "opens_exactly": (off_start < _MONTH) & (last - first < 1.5 * _MONTH),
        "range": opens * closes * (last - first > 1.1 * unit),
        "opens_named": opens * named,
        "earlier_named": near * (first <= start + unit / 2) * named,
        "earlier": near * (first <= start),
        "later": near * (first >= start),
    }
    best = run_best(np.array(list(columns.values()), float), owners, close.size)
    before, own, after = (dict(zip(columns, best[:, rows], strict=True)) for rows in close.rows)
    counts = np.bincount(owners, minlength=close.size)[close.rows[1]]
    return {f"time.{name}": values for name, values in own.items()} | {
        "time.both_ends": own["opens"] * own["closes"],
        "kind.periods": np.log1p(counts),
        # What a text dates holds until it gives another date.
        "time.carried": before["opens"] * (counts == 0),
        "time.closes_after": after["closes"],
        "time.between": before["earlier"] * after["later"],
    }
