"""Finding the entities that a question names, by their whole name or by a part of it."""

import re
from collections.abc import Collection, Iterator, Sequence

from graphmem.language.periods import Phrase
from graphmem.model.rows import NameRow
from graphmem.retrieval.asking.english import AUXILIARIES, FAMILIAR, QUESTION_WORDS, TITLES, singular
from graphmem.retrieval.asking.graph import Graph
from graphmem.retrieval.asking.items import Item, Thing, supplied, word
from graphmem.retrieval.asking.lexicon import Lexicon
from graphmem.retrieval.question import Question, is_first_person
from graphmem.retrieval.question_tokens import Span, Stem, Token, stem_of

_POSSESSIVE = supplied("'s")
_NEEDS_NO_PREPOSITION = ("today", "yesterday", "tomorrow", "last", "this", "next", "in", "during", "back")
_PARTS = re.compile(r"\d+(?:\.\d+)+|[^\W_]+")
_VERSION_PREFIX = re.compile(r"\bv(?=\d)")


def linkings(question: Question, graph: Graph, lexicon: Lexicon) -> Iterator[tuple[list[Item], list[Phrase]]]:
    """The ways to read a question's names, likeliest first, each with the time phrases that it leaves.

    An entity may be called "work" or "cats", so a plain word is tried both as a name and as a word.
    """
    known = graph.entities([*(span.key for span in question.spans), question.asker])
    found = [span for span in question.spans if span.key in known and not _is_a_time(span, question, known)]
    found.sort(key=lambda span: span.first - span.stop)
    marked = [span for span in found if any(is_marked(t) for t in question.tokens[span.first : span.stop])]
    uncommon = [span for span in found if span in marked or not _is_common(span, question.tokens, lexicon)]
    tried: list[list[Span]] = []
    for spans in (uncommon, found, marked):
        chosen = _without_overlaps(spans, known, graph)
        if chosen not in tried:
            tried.append(chosen)
            yield _items(question, chosen, known, graph)


def is_marked(token: Token) -> bool:
    """It is written like a name: with a capital that does not just open the question, or with a digit."""
    letters = token.text if token.begin else token.text[1:]
    return token.is_word and (letters != letters.lower() or any(map(str.isdigit, token.text)))


def _is_common(span: Span, tokens: Sequence[Token], lexicon: Lexicon) -> bool:
    asked_for = span.first > 0 and tokens[span.first - 1].lower in ("what", "which", "many")
    return asked_for or all(lexicon.knows(t.lower) for t in tokens[span.first : span.stop] if t.has_content)


def _is_a_time(span: Span, question: Question, known: dict[str, NameRow]) -> bool:
    """It lies in a time phrase. A person called April, or a name with a year in it, is a name still."""
    begin, end = question.tokens[span.first].begin, question.tokens[span.stop - 1].end
    for phrase in question.phrases:
        if phrase.begin <= begin and end <= phrase.end:
            return not (known[span.key].type == "person" and span.key.isalpha() and end == phrase.end)
    return False


def _without_overlaps(spans: Sequence[Span], known: dict[str, NameRow], graph: Graph) -> list[Span]:
    chosen: list[Span] = []
    for span in spans:
        free = all(span.stop <= other.first or other.stop <= span.first for other in chosen)
        # A name of which nothing is known must not hide a shorter one, unless it was given whole by call.
        if free and (known[span.key].exact or graph.links([known[span.key].key])):
            chosen.append(span)
    return chosen


def _items(
    question: Question, spans: Sequence[Span], known: dict[str, NameRow], graph: Graph
) -> tuple[list[Item], list[Phrase]]:
    tokens: Sequence[Token] = question.tokens
    if (
        not any(token.text.islower() and token.has_content for token in tokens)
        and tokens[1:]
        and tokens[1].text[0].isupper()
    ):
        # In a heading or in capitals, a capital marks nothing.
        tokens = [token._replace(text=token.lower) for token in tokens]
    starts = {span.first: span for span in spans}
    named = {at for span in spans for at in range(span.first, span.stop)}
    phrases = [
        phrase
        for phrase in question.phrases
        if phrase.period and not any(phrase.begin <= tokens[at].begin < phrase.end for at in named)
    ]
    asker = known[question.asker].key if question.asker in known else question.asker
    items: list[Item] = []
    for at, token in enumerate(tokens):
        if at in starts:
            items.append(Thing((known[starts[at].key].key,)))
        elif at in named:
            continue
        elif any(phrase.begin <= token.begin < phrase.end for phrase in phrases):
            opens = any(phrase.begin == token.begin for phrase in phrases)
            # Nobody says "on today" or "on last year": that "on" is the verb's.
            opens &= token.lower not in _NEEDS_NO_PREPOSITION or word(items, len(items) - 1) != "on"
            while (
                opens and items and isinstance(items[-1], Token) and _leads_a_time(items[-1], tokens[at - 1])
            ):
                items.pop()
        elif is_first_person(token):
            items += [Thing((asker,), word=token.lower), *[_POSSESSIVE] * (token.lower in ("my", "our"))]
        elif (
            token.lower in ("'", "’") and at and tokens[at - 1].lower.endswith("s") and _unquoted(tokens, at)
        ):
            items.append(_POSSESSIVE)
        elif token.lower == "ex" and not any(following.has_content for following in tokens[at + 1 : at + 2]):
            items += [token, supplied("partner")]
        elif token.lower == "got" and any(t.lower in ("'s", "'ve", "has", "have") for t in tokens[:at]):
            items.append(supplied("have"))
        elif token.lower in FAMILIAR and _stands_alone(tokens, at):
            items += [Thing((asker,), word="my"), _POSSESSIVE, token]
        elif owner := _owner_without_apostrophe(tokens, at, graph):
            items += [owner, _POSSESSIVE]
        elif token.text not in "`\"“”‘'*":
            items += _uncontracted(token)
    return _without_titles(items), phrases


def _stands_alone(tokens: Sequence[Token], at: int) -> bool:
    """It is the subject, with no owner: "when did Dad retire", "where was home"."""
    before = [token.lower for token in tokens[:at]]
    is_owned = before[-1:] == ["'s"] and QUESTION_WORDS.isdisjoint(before[-2:])
    opens = not (is_owned or AUXILIARIES.isdisjoint(before[-1:]))
    return opens and not any(token.lower in ("for", "to") for token in tokens[at + 1 : at + 2])


def _owner_without_apostrophe(tokens: Sequence[Token], at: int, graph: Graph) -> Thing | None:
    """The "adas" of a hurried "whats adas job"."""
    name = tokens[at].lower.removesuffix("s")
    owns = name != tokens[at].lower and all(token.has_content for token in tokens[at : at + 2])
    entity = graph.entities([name]).get(name) if owns and tokens[at + 1 :] else None
    return Thing((entity.key,)) if entity and entity.type == "person" else None


def _without_titles(items: Sequence[Item]) -> list[Item]:
    """ "Mr Keane" is Keane."""
    kept: list[Item] = []
    for item in items:
        size = 1 + (word(kept, len(kept) - 1) == ".")
        if word(kept, len(kept) - size) in TITLES and (isinstance(item, Thing) or is_marked(item)):
            del kept[-size:]
        kept.append(item)
    return kept


def _leads_a_time(token: Token, last: Token) -> bool:
    """Only the word next to a time is its preposition: the first "on" of "working on on Monday" is not."""
    if token.lower in ("as", "around", "sometime"):
        return token is last or last.lower in ("of", "at", "in")
    return token is last and token.lower in ("in", "on", "at", "of", "during", "for", "throughout", "over")


def _unquoted(tokens: Sequence[Token], at: int) -> bool:
    return not any(token.text in "'‘" for token in tokens[:at])


def _uncontracted(token: Token) -> list[Token]:
    """ "Doesn't" is "does not", and a hurried "wheres" is "where 's"."""
    lower = token.lower
    if lower.endswith("n't"):
        words = [{"ca": "can", "wo": "will", "could": "did"}.get(lower[:-3], lower[:-3]), "not"]
    elif lower in ("whats", "wheres", "whos", "whens"):
        words = [lower[:-1], "is"]
    elif lower.startswith("ex-") and len(lower) > 3:
        words = ["ex", lower[3:]]
    else:
        return [token]
    return [Token(each, each, stem_of(each), token.begin, token.end) for each in words if each]


def parts(name: str) -> set[Stem]:
    """The words of a name, for comparing parts of names. "v2.1" is "2.1"."""
    return {
        stem_of(part) if part.isalpha() else part for part in _PARTS.findall(_VERSION_PREFIX.sub("", name))
    }


def by_part(words: Sequence[Token], near: Collection[str], graph: Graph) -> Thing | None:
    """The one entity whose name or nouns hold all of these words: next to `near` if any is, else anywhere."""
    neighbours = graph.entities({link.target for link in graph.links(near)}).values()
    found = [entity for entity in neighbours if _answers_to(entity, words)]
    found = found or [entity for entity in graph.everyone if _answers_to(entity, words)]
    keys = {entity.key for entity in found if len(found) < 8 and graph.links([entity.key])}
    return Thing(tuple(keys)) if len(keys) == 1 else None


def _answers_to(entity: NameRow, words: Sequence[Token]) -> bool:
    wanted = parts(" ".join(token.lower for token in words))
    own = parts(entity.key)
    if entity.exact:
        return wanted == own
    numbers = {part for part in own if isinstance(part, str) and part[0].isdigit()}
    if (
        len(words) == 1
        and is_marked(words[0])
        and numbers
        and not numbers & wanted
        and entity.type != "vehicle"
    ):
        # "Node" is not "Node 18", nor "OPS" "OPS-12".
        return False
    called = {stem_of(singular(each)) for noun in entity.nouns for each in noun.split()}
    return bool(wanted) and wanted <= own | called
