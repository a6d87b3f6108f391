"""A batch of messages, tagged and embedded in one go, and then read one by one."""

import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial

from graphmem.extraction.protocol import Context
from graphmem.extraction.text.dictionary import Dictionary
from graphmem.extraction.text.kinds import is_english, settle_kinds
from graphmem.extraction.text.learned.drafting import SecondReader
from graphmem.extraction.text.learned.review import Judge, Review
from graphmem.extraction.text.lexicon import Lexicon, lexicon_of
from graphmem.extraction.text.markup import pasted_lines
from graphmem.extraction.text.reading import read_episode
from graphmem.extraction.text.tagger import tag_sentences
from graphmem.extraction.text.tenures import read_tenure
from graphmem.extraction.text.words import split_sentences
from graphmem.extraction.vocabulary import Vocabulary
from graphmem.language.parser import load_parser
from graphmem.language.sentences import Span
from graphmem.model.claim import Claim, Mention
from graphmem.model.episode import Episode

_LINE = re.compile(r"[^\n]+")


class Batch:
    """An extractor for the episodes that it is made with."""

    def __init__(self, episodes: Sequence[Episode], pipeline: str, judge: Judge | None = None) -> None:
        self._pipeline, self._judge = pipeline, judge or SecondReader()
        messages = [each for each in episodes if each.kind == "message"]
        reviews = (Review(each, self._judge) for each in messages)
        with ThreadPoolExecutor(1) as beside:
            try:
                # The embedder lets go of the interpreter, so it can run beside the tagger.
                embedding: Callable[[], list[Review]] = beside.submit(list, reviews).result
            except RuntimeError:  # No thread starts while the process exits, as in an `atexit` function.
                embedding = partial(list, reviews)
            texts = [split_sentences(each.text, each.at) for each in messages]
            if sentences := [sentence for own in texts for sentence in own]:
                tag_sentences(sentences, load_parser(pipeline))
            self._unread = dict(
                zip(map(_identity, messages), zip(texts, embedding(), strict=True), strict=True)
            )

    def extract(self, episode: Episode, context: Context) -> Iterable[Claim | Mention]:
        if episode.kind != "message":
            return []
        # Reading writes on the words, so a second reading, as in a retried transaction, starts afresh.
        if _identity(episode) not in self._unread:
            return Batch([episode], self._pipeline, self._judge).extract(episode, context)
        sentences, review = self._unread.pop(_identity(episode))
        tenures = _tenures(episode, context.vocabulary)
        sentences = [
            each for each in sentences if not any(start <= each.begin < end for start, end in tenures)
        ]
        if not sentences:
            return list(tenures.values())
        lexicon = lexicon_of(context.vocabulary)
        dictionary = _dictionary(self._pipeline, lexicon)
        english = [sentence for sentence in sentences if is_english(sentence, dictionary, lexicon)]
        for sentence in english:
            settle_kinds(sentence, dictionary, lexicon)
        return [*tenures.values(), *read_episode(episode, english, context, lexicon, review)]


def _tenures(episode: Episode, vocabulary: Vocabulary) -> dict[Span, Claim]:
    """The lines that are one dated statement each. Their long names would defeat the tagger."""
    found = {}
    for line in _LINE.finditer(episode.text):
        if not pasted_lines(line[0]) and (claim := read_tenure(line[0], episode.at, vocabulary)):
            found[line.span()] = claim
    return found


def _identity(episode: Episode) -> tuple[str, str]:
    return episode.text, episode.at.isoformat()


@lru_cache(maxsize=4)
def _dictionary(pipeline: str, lexicon: Lexicon) -> Dictionary:
    return Dictionary(load_parser(pipeline), lexicon.verbs)
