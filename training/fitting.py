"""Fit the network to examples."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from graphmem.extraction.text.learned.features import DRAFTED, FLAGS, KINDS
from graphmem.extraction.text.learned.network import numbered
from graphmem.extraction.text.learned.scene import RELATIONS
from training.examples import Example
from training.network import Network

_BATCH, _RATE, _SIGHTINGS = 24, 2e-3, 6
_BLIND = 0.4
"""The share of scenes that are shown without the rules' drafts."""
Batch = dict[str, Tensor]


def signs_of(examples: Sequence[Example]) -> dict[str, int]:
    """A number for each sign that is seen often enough to be learned."""
    seen = Counter(
        sign for each in examples for sign in {s for bags in each.features[1:4] for bag in bags for s in bag}
    )
    return {sign: number for number, sign in enumerate(sorted(s for s in seen if seen[s] >= _SIGHTINGS), 1)}


def arrays_of(example: Example, signs: Mapping[str, int]) -> dict[str, np.ndarray]:
    features = example.features
    bags = {name: numbered(getattr(features, name), signs) for name in ("words", "nodes", "pairs")}
    return features._asdict() | bags | {"allowed": example.allowed, "times": example.times + 1}


def batches(
    scenes: Sequence[dict[str, np.ndarray]], chance: random.Random
) -> Iterator[tuple[list[int], Batch]]:
    """Scenes with the same number of words and about as many pairs, padded with zeros."""
    by_length = defaultdict(list)
    for index in sorted(range(len(scenes)), key=lambda i: len(scenes[i]["ends"]) * chance.uniform(0.7, 1.3)):
        by_length[len(scenes[index]["words"])].append(index)
    groups = [same[at : at + _BATCH] for same in by_length.values() for at in range(0, len(same), _BATCH)]
    chance.shuffle(groups)
    for group in groups:
        batch = {name: _stacked([scenes[i][name] for i in group]) for name in scenes[0] if name != "flags"}
        flags = torch.zeros(*batch["ends"].shape[:2], len(RELATIONS), len(FLAGS))
        for row, index in enumerate(group):
            flags[row][tuple(scenes[index]["flags"].T)] = 1
        yield group, batch | {"flags": flags, "vectors": batch["vectors"].float()}


def _stacked(arrays: Sequence[np.ndarray]) -> Tensor:
    stack = np.zeros((len(arrays), *np.max([each.shape for each in arrays], axis=0)), arrays[0].dtype)
    for row, each in zip(stack, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return torch.from_numpy(stack)


def _losses(network: Network, batch: Batch) -> Tensor:
    """That of each pair."""
    allowed, when = batch.pop("allowed"), batch.pop("times") - 1
    kinds, times = network(**batch)
    right = (allowed.clamp(min=1)[..., None] >> torch.arange(1 + len(KINDS))) & 1 > 0
    said = (kinds.logsumexp(-1) - kinds.masked_fill(~right, -1e4).logsumexp(-1)).sum(-1)
    timed = torch.nn.functional.cross_entropy(times.transpose(1, 2), when, ignore_index=-1, reduction="none")
    return said + 0.5 * timed


def _sampled(
    scene: dict[str, np.ndarray], losses: np.ndarray, chance: np.random.Generator
) -> dict[str, np.ndarray]:
    """A scene without most of the pairs that the network already gets right. The rest weigh more."""
    odds = np.clip(losses * 30, 0.1, 1)
    odds[(scene["allowed"] != 1).any(axis=1)] = odds[odds.argmax()] = 1
    kept = np.flatnonzero(chance.random(len(odds)) < odds)
    flags = scene["flags"][np.isin(scene["flags"][:, 0], kept)]
    flags[:, 0] = kept.searchsorted(flags[:, 0])
    per_pair = {name: scene[name][kept] for name in ("pairs", "ends", "allowed", "times")}
    return scene | per_pair | {"flags": flags, "weights": 1 / odds[kept], "kept": kept}


def _blinded(scene: dict[str, np.ndarray], signs: np.ndarray) -> dict[str, np.ndarray]:
    """A scene without the rules' drafts, so that the network learns to read what they would have."""
    bags = {name: signs[scene[name]] for name in ("nodes", "pairs")}
    return scene | bags | {"flags": scene["flags"][scene["flags"][:, 2] >= len(DRAFTED)]}


def fit(examples: Sequence[Example], signs: Mapping[str, int], epochs: int) -> Iterator[Network]:
    """After each epoch, the running average of a network's weights."""
    torch.manual_seed(0)
    chance = random.Random(0)
    scenes = [arrays_of(each, signs) for each in examples]
    sample = torch.from_numpy(np.concatenate([each["vectors"] for each in scenes[::10]])).float()
    network = Network(len(signs), sample.shape[1])
    network.mean, network.spread = sample.mean(0), sample.std(0).clamp(min=0.1)
    steps = epochs * sum(
        -(-count // _BATCH) for count in Counter(len(each["words"]) for each in scenes).values()
    )
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, (0.9, 0.98), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        _RATE,
        steps,
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
        final_div_factor=1,
    )
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 40 / steps))
    losses, dice = [np.ones(len(scene["ends"]), np.float32) for scene in scenes], np.random.default_rng(0)
    undrafted = np.array(
        [0, *(0 if sign.startswith("drafted") else number for sign, number in signs.items())]
    )
    for _ in range(epochs):
        sampled = [_sampled(scene, own, dice) for scene, own in zip(scenes, losses, strict=True)]
        sampled = [_blinded(scene, undrafted) if dice.random() < _BLIND else scene for scene in sampled]
        for step, (group, batch) in enumerate(batches(sampled, chance)):
            weights, _ = batch.pop("weights"), batch.pop("kept")
            found = _losses(network, batch)
            for index, row in zip(group, found.detach().numpy(), strict=True):
                kept = sampled[index]["kept"]
                losses[index][kept] = row[: len(kept)]
            ((found * weights).sum() / _BATCH).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 3, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            if step % 4 == 0:
                average.update_parameters(network)
        yield average.module.eval()
