"""What the packs' words hint at, where no phrase of theirs fits a clause as a whole."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from graphmem.extraction.text import english
from graphmem.extraction.text.learned.scene import RELATIONS
from graphmem.extraction.text.lexicon import Lexicon
from graphmem.extraction.text.words import Word
from graphmem.extraction.wording import ANYTHING, OWNS, RIDER

_NO_WORDS = frozenset({ANYTHING, OWNS, RIDER, "a", "the", "my", "be"})
_LIGHT = frozenset({"have", "get", "do"})
_TELLING = 3
"""A word that more relations share tells nothing alone."""

Cue = tuple[str, str]
"""A relation, and a kind of wording."""


class Cues:
    """The packs' phrases as mere sets of words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._phrases: dict[str, dict[frozenset[str], set[Cue]]] = defaultdict(lambda: defaultdict(set))
        topics = defaultdict(set)
        for wording in (each for same in lexicon.wordings.values() for each in same):
            words = frozenset(wording.words) - _NO_WORDS
            content = [word for word in words - _LIGHT if word not in english.KINDS]
            if content and wording.relation in RELATIONS:
                self._phrases[max(sorted(content), key=len)][words].add((wording.relation, wording.kind))
                for word in content:
                    topics[word].add(wording.relation)
        self.topics = {word: sorted(found) for word, found in topics.items() if len(found) <= _TELLING}
        """The relations that a word speaks of."""

    def find(self, words: Sequence[Word]) -> Iterator[tuple[Word, set[Cue]]]:
        """For each word, the longest phrases that it is the clue to and the sentence has all words of."""
        forms = {form for word in words for form in (word.key, word.lemma)}
        for word in words:
            found = [
                (len(needed), cues)
                for form in {word.key, word.lemma}
                for needed, cues in self._phrases.get(form, {}).items()
                if needed <= forms
            ]
            if found and word.kind != "name":
                longest = max(length for length, _ in found)
                yield word, {cue for length, cues in found if length == longest for cue in cues}


cues_of = lru_cache(maxsize=16)(Cues)
