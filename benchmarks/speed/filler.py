"""As many distinct episodes as a benchmark needs, as rows: each is two real sentences.

Every sentence is embedded once. An episode's vector is the mean of its sentences' by their lengths, as mean
pooling would nearly have it, so no two episodes share a text or a vector.
"""

import pickle
import random
import struct
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from graphmem.language.models import load_embedder
from graphmem.language.names import USER, name_key
from graphmem.language.sentences import PASSAGE_BYTES, sentences
from graphmem.language.terms import label, words
from graphmem.ledger.entries import digest
from graphmem.ledger.layouts import FEATURES, PERIOD, TERM, WORD, Detail, Trait, quantize, split_detail
from graphmem.ledger.passages import cut
from graphmem.model.rows import EpisodeRow, NamespaceRow, PassageRow, Row, TokensRow

_SESSION = 20
_TERM = struct.Struct("<IB")


class Sentence(NamedTuple):
    text: str
    passage: PassageRow
    tokens: bytes


def embedded(turns: Sequence[tuple[str, int]], kept: Path) -> list[Sentence]:
    """The distinct sentences of some texts, each with when it was said. They are kept in a file."""
    if not kept.exists():
        said = {text[start:end]: at for text, at in turns for start, end in sentences(text)}
        texts = [text for text in said if len(text.encode()) < PASSAGE_BYTES // 2 and words(text)]
        episodes = [_episode(text, 0, said[text], 0, None, "") for text in texts]
        found = zip(texts, cut(episodes, load_embedder(None)), strict=True)
        kept.write_bytes(pickle.dumps([(text, tuple(row), tokens.tokens) for text, [(row, tokens)] in found]))
    return [Sentence(text, PassageRow(*row), tokens) for text, row, tokens in pickle.loads(kept.read_bytes())]


def _episode(text: str, seq: int, said: int, recorded: int, speaker: str | None, session: str) -> EpisodeRow:
    return EpisodeRow(
        digest(seq), seq, "message", text, said, 0, recorded, speaker, "user", session, "", "{}", 0
    )


class Filler:
    """Sessions that follow the sentences in order, and add to each another from anywhere.

    Half are between a pair of `speakers`, and half the user's. Of `names`, each that a turn has is a mention.
    """

    def __init__(
        self, pool: Sequence[Sentence], speakers: Sequence[tuple[str, str]], names: Collection[str]
    ) -> None:
        self._pool, self._speakers = pool, speakers
        self._partners = np.random.default_rng(0).permutation(len(pool))
        self._features = np.frombuffer(b"".join(each.passage.features for each in pool), FEATURES)
        vectors = np.array([np.frombuffer(each.passage.vector, np.int8) for each in pool], np.float32)
        self._vectors = vectors * (self._features["length"] / np.linalg.norm(vectors, axis=1))[:, None]
        self._terms = [_terms(each, names) for each in pool]

    def batches(self, header: NamespaceRow, wanted: range) -> Iterator[list[Row]]:
        """The rows of the `wanted` episodes, which follow `header`: a step of them and a header at a time."""
        for start in wanted:
            laps, firsts = np.divmod(np.arange(start, min(start + wanted.step, wanted.stop)), len(self._pool))
            rows = list(self._rows(header, firsts, self._partners[(firsts + 997 * laps) % len(self._pool)]))
            header = header._replace(seq=header.seq + 2 * len(firsts), recorded=header.recorded + len(firsts))
            yield [*rows, header]

    def _rows(self, header: NamespaceRow, firsts: np.ndarray, seconds: np.ndarray) -> Iterator[Row]:
        vectors = quantize(self._vectors[firsts] + self._vectors[seconds])
        features = _joined(self._features[firsts], self._features[seconds]).tolist()
        for number, (first, second) in enumerate(zip(firsts.tolist(), seconds.tolist(), strict=True)):
            seq, recorded = header.seq + 2 * number + 1, header.recorded + number + 1
            one, other = self._pool[first], self._pool[second]
            if number % _SESSION == 0:
                session, said = f"filler-{seq}", one.passage.said
                choose = random.Random(seq).choice
                voices = choose([choose(self._speakers), (None, None)])
            speaker = voices[number % 2]
            episode = _episode(f"{one.text} {other.text}", seq, said, recorded, speaker, session)
            thread, voice = label("session", session), label("speaker", name_key(speaker)) if speaker else 0
            feature = np.array((thread, voice, label("text", episode.text), *features[number][3:]), FEATURES)
            labels = [thread, *(label("speaker", str(word.term)) for word in words(speaker or ""))]
            labels += [label("name", name_key(speaker or USER))] if feature["first_person"] else []
            terms = _summed(self._terms[first], self._terms[second], labels)
            vector = vectors[number].tobytes()
            yield episode
            yield PassageRow(seq + 1, episode.id, seq, said, recorded, vector, terms, feature.tobytes())
            yield TokensRow(seq + 1, _detail(one.tokens, other.tokens))


def _terms(sentence: Sentence, names: Collection[str]) -> dict[int, int]:
    written = (sentence.text[start:end] for _, start, end in words(sentence.text))
    mentioned = {name_key(word) for word in written if word[0].isupper()}
    counts = dict(np.frombuffer(sentence.passage.terms, TERM).tolist())
    return counts | {label("name", key): 0 for key in sorted(mentioned) if key in names}


def _summed(one: dict[int, int], other: dict[int, int], labels: Sequence[int]) -> bytes:
    counts = one | other | {term: one[term] + other[term] for term in one.keys() & other.keys()}
    counts |= dict.fromkeys(labels, 0)
    return b"".join(map(_TERM.pack, counts, counts.values()))


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    both = first.copy()
    for column in ("end", "length", "sentences", "questions", "first_person", "past"):
        both[column] += second[column]
    both["end"] += 1
    both["traits"] = first["traits"] & ~np.uint16(Trait.ENDS_ASKING) | second["traits"] | Trait.SESSION.value
    both["speaks_from"] = np.minimum(first["speaks_from"], second["speaks_from"])
    both["speaks_to"] = np.maximum(first["speaks_to"], second["speaks_to"])
    return both


def _detail(one: bytes, other: bytes) -> bytes:
    first, second = split_detail(one), split_detail(other)
    parts = []
    for layout, earlier, later in zip((WORD, PERIOD), first, second, strict=False):
        parts.append(np.frombuffer(bytearray(earlier + later), layout))
        parts[-1]["sentence"][len(earlier) // layout.itemsize :] = 1
    return Detail(*parts, np.frombuffer(first[2] + second[2], np.uint8).reshape(len(parts[0]), -1)).pack()
