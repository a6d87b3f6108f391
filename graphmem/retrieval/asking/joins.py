"""Cutting a question in two: what it asks, and what that lies before, after or during."""

from collections.abc import Collection
from itertools import takewhile
from typing import Literal, NamedTuple

from graphmem.retrieval.asking.english import AUXILIARIES, QUESTION_WORDS
from graphmem.retrieval.asking.items import Item, Thing, spelled, supplied, things, tokens, without, word
from graphmem.retrieval.question_tokens import Stem, Token, stem_of

Join = Literal["before", "after", "between", "while"]

_JOINS: dict[str, Join] = {
    **dict.fromkeys(("before", "prior to", "ahead of", "until"), "before"),
    **dict.fromkeys(("after", "following", "afterwards", "afterward"), "after"),
    **dict.fromkeys(("in between", "between"), "between"),
    **dict.fromkeys(("while", "whilst", "when", "during"), "while"),
}
_VERBS_OF_SUCCESSION: dict[Stem, Join] = {
    **{stem_of(verb): "after" for verb in ("succeed", "replace", "follow", "successor", "replacement")},
    **{stem_of(verb): "before" for verb in ("precede", "predecessor")},
}
_GIVES_UP = frozenset(map(stem_of, ("leave", "quit", "trade", "swap", "exchange", "ditch", "drop", "dump")))
_PASSES_ON = frozenset(map(stem_of, ("hand", "pass", "give", "reassign", "transfer")))
_TAKES_OVER = frozenset(map(stem_of, ("take", "inherit")))
_TAKES_AFTER = frozenset(map(stem_of, ("look", "name")))


class Split(NamedTuple):
    main: list[Item]
    join: Join | None = None
    anchor: tuple[Item, ...] = ()


def split_off_anchor(items: list[Item]) -> Split:
    opening = next((at for at in range(len(items)) if word(items, at) in QUESTION_WORDS - {"when"}), None)
    for at in range(len(items)):
        split = _at_a_conjunction(items, at, opening) or (opening is not None and _at_a_change(items, at))
        if split:
            return split
    return Split(items)


def _at_a_conjunction(items: list[Item], at: int, opening: int | None) -> Split | None:
    phrase = next((phrase for phrase in _JOINS if spelled(items[at : at + 2], phrase) == 0), None)
    if phrase is None or (phrase == "after" and stem_of(word(items, at - 1)) in _TAKES_AFTER):
        return None
    start = at + len(phrase.split())
    if phrase == "between" and word(items, 0) == "when":
        # "When did things end between Ada and Tom"
        return Split([*without(items[:at], ["things", "it"]), *items[start:]])
    if opening is not None and opening > at:
        return Split(items[opening:], _JOINS[phrase], tuple(items[start:opening]))
    return Split(items[:at], _JOINS[phrase], tuple(items[start:])) if at > 1 else None


def _at_a_change(items: list[Item], at: int) -> Split | None:
    """Verbs can do a conjunction's work: "switch to ... from X", "take over from X", "replace X"."""
    item = items[at]
    if isinstance(item, Token) and item.stem in _VERBS_OF_SUCCESSION:
        return _succession(items, at, at + 1, _VERBS_OF_SUCCESSION[item.stem])
    if stem_of(word(items, at)) == stem_of("take") and spelled(items[at + 1 : at + 4], "the place of") == 0:
        return _succession(items, at, at + 4, "after")
    if handed := _handover(items, at):
        return handed
    if word(items, at) != "from":
        return None
    taken_over = spelled(items[:at], "over") is not None
    if word(items, at - 1) == "to" or (taken_over and things(items[:at]) and things(items[at:])):
        return Split(items[:at], "after", tuple(items[at + 1 :]))
    return _succession(items, at - 2, at + 1, "after") if at > 2 and word(items, at - 1) == "over" else None


def _handover(items: list[Item], at: int) -> Split | None:
    """A question that ends on a preposition, with both of the other parties named."""
    named = [place for place, item in enumerate(items) if isinstance(item, Thing)]
    if len(named) != 2 or named[1] > at or any(token.is_word for token in tokens(items[at + 1 :])):
        return None
    first, second = (items[place] for place in named)
    verb = stem_of(word(items, named[0] + 1))
    if word(items, at) == "for" and verb in _GIVES_UP:
        # "Who did I leave Norvik for"
        return Split(_copula(items, range(named[0] + 1, at + 1)), "after", (second,))
    rest = _copula(items, {*range(named[0], at + 1)} - {named[1]})
    if word(items, at) == "to" and verb in _PASSES_ON:
        # "Who did Ada hand Kite over to"
        return Split(rest, "after", (first,))
    # "Who did Ada take Kite over from"
    taken = word(items, at) == "from" and verb in _TAKES_OVER
    return Split(rest, "before", (first,)) if taken else None


def _succession(items: list[Item], verb: int, stop: int, join: Join) -> Split | None:
    """Read "who replaced Ada as chair" and "who was Ada's successor" as "who was chair after Ada"."""
    named = [at for at, item in enumerate(items) if isinstance(item, Thing)]
    earlier, later = [at for at in named if at < verb], [at for at in named if at >= stop]
    if word(items, verb - 1) == "'s" and verb - 2 in named:
        return Split(_copula(items, range(verb - 2, stop)), join, (items[verb - 2],))
    if earlier and spelled(items[stop:], "with") is not None:
        # "What did I replace the van with"
        return Split(_copula(items, range(verb, len(items))), join, tuple(without(items[stop:], ["with"])))
    if earlier:
        # "Whom did Ada replace" looks the other way, and "whom was Ada replaced by" does not.
        turned: Join = "before" if join == "after" else "after"
        main = _copula(items, {earlier[-1], *range(verb, stop)})
        return Split(main, join if word(items, stop) == "by" else turned, (items[earlier[-1]],))
    return Split(_copula(items, range(verb, later[0] + 1)), join, (items[later[0]],)) if later else None


def _copula(items: list[Item], dropped: Collection[int]) -> list[Item]:
    """What remains of a question, with "was" for its verb."""
    rest = [item for at, item in enumerate(items) if at not in dropped]
    # The nouns of "which car did" stay with their question word.
    nouns = takewhile(lambda item: isinstance(item, Token) and item.has_content, items[1 : min(dropped)])
    size = 1 + len([*nouns]) * (word(items, 0) in ("which", "what"))
    return [*rest[:size], supplied("was"), *without(rest[size:], [*AUXILIARIES - {"'s"}, "as", "by"])]
