import json

import numpy as np
import pytest
import torch

from graphmem.extraction.text.learned.network import inputs_of
from graphmem.extraction.text.learned.scene import RELATIONS
from graphmem.language.onnx import open_session
from training.__main__ import STORIES
from training.examples import BITS, NOTHING, examples_of
from training.exporting import export
from training.fitting import fit, signs_of
from training.glance import fit_glance
from training.stories import read_stories


@pytest.fixture(scope="module")
def examples():
    return examples_of(read_stories(STORIES / "plain-01.txt"), seed="test")


def test_every_story_file_can_be_read():
    assert all(read_stories(path) for path in STORIES.glob("*.txt"))


def test_a_malformed_line_is_named(tmp_path):
    (path := tmp_path / "bad.txt").write_text("2020-01-01 Ana: Hello.\n= Ana adores Bo\n")
    with pytest.raises(ValueError, match="line 2"):
        read_stories(path)


def test_a_label_marks_its_pair_and_no_other(examples):
    [example] = [each for each in examples if each.message.text == "I joined Dravik in April."]
    [(pair, column)] = np.argwhere(example.allowed & NOTHING == 0)
    subject, object = (example.names[node] for node in example.features.ends[pair])
    assert (subject, RELATIONS[column], object) == ("Bas", "works_at", "Dravik")
    assert example.allowed[pair, column] == BITS["starts"]
    assert example.features.dated[example.times[pair]]


@pytest.mark.filterwarnings("ignore")
def test_the_saved_network_scores_scenes_of_any_size_as_the_trained_one_does(examples, tmp_path):
    signs = signs_of(examples)
    *_, network = fit(examples, signs, epochs=4)
    export(network, signs, fit_glance(examples), examples[0].features, tmp_path / "network.onnx")
    session = open_session((tmp_path / "network.onnx").read_bytes())

    assert json.loads(session.get_modelmeta().custom_metadata_map["signs"]) == list(signs)
    for example in examples[1::9]:
        inputs = inputs_of(example.features._replace(vectors=example.features.vectors.astype("f")), signs)
        kinds, _ = network(**{name: torch.from_numpy(each)[None] for name, each in inputs.items()})
        assert session.run(None, inputs)[0] == pytest.approx(kinds[0].softmax(-1).detach().numpy(), abs=0.01)
