"""Which of an entity's facts a clause is about. Every word that matters must be accounted for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from graphmem.language.names import name_key
from graphmem.retrieval.asking import english
from graphmem.retrieval.asking.clause import Clause
from graphmem.retrieval.asking.graph import End, Graph, Link
from graphmem.retrieval.asking.kinds import Kinds, is_another_kind, narrow_by_noun, words_for
from graphmem.retrieval.asking.lexicon import BORROWED, DECLARED, LOOSE, Cue, Lexicon, noun_form
from graphmem.retrieval.asking.timing import Phase
from graphmem.retrieval.question_tokens import Token

LABELS = {"status", "version", "date"}
"""The types whose values are no things, and so of no kind."""
_NEITHER_WHO_NOR_WHERE = LABELS | {"role", "language", "medicine", "vehicle", "task"}
_NOT_ASKED_WITH = {
    "who": _NEITHER_WHO_NOR_WHERE | {"place", "platform", "software", "project"},
    "where": _NEITHER_WHO_NOR_WHERE | {"person", "pet", "software", "project"},
}
_LIGHT_VERBS = frozenset({"be", "do", "have"})


class Reading(NamedTuple):
    """Links that a clause may be about, and what it says of them."""

    links: list[Link]
    phase: Phase = "holds"
    strength: tuple[int, ...] = ()


def strongest(readings: Sequence[Reading]) -> list[Reading]:
    best = max((reading.strength for reading in readings), default=None)
    return [reading for reading in readings if reading.strength == best]


class _Hit(NamedTuple):
    cue: Cue
    places: frozenset[int]
    is_whole: bool


class Matcher:
    """Matches clauses against one graph."""

    def __init__(self, graph: Graph, lexicon: Lexicon, kinds: Kinds) -> None:
        self.graph, self.lexicon, self.kinds = graph, lexicon, kinds

    def readings(self, links: Iterable[Link], clause: Clause) -> list[Reading]:
        """The relations among `links` that explain a clause."""
        groups = list(_by_relation(links))
        found = [reading for group in groups if (reading := self._read(group, clause))]
        present = {group[0].fact.relation for group in groups}
        return found or [
            reading
            for group in groups
            for relation in self.lexicon.near.get(group[0].fact.relation, ())
            if relation not in present and (reading := self._read_as(relation, group, clause))
        ]

    def _read_as(self, relation: str, group: list[Link], clause: Clause) -> Reading | None:
        """Read links by the words of a neighbouring relation: what a service uses, it depends on."""
        real = {link._replace(fact=link.fact._replace(relation=relation)): link for link in group}
        reading = self._read(list(real), clause)
        return reading and reading._replace(links=[real[link] for link in reading.links])

    def named_by(self, links: Iterable[Link], nouns: Sequence[Token]) -> list[Link]:
        """What an owner's noun stands for: the links behind "her sister" and "its due date"."""
        forms = tuple(noun_form(token.lower) for token in nouns)
        agent = english.verbs_behind(nouns[0].lower) if len(nouns) == 1 else set()
        ranks: defaultdict[tuple[bool, bool], list[Link]] = defaultdict(list)
        for group in _by_relation(links):
            cues = [cue for cue in self._cues(group) if self._points(cue, group[0], is_subject=False)]
            naming = [cue for cue in cues if cue.is_noun and cue.words == forms]
            doing = [
                cue for cue in cues if cue.words[0] in agent and cue.phase == "holds" and not cue.after_be
            ]
            if naming or (doing and group[0].fact.kind == "state") or (doing and doing[0].inverse is False):
                # "Her team" is the one that she is in, and failing that the one that she leads.
                loose = all(cue.rank >= LOOSE for cue in naming)
                if links := self._narrowed(group, nouns[-1:]):
                    ranks[loose, loose and group[0].given == "object"] += links
        return ranks[min(ranks)] if ranks else []

    def of_kind(self, links: Sequence[Link], nouns: Sequence[Token]) -> list[Link]:
        """The links to an entity that is evidently what the nouns say."""
        entities = self.graph.entities({link.target for link in links})
        keys = {k for k, row in entities.items() if all(self.kinds.is_evidently(row, n.lower) for n in nouns)}
        return [link for link in links if link.target in keys]

    def qualified(self, links: Sequence[Link], modifier: Token) -> list[Link]:
        """The links that a word before their noun fits: "tabby cat", "production version", "day job"."""
        own = [link for link in links if any(modifier.stem in cue.words for cue in self._cues([link]))]
        quoted = (link for link in links if self.graph.quotes(link.fact.claims, {modifier.stem}))
        return self.of_kind(links, [modifier]) or own or list(quoted)

    def fitting_best(self, links: Sequence[Link], nouns: Sequence[Token]) -> list[Link]:
        """Where a singular noun finds several, the ones that were called by it: the team, not the choir."""
        if len(links) < 2 or not nouns or english.singular(nouns[-1].lower) != nouns[-1].lower:
            return list(links)
        if any(
            link.fact.kind == "state" and link.fact.relation not in self.lexicon.relations for link in links
        ):
            return list(links)
        entities = self.graph.entities({link.target for link in links})
        keys = {key for key, entity in entities.items() if nouns[-1].lower in words_for(entity)}
        return [link for link in links if link.target in keys] or list(links)

    def has_one_value(self, link: Link) -> bool:
        rules = self.lexicon.rules(link.fact.relation)
        return rules.single and (link.given == "subject" or rules.symmetric)

    def type_asked(self, link: Link) -> str | None:
        rules = self.lexicon.rules(link.fact.relation)
        return rules.object_type if link.given == "subject" else rules.subject_type

    def _cues(self, group: Sequence[Link]) -> tuple[Cue, ...]:
        return self.lexicon.cues(group[0].fact.relation, group[0].fact.relation_name)

    def _points(self, cue: Cue, link: Link, is_subject: bool) -> bool:
        """With the given entity as the phrase's subject, or not, the phrase points along this link."""
        if cue.inverse is None or self.lexicon.rules(link.fact.relation).symmetric:
            return True
        return (link.given == "subject") == (is_subject != cue.inverse)

    def _read(self, group: list[Link], clause: Clause) -> Reading | None:
        if not self.suits(group[0], clause.form):
            return None
        cues = (cue for cue in self._cues(group) if cue.words[0] in clause.places)
        hits = [hit for cue in cues if (hit := self._hit(cue, group[0], clause))]
        named = self.is_named(group, clause.category)
        if not (named or clause.may_omit_a_preposition):
            hits = [hit for hit in hits if hit.is_whole]
        # A clause has one verb: in "work on it as an intern", "work" and "intern" do not add up to a job.
        verbs = [hit for hit in hits if not hit.cue.is_noun and not named]
        main = max(verbs, key=lambda hit: len(hit.places & clause.required), default=None)
        explained = {at for hit in hits if hit is main or hit not in verbs for at in hit.places}
        # "Which version is it on": once the noun has named the relation, a preposition adds nothing.
        missing = {at for at in clause.required - explained if not named or clause.words[at].lower != "on"}
        if not (hits or named):
            return None
        links = _with_values(self._quoting(group, missing, hits, clause), hits, clause)
        nouns = [clause.words[max(hit.places)] for hit in hits if hit.cue.is_noun and clause.form != "when"]
        links = self._narrowed(links, [*nouns, *clause.category[-1:] * named])
        strength = max((_strength(hit, clause) for hit in hits), default=(0, False, -LOOSE))
        rank = -strength[-1]
        # "What did I study" asks for a subject.
        if clause.form == "what" and not (clause.category or nouns) and self.type_asked(group[0]) == "school":
            return None
        if clause.category and not named:
            links = self._in_category(links, clause.category, rank == BORROWED or not clause.has_content)
        elif rank == BORROWED and not named and not self._asks_for_its_type(group[0], clause.form):
            return None
        return Reading(links, _phase(hits, clause), (named, *strength)) if links else None

    def suits(self, link: Link, form: str) -> bool:
        """ "Who" does not ask for a place, nor "where" for a person."""
        if form not in _NOT_ASKED_WITH:
            return True
        kind = self.type_asked(link)
        if kind is None and link.fact.relation in self.lexicon.relations:
            return form == "who"
        if kind is None and form == "where":
            return link.given == "subject" and self.graph.entity(link.target).type != "person"
        return kind not in _NOT_ASKED_WITH[form]

    def _asks_for_its_type(self, link: Link, form: str) -> bool:
        kind = self.type_asked(link)
        return {"what": False, "who": kind == "person", "where": kind in ("place", "platform")}.get(
            form, True
        )

    def _hit(self, cue: Cue, link: Link, clause: Clause) -> _Hit | None:
        places = [clause.places.get(form) for form in cue.words]
        found = [at for at in places if at is not None]
        is_light = not any(isinstance(form, int) or form.startswith("#") for form in cue.words)
        if not found or (
            cue.after_be and cue.rank >= DECLARED and not clause.has_be and clause.form != "when"
        ):
            return None
        whole = len(found) == len(places)
        if not whole and (is_light or None in places[:-1] or cue.words[-1] not in english.PREPOSITIONS):
            return None
        # "Where did she graduate" can leave out "from". "Where did she move" cannot.
        placing = cue.words[-1] in english.PLACING or (cue.words[-1], cue.phase) == ("from", "holds")
        if not whole and clause.form == "where" and not placing:
            return None
        # "When did he retire" is not "when did he retire to Spain".
        if not whole and cue.phase == "starts" and cue.words[:1] in self.lexicon.endings:
            return None
        if is_light and clause.has_content:
            return None
        if cue.is_noun:
            if not (clause.has_be or clause.form == "when"):
                return None
            after = found[-1] + 1
            linking = after < len(clause.words) and clause.words[after].lower in ("for", "to", "with", "on")
            found += [after] * linking
        rules = self.lexicon.rules(link.fact.relation)
        # With "when" nothing is asked of either end, so word order counts only where the ends are alike.
        ordered = clause.form != "when" or (rules.subject_type == rules.object_type and not cue.is_noun)
        if ordered and not self._fits_syntax(cue, link, clause, found):
            return None
        by = clause.places.get("by") if _is_passive(cue, clause, found[0]) else None
        return _Hit(cue, frozenset(found if by is None else [*found, by]), whole)

    def _fits_syntax(self, cue: Cue, link: Link, clause: Clause, places: Sequence[int]) -> bool:
        if cue.words == ("be",):
            # "Who is the treasurer" and "is it closed", but not "what is it".
            return link.given == "object" or clause.form == "whether"
        # "Must" and "not" can come before the subject, so it is the verb's own place that tells.
        verb = next((at for at in places[:-1] if clause.words[at].lower not in english.UNREAL), places[-1])
        is_subject = clause.place <= verb
        if _is_passive(cue, clause, places[0]):
            # Without "by", "it was moved to X" means "it moved to X".
            return (
                self._points(cue, link, not is_subject)
                if len(cue.words) == 1 or clause.places.get("by")
                else True
            )
        return self._points(cue, link, is_subject)

    def is_named(self, group: Sequence[Link], category: Sequence[Token]) -> bool:
        """The nouns after "which" are the relation's own word for what is asked: "which language"."""
        forms = tuple(noun_form(token.lower) for token in category)
        return any(
            cue.is_noun and cue.words in (forms, forms[-1:]) and self._points(cue, group[0], is_subject=False)
            for cue in self._cues(group)
        ) and (len(forms) < 2 or self.type_asked(group[0]) is not None or forms[-1] not in self.lexicon.kinds)

    def _quoting(
        self, links: list[Link], missing: Collection[int], hits: Sequence[_Hit], clause: Clause
    ) -> list[Link]:
        """The words of a closing phrase, such as "for my back", are explained by a fact's own sentence."""
        if not missing:
            return links
        opening = min(missing) - (clause.words[min(missing)].lower not in english.PREPOSITIONS)
        rest = {token.stem for token in clause.words[opening:] if token.has_content}
        follows_verb = any(max(hit.places) < opening and hit.places & clause.required for hit in hits)
        stranded = any(
            token.lower in english.PREPOSITIONS for token in clause.words[opening + 1 : opening + 2]
        )
        if (
            stranded
            or not (rest and follows_verb)
            or clause.words[opening].lower not in ("for", "at", "in", "on")
        ):
            return []
        return [link for link in links if self.graph.quotes(link.fact.claims, rest)]

    def _narrowed(self, links: list[Link], nouns: Iterable[Token]) -> list[Link]:
        for noun in nouns:
            entities = self.graph.entities({link.target for link in links})
            # Values that take turns can each be "her husband", whatever the text called the others.
            exclusive = bool(links) and not self.has_one_value(links[0])
            keys = narrow_by_noun(list(entities.values()), noun.lower, exclusive)
            links = [link for link in links if link.target in keys]
        return links

    def _in_category(self, links: list[Link], category: Sequence[Token], strict: bool) -> list[Link]:
        """The links to things of a kind. Where the verb says little, `strict` asks for evidence of it."""
        nouns = [token.lower for token in category if token.stem not in english.FILLERS]
        head = english.singular(nouns[-1]) if nouns else "one"
        if not links or head in english.ANYONE | english.ANYTHING:
            return links if not links or head not in ("person",) or self.suits(links[0], "who") else []
        first = links[0]
        if self.type_asked(first) in LABELS or is_another_kind(head, self.type_asked(first)):
            return self.of_kind(links, category[-1:])
        # A verb such as "use" or "like" takes anything. Most others have already said what kind of thing.
        takes_anything = first.fact.relation in self.lexicon.relations and self.type_asked(first) is None
        strict = strict or self.type_asked(first) == "person"
        trusted: list[Link] = []
        if not strict and not takes_anything:
            # The embedder knows what a picnic is, and not what Harwick United is.
            declared = first.fact.relation in self.lexicon.relations
            trusted = self._narrowed(
                [link for link in links if declared or not link.value.islower()], category[-1:]
            )
            links = [link for link in links if not declared and link.value.islower()]
        entities = list(self.graph.entities({link.target for link in links}).values())
        keys = self.kinds.narrow(entities, nouns, strict)
        # What took the place of an accounting package is one too, unless it is known to be something else.
        handovers = {link.fact.holds_to for link in links if link.target in keys and not strict}
        heirs = {link.target for link in links if link.fact.holds_from in handovers}
        keys |= {row.key for row in entities if row.key in heirs and self.kinds.verdict(row, nouns) is None}
        return [*trusted, *(link for link in links if link.target in keys)]


def _with_values(links: list[Link], hits: Sequence[_Hit], clause: Clause) -> list[Link]:
    """Where a phrase gives the value ("was it closed"), the links to that value."""
    values = {name_key(hit.cue.value or "") for hit in hits if hit.places & clause.required}
    return links if "" in values or not values else [link for link in links if link.fact.object in values]


def _is_passive(cue: Cue, clause: Clause, verb: int) -> bool:
    if cue.after_be or cue.is_noun or verb >= len(clause.words) or cue.words[0] in _LIGHT_VERBS:
        return False
    helped = any(token.lower in english.BE or token.lower in ("get", "got") for token in clause.words[:verb])
    return helped and english.is_participle(clause.words[verb].lower)


def _strength(hit: _Hit, clause: Clause) -> tuple[int, bool, int]:
    """How well one phrase accounts for a clause. "Where" supplies a missing preposition."""
    return (
        len(hit.places & clause.required),
        hit.is_whole or (clause.form in ("where", "when") and hit.cue.words[-1] in english.PLACING),
        -max(hit.cue.rank, DECLARED),
    )


def _phase(hits: Sequence[_Hit], clause: Clause) -> Phase:
    """The phrase that says most decides. Between equals, "when" asks for a start and "what" for a state."""
    order = ("ends", "holds", "starts") if clause.form == "when" else ("ends", "starts", "holds")

    def merit(hit: _Hit) -> tuple[int, ...]:
        return not hit.cue.is_noun, len(hit.places), hit.is_whole, order.index(hit.cue.phase)

    best = max(hits, key=merit, default=None)
    if best is None or best.cue.phase != "holds" or clause.form != "when":
        return best.cue.phase if best else "holds"
    # "When did she enrol" and "when was it assigned" ask for one date, "when did she study" for two.
    begins = any(hit.cue.phase == "starts" and hit.places >= best.places & clause.required for hit in hits)
    verbs = [clause.words[at].lower for at in best.places & clause.required]
    return "starts" if verbs and (begins or any(map(english.is_participle, verbs))) else "holds"


def _by_relation(links: Iterable[Link]) -> Iterable[list[Link]]:
    groups: defaultdict[tuple[str, End], list[Link]] = defaultdict(list)
    for link in links:
        groups[link.way].append(link)
    return groups.values()
