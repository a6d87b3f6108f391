"""Resolving descriptions: "my sister", "the head of Norvik", "the team that Ana leads"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from graphmem.retrieval.asking import english
from graphmem.retrieval.asking.clause import Clause
from graphmem.retrieval.asking.frame import ORDERS, take_order
from graphmem.retrieval.asking.graph import Link
from graphmem.retrieval.asking.items import Item, Thing, place_of, supplied, things, tokens, word
from graphmem.retrieval.asking.kinds import words_for
from graphmem.retrieval.asking.lexicon import noun_form
from graphmem.retrieval.asking.linking import by_part, is_marked
from graphmem.retrieval.asking.matching import Matcher, strongest
from graphmem.retrieval.asking.timing import Order, Timing, select
from graphmem.retrieval.question import tense_of
from graphmem.retrieval.question_tokens import Token

_LONGEST_NOUN = 5
_LONGEST_CLAUSE = 5
_POSSESSIVE = supplied("'s")
_OPENS_A_NOUN = english.DETERMINERS | english.PREPOSITIONS | english.AUXILIARIES | {"before", "after"}

Rewrite = tuple[int, int, Sequence[Item]]
"""The items from one place up to another, and what stands for them."""
_Rule = Callable[[list[Item], int], Rewrite | None]


class Describer:
    """Reads the descriptions of one question, innermost first."""

    def __init__(self, matcher: Matcher, timing: Timing, near: Sequence[Thing], asks_when: bool) -> None:
        self._matcher, self._graph, self._lexicon = matcher, matcher.graph, matcher.lexicon
        self._timing = timing
        self._near = list(near)
        self._asks_when = asks_when

    def read(self, items: Sequence[Item]) -> list[Item]:
        """The items, with each description that the graph can resolve made one thing."""
        names = (self._pronoun, self._part_of_a_name, self._spell, self._label)
        rules = (*names, self._possessive, self._of, self._relative, self._definite, self._pair)
        return _without_own_possessive(self._rewritten(items, rules))

    def read_names(self, items: Sequence[Item]) -> list[Item]:
        """The items, with only the parts of names resolved."""
        return self._rewritten(items, [self._part_of_a_name])

    def _rewritten(self, items: Sequence[Item], rules: Sequence[_Rule]) -> list[Item]:
        rest = list(items)
        while rewrite := next(
            filter(None, (rule(rest, at) for rule in rules for at in range(len(rest)))), None
        ):
            begin, end, replacement = rewrite
            rest[begin:end] = replacement
            self._near += things(replacement)
        return rest

    def _pronoun(self, items: list[Item], at: int) -> Rewrite | None:
        pronoun = word(items, at)
        if pronoun not in english.PRONOUNS and (pronoun != "it" or things(items)):
            return None
        named = [thing for thing in (*things(items[:at]), *self._near) if thing.keys and not thing.word]
        fits = (
            {None, "person", "pet"}
            if pronoun not in ("it", "its")
            else {None, *self._lexicon.types} - {"person"}
        )
        before = [thing for thing in named if self._graph.entity(thing.keys[0]).type in fits]
        if not before:
            return None
        owns = pronoun in english.POSSESSIVES and _nouns_from(items, at + 1)
        return at, at + 1, [before[0], _POSSESSIVE] if owns else [before[0]]

    def _pair(self, items: list[Item], at: int) -> Rewrite | None:
        """ "Ada and Tom", unless the question asks when something happened between them."""
        pair = things(items[at : at + 3])
        if word(items, at + 1) != "and" or len(pair) != 2 or self._asks_when or word(items, at + 3) == "both":
            return None
        return at, at + 3, [Thing((*pair[0].keys, *pair[1].keys), (*pair[0].facts, *pair[1].facts))]

    def _part_of_a_name(self, items: list[Item], at: int) -> Rewrite | None:
        """ "Skoda" for the Skoda Fabia."""
        run = _nouns_from(items, at)
        run = run[: next((end for end, token in enumerate(run) if not is_marked(token)), len(run))]
        previous = items[at - 1] if at else None
        if not run or (isinstance(previous, Token) and previous.has_content and is_marked(previous)):
            return None
        if self._is_a_relation(run) or word(items, at + len(run)) == "of":
            return None
        thing = self._by_part(run, items)
        return (at, at + len(run), [thing]) if thing else None

    def _spell(self, items: list[Item], at: int) -> Rewrite | None:
        """ "Ada's job at Norvik" and "Ada's Norvik stint" are, to "when", the fact between the two."""
        owner, rest = items[at], items[at + 2 : at + 6]
        if not self._asks_when or not isinstance(owner, Thing) or word(items, at + 1) != "'s":
            return None
        if word(rest, 0) in english.SPELLS and word(rest, 1) in ("at", "with", "in", "on") and things(rest):
            return at, at + 3, [] if _repeats(items, at) else [owner]
        if things(rest[:1]) and word(rest, 1) in english.SPELLS:
            return at, at + 4, [owner, rest[0]]
        return None

    def _label(self, items: list[Item], at: int) -> Rewrite | None:
        """Drop what only labels a name: "the Kite project", "version 2.1", "my sister Ada"."""
        thing = items[at]
        if not isinstance(thing, Thing) or thing.word or thing.links or not thing.keys:
            return None
        entity = self._graph.entity(thing.keys[0])
        before, after = word(items, at - 1), word(items, at + 1)
        is_noun = noun_form(before) in self._lexicon.kinds or (noun_form(before),) in self._lexicon.nouns
        if before and (is_noun or english.singular(before) in words_for(entity)):
            opens = word(items, at - 2) in _OPENS_A_NOUN or before in ("project", "version", "team", "ticket")
            # In "the service billing depends on", the noun is what a clause describes.
            described = after in english.BE - {"'s"} or (after.endswith("s") and self._lexicon.knows(after))
            if opens and english.singular(before) == before and not described and not before.endswith("ing"):
                return at - 1, at + 1, [thing]
        if (
            before in english.DETERMINERS | {"'s"}
            and after
            and self._matcher.kinds.is_evidently(entity, after)
        ):
            return at, at + 2, [thing]
        owner = items[at - 2] if before == "'s" and at > 1 else None
        if isinstance(owner, Thing) and any(
            link.target in thing.keys for link in self._graph.links(owner.keys)
        ):
            return at - 2, at + 1, [thing]
        return None

    def _possessive(self, items: list[Item], at: int) -> Rewrite | None:
        """ "Ada's boss", and "the Norvik office"."""
        owner = items[at]
        if not isinstance(owner, Thing):
            return None
        compound = word(items, at - 1) == "the" and not self._asks_when
        if word(items, at + 1) != "'s" and not compound:
            return None
        start = at + 1 + (word(items, at + 1) == "'s")
        run = _nouns_from(items, start)
        for end in range(len(run), 0, -1):
            if start == at + 1 and _is_verb_here(items, start + end - 1):
                continue
            if thing := self._owned(owner, run[:end], by_kind=start > at + 1):
                return at - compound, start + end, [thing]
        return None

    def _of(self, items: list[Item], at: int) -> Rewrite | None:
        """ "The head of Norvik", "the deadline for the audit"."""
        run = _nouns_from(items, at + 1) if word(items, at) in english.ARTICLES else []
        after = at + 1 + len(run)
        if not run or word(items, after) not in ("of", "for", "at", "on"):
            return None
        after += 1 + (word(items, after + 1) == "the")
        owner = items[after] if after < len(items) else None
        # In "which team is Ada the head of" the noun is the predicate.
        if not isinstance(owner, Thing) or (at and isinstance(items[at - 1], Thing)):
            return None
        thing = self._owned(owner, run, by_kind=False)
        return (at, after + 1, [thing]) if thing else None

    def _owned(self, owner: Thing, run: Sequence[Token], by_kind: bool) -> Thing | None:
        links = self._graph.links(owner.keys)
        order = None
        found = self._matcher.named_by(links, run)
        nouns = list(run)
        while not found and len(nouns) > 1 and _is_modifier(nouns[0]):
            order = ORDERS.get(nouns.pop(0).lower, order)
            found = self._matcher.named_by(links, nouns)
        if not found and by_kind and not self._is_a_relation(nouns):
            found = self._matcher.of_kind([link for link in links if link.given == "subject"], nouns)
        if not found and len(nouns) == 2:
            found = self._matcher.qualified(self._matcher.named_by(links, nouns[1:]), nouns[0])
        return self._thing(owner, found, nouns, order) if found else None

    def _relative(self, items: list[Item], at: int) -> Rewrite | None:
        """ "The firm that Ada works for", "the ticket assigned to Tom"."""
        run = _nouns_from(items, at + 1) if word(items, at) == "the" else []
        for size in range(len(run), 0, -1):
            nouns, order = take_order(run[:size])
            for owner, clause, end in self._relative_clauses(items, at + 1 + size) if nouns else ():
                clause = replace(clause, category=tuple(tokens(nouns)))
                if readings := strongest(self._matcher.readings(self._graph.links(owner.keys), clause)):
                    links = [link for reading in readings for link in reading.links]
                    past = tense_of(clause.words) == "past"
                    return at, end, [self._thing(owner, links, clause.category, order, past)]
        return None

    def _relative_clauses(self, items: list[Item], start: int) -> Iterator[tuple[Thing, Clause, int]]:
        """The clauses that may begin at a place, longest first, each with its thing and its end."""
        marked = word(items, start) in english.RELATIVES
        form = "where" if word(items, start) == "where" else "what"
        owner = next(iter(things(items[start : start + _LONGEST_CLAUSE + 1])), None)
        if owner is None:
            return
        place = place_of(owner, items[start:]) + start
        before = [token for token in tokens(items[start + marked : place]) if token.lower != "the"]
        if before and not marked:
            first = before[0].lower
            if not (
                english.is_participle(first)
                or first.endswith("ing")
                or first in english.PREPOSITIONS - {"of"}
            ):
                return
            before.insert(0, supplied("is"))
        for end in [place + 1] if before else range(min(place + _LONGEST_CLAUSE, len(items)), place + 1, -1):
            words = (*before, *tokens(items[place + 1 : end]))
            # In "when was the audit assigned to Tom", "assigned" is the main verb: nothing else could be.
            needs_verb = self._asks_when or word(items, 0) in english.DO
            keeps_verb = end < len(items) or not needs_verb
            if keeps_verb and not things(items[place + 1 : end]) and words[-1].stem not in english.FILLERS:
                yield owner, Clause(words, len(before), form), end

    def _definite(self, items: list[Item], at: int) -> Rewrite | None:
        """ "The choir", where the memory knows of one."""
        run = _nouns_from(items, at + 1) if word(items, at) in english.DETERMINERS else []
        skipped = next((size for size, token in enumerate(run) if token.lower not in ORDERS), len(run))
        for end in range(len(run), skipped, -1):
            if word(items, at + 1 + end) != "of" and (thing := self._by_part(run[skipped:end], items)):
                return at + 1 + skipped, at + 1 + end, [thing]
        return None

    def _by_part(self, run: Sequence[Token], items: Sequence[Item]) -> Thing | None:
        near = {key for thing in (*things(items), *self._near) for key in thing.keys}
        return by_part(run, near, self._graph) or self._by_kind(run, near)

    def _by_kind(self, run: Sequence[Token], near: set[str]) -> Thing | None:
        """ "The company", if the question's names lead to just one."""
        if len(run) > 1 or is_marked(run[0]) or noun_form(run[0].lower) not in self._lexicon.kinds:
            return None
        entities = self._graph.entities({link.target for link in self._graph.links(near)} - near).values()
        kinds = self._matcher.kinds
        keys = [entity.key for entity in entities if kinds.is_evidently(entity, run[0].lower)]
        return Thing((keys[0],)) if len(keys) == 1 else None

    def _is_a_relation(self, nouns: Sequence[Token]) -> bool:
        return tuple(noun_form(token.lower) for token in nouns) in self._lexicon.nouns

    def _thing(
        self,
        owner: Thing,
        links: Sequence[Link],
        nouns: Sequence[Token],
        order: Order | None,
        past: bool = False,
    ) -> Thing:
        """Who fits a description. People are those who fit it today; things, those that did at the time."""
        now, window, tense, _ = self._timing
        today = select(links, Timing(now, None, "past" if past else None, order))
        then = select(links, Timing(now, window, tense, order)) if window or tense == "past" else []
        is_person = self._matcher.type_asked(links[0]) == "person"
        if self._asks_when and not order and not is_person:
            chosen = list(links)
        else:
            chosen = (today or then) if is_person or not window else (then or today)
        chosen = self._matcher.fitting_best(chosen, nouns)
        facts = (*owner.facts, *(link.fact for link in chosen))
        return Thing(tuple(dict.fromkeys(link.target for link in chosen)), facts, tuple(links), order)


def _nouns_from(items: Sequence[Item], at: int) -> list[Token]:
    run = []
    for item in items[at : at + _LONGEST_NOUN]:
        if (
            isinstance(item, Thing)
            or not (item.has_content or item.lower == "own")
            or item.lower in english.AUXILIARIES
        ):
            break
        run.append(item)
    return run


def _without_own_possessive(items: list[Item]) -> list[Item]:
    """A possessive that found nothing adds nothing if it is the subject's: "where did she do her degree"."""
    for at in range(len(items)):
        if _repeats(items, at) and word(items, at + 1) == "'s":
            return [*items[:at], *items[at + 2 :]]
    return items


def _repeats(items: Sequence[Item], at: int) -> bool:
    item = items[at]
    return isinstance(item, Thing) and any(thing.keys == item.keys for thing in things(items[:at]))


def _is_modifier(token: Token) -> bool:
    return token.lower in ORDERS or token.stem in english.SOFT_ADJECTIVES or token.stem in english.FILLERS


def _is_verb_here(items: Sequence[Item], at: int) -> bool:
    """After "does the Kite", the last content word is the verb."""
    helped = any(word(items, place) in english.DO for place in range(at))
    return helped and all(not token.has_content or _is_modifier(token) for token in tokens(items[at + 1 :]))
