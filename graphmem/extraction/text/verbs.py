"""Read a verb group: "has not been working", "used to live", "is going to start using"."""

from collections.abc import Sequence

from graphmem.extraction.text import english
from graphmem.extraction.text.items import Verb
from graphmem.extraction.text.words import Word

_PHASES = {
    **dict.fromkeys(english.BEGINNING, "begin"),
    **dict.fromkeys(english.CEASING, "cease"),
    **dict.fromkeys(english.COMPLETING, "complete"),
    **dict.fromkeys(english.CONTINUING, "continue"),
}
_LEADING = english.FEELING | {words[0] for words in english.LEAD_INS}


def read_verb(words: Sequence[Word], start: int) -> tuple[Verb, int]:
    """The verb group that begins at `start`, and the position after it."""
    first = words[start]
    verb = Verb(
        "verb", "", tag=first.tag, bare=True, tense="past" if first.tag in ("VBD", "VBN") else "present"
    )
    if first.key == "been":
        verb.perfect, verb.tense, verb.tag = True, "present", "VBP"
    elif first.key in english.UNCHANGED_PAST and (start == 0 or words[start - 1].key != "to"):
        verb.tense, verb.tag = "past", "VBD"
    position = start
    while True:
        if led := _follow_lead_in(verb, words, position):
            verb.bare, position = False, led
            continue
        following = _skip_adverbs(words, position + 1)
        marked = following < len(words) and words[following].key == "to"
        following = _skip_adverbs(words, following + 1) if marked else following
        if following >= len(words) or words[following].kind != "verb":
            break
        join = _join_infinitive if marked else _join
        if not join(verb, words[position], words[following]):
            break
        verb.adverbs.update(word.key for word in words[position + 1 : following] if word.key != "to")
        verb.bare = False
        position = following
    main = words[position]
    verb.key, verb.written = main.lemma, main.key
    if main.kind == "modal":
        verb.modal = main.key
    if verb.bare and main.lemma != "be":
        verb.participle = _is_past_form(main)
        verb.progressive = main.tag == "VBG"
    if verb.perfect and verb.key == "get" and not verb.progressive and not verb.passive:
        verb.written = "have got"
    return verb, position + 1


def _follow_lead_in(verb: Verb, words: Sequence[Word], position: int) -> int | None:
    """Where the verb is that words such as "ended up" and "is due to" lead up to."""
    first = words[position]
    if first.lemma not in _LEADING or not verb.adverbs.isdisjoint(("not", "never")):
        return None
    rest = [at for at in range(position + 1, min(position + 6, len(words))) if words[at].kind != "adv"]
    if first.lemma in english.FEELING:
        match [words[at] for at in rest]:
            case [Word(kind="verb", lemma="live" | "work"), Word(kind="prep"), Word(kind="name"), *_]:
                return rest[0]
        return None
    for size, at in enumerate(rest[:3]):
        sense = english.LEAD_INS.get((first.lemma, *(words[each].key for each in rest[:size])))
        if sense is None or words[at].kind != "verb":
            continue
        if sense == "begins":
            verb.phase = "begin"
        elif sense == "ahead" and words[at].lemma not in ("be", "have", *english.ANNOUNCING):
            # "Was due to" tells of a plan that came to nothing.
            verb.modal, verb.tense = "would" if verb.tense == "past" else verb.modal, "future"
        return at
    return None


def _skip_adverbs(words: Sequence[Word], position: int) -> int:
    while position < len(words) and (
        words[position].kind in ("adv", "not") or words[position].key in _FLOATING
    ):
        position += 1
    return position


_FLOATING = frozenset({"all", "both", "since"})


def _is_past_form(word: Word) -> bool:
    return word.tag in ("VBN", "VBD") or word.key.endswith("ed")


def _join(verb: Verb, word: Word, following: Word) -> bool:
    """Take `word` as an auxiliary of the verb that follows it, if it is one."""
    past_form = _is_past_form(following) or following.key == following.lemma
    if word.kind == "modal":
        if word.key in ("will", "shall"):
            verb.tense = "future"
        else:
            verb.modal = word.key
    elif word.lemma == "do" and word.key != "done":
        return following.key == following.lemma
    elif word.lemma == "have" and past_form:
        verb.perfect = True
    elif word.key == "'s" and past_form:
        verb.perfect = True
        verb.participle = following.key != "been"
    elif word.lemma == "be" and following.key.endswith("ing"):
        verb.progressive = True
    elif word.lemma in ("be", "get") and past_form and following.lemma != "be":
        verb.passive, verb.got = True, word.lemma == "get"
    elif word.lemma in _PHASES and following.key.endswith("ing"):
        verb.phase, verb.progressive = _PHASES[word.lemma], False
    else:
        return False
    return True


def _join_infinitive(verb: Verb, word: Word, following: Word) -> bool:
    """The same, where "to" stands between them."""
    if following.key != following.lemma:
        return False
    if word.key == "used" and not verb.passive:
        verb.phase, verb.tense = "cease", "past"
    elif word.key in ("went", "gone") and following.key in english.STATIVE:
        verb.phase = "begin"
    elif word.key in ("has", "have", "needs", "need") and following.key in ("be", *english.DELIVERING):
        verb.modal = "must"
    elif word.lemma in _PHASES and word.lemma not in ("stop", "quit"):
        verb.phase = _PHASES[word.lemma]
    elif word.lemma in english.INTENDING and (verb.passive or word.key == "going"):
        # "Was going to" tells of a plan that came to nothing.
        verb.modal = "would" if verb.tense == "past" else verb.modal
        verb.tense = "future"
    elif not (word.key == "had" or (word.lemma in english.SUCCEEDING and not verb.perfect)):
        return False
    verb.passive = verb.progressive = verb.participle = False
    return True
