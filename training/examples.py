"""Tell the stories to a memory, and keep each scene that the extractor sets up, with its right answers.

The memory learns the labels, not what the extractor reads, so that an ending finds the fact that it ends.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem import Memory
from graphmem.extraction import Claim, Context, Mention
from graphmem.extraction.text.batch import Batch
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.learned.features import KINDS, Features
from graphmem.extraction.text.learned.scene import RELATIONS, Node, Pair, Scene
from graphmem.extraction.text.nouns import is_short_for
from graphmem.extraction.text.words import Word
from graphmem.language.embedding import Vectors
from graphmem.language.names import name_key
from graphmem.language.parser import DEFAULT
from graphmem.language.periods import find_phrases
from graphmem.model.episode import Episode
from training.stories import Label, Message, Story

NOTHING = 1
BITS = {kind: 2 << index for index, kind in enumerate(KINDS)}
_FORGOTTEN = 0.08
"""The share of labels that the memory does not learn, as it will not in use."""
_BEGINNING = ("holds", "starts")


class Example(NamedTuple):
    features: Features
    allowed: NDArray[np.uint8]
    """Pairs × relations: the answers that count as right, as `NOTHING` and `BITS`."""
    times: NDArray[np.int64]
    """For each pair, the word that says when, the number of words for none, or -1 if it has no label."""
    message: Message
    names: list[str]
    unreached: list[Label]
    """The labels that no pair stands for."""


def examples_of(stories: Sequence[Story], seed: str) -> list[Example]:
    teacher = _Teacher(random.Random(seed))
    lives = [label for story in stories for each in story for label in each.labels if _is_own(label, each)]
    with Memory(":memory:", extractors=[teacher]) as memory:
        for number, story in enumerate(stories):
            scope = memory.scope(str(number))
            scope.add_facts(_background(story, lives, teacher.chance))
            for minute, message in enumerate(story):
                teacher.message = message
                scope.observe(message.text, speaker=message.speaker, at=f"{message.day}T10:{minute:02}")
    return teacher.examples


def _is_own(label: Label, message: Message) -> bool:
    return label.subject == message.speaker and label.kind == "holds"


def _background(story: Story, lives: Sequence[Label], chance: random.Random) -> Iterator[dict[str, str]]:
    """Facts that the story does not touch. A real memory is full of them, and they must not end."""
    told = {label.relation for message in story for label in message.labels}
    for family in ({"works_at", "has_role", "reports_to"}, {"married_to", "partner_of"}):
        told |= family if told & family else set()
    for speaker in sorted({message.speaker for message in story if message.speaker}):
        for label in chance.sample(lives, min(len(lives), chance.choice((0, 0, 2, 4, 7)))):
            if label.relation not in told and not any(label.object in each.text for each in story):
                yield {"subject": speaker, "relation": label.relation, "object": label.object, "at": "2000"}


class _Teacher:
    """An extractor that yields the labels, and watches the real one."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.examples: list[Example] = []
        self.message: Message

    def extract(self, episode: Episode, context: Context) -> Iterable[Claim | Mention]:
        self._claims: list[Claim] = []
        read = Batch([episode], DEFAULT, judge=self).extract(episode, context)
        mentions = [each for each in read if isinstance(each, Mention)]
        return [*mentions, *(claim for claim in self._claims if self.chance.random() > _FORGOTTEN)]

    def attends(self, vectors: Vectors) -> bool:
        return True

    def judge(self, scene: Scene, pairs: Sequence[Pair], features: Features, drafts: list[Draft]) -> None:
        allowed = np.full((len(pairs), len(RELATIONS)), NOTHING, np.uint8)
        times = np.full(len(pairs), -1)
        _allow_what_follows(allowed, scene, pairs, self.message.labels)
        sure, unreached = np.zeros(allowed.shape, bool), []
        for label in self.message.labels:
            column, word = RELATIONS.index(label.relation), _time_word(label, scene)
            fits = np.array([_fit(label, pair, scene) for pair in pairs])
            best = (fits == fits.max()) & (fits > 0)
            allowed[best & ~sure[:, column], column] = 0
            allowed[best, column] |= BITS[label.kind]
            sure[best, column] = True
            allowed[(fits > 0) & ~sure[:, column], column] |= BITS[label.kind]
            if word or not label.when:
                times[best] = scene.words.index(word) if word else len(scene.words)
            if not best.any():
                unreached.append(label)
            self._claims += _claims(label, pairs[fits.argmax()] if best.any() else None, word, scene)
        features = features._replace(vectors=features.vectors.astype(np.float16))
        names = [node.name for node in scene.nodes]
        self.examples.append(Example(features, allowed, times, self.message, names, unreached))


def _allow_what_follows(
    allowed: NDArray[np.uint8], scene: Scene, pairs: Sequence[Pair], labels: Sequence[Label]
) -> None:
    """It is no fault to say that an old value ends with a new one, or a role with its job."""
    relations = scene.cast.lexicon.relations
    for index, pair in enumerate(pairs):
        for name in scene.known.get(pair, ()):
            for label in (each for each in labels if _likeness(each.subject, pair[0])):
                replaced = label.relation == name and relations[name].single and label.kind == "starts"
                if replaced or (label.kind == "ends" and relations[name].ends_with == label.relation):
                    allowed[index, RELATIONS.index(name)] |= BITS["ends"]


def _fit(label: Label, pair: Pair, scene: Scene) -> int:
    """How well a pair stands for a label; 0 for not at all."""
    subject, object = pair
    if not (_likeness(label.subject, subject) or _likeness(label.subject, object)):
        return 0
    if label.relation == "due_on" and "date" in object.signs:
        written = [span[0].text for span in object.written]
        return _likeness(label.subject, subject) * any(
            label.object in w or w in label.object for w in written
        )
    drafted = any(draft.relation == label.relation for draft in scene.drafted.get(pair, ()))
    known = scene.known.get(pair, {}).get(label.relation) and label.kind not in _BEGINNING
    if label.relation in ("has_status", "due_on") and (known or (drafted and label.kind in _BEGINNING)):
        # The rules have their own spelling of these values.
        return _likeness(label.subject, subject) * 4
    ways = (pair, pair[::-1])[: 1 + scene.cast.lexicon.relations[label.relation].symmetric]
    return max(_likeness(label.subject, one) * _likeness(label.object, other) for one, other in ways)


@lru_cache(maxsize=4096)
def _likeness(name: str, node: Node) -> int:
    one, other = (name_key(each).removeprefix("the ") for each in (name, node.name))
    if one == other or (one[1:2].isdigit() and one.lstrip("v") == other.lstrip("v")):
        return 3
    if any(one == name_key(" ".join(word.text for word in span)) for span in node.written):
        return 3
    if not (is_short_for(one, other) or is_short_for(other, one)):
        return 0
    # "Ferrow" will do for "Ferrow Marine", but "Marine" will not.
    return 2 if node.referent else int(one.split()[0] == other.split()[0] and node.name[0].isupper())


def _time_word(label: Label, scene: Scene) -> Word | None:
    when = (label.when or "").lower()
    found = (word for word in scene.words if word.phrase and when and (word.key in when or when in word.key))
    return max(found, key=lambda word: len(word.key), default=None)


def _claims(label: Label, pair: Pair | None, word: Word | None, scene: Scene) -> list[Claim]:
    """A label as the memory learns it. Its date matters only if it lies ahead."""
    if label.kind == "during":
        label = label._replace(kind="ends")
    object = pair[1].name if pair and label.relation in ("has_status", "due_on") else label.object
    object = object.lstrip("v") if label.relation == "has_version" else object
    ahead = [each.first for each in find_phrases(word.text, scene.at) if each.first] if word else []
    bound = next((each for each in ahead if each.at > scene.at), None)
    times = {"starts": {"valid_from": bound}, "ends": {"valid_to": bound}}.get(label.kind, {})
    if name_key(label.subject) == name_key(object):
        return []
    return [Claim(subject=label.subject, relation=label.relation, object=object, kind=label.kind, **times)]
