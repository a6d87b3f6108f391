"""What the text extractor makes of real conversations, and how long it takes.

    python benchmarks/extraction.py speed DATA/locomo.json.gz
    python benchmarks/extraction.py sample DATA/locomo.json.gz [--count 100] [--seed 0]

`speed` sets the extractor's whole time, spaCy's share included, against that of the full spaCy pipeline on
the same turns. The embedding, which search needs anyway, is timed apart and taken off.
`sample` draws facts at random and prints each beside its sentence, for someone to judge.
The data is LoCoMo (Maharana et al. 2024), from https://github.com/snap-research/locomo.
"""

import argparse
import gzip
import json
import random
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from graphmem import Episode, Memory
from graphmem.extraction.packs import load_packs
from graphmem.extraction.protocol import Edge, Referent
from graphmem.extraction.text import TextExtractor
from graphmem.extraction.text.tagger import tag_sentences
from graphmem.extraction.text.words import split_sentences
from graphmem.language.models import MINI_LM
from graphmem.language.parser import load_parser
from graphmem.language.sentences import passages

Turn = dict[str, Any]


def conversations(path: Path) -> Iterator[list[Turn]]:
    """Each conversation, as arguments for `observe`."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        samples = json.load(file)
    for sample in samples:
        talk = sample["conversation"]
        yield [
            {
                "text": turn["text"],
                "speaker": turn["speaker"],
                "session": session,
                "at": datetime.strptime(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(
                    tzinfo=UTC, microsecond=place
                ),
            }
            for session, turns in talk.items()
            if isinstance(turns, list)
            for place, turn in enumerate(turns)
        ]


class EmptyMemory:
    """A context that knows nothing, so that no store's time is counted."""

    vocabulary = load_packs()

    def known(self, names: Collection[str]) -> Mapping[str, Referent]:
        return {}

    def edges(self, name: str) -> Sequence[Edge]:
        return ()

    def recent(self) -> Sequence[Referent]:
        return ()


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def speed(path: Path) -> None:
    turns = [turn for conversation in conversations(path) for turn in conversation]
    episodes = [Episode(id=str(place), recorded_at=turn["at"], **turn) for place, turn in enumerate(turns)]
    pipeline, context = load_parser(), EmptyMemory()

    def parse() -> None:
        for _ in pipeline.pipe(episode.text for episode in episodes):
            pass

    def extract() -> None:
        prepared = TextExtractor().prepare(episodes)
        for episode in episodes:
            list(prepared.extract(episode, context))

    def embed() -> None:
        for episode in episodes:
            for passage in passages(episode.text):
                MINI_LM.study(episode.text[passage.start : passage.end])

    def round_of_times() -> tuple[float, ...]:
        sentences = [each for episode in episodes for each in split_sentences(episode.text, episode.at)]
        return *map(seconds, (parse, extract, embed)), seconds(tag_sentences, sentences, pipeline)

    full, both, embedding, inside = map(min, zip(*(round_of_times() for _ in range(3)), strict=True))
    whole = both - embedding
    print(f"{len(episodes)} turns, processor time, best of 3")
    print(f"spaCy's full pipeline    {full:6.2f} s")
    for what, taken in {
        "the embedding": embedding,
        "the extractor in all": whole,
        "  inside spaCy": inside,
        "  its rules and network": whole - inside,
    }.items():
        print(f"{what:25}{taken:6.2f} s  {taken / full:.2f} of that")


def sample(path: Path, count: int, seed: int) -> None:
    lines = []
    with Memory(":memory:") as memory:
        for place, conversation in enumerate(conversations(path)):
            scope = memory.scope(str(place))
            scope.observe_many(conversation)
            lines += [f"{fact}\n      {scope.why(fact)[0]}" for fact in scope.history()]
    print(f"{len(lines)} facts")
    for place, line in enumerate(random.Random(seed).sample(lines, min(count, len(lines))), 1):
        print(f"{place:4}  {line}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["speed", "sample"])
    parser.add_argument("data", type=Path, help="LoCoMo's JSON file, which may be gzipped")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.measure == "speed":
        speed(options.data)
    else:
        sample(options.data, options.count, options.seed)


if __name__ == "__main__":
    main()
