"""The extractor for English text."""

from collections.abc import Iterable, Sequence

from graphmem.extraction.protocol import Context, Extractor
from graphmem.language.parser import DEFAULT
from graphmem.model.claim import Claim, Mention
from graphmem.model.episode import Episode


class TextExtractor:
    """Reads messages with spaCy, the packs' words and a small trained network. It needs no language model.

    `pipeline` is the name or the path of an English pipeline, and is loaded by the first message.
    """

    def __init__(self, pipeline: str = DEFAULT) -> None:
        self.pipeline = pipeline

    def __repr__(self) -> str:
        return f"TextExtractor({self.pipeline!r})"

    def extract(self, episode: Episode, context: Context) -> Iterable[Claim | Mention]:
        """The names and the claims of a message."""
        return self.prepare([episode]).extract(episode, context)

    def prepare(self, episodes: Sequence[Episode]) -> Extractor:
        """Tag and embed all the messages in one go."""
        # A process that only recalls starts sooner without the grammar.
        from graphmem.extraction.text.batch import Batch

        return Batch(episodes, self.pipeline)
