"""The relations' rules, indexed for the questions that the timeline asks of them."""

from collections.abc import Mapping

from graphmem.model.errors import InputError
from graphmem.model.relation import Relation

_UNDECLARED = Relation(name="")


class Rules:
    """Relations by key. `opposite` and `ends_with` must hold keys too."""

    def __init__(self, relations: Mapping[str, Relation]) -> None:
        self.relations = dict(relations)
        self._opposites: dict[str, set[str]] = {}
        self._families: dict[str, frozenset[str]] = {}
        for key, relation in self.relations.items():
            self.depth(key)
            if relation.opposite and relation.opposite != key:
                self._opposites.setdefault(key, set()).add(relation.opposite)
                self._opposites.setdefault(relation.opposite, set()).add(key)
            for other in filter(None, (relation.opposite, relation.ends_with)):
                family = self.family(key) | self.family(other)
                self._families.update(dict.fromkeys(family, family))
        leading = (key for key, rule in self.relations.items() if self.is_single(key) or rule.ends_with)
        self._broad = {member for key in leading for member in self.family(key)}

    def __getitem__(self, relation: str) -> Relation:
        return self.relations.get(relation, _UNDECLARED)

    def is_single(self, relation: str) -> bool:
        return self[relation].single or self[relation].timeless

    def opposites(self, relation: str) -> set[str]:
        return self._opposites.get(relation, set())

    def family(self, relation: str) -> frozenset[str]:
        """The relations that can end one another, and so are derived together."""
        return self._families.get(relation) or frozenset([relation])

    def is_broad(self, relation: str) -> bool:
        """Whether a claim about one value can bear on the subject's other values."""
        return relation in self._broad

    def depth(self, relation: str) -> int:
        """How many `ends_with` steps lie above a relation. Those above it are derived first."""
        chain = [relation]
        while leader := self[chain[-1]].ends_with:
            if leader in chain:
                raise InputError(f"ends_with goes in a circle: {' -> '.join([*chain, leader])}. Remove one.")
            chain.append(leader)
        return len(chain) - 1
