"""Fit the first glance, which spares the network most passages that state nothing."""

from collections.abc import Sequence

import numpy as np
import torch

from training.examples import Example

_DOUBTED = 0.2
"""The share of labelled messages that come out below 0."""
_PENALTY = 3e-3


def fit_glance(examples: Sequence[Example]) -> list[float]:
    """The weights and the bias of a logistic regression, for whether a passage states a fact."""
    means = torch.from_numpy(
        np.array([each.features.vectors.mean(axis=0, dtype=np.float32) for each in examples])
    )
    telling = torch.tensor([bool(each.message.labels) for each in examples])
    centre, spread = means.mean(0), means.std(0).clamp(min=0.02) * means.shape[1] ** 0.25
    inputs = (means - centre) / spread
    weights, bias = torch.zeros(means.shape[1], requires_grad=True), torch.zeros(1, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights, bias], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        found = torch.nn.functional.binary_cross_entropy_with_logits(inputs @ weights + bias, telling.float())
        found = found + _PENALTY * weights.square().sum() / 2
        found.backward()
        return found

    optimizer.step(loss)
    line = (weights / spread).detach()
    return [round(value, 4) for value in (*line.tolist(), -(means[telling] @ line).quantile(_DOUBTED).item())]
