"""Take an episode's passages past the network."""

from collections.abc import Sequence
from typing import Protocol

from graphmem.extraction.text.cast import Cast
from graphmem.extraction.text.drafts import Draft
from graphmem.extraction.text.items import spell
from graphmem.extraction.text.learned.features import Features, features_of, word_vectors
from graphmem.extraction.text.learned.outline import Outline
from graphmem.extraction.text.learned.scene import RELATIONS, Pair, Scene
from graphmem.extraction.text.learned.spans import spans_of
from graphmem.extraction.text.words import Sentence
from graphmem.language.embedding import Vectors
from graphmem.language.models import MINI_LM
from graphmem.language.sentences import passages
from graphmem.model.episode import Episode

_PASSAGES = 3
"""The network has learned from messages. Anything longer is a document, and is left to the rules."""


class Judge(Protocol):
    """The network, or in training whoever collects examples for it."""

    def attends(self, vectors: Vectors) -> bool:
        """Whether a passage with these word vectors may state a fact at all."""

    def judge(self, scene: Scene, pairs: Sequence[Pair], features: Features, drafts: list[Draft]) -> None:
        """Change the drafts of an episode by what one of its scenes shows."""


class Review:
    """The second opinion on one episode. Its embedding is done at once, and serves search as well."""

    def __init__(self, episode: Episode, judge: Judge) -> None:
        self._at, self._judge = episode.at, judge
        found = passages(episode.text)
        self._passages = [
            (each.start, each.end, MINI_LM.study(episode.text[each.start : each.end]))
            for each in (found if len(found) <= _PASSAGES else ())
        ]

    def names(self, sentences: Sequence[Sentence]) -> set[str]:
        """What it may look up in the memory."""
        read = sentences if self._passages else ()
        return {spell(span) for sentence in read for span in spans_of(sentence.words)}

    def revise(
        self, sentences: Sequence[Sentence], cast: Cast, drafts: list[Draft], outline: Outline
    ) -> None:
        """Add to the drafts what the network finds."""
        for start, end, encoding in self._passages:
            own = [
                each
                for each in sentences
                if not each.quoted and start <= each.begin and each.words[-1].end <= end
            ]
            if not own or not encoding.token_spans:
                continue
            scene = Scene(own, cast, outline, self._at)
            vectors = word_vectors(scene.words, encoding, start)
            drafted = [each for each in drafts if each.sentence in own]
            if any(each.relation in RELATIONS for each in drafted) or self._judge.attends(vectors):
                scene.set_up(drafted)
                if pairs := scene.pairs():
                    self._judge.judge(scene, pairs, features_of(scene, pairs, vectors), drafts)
