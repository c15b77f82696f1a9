"""Networks' folders that a stranger has changed, with checksums that fit."""

import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForTokenClassification, pipeline

import spacy_morphseg.hf  # noqa: F401
from spacy_morphseg import MorphsegError, Segmenter, train
from tests.tampering import reseal, try_tampered_copy


@pytest.fixture(scope="module")
def original(lexicon, tmp_path_factory):
    path = tmp_path_factory.mktemp("networks") / "model"
    train(lexicon, backend="bilstm", max_steps=2, hidden_size=8).save_pretrained(path)
    return path


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "model")


def change_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    reseal(folder)


@pytest.mark.parametrize(
    "size", ["hidden_size", "embedding_size", "vocab_size", "num_hidden_layers", "lookahead"]
)
def test_no_loader_believes_a_size_that_would_exhaust_memory(folder, size):
    change_config(folder, **{size: 10**9})
    for load in (
        Segmenter.from_pretrained,
        AutoModelForTokenClassification.from_pretrained,
        lambda path: pipeline("morph-segmentation", model=path),
    ):
        with pytest.raises(MorphsegError, match=size):
            load(folder)


def test_a_number_of_labels_is_ignored(folder):
    change_config(folder, num_labels=10**6)
    assert AutoModelForTokenClassification.from_pretrained(folder).config.num_labels == 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hidden_size": 1024}, "does not fit"),
        ({"num_hidden_layers": 3}, "missing or extra"),
        ({"network": "transformer"}, "Unknown network"),
        ({"model_type": "bert"}, "another kind"),
        ({"auto_map": {"AutoModel": "code.Model"}}, "names code"),
    ],
)
def test_a_config_that_does_not_fit_is_refused(folder, changes, message):
    change_config(folder, **changes)
    with pytest.raises(MorphsegError, match=message):
        Segmenter.from_pretrained(folder)


@pytest.mark.parametrize("value", [float("nan"), 1e38])
def test_weights_that_give_no_probability_are_refused(folder, value):
    weights = load_file(folder / "model.safetensors")
    save_file(weights | {"network.classifier.bias": torch.full([2], value)}, folder / "model.safetensors")
    reseal(folder)
    with pytest.raises(MorphsegError, match="huge or not finite"):
        Segmenter.from_pretrained(folder)


def test_a_pickle_is_never_loaded(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    for name in ("model.safetensors", "morphseg.json"):
        (folder / name).unlink()
    with pytest.raises(OSError, match="safetensors"):
        AutoModelForTokenClassification.from_pretrained(folder)
    with pytest.raises(MorphsegError, match="safetensors"):
        pipeline("morph-segmentation", model=folder)


def test_random_changes_are_refused_or_harmless(original):
    assert any([try_tampered_copy(original, seed) for seed in range(25)])  # noqa: C419 - all must run
