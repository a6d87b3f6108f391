"""Save a network as the file that the extractor loads."""

import io
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from graphmem.extraction.text.learned.features import Features
from graphmem.extraction.text.learned.network import inputs_of
from training.network import Network

_AXES = {
    "vectors": "w",
    "words": "wa",
    "nodes": "nb",
    "pairs": "pc",
    "marks": "n_w",
    "distances": "nw",
    "edges": "n",
    "ends": "p",
    "dated": "w",
    "flags": "p",
}


class _OneScene(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(logits[0].softmax(-1) for logits in self.network(*(each[None] for each in inputs)))


def export(
    network: Network, signs: Mapping[str, int], glance: list[float], sample: Features, path: Path
) -> None:
    inputs = inputs_of(sample._replace(vectors=sample.vectors.astype(np.float32)), signs)
    traced = io.BytesIO()
    torch.onnx.export(
        _OneScene(network).eval(),
        tuple(torch.from_numpy(inputs[name]) for name in _AXES),
        traced,
        input_names=list(_AXES),
        output_names=["kinds", "times"],
        dynamic_axes={
            name: {at: axis for at, axis in enumerate(axes) if axis != "_"} for name, axes in _AXES.items()
        },
        dynamo=False,
    )
    model = onnx.load_from_string(traced.getvalue())
    _halve(model.graph)
    onnx.helper.set_model_props(model, {"signs": json.dumps(list(signs)), "glance": json.dumps(glance)})
    onnx.save(model, path)


def _halve(graph: onnx.GraphProto) -> None:
    """Keep the weights in 16 bits. They are widened once, as the file is loaded."""
    for weights in graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name, half = weights.name, f"{weights.name}.half"
            weights.CopyFrom(
                onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(weights).astype(np.float16), half)
            )
            graph.node.insert(0, onnx.helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT))
