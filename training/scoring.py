"""Precision and recall over labelled pairs, for the rules and for a network."""

import random
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch

from graphmem.extraction.text.learned.features import KINDS
from training.examples import BITS, NOTHING, Example
from training.fitting import arrays_of, batches
from training.network import Network

_TRUE = BITS["holds"] | BITS["starts"]
_COUNTS_AS = np.array([NOTHING, *(_TRUE if BITS[kind] & _TRUE else BITS[kind] for kind in KINDS)])


def score_rules(examples: Sequence[Example]) -> str:
    def drafted(example: Example) -> np.ndarray:
        answers, flags = np.zeros(example.allowed.shape, int), example.features.flags
        pair, relation, kind = flags[flags[:, 2] < len(KINDS)].T
        answers[pair, relation] = kind + 1
        return answers

    return _summary((drafted(each), each.allowed) for each in examples)


@torch.no_grad()
def score_network(network: Network, examples: Sequence[Example], signs: Mapping[str, int]) -> str:
    answered = []
    for _, batch in batches([arrays_of(each, signs) for each in examples], random.Random(0)):
        allowed, _ = batch.pop("allowed").numpy(), batch.pop("times")
        kinds = network(**batch)[0].softmax(-1).numpy()
        answers = np.where(kinds[..., 0] < 0.5, kinds[..., 1:].argmax(-1) + 1, 0)
        answered.append((answers[allowed > 0], allowed[allowed > 0]))
    return _summary(answered)


def _summary(answered: Iterable[tuple[np.ndarray, np.ndarray]]) -> str:
    answers, allowed = (
        np.concatenate([each.ravel() for each in side]) for side in zip(*answered, strict=True)
    )
    right = allowed & _COUNTS_AS[answers] > 0
    claimed, labelled = right[answers > 0], right[allowed & NOTHING == 0]
    return f"precision {claimed.sum() / max(1, claimed.size):.3f}, recall {labelled.mean():.3f}"
