"""Turn the network's scores into changes to an episode's drafts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.items import Time
from graphmem.extraction.text.learned.features import AS_KIND, KINDS, Features
from graphmem.extraction.text.learned.network import Scores, is_telling, score
from graphmem.extraction.text.learned.scene import RELATIONS, Node, Pair, Scene
from graphmem.extraction.text.thing import Thing
from graphmem.extraction.text.timing import Timing
from graphmem.extraction.text.when import When, read_time, with_phrase
from graphmem.extraction.text.words import Sentence, Word

# From these chances on, the network adds a claim.
_SURE = 0.55
_IMPLIED = 0.6
"""The passage does not spell out what it is about."""
_DISPUTED = 0.95
"""It is in a question, its object is nowhere in the passage, or another claim has that object."""
_NEVER = 2.0
_SURE_OF_TIME = 0.8

_TRUE = ("holds", "starts")
_UNDATED = (*_TRUE, "ends")


class _Verdict(NamedTuple):
    chance: float
    pair: Pair
    relation: str
    kind: str
    time: Word | None
    sure_of_time: bool


attends = is_telling


def judge(scene: Scene, pairs: Sequence[Pair], features: Features, drafts: list[Draft]) -> None:
    """Add what the network is sure that the rules missed. What they drafted stands, and may gain a date."""
    taken: list[_Verdict] = []
    for verdict in sorted(_verdicts(scene, pairs, score(features)), key=lambda each: -each.chance):
        needed = max(_by_wording(verdict, scene), _by_mood(verdict, scene), _by_rivals(verdict, taken, scene))
        if verdict.chance >= needed:
            taken.append(verdict)
    for verdict in sorted(taken, key=lambda each: each.kind in _TRUE):
        _apply(verdict, taken, scene, drafts)


def _verdicts(scene: Scene, pairs: Sequence[Pair], scores: Scores) -> Iterator[_Verdict]:
    for index, column in np.argwhere(scores.kinds[..., 0] < 1 - _SURE):
        chances, times = dict(zip(KINDS, scores.kinds[index, column, 1:], strict=True)), scores.times[index]
        kind = max(KINDS, key=chances.__getitem__)
        # That it holds and that it starts come to nearly the same.
        chance = sum(chances[each] for each in (_TRUE if kind in _TRUE else (kind,)))
        time = scene.words[times.argmax()] if times.argmax() < len(scene.words) else None
        yield _Verdict(chance, pairs[index], RELATIONS[column], kind, time, times.max() >= _SURE_OF_TIME)


def _by_wording(verdict: _Verdict, scene: Scene) -> float:
    """The less that the passage spells out, the surer the network has to be."""
    subject, object = verdict.pair
    if object.written or (subject.written and verdict.kind not in _TRUE):
        return _SURE
    meant = subject.written or (object.meant and object is not scene.speaker)
    return _IMPLIED if meant or verdict.kind not in _TRUE else _DISPUTED


def _by_mood(verdict: _Verdict, scene: Scene) -> float:
    """Where the rules see a wish or a supposition, they have the last word."""
    object, positions = verdict.pair[1], scene.outline.positions
    clauses = [positions[span[-1]].clause for span in object.written if span[-1] in positions]
    refused = verdict.kind in _TRUE and any(_overlap(object, other) for _, other in scene.refused)
    if (refused and len(object.written) < 2) or (clauses and all(map(_is_supposed, clauses))):
        return _NEVER
    return _DISPUTED if clauses and not any(clause.real for clause in clauses) else 0


def _is_supposed(clause: Clause) -> bool:
    verb = clause.verb
    hedged = verb.modal in ("might", "may") or (verb.key in english.WANTING and clause.real)
    return not clause.granted or hedged or (clause.follows is not None and _is_supposed(clause.follows))


def _by_rivals(verdict: _Verdict, taken: Sequence[_Verdict], scene: Scene) -> float:
    """What it takes to stand beside the rules' claims, and the network's surer ones."""
    (subject, object), relation = verdict.pair, scene.cast.lexicon.relations[verdict.relation]
    needed = 0.0
    for other in taken:
        replaces = (
            relation.single and verdict.kind in _TRUE and other.kind in _TRUE and verdict.time is other.time
        )
        for one, two in (other.pair, other.pair[::-1])[: 1 + relation.symmetric]:
            if (
                other.relation == relation.name
                and _overlap(subject, one)
                and (replaces or _overlap(object, two))
            ):
                return _NEVER
        if object.written and _overlap(object, other.pair[1]):
            needed = _DISPUTED
    if verdict.kind in _TRUE and object.written and not _alike(verdict, scene):
        for (_, other), drafted in scene.drafted.items():
            for draft in drafted if _overlap(object, other) else ():
                if (
                    AS_KIND[draft.timing.kind] in _TRUE
                    and "person" not in (draft.object or draft.subject).types
                ):
                    needed = max(needed, _DISPUTED if draft.relation == relation.name else _NEVER)
    return needed


def _alike(verdict: _Verdict, scene: Scene) -> list[Draft]:
    """The rules' drafts about the same fact."""
    subject, object = verdict.pair
    symmetric = scene.cast.lexicon.relations[verdict.relation].symmetric
    return [
        draft
        for pair, drafted in scene.drafted.items()
        for one, two in (pair, pair[::-1])[: 1 + symmetric]
        if _overlap(one, subject) and _overlap(two, object)
        for draft in drafted
        if draft.relation == verdict.relation
    ]


def _overlap(one: Node, other: Node) -> bool:
    words = {word for span in one.written for word in span}
    return one is other or any(word in words for span in other.written for word in span)


def _apply(verdict: _Verdict, taken: Sequence[_Verdict], scene: Scene, drafts: list[Draft]) -> None:
    (subject, object), kind = verdict.pair, verdict.kind
    relation = scene.cast.lexicon.relations[verdict.relation]
    sentence = _sentence(verdict, scene)
    if sentence.quoted:
        return
    timing = _timing(verdict, scene)
    alike = _alike(verdict, scene)
    dated = any(
        each.is_dated and each.relation == relation.name and each.subject is subject.thing for each in drafts
    )
    if timing and timing[1:] != (None, None) and verdict.sure_of_time and not dated:
        for draft in alike:
            if (AS_KIND[draft.timing.kind] in _TRUE) == (kind in _TRUE) and draft.timing.kind in _UNDATED:
                draft.timing = timing
    if alike or timing is None:
        return
    known = scene.known.get(verdict.pair, {}) | scene.known.get(verdict.pair[::-1], {})
    if kind in ("retracts", "cancels") and relation.name not in known:
        return
    if kind == "ends" and not timing.valid_to and relation.single:
        # The new value ends the old one, and knows better when.
        if any(each.pair[0] is subject and each[2] == relation.name and each.kind in _TRUE for each in taken):
            return
    things = _thing(subject, relation.subject_type, scene), _thing(object, relation.object_type, scene)
    drafts.append(Draft(things[0], relation.name, things[1], timing, sentence))


def _sentence(verdict: _Verdict, scene: Scene) -> Sentence:
    """The one to quote: that of the object, else of the time, else of the subject."""
    subject, object = verdict.pair
    clues = (
        *(span[0] for span in object.written),
        verdict.time,
        *object.meant,
        *(s[0] for s in subject.written),
    )
    word = next(filter(None, clues), scene.words[0])
    return next(sentence for sentence in scene.sentences if word in sentence.words)


def _timing(verdict: _Verdict, scene: Scene) -> Timing | None:
    kind, when = verdict.kind, When()
    if word := verdict.time:
        sentence = next(each for each in scene.sentences if word in each.words)
        phrase = (
            read_time(Time("time", "", word), sentence, scene.at, "past") if kind == "holds" else word.phrase
        )
        when = with_phrase(when, phrase, "") if phrase else when
    if when.start and when.end and when.end.until > when.start.at and kind in (*_TRUE, "ends", "during"):
        return Timing("during", when.start, when.end)
    begun = when.point or when.start or when.lasting
    match kind:
        case "holds":
            return Timing("since", begun) if begun and begun.at <= scene.at else Timing("holds")
        case "starts":
            return Timing("starts", when.point or when.start)
        case "ends":
            return Timing("ends", None, when.end or when.point or when.start or when.earlier)
        case "during":
            return Timing("during", when.point, when.point) if when.point else Timing("ends", None, when.end)
    return Timing("retracts" if kind == "retracts" else "cancels")


def _thing(node: Node, type: str | None, scene: Scene) -> Thing:
    cast = scene.cast
    if node.thing and (node.thing.written or not node.referent):
        thing = node.thing
    elif node.referent:
        thing = cast.remembered(node.referent)
    elif "date" in node.signs or node.written[0][0].kind == "version":
        return Thing(node.name)
    else:
        span = node.written[0]
        thing = cast.named(
            span, proper=bool(type and cast.lexicon.types[type].proper) or span[0].kind == "name"
        )
    if type and not thing.types:
        thing.types.add(type)
    return thing
