"""A network's files. They may be a stranger's, so they are checked before any size in them is believed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save

from ...arrays import require
from ...errors import MorphsegError
from .configuration import MorphsegConfig
from .modeling import MorphsegForTokenClassification
from .tokenization import Vocabulary

CONFIG, WEIGHTS, TOKENIZER = "config.json", "model.safetensors", "tokenizer.json"


def save_network(model: MorphsegForTokenClassification, vocabulary: Vocabulary, folder: Path) -> None:
    # The Trainer leaves marks of its own on a config, and a model's files must not depend on its history.
    MorphsegConfig.of(vars(model.config)).save_pretrained(folder)
    (folder / WEIGHTS).write_bytes(save(model.state_dict(), metadata={"format": "pt"}))
    vocabulary.tokenizer(model.config.language).save_pretrained(folder)


def load_network(folder: Path) -> tuple[MorphsegForTokenClassification, Vocabulary]:
    model = _checked_outline(folder)
    with _reading(folder / WEIGHTS) as path:
        weights = {name: tensor.float() for name, tensor in load(path.read_bytes()).items()}
    model.load_state_dict(weights, assign=True)
    require(model.has_sane_weights(), "its weights are huge or not finite")
    return model, _read_vocabulary(folder, model.config.vocab_size)


def _checked_outline(folder: Path) -> MorphsegForTokenClassification:
    """The model that config.json describes, with no memory behind it, if the stored weights fit it."""
    with torch.device("meta"):
        model = MorphsegForTokenClassification(_read_config(folder))
    with _reading(folder / WEIGHTS) as path, safe_open(path, "pt") as file:
        stored = {name: file.get_slice(name) for name in file.keys()}  # noqa: SIM118
        outline = model.state_dict()
        odd = ", ".join(sorted(stored.keys() ^ outline.keys())[:3])
        require(not odd, f"{WEIGHTS} has missing or extra weights, such as {odd}")
        for name, weights in stored.items():
            require(weights.get_shape() == list(outline[name].shape), f"{name} does not fit {CONFIG}")
            require(weights.get_dtype() in ("F32", "F16", "BF16"), f"{name} has the wrong type")
    return model


def _read_config(folder: Path) -> MorphsegConfig:
    with _reading(folder / CONFIG) as path:
        stored = json.loads(path.read_bytes())
        require(stored["model_type"] == MorphsegConfig.model_type, f"{CONFIG} is another kind of model's")
        if stored.keys() & {"auto_map", "custom_pipelines"}:
            raise MorphsegError(f"{path} names code to run (auto_map or custom_pipelines), so it is refused.")
        require(isinstance(stored["language"], str | None), "its language is not a name")
        return MorphsegConfig.of(stored)


def _read_vocabulary(folder: Path, size: int) -> Vocabulary:
    with _reading(folder / TOKENIZER) as path:
        stored = json.loads(path.read_bytes())
        vocab = stored["model"]["vocab"] | {token["content"]: token["id"] for token in stored["added_tokens"]}
        require(sorted(vocab.values()) == list(range(len(vocab))), f"{TOKENIZER} skips or repeats an id")
        vocabulary = Vocabulary.from_vocab(vocab)
        require(vocabulary.fits(size), f"{TOKENIZER} does not fit the weights")
        return vocabulary


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    require(path.is_file(), f"{path.name} is missing (only JSON and safetensors are read, never a pickle)")
    try:
        yield path
    except (OSError, ValueError, TypeError, KeyError, RecursionError, SafetensorError) as error:
        raise MorphsegError(f"The model is damaged: {path.name} cannot be read ({error!r}).") from error
