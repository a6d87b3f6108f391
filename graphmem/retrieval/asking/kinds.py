"""Whether an entity is of the kind that a noun names: a sister, a cat, a database."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from graphmem.language.embedding import Embedder, Vectors
from graphmem.model.rows import NameRow
from graphmem.retrieval.asking.english import singular

_DATA = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text(encoding="utf-8"))
_WIDE = frozenset(_DATA["wide"].split())
_FAMILIES = [[frozenset(group.split()) for group in family] for family in _DATA["families"].values()]
_MEMBERS = {
    noun: frozenset(names.split()) for nouns, names in _DATA["members"].items() for noun in nouns.split()
}
_GENERIC = {kind: frozenset(nouns.split()) for kind, nouns in _DATA["generic"].items()}
_COUNTRIES = frozenset(" ".join(name.split()) for name in _DATA["countries"].split(","))
_CITY_STATES = frozenset(_DATA["city_states"].split(", "))
_YARDSTICK_NOUNS = _DATA["yardsticks"].split()
_APART = frozenset(_DATA["apart"].split())
_LISTED = frozenset().union(*_MEMBERS.values())

# In standard deviations above a name's similarity to the yardsticks, so that any embedder will do.
_CLEARLY_LIKE = 2.0
_SOMEWHAT_LIKE = 0.75
_MOST_EMBEDDED = 64
_YARDSTICKS: dict[str, Vectors] = {}
"""By the embedder's name."""


def words_for(entity: NameRow) -> set[str]:
    """The words of an entity's name, and of what the text called it."""
    return {singular(word) for phrase in (entity.key, *entity.nouns) for word in phrase.lower().split()}


def is_called(entity: NameRow, noun: str) -> bool | None:
    """Whether the text called it that, or something that rules it out. None if it did neither."""
    noun = singular(noun)
    called = {singular(word) for phrase in entity.nouns for word in phrase.lower().split()}
    if noun in called:
        return True
    if noun == "country":
        return entity.key.rpartition(",")[2].strip().removeprefix("the ") in _COUNTRIES
    if noun in ("city", "town") and entity.key.removeprefix("the ") in _COUNTRIES - _CITY_STATES:
        return False
    for family in _FAMILIES:
        own = next((group for group in family if noun in group), None)
        if own and (called & own or any(called & group for group in family)):
            return bool(called & own)
    return None


def is_narrow(noun: str) -> bool:
    """It says more than its relation does, as "sister" does of a sibling."""
    return any(singular(noun) in group for family in _FAMILIES for group in family)


def is_another_kind(noun: str, kind: str | None) -> bool:
    """The noun is for a type that has nothing to do with this one: no medication is a vehicle."""
    named = {name for name, nouns in _GENERIC.items() if noun == name or noun in nouns}
    named = named or ({noun} & set(_YARDSTICK_NOUNS) if kind in _APART else set())
    return bool(kind and named) and kind not in named and not _APART.isdisjoint({kind, *named})


def narrow_by_noun(entities: Sequence[NameRow], noun: str, exclusive: bool) -> set[str]:
    """Those whom a relation's narrower noun can mean: the sisters among siblings.

    If `exclusive`, one who was called so rules out those who were called nothing.
    """
    verdicts = {entity.key: is_called(entity, noun) for entity in entities}
    if exclusive and is_narrow(noun) and any(verdicts.values()):
        return {key for key, verdict in verdicts.items() if verdict}
    return {key for key, verdict in verdicts.items() if verdict is not False}


class Kinds:
    """Judges kinds from the text's own nouns, their types, known members, and last the embedder."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def is_evidently(self, entity: NameRow, noun: str) -> bool:
        noun = singular(noun)
        of_its_type = noun == entity.type or noun in _GENERIC.get(entity.type or "", ())
        listed = not _MEMBERS.get(noun, frozenset()).isdisjoint(entity.key.split())
        verdict = is_called(entity, noun)
        return verdict is not False and (bool(verdict) or of_its_type or listed or noun in words_for(entity))

    def narrow(self, entities: Sequence[NameRow], nouns: Sequence[str], strict: bool = False) -> set[str]:
        """The keys of those that may be of a kind. Unless `strict`, an unknown passes if no other fits."""
        if not nouns or (len(nouns) == 1 and singular(nouns[0]) in _WIDE):
            return {entity.key for entity in entities}
        verdicts = {entity.key: self.verdict(entity, nouns) for entity in entities}
        unknown = [entity for entity in entities if verdicts[entity.key] is None]
        fitting = {key for key, verdict in verdicts.items() if verdict}
        if not unknown or len(unknown) > _MOST_EMBEDDED:
            return fitting
        likeness, rival = self._likeness([entity.name for entity in unknown], " ".join(nouns))
        if strict:
            passes = likeness >= _CLEARLY_LIKE
        elif fitting or likeness.max() >= _CLEARLY_LIKE:
            passes = likeness >= _SOMEWHAT_LIKE
        else:
            # A proper name that is like nothing in particular may be anything.
            proper = np.array([not entity.name.islower() for entity in unknown])
            passes = (likeness >= _SOMEWHAT_LIKE) | (proper & (rival < _CLEARLY_LIKE + _SOMEWHAT_LIKE))
        return fitting | {entity.key for entity, passed in zip(unknown, passes, strict=True) if passed}

    def verdict(self, entity: NameRow, nouns: Sequence[str]) -> bool | None:
        """Whether it is of a kind, without the embedder. None if nothing tells."""
        telling = [noun for noun in map(singular, nouns) if noun not in _WIDE] or [singular(nouns[-1])]
        words = words_for(entity) | set(entity.key.split())
        if is_called(entity, telling[-1]) is False:
            return False
        if telling[-1] in words or any(words & _MEMBERS.get(noun, frozenset()) for noun in telling):
            return True
        if words & _LISTED and any(noun in _MEMBERS for noun in telling):
            return False
        return self.is_evidently(entity, telling[-1]) or None

    def _yardsticks(self) -> Vectors:
        name = self._embedder.name
        if name not in _YARDSTICKS:
            _YARDSTICKS[name] = _unit(self._embedder.embed(_YARDSTICK_NOUNS))
        return _YARDSTICKS[name]

    def _likeness(self, names: Sequence[str], kind: str) -> tuple[Vectors, Vectors]:
        """How like the kind each name is, and how like its nearest yardstick."""
        vectors = _unit(self._embedder.embed([kind, *names]))
        usual = vectors[1:] @ self._yardsticks().T
        mean, spread = usual.mean(axis=1), usual.std(axis=1) + 1e-6
        return (vectors[1:] @ vectors[0] - mean) / spread, (usual.max(axis=1) - mean) / spread


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return unit
