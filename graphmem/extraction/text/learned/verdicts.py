"""Which of the network's readings are sure enough to stand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from graphmem.extraction.text import english
from graphmem.extraction.text.clause import Clause
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.learned.features import AS_KIND, KINDS
from graphmem.extraction.text.learned.network import Scores
from graphmem.extraction.text.learned.scene import RELATIONS, Node, Pair, Scene
from graphmem.extraction.text.lexicon import PERSON
from graphmem.extraction.text.thing import ADDRESSED
from graphmem.extraction.text.words import Sentence, Word
from graphmem.model.relation import Relation

# The chances that a reading needs.
_SURE = 0.55
_IMPLIED = 0.6
"""The passage does not spell out what it is about."""
_DISPUTED = 0.95
"""It is in a question, its subject or object is unclear, or another claim has that object."""
_NEVER = 2.0

_LEFT_TO_RULES = ("likes", "dislikes", "friend_of", "owns", "speaks")
"""Everyday talk is full of words about these, and half of what the network reads there is wrong."""

_ASKING = ("do", "be", "have", "should", "will", "would", "can", "could", "please")

TRUE = ("holds", "starts")


class Verdict(NamedTuple):
    """What the network reads about one pair."""

    chance: float
    subject: Node
    relation: Relation
    object: Node
    kind: str
    time: Word | None
    chance_of_time: float

    def is_about(self, pair: Pair) -> bool:
        """Whether a pair has the same words at both ends."""
        ways = (pair, pair[::-1])[: 1 + self.relation.symmetric]
        return any(self.subject.overlaps(one) and self.object.overlaps(other) for one, other in ways)

    def is_known_in(self, scene: Scene) -> bool:
        """Whether the memory has this fact, current or not."""
        return any(
            self.relation.name in states for pair, states in scene.known.items() if self.is_about(pair)
        )

    def drafts_in(self, scene: Scene) -> list[Draft]:
        """The rules' drafts about the same fact."""
        drafted = (draft for pair, drafts in scene.drafted.items() if self.is_about(pair) for draft in drafts)
        return [draft for draft in drafted if draft.relation == self.relation.name]


def verdicts_on(scene: Scene, pairs: Sequence[Pair], scores: Scores) -> list[Verdict]:
    """Those that stand, surest first."""
    taken: list[Verdict] = []
    for verdict in sorted(_readings(scene, pairs, scores), key=lambda each: -each.chance):
        needed = (
            _by_wording(verdict, scene),
            _by_mood(verdict, scene),
            _by_reference(verdict, scene),
            _by_drafts(verdict, scene),
            *(_by_rival(verdict, other) for other in taken),
        )
        if verdict.chance >= max(needed):
            taken.append(verdict)
    return taken


def _readings(scene: Scene, pairs: Sequence[Pair], scores: Scores) -> Iterator[Verdict]:
    for index, column in np.argwhere(scores.kinds[..., 0] < 1 - _SURE):
        chances, times = dict(zip(KINDS, scores.kinds[index, column, 1:], strict=True)), scores.times[index]
        kind = max(KINDS, key=chances.__getitem__)
        # That it holds and that it starts come to nearly the same.
        chance = sum(chances[each] for each in (TRUE if kind in TRUE else (kind,)))
        (subject, object), relation = pairs[index], scene.cast.lexicon.relations[RELATIONS[column]]
        time = scene.words[times.argmax()] if times.argmax() < len(scene.words) else None
        if relation.name not in _LEFT_TO_RULES:
            yield Verdict(chance, subject, relation, object, kind, time, times.max())


def _by_wording(verdict: Verdict, scene: Scene) -> float:
    """The less that the passage spells out, the surer the network has to be."""
    subject, object = verdict.subject, verdict.object
    if verdict.kind not in TRUE:
        return _SURE if subject.written or object.written else _IMPLIED
    if any(node.thing and node.thing.is_called(ADDRESSED) for node in (subject, object)):
        return _NEVER
    if object.written:
        return _SURE
    if not (subject.written or verdict.is_known_in(scene) or (object.meant and object is not scene.speaker)):
        return _NEVER if verdict.relation.object_type == PERSON else _DISPUTED
    return _IMPLIED


def _by_mood(verdict: Verdict, scene: Scene) -> float:
    """Where the rules see a wish or a supposition, they have the last word."""
    object, positions = verdict.object, scene.outline.positions
    clauses = [positions[span[-1]].clause for span in object.written if span[-1] in positions]
    if not object.written and verdict.time in positions:
        clauses = [positions[verdict.time].clause]
    elif not object.written:
        clauses = [positions[word].clause for word in scene.words if word in positions]
    refused = verdict.kind in TRUE and any(object.overlaps(other) for _, other in scene.refused)
    if (refused and len(object.written) < 2) or (clauses and all(map(_is_supposed, clauses))):
        return _NEVER
    if not clauses or any(clause.real for clause in clauses):
        return 0
    return _NEVER if any(_asks_about(verdict, each.sentence) for each in clauses) else _DISPUTED


def _asks_about(verdict: Verdict, sentence: Sentence) -> bool:
    """ "Does Ana live in Oslo?" and "Ana lives in Oslo, right?" take nothing about Ana for granted."""
    ends = (verdict.subject, verdict.object)[: 1 + verdict.relation.symmetric]
    own = {word for node in ends for span in (node.meant, *node.written) for word in span}
    words = sentence.words
    starts = (index + 1 for index, word in enumerate(words) if word.lemma in _ASKING)
    return words[0] in own or any(not own.isdisjoint(words[start : start + 3]) for start in starts)


def _by_reference(verdict: Verdict, scene: Scene) -> float:
    """ "My sister" may be either of two."""
    subject = verdict.subject
    if subject.written or not subject.meant or subject is scene.speaker:
        return 0
    return (
        _DISPUTED if any(node is not subject and node.meant == subject.meant for node in scene.nodes) else 0
    )


def _is_supposed(clause: Clause) -> bool:
    verb = clause.verb
    hedged = verb.modal in ("might", "may") or (verb.key in english.WANTING and clause.real)
    return not clause.granted or hedged or (clause.follows is not None and _is_supposed(clause.follows))


def _by_drafts(verdict: Verdict, scene: Scene) -> float:
    """What the packs have read as the object of one relation is not that of another, unless a person."""
    if verdict.drafts_in(scene):
        return 0
    if not verdict.object.written:
        # "Miso died" is not about the other cat.
        own = (
            each for pair, drafts in scene.drafted.items() if pair[0] is verdict.subject for each in drafts
        )
        told = any(
            each.relation == verdict.relation.name and each.timing.kind == verdict.kind for each in own
        )
        return _NEVER if told else 0
    if verdict.kind not in TRUE:
        return 0
    if any(verdict.object.overlaps(node) for node in scene.spoken_for):
        return _NEVER
    rivals = {
        draft.relation
        for (_, object), drafts in scene.drafted.items()
        if verdict.object.overlaps(object)
        for draft in drafts
        if AS_KIND[draft.timing.kind] in TRUE and draft.object and PERSON not in draft.object.types
    }
    return _NEVER if rivals - {verdict.relation.name} else _DISPUTED if rivals else 0


def _by_rival(verdict: Verdict, surer: Verdict) -> float:
    """Two readings of the same words exclude each other, as do two values at once of a single relation."""
    if verdict.relation is surer.relation:
        ends = (surer.subject, surer.object)[: 1 + verdict.relation.symmetric]
        at_once = verdict.kind in TRUE and surer.kind in TRUE and verdict.time is surer.time
        clash = verdict.relation.single and at_once and any(map(verdict.subject.overlaps, ends))
        clash |= (
            verdict.kind == surer.kind and verdict.subject is surer.subject and not verdict.object.written
        )
        if clash or verdict.is_about((surer.subject, surer.object)):
            return _NEVER
    return _DISPUTED if verdict.object.written and verdict.object.overlaps(surer.object) else 0
