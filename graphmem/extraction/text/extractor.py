"""The extractor for English text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from graphmem.extraction.protocol import Context, Extractor
from graphmem.extraction.text.dictionary import Dictionary
from graphmem.extraction.text.kinds import is_english, settle_kinds
from graphmem.extraction.text.learned import verdicts
from graphmem.extraction.text.learned.review import Judge, Review
from graphmem.extraction.text.lexicon import Lexicon, lexicon_of
from graphmem.extraction.text.markup import pasted_lines
from graphmem.extraction.text.reading import read_episode
from graphmem.extraction.text.tagger import tag_sentences
from graphmem.extraction.text.tenures import read_tenure
from graphmem.extraction.text.words import Sentence, split_sentences
from graphmem.extraction.vocabulary import Vocabulary
from graphmem.language.parser import DEFAULT, load_parser
from graphmem.language.sentences import Span
from graphmem.model.claim import Claim, Mention
from graphmem.model.episode import Episode

_LINE = re.compile(r"[^\n]+")


class TextExtractor:
    """Reads messages with a spaCy pipeline and the words of the packs. It needs no language model.

    `pipeline` is the name or the path of an English pipeline, and is loaded by the first message.
    """

    def __init__(self, pipeline: str = DEFAULT) -> None:
        self.pipeline = pipeline
        self._judge: Judge = verdicts

    def __repr__(self) -> str:
        return f"TextExtractor({self.pipeline!r})"

    def extract(self, episode: Episode, context: Context) -> Iterable[Claim | Mention]:
        """The names and the claims of a message."""
        return self.prepare([episode]).extract(episode, context)

    def prepare(self, episodes: Sequence[Episode]) -> Extractor:
        """Tag and embed all the messages in one go."""
        messages = [each for each in episodes if each.kind == "message"]
        # The embedder lets go of the interpreter, so it runs beside the tagger.
        with ThreadPoolExecutor(1) as beside:
            reviews = beside.map(lambda each: Review(each, self._judge), messages)
            texts = [split_sentences(each.text, each.at) for each in messages]
            if sentences := [sentence for own in texts for sentence in own]:
                tag_sentences(sentences, load_parser(self.pipeline))
            prepared = zip(texts, reviews, strict=True)
            return _Prepared(self, dict(zip(map(_identity, messages), prepared, strict=True)))


class _Prepared:
    def __init__(
        self, extractor: TextExtractor, texts: Mapping[tuple[str, str], tuple[list[Sentence], Review]]
    ) -> None:
        self._extractor = extractor
        self._texts = dict(texts)

    def extract(self, episode: Episode, context: Context) -> Iterable[Claim | Mention]:
        if episode.kind != "message":
            return []
        # Reading writes on the words, so a second reading, as in a retried transaction, starts afresh.
        if _identity(episode) not in self._texts:
            return self._extractor.extract(episode, context)
        sentences, review = self._texts.pop(_identity(episode))
        tenures = _tenures(episode, context.vocabulary)
        sentences = [
            each for each in sentences if not any(start <= each.begin < end for start, end in tenures)
        ]
        if not sentences:
            return list(tenures.values())
        lexicon = lexicon_of(context.vocabulary)
        dictionary = _dictionary(self._extractor.pipeline, lexicon)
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
