"""Questions in a fact's own words: after "Kofi is drafting the brief", "who is drafting the brief"."""

from collections.abc import Sequence

from graphmem.retrieval.asking import english
from graphmem.retrieval.asking.clause import Clause
from graphmem.retrieval.asking.graph import Link
from graphmem.retrieval.asking.matching import Matcher, Reading
from graphmem.retrieval.question import is_first_person
from graphmem.retrieval.question_tokens import Stem, Token, tokenise

_MOST_READ = 200


def echoed(links: Sequence[Link], clause: Clause, matcher: Matcher) -> list[Reading]:
    """The links whose sentence joins their two ends with the clause's words, and with little else."""
    asked = {clause.words[at].stem for at in clause.required if clause.words[at].has_content}
    if not asked or any(token.lower in english.UNREAL for token in clause.words):
        return []
    leads = clause.place <= min(at for at in clause.required if clause.words[at].has_content)
    links = [link for link in links[-_MOST_READ:] if matcher.suits(link, clause.form)]
    matcher.graph.claims([claim for link in links for claim in link.fact.claims])
    found = [
        link
        for link in links
        for claim in matcher.graph.claims(link.fact.claims)
        if _joins(tokenise(claim.sentence), (link.source, link.target)[:: 1 if leads else -1], asked)
    ]
    if clause.category and found:
        found = matcher.in_category(found, clause.category, strict=False)
    return [Reading(list(dict.fromkeys(found)))] if len({link.way for link in found}) == 1 else []


def _joins(sentence: Sequence[Token], ends: Sequence[str], asked: set[Stem]) -> bool:
    """The words stand between the first end, or "I", and the second, with at most one more."""
    first, second = ({token.stem for token in tokenise(key) if token.has_content} for key in ends)
    between: set[Stem] | None = None
    for token in sentence:
        if between and token.stem in second:
            return asked <= between and len(between - asked) <= 1
        if token.stem in first or (between is None and is_first_person(token)):
            between = set()
        elif between is not None and token.has_content and token.stem not in english.FILLERS:
            between.add(token.stem)
    return False
