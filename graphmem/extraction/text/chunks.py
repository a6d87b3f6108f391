"""Group a sentence's words into noun phrases, verb groups and times."""

from collections.abc import Sequence

from graphmem.extraction.text import english
from graphmem.extraction.text.items import Item, Nominal, Time, Verb
from graphmem.extraction.text.lexicon import PERSON, PET, Lexicon
from graphmem.extraction.text.verbs import read_verb
from graphmem.extraction.text.words import Word

ANY_PLACE = "@"
"""The preposition that "there", "here" and "where" hold within them."""

_INSIDE = frozenset({"noun", "name", "adj", "number", "version", "link"})
_STARTERS = _INSIDE | {"det", "owner"}
_TIME_PREPOSITIONS = frozenset(
    {
        "in",
        "on",
        "at",
        "by",
        "for",
        "to",
        "from",
        "until",
        "till",
        "since",
        "as_of",
        "during",
        "over",
        "before",
    }
    | {"after", "starting", "effective", "beginning", "around", "of"}
)
_PREPOSITIONS_TOO = frozenset({"as", "since", "after", "before", "until", "till", "than"})


def chunk(words: Sequence[Word], lexicon: Lexicon) -> list[Item]:
    """The pieces of a sentence, in order."""
    items: list[Item] = []
    position = 0
    while position < len(words):
        word = words[position]
        if word.kind == "time":
            _add_time(items, word)
        elif word.kind in _STARTERS or _is_gerund(word, items):
            position = _add_nominal(items, words, position, lexicon)
            continue
        elif word.kind in ("verb", "modal"):
            verb, position = read_verb(words, position)
            if verb.bare and verb.written == verb.key and "let" in (item.key for item in items[-2:]):
                items.append(Item("word", verb.key))  # "let me go"
                continue
            if _is_wanted_done(verb, items):
                continue
            after_name = (
                len(items) > 1 and isinstance(items[-2], Nominal | Time) and items[-2].key in ("", "in", "on")
            )
            left = any(isinstance(item, Verb) and item.key in ("leave", "quit") for item in items[-4:])
            if (
                after_name
                and items[-1].key == "to"
                and verb.key in ("be", "become")
                and verb.bare
                and not left
            ):
                # "Joins Lipa to be its nurse" is "joins Lipa as its nurse".
                items[-1] = Item("prep", "as")
                continue
            if after_name and items[-1].key == "on" and verb.progressive:
                # "Congratulations to Ana on joining Lipa"
                items[-1], verb.tense, verb.progressive = Item("wh", "who"), "past", False
            elif items and items[-1].key == "to" and verb.tag in ("VB", "VBP"):
                verb.infinitive = True
                items.pop()
            items.append(verb)
            continue
        elif word.kind in ("pronoun", "there"):
            if word.kind == "there" and not (items and items[-1].key in ("from", "to", "in")):
                items.append(Item("prep", ANY_PLACE))
            items.append(Nominal("nominal", word.key, pronoun=True, word=word))
        elif word.kind != "'s":
            items.append(Item(word.kind, word.key))
        position += 1
    _link(items)
    return items


def _is_wanted_done(verb: Verb, items: Sequence[Item]) -> bool:
    """ "They want the report finished by May" says no more than "they want the report by May"."""
    match items[-2:]:
        case [Verb(key="want" | "need"), Nominal()]:
            return verb.bare and verb.participle and verb.key in ("do", *english.DELIVERING)
    return False


def _add_time(items: list[Item], word: Word) -> None:
    marked = items and items[-1].key in _TIME_PREPOSITIONS and not isinstance(items[-1], Nominal | Time)
    last = items[-1] if items else None
    if isinstance(last, Verb) and last.bare and last.written in _TIME_PREPOSITIONS:
        items[-1] = Time("time", "from", word)
    else:
        preposition = items.pop().key if marked else ""
        items.append(Time("time", preposition, word, fronted=not items))


def _is_gerund(word: Word, items: Sequence[Item]) -> bool:
    if word.tag != "VBG" or word.kind != "verb" or word.lemma in ("be", "have") or not items:
        return False
    before = (
        items[-2] if items[-1].kind == "adv" and len(items) > 1 and items[-2].kind == "prep" else items[-1]
    )
    if before.key == "on" and len(items) > 1 and isinstance(items[-2], Nominal) and items[-2].name:
        return False
    if before.kind in ("conj", "comma") and len(items) > 1:
        listed = items[-2] if items[-2].kind != "comma" or len(items) < 3 else items[-3]
        in_title = any(item.key == "of" for item in items[-3:-2])  # "director of nursing, reporting to"
        return isinstance(listed, Nominal) and listed.gerund and not (in_title and before.kind == "comma")
    return before.kind == "prep" or (before.kind == "verb" and before.key != "be")


def _add_nominal(items: list[Item], words: Sequence[Word], start: int, lexicon: Lexicon) -> int:
    """Add the noun phrase that begins at `start`, and return the position after it."""
    nominal = Nominal("nominal", "")
    position = start
    while position < len(words) and words[position].kind in ("det", "owner"):
        if words[position].kind == "owner":
            nominal.owner = Nominal("nominal", words[position].key, pronoun=True, word=words[position])
        else:
            nominal.det = words[position].key
        position += 1
    while True:
        end = _end_of_run(words, position, position > start, lexicon)
        run = list(words[position:end])
        while run and run[-1].kind in ("adj", "adv") and not (len(run) == 1 and position > start):
            run.pop()
        if not run:
            items.extend(Item(word.kind, word.key) for word in words[position : max(end, start + 1)])
            return max(end, start + 1)
        _fill(nominal, run, lexicon)
        if len(run) == 1 and position == start and _is_own_kin(words, position, lexicon):
            # "Dad" is "my dad".
            run[0].kind, nominal.key, nominal.words, nominal.name = "noun", run[0].key, run, []
            nominal.owner = Nominal("nominal", "my", pronoun=True)
        position += len(run)
        if (
            position + 1 >= len(words)
            or words[position].kind != "'s"
            or words[position + 1].kind not in _INSIDE
        ):
            items.append(nominal)
            return position
        nominal = Nominal("nominal", "", owner=nominal)
        position += 1


def _is_own_kin(words: Sequence[Word], index: int, lexicon: Lexicon) -> bool:
    word = words[index]
    acts = any(each.kind == "verb" for each in words[index + 1 : index + 2])
    named = word.text[0].isupper() and all(each.key != "of" for each in words[index + 1 : index + 2])
    return word.key in english.GENDERS and word.key in lexicon.nouns and (acts or named)


def _end_of_run(words: Sequence[Word], start: int, determined: bool, lexicon: Lexicon) -> int:
    end = start
    while end < len(words):
        word = words[end]
        before = words[end - 1] if end > start else None
        after = words[end + 1] if end + 1 < len(words) else None
        if before is None:
            modifies = word.kind in ("time", "adv") and after is not None and after.kind in _INSIDE
            if word.kind not in _INSIDE and not modifies and word.tag != "VBG":
                break
        elif (
            before.kind == "name"
            and after is not None
            and after.kind == "name"
            and _joins(before, word, after, lexicon)
        ):
            word.kind = "name"
        elif (
            before.kind == "name"
            and before.common
            and [each.key for each in words[end : end + 2]] == ["of", "the"]
            and _is_last_name(words, end + 2)
        ):
            word.kind = words[end + 1].kind = "name"  # "Lord of the Rings"
        elif word.kind not in _INSIDE or _breaks(words, start, end, determined, lexicon):
            break
        end += 1
    return end


def _is_last_name(words: Sequence[Word], index: int) -> bool:
    kinds = [word.kind for word in words[index : index + 2]]
    return kinds[:1] == ["name"] and kinds[1:] not in (["name"], ["noun"])


def _joins(before: Word, word: Word, after: Word, lexicon: Lexicon) -> bool:
    """Whether a small word lies inside a name, as in "Bank of Ireland" and "Rio de Janeiro"."""
    if word.key == "of":
        return before.common and before.label != "PERSON" and not before.text.isupper()
    if word.key == "'s":
        return bool(lexicon.types_of_noun(after.key) & lexicon.proper_types - {PERSON, PET})
    return word.text in english.NAME_PARTICLES


def _breaks(words: Sequence[Word], start: int, end: int, determined: bool, lexicon: Lexicon) -> bool:
    """Whether a new noun phrase begins at `end`, with no small word to show it."""
    before, word = words[end - 1], words[end]
    if before.key in ("version", "release"):
        return False
    if word.kind == "version" or before.kind == "version":
        return before.kind == "name" or word.kind != "noun" or not determined
    if before.kind == "name" and words[start - 1].lemma == "mark" and lexicon.is_listed(word.key):
        return True
    if " " in word.key or (
        before.kind == word.kind == "name" and "-" in before.key and before.key[-1].isdigit()
    ):
        return True
    if word.kind == "adj" and before.kind in ("noun", "number") and not determined:
        return before.kind == "noun"
    if before.kind != "name" or word.kind == "name" or determined:
        return False
    # "They made Ana head chef."
    rest = [each.lemma for each in words[end : end + 3] if each.kind in ("noun", "adj")]
    return start > 0 and words[start - 1].kind == "verb" and any(map(lexicon.is_role, rest))


def _fill(nominal: Nominal, run: list[Word], lexicon: Lexicon) -> None:
    """Split a run of words into the common ones and the name that ends them."""
    nominal.gerund = run[0].key.endswith("ing") and run[0].kind in ("verb", "noun") and not nominal.det
    split = len(run)
    if len(run) > 1 and run[-1].kind == "number" and run[-2].kind == "name":
        run[-1].kind = "name"
    while split and run[split - 1].kind == "name":
        split -= 1
    if split and split == len(run) - 1 and len(run[-1].text) == 1 and run[split - 1].kind == "noun":
        split -= 1  # "vitamin D"
    split += _leading_description(run[split:], lexicon)
    nominal.words, nominal.name = run[:split], run[split:]
    if nominal.gerund and nominal.name and run[0].kind == "verb":
        nominal.words, nominal.name = run, []
    head = [word for word in nominal.words if word.kind in ("noun", "verb")] or nominal.words
    if nominal.words and nominal.words[-1].kind == "version" and len(nominal.words) > 1:
        nominal.words, head = nominal.words[-1:], []
    elif nominal.words and _is_title(nominal.words[-1], bool(nominal.name), lexicon):
        head = [word for word in head if word is not nominal.words[-1]]
    nominal.key = head[-1].lemma if head else ""


def _is_title(word: Word, before_name: bool, lexicon: Lexicon) -> bool:
    """ "Professor" is a form of address in "Professor Ito", and a job in "a professor"."""
    address = before_name and word.text[0].isupper()
    return word.key.rstrip(".") in english.TITLES and (address or not lexicon.is_role(word.key))


def _leading_description(name: list[Word], lexicon: Lexicon) -> int:
    """How many words of a capitalised run are a title, as in "Dr Ito" and "Site Manager Ana Ruiz"."""
    keys = [word.key for word in name]
    title_end = keys.index("of") if "of" in keys else len(name)
    for index in reversed(range(title_end)):
        word = name[index]
        rest = name[index + 1 :]
        titled = word.key.rstrip(".") in english.TITLES and not (rest and rest[0].key == "of")
        if rest and (titled or word.key.endswith("-based")):
            word.kind = "adj"
            return index + 1
        if word.key.startswith("ex-") or not lexicon.is_role(word.key):
            continue
        ordinary = all(each.common and each.key not in english.FIRST_NAMES for each in name[:index])
        titled = word.text.isupper() or (ordinary and (index == 0 or word.label != "PERSON"))
        if not titled or (rest and rest[-1].common and lexicon.types_of_noun(rest[-1].key) - {PERSON}):
            continue
        in_field = word.key.endswith("vp") and all(each.common and each.label != "PERSON" for each in rest)
        covered = name if "of" in keys or in_field else name[: index + 1]
        for each in covered:
            if each.common or each is word:
                each.kind = "noun" if each in name[: index + 1] else "adj"
        return len(covered)
    return 0


def _link(items: list[Item]) -> None:
    """Settle what only the neighbouring pieces show."""
    for index, item in enumerate(items):
        following = items[index + 1 : index + 4]
        first = following[0] if following else None
        if isinstance(item, Nominal):
            if isinstance(first, Nominal) and first.shape == "version":
                item.version = first
            elif first and first.key == "of" and len(following) > 1 and isinstance(following[1], Nominal):
                item.of = following[1]
        elif item.kind == "sub" and item.key in _PREPOSITIONS_TOO and isinstance(first, Nominal):
            verb = next((each for each in following[1:] if each.kind != "adv"), None)
            if not isinstance(verb, Verb) or verb.infinitive or verb.tag == "VBG":
                item.kind = "prep"
