"""The shape of a question: what it asks for, its main clause, and the clause that places it in time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from graphmem.retrieval.asking.english import (
    AUXILIARIES,
    BE,
    COMMANDS,
    DATE_NOUNS,
    FILLER_PHRASES,
    PREAMBLE,
    PREPOSITIONS,
    QUESTION_WORDS,
    SETS_A_SCENE,
)
from graphmem.retrieval.asking.items import Item, Thing, spelled, supplied, things, tokens, without, word
from graphmem.retrieval.asking.joins import Join, split_off_anchor
from graphmem.retrieval.asking.timing import Order
from graphmem.retrieval.question_tokens import Token

Form = Literal["who", "what", "where", "when", "how_long", "how_long_ago", "how_many", "how_often", "whether"]

TIMED_FORMS = ("when", "how_long", "how_long_ago", "how_often")

ORDERS: dict[str, Order] = {
    **dict.fromkeys(("first", "earliest", "original", "originally", "initial", "initially"), "first"),
    **dict.fromkeys(("most recent", "most recently", "last", "latest", "newest"), "last"),
    **dict.fromkeys(("used to", "no longer", "in the past", "former", "formerly", "past", "ex"), "former"),
    **dict.fromkeys(("previous", "previously", "prior", "old", "earlier"), "previous"),
    **dict.fromkeys(("next", "upcoming"), "next"),
    **dict.fromkeys(("ever", "over the years", "so far"), "ever"),
}
_ANY_MORE = ("anymore", "any more", "any longer")
_UNITS = frozenset({"years", "months", "weeks", "days"})


@dataclass(frozen=True)
class Frame:
    """A question taken apart. `clause` is what remains of the main clause."""

    form: Form
    clause: tuple[Item, ...]
    category: tuple[Token, ...] = ()
    """The nouns after "which": the kind of thing that is wanted."""
    unit: str | None = None
    """The "year" of "in which year", and of "how many years"."""
    join: Join | None = None
    anchor: tuple[Item, ...] = ()
    """What follows "before", "after", "between" or "while"."""


def frame_of(items: Sequence[Item], is_verb: Callable[[str], bool]) -> Frame | None:
    """Take a question apart. None if it is of no form that a graph can answer, such as "why"."""
    items = _without_preamble(without(items, [p for p in FILLER_PHRASES if p not in ORDERS]))
    main, join, anchor = split_off_anchor(items)
    main = [item for item in main if isinstance(item, Thing) or item.is_word or item.lower[1:].isalpha()]
    if word(main, 0) in PREPOSITIONS | {"since", "until", "till"} and word(main, 1) in QUESTION_WORDS:
        # "To whom does she report" is "whom does she report to".
        main = [*main[1:], main[0]]
    frame = _read_opening(main, is_verb)
    return frame and replace(frame, join=join, anchor=tuple(anchor))


def take_order(items: Sequence[Item]) -> tuple[list[Item], Order | None]:
    """Remove the words that pick from a sequence, such as "first" and "used to"."""
    # A "last day" is an end, and picks nothing.
    present = [p for p in ORDERS if spelled(items, p) is not None and spelled(items, f"{p} day") is None]
    found = [ORDERS[phrase] for phrase in present]
    rest = without(items, present)
    if any(word(rest, at) == "not" for at in range(len(rest))) and without(rest, _ANY_MORE) != rest:
        return without(rest, ["not", *_ANY_MORE]), "former"
    habit = spelled(rest, "use to")
    if habit is not None and isinstance(next(iter(rest[habit + 2 :]), None), Token):
        return without(rest, ["use to"]), "former"
    return rest, next(iter(found), None)


def _without_preamble(items: list[Item]) -> list[Item]:
    """Drop "do you remember" and the like, and turn "list my pets" into "what my pets"."""
    items = _without_an_aside(items)
    for at, item in enumerate(items):
        spoken = item.word if isinstance(item, Thing) else item.lower
        if spoken in QUESTION_WORDS:
            return items[at:] if at and word(items, at - 1) not in PREPOSITIONS else items
        if spoken in ("if", "whether") and at:
            return [supplied("is"), *items[at + 1 :]]
        if spoken not in PREAMBLE | COMMANDS and spoken not in (",", ":", "."):
            break
    start = int(word(items, 0) == "please")
    if word(items, start) in COMMANDS:
        to_me = any(isinstance(item, Thing) and item.word == "me" for item in items[start + 1 : start + 2])
        return items[start + 1 + to_me :]
    return items


def _without_an_aside(items: list[Item]) -> list[Item]:
    """Drop "just to confirm," and "one more thing:", but not what sets the scene: "at school,"."""
    at = next((at for at in range(len(items)) if word(items, at) in QUESTION_WORDS), 0)
    words = {token.lower for token in tokens(items[:at])}
    matters = things(items[:at]) or words & (SETS_A_SCENE | ORDERS.keys())
    return items[at:] if word(items, at - 1) in (",", ":", ".", "!", "-", "—") and not matters else items


def _read_opening(items: list[Item], is_verb: Callable[[str], bool]) -> Frame | None:
    first, second, third = (word(items, at) for at in range(3))
    if first == "how":
        return _read_how(items, is_verb)
    if first in ("what", "which") and second in DATE_NOUNS and third in AUXILIARIES | {"must", "should"}:
        return Frame("when", tuple(items[2:]), unit=second)
    if first == "what" and second in BE and "date" in (word(items, 3), word(items, len(items) - 1)):
        return Frame("when", tuple(items[1:]))
    if first in ("what", "which"):
        return _with_category("what", items[1:], is_verb)
    if first == "whose":
        # "Whose boss is Ada" is "who is Ada the boss of".
        frame = _with_category("who", items[1:], is_verb)
        return Frame("who", (*frame.clause, *frame.category, supplied("of")))
    forms: dict[str, Form] = {"who": "who", "whom": "who", "where": "where", "when": "when"}
    if first in forms:
        return Frame(forms[first], tuple(items[1:]))
    if first in AUXILIARIES:
        return Frame("whether", tuple(items))
    if any(word(items, at) in QUESTION_WORDS - {"who", "which", "where"} for at in range(len(items))):
        return None
    return Frame("what", (supplied("is"), *items))


def _read_how(items: list[Item], is_verb: Callable[[str], bool]) -> Frame | None:
    second, third = word(items, 1), word(items, 2)
    unit = third[:-1] if second == "many" and third in _UNITS else None
    if second == "long" or unit:
        rest = items[3 if unit else 2 :]
        ago = word(rest, 0) == "ago"
        return Frame("how_long_ago" if ago else "how_long", tuple(rest[ago:]), unit=unit)
    if (second, third) == ("many", "times"):
        return Frame("how_often", tuple(items[3:]))
    if second == "old":
        return Frame("what", tuple(items[2:]), (supplied("age"),))
    if second == "many":
        return _with_category("how_many", items[2:], is_verb)
    return _with_category("what", items[2:], is_verb) if second == "much" else None


def _with_category(form: Form, items: list[Item], is_verb: Callable[[str], bool]) -> Frame:
    """Take the nouns that follow the question word, and leave a verb: "which | services | depend on"."""
    if things(items[:1]) and word(items, 2) in AUXILIARIES and word(items, 1) not in ("", "'s"):
        # "Which billing version is live" is "which version of billing is live".
        return Frame(form, (items[0], *items[2:]), tuple(tokens(items[1:2])))
    run: list[Token] = []
    for item in items:
        if isinstance(item, Thing) or not item.has_content or item.lower in AUXILIARIES:
            break
        run.append(item)
    following = word(items, len(run))
    embedded = _opens_a_statement(items[len(run) :], is_verb)
    if (
        following not in AUXILIARIES
        and not embedded
        and not (following == "of" and word(items, len(run) - 1) != "consists")
    ):
        verbs = [at for at, token in enumerate(run) if is_verb(token.lower) and at]
        run = run[: verbs[-1] if verbs else -1]
    rest = items[len(run) :]
    return Frame(form, tuple(rest[1:] if run and word(rest, 0) == "of" else rest), tuple(run))


def _opens_a_statement(items: Sequence[Item], is_verb: Callable[[str], bool]) -> bool:
    """A subject and then its verb, as after "do you know which car": "I drive", "Ada drives"."""
    verb = word(items, 1)
    agrees = verb.endswith("s") and is_verb(verb)
    return any(agrees or thing.word in ("i", "we") for thing in things(items[:1]))
