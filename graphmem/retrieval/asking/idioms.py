"""Saying a question in plainer words."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from graphmem.retrieval.asking.items import Item, supplied
from graphmem.retrieval.asking.lexicon import verb_form
from graphmem.retrieval.question_tokens import Stem, Token

Idiom = tuple[list[set[Stem]], str]
"""The forms that each of its words can take, and the plain words for it."""


def in_plain_words(items: Sequence[Item]) -> list[Item]:
    """The items with each idiom replaced. A pronoun can be part of one, but not a name."""
    forms = [verb_form(item.lower) if isinstance(item, Token) else item.word for item in items]
    plain: list[Item] = []
    at = 0
    while at < len(items):
        idiom = next((idiom for idiom in _idioms() if _opens(forms[at:], idiom[0])), None)
        plain += map(supplied, idiom[1].split()) if idiom else [items[at]]
        at += len(idiom[0]) if idiom else 1
    return plain


def _opens(forms: Sequence[Stem], words: Sequence[set[Stem]]) -> bool:
    return len(forms) >= len(words) and all(form in own for form, own in zip(forms, words, strict=False))


@cache
def _idioms() -> list[Idiom]:
    """Longest first."""
    table = tomllib.loads(Path(__file__).with_name("idioms.toml").read_text(encoding="utf-8"))
    idioms = [
        ([set(map(verb_form, words.split("|"))) for words in phrase.split()], plain)
        for plain, phrases in table.items()
        for phrase in phrases
    ]
    return sorted(idioms, key=lambda idiom: -len(idiom[0]))
