"""What can be told of a candidate from the index alone. A signal's name starts with its family."""

import numpy as np

from graphmem.ledger.layouts import Records, Trait
from graphmem.retrieval.channels import standardized
from graphmem.retrieval.index import DAY, NONE, Floats, Mask
from graphmem.retrieval.pool import REACH, Pool
from graphmem.retrieval.probe import Probe
from graphmem.retrieval.ranker import Signals

OWN, BEFORE, AFTER = REACH, REACH - 1, REACH + 1
"""Rows of a window."""


def has(traits: Records, trait: int) -> Mask:
    found: Mask = traits & int(trait) != 0
    return found


def conversational(pool: Pool) -> float:
    """How far the candidates are turns of a conversation, from 0 for documents and notes to 1."""
    personal = has(pool.traits[OWN], Trait.PERSONAL | Trait.ASSISTANT) | (pool.speaker[OWN] != 0)
    answered = (_other_voice(pool) & (pool.seq != NONE)).any(axis=0)
    turns = answered | (personal & has(pool.traits[OWN], Trait.SESSION))
    share = np.count_nonzero(turns) / len(turns)
    # Not every turn shows that it is one, and some documents quote people.
    return float(min(max(2.5 * share - 0.5, 0), 1))


def _other_voice(pool: Pool) -> Mask:
    other: Mask = (pool.speaker != pool.speaker[OWN]) | has(pool.traits ^ pool.traits[OWN], Trait.ASSISTANT)
    return other


def _stands_alone(traits: Records) -> Mask:
    return has(traits, Trait.TITLED | Trait.CALL) & ~has(traits, Trait.SESSION)


def pool_signals(pool: Pool, probe: Probe) -> Signals:
    """Every signal that needs nothing from the store, but for those of time and of the graph."""
    keyword = pool.keyword / max(pool.keyword.max(), 0.2)
    vector, focus, typical = (standardized(cosines, cosines[OWN]) for cosines in pool.cosines)
    focus[pool.seq == NONE] = -1
    covered = probe.covered(pool.matched[OWN])
    signals: Signals = {
        "keyword": keyword[OWN],
        "keyword.covered": covered,
        "vector": vector[OWN],
        "vector.focus": focus[OWN],
        # What resembles everything, as small talk does, is seldom evidence.
        "vector.typical": typical[OWN],
    }
    if probe.intent.periods:
        signals["keyword.dates"] = probe.covered(pool.matched[OWN], dates=True)
    if probe.titles:
        shares = np.array([probe.titles.get(title, -1.0) for title in pool.features["title"].tolist()])
        signals |= {"keyword.title": shares >= 0, "keyword.title_share": np.maximum(shares, 0)}
    match = 3 * keyword[OWN] + (focus[OWN] + vector[OWN]) / 2
    return (
        signals
        | _neighbours(pool, probe, keyword, focus, covered)
        | _session(pool, probe, match, focus[OWN], covered)
        | _speakers(pool, probe)
        | _kinds(pool, probe)
    )


def _neighbours(pool: Pool, probe: Probe, keyword: Floats, focus: Floats, covered: Floats) -> Signals:
    """What the passages around a candidate add to it. A reply seldom repeats the words of its question."""
    other = _other_voice(pool)
    asked = (other & has(pool.traits, Trait.ENDS_ASKING))[:OWN]
    own_voice = focus * ~other
    own_voice[OWN] = 0
    return {
        "neighbours.keyword_before": keyword[BEFORE],
        "neighbours.keyword_asked": (keyword[:OWN] * asked).max(axis=0),
        "neighbours.covered_earlier": probe.covered(np.bitwise_or.reduce(pool.matched[: OWN + 1])) - covered,
        "neighbours.covered_near": probe.covered(np.bitwise_or.reduce(pool.matched[1:-1])) - covered,
        "neighbours.focus_before": focus[BEFORE],
        "neighbours.focus_earlier": focus[:OWN].max(axis=0),
        "neighbours.focus_asked": (focus[:OWN] * asked).max(axis=0, initial=0),
        "neighbours.focus_same_speaker": own_voice.max(axis=0),
        "neighbours.focus_near": focus.max(axis=0) - focus[OWN],
    }


def _session(pool: Pool, probe: Probe, match: Floats, focus: Floats, covered: Floats) -> Signals:
    """What the rest of a candidate's session adds to it. Turns without one count as a session a day."""
    traits = pool.traits[OWN]
    days = np.where(has(traits, Trait.SESSION), 0, pool.said // DAY)
    keys = np.where(_stands_alone(traits), -pool.episode_seq, days << 32 | pool.features["thread"])
    sessions = np.sort(keys).searchsorted(keys)
    matched, best = np.zeros(len(keys), np.uint32), np.full(len(keys), -np.inf)
    np.bitwise_or.at(matched, sessions, pool.matched[OWN])
    np.maximum.at(best, sessions, focus)
    return {
        "session.covered": probe.covered(matched[sessions]) - covered,
        "session.focus": best[sessions] - focus,
        "session.mass": np.log1p(100 * np.bincount(sessions, np.exp(match - match.max()))[sessions]),
    }


def _speakers(pool: Pool, probe: Probe) -> Signals:
    traits, named = pool.traits[OWN], pool.voice & 3 > 0
    assistant = "speaker.assistant_asked" if probe.intent.of_the_assistant else "speaker.assistant"
    return {
        "speaker": named,
        "speaker.first": pool.voice & 1 > 0,
        "speaker.spoken_of": pool.voice == 4,
        assistant: has(traits, Trait.ASSISTANT) & ~named,
        "speaker.machine": has(traits, Trait.MACHINE),
    }


def _kinds(pool: Pool, probe: Probe) -> Signals:
    """What tends to be evidence, whatever it says."""
    features, traits = pool.features, pool.traits[OWN]
    length = np.log1p(pool.length[OWN], dtype=float)
    # Of equal texts, the first stays where it is.
    order = np.lexsort((pool.seq[OWN], pool.said, features["digest"]))
    digests, repeats = features["digest"][order], np.zeros(len(order), bool)
    repeats[order[1:]] = digests[1:] == digests[:-1]
    signals: Signals = {
        "kind.length": length,
        "kind.longest": length - np.log1p(pool.length.sum(axis=0) / len(pool.length)),
        "kind.short": pool.length[OWN] < 5,
        "kind.asks": features["questions"] / features["sentences"],
        "kind.first_person": np.log1p(features["first_person"], dtype=float),
        "kind.past": np.log1p(features["past"], dtype=float),
        "kind.opens": pool.seq[BEFORE] == NONE,
        "kind.early": pool.seq[0] == NONE,
        "kind.continues": has(traits, Trait.CONTINUES),
        "kind.repeat": repeats,
        "kind.echo": has(traits, Trait.ECHO),
    }
    if probe.intent.wants_time:
        signals["kind.dated_wanted"] = has(traits, Trait.DATED)
    if probe.intent.wants_number:
        signals["kind.number_wanted"] = has(traits, Trait.NUMBER)
    return signals
