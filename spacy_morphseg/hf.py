"""Importing this module teaches transformers the networks: its Auto classes, and a pipeline."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from .analysis import Analysis, offsets_from
from .backends.base import backend_class
from .data.lexicon import read_entries
from .errors import MorphsegError, needs_extra
from .files import PathLike
from .labeling.labeler import Labeler
from .model.examples import labeler_examples
from .model.lookup import Lookup
from .model.parts import Card, Model
from .segmenter import Segmenter
from .storage.folder import reporting_damage
from .storage.manifest import MANIFEST
from .text.alphabet import Alphabet, is_mark
from .text.tokens import JOINERS

with needs_extra("neural"):
    import torch
    from transformers import AutoConfig, AutoModelForTokenClassification, Pipeline
    from transformers.pipelines import PIPELINE_REGISTRY
    from transformers.utils import cached_file

    from .backends.neural.backend import Network
    from .backends.neural.configuration import MorphsegConfig
    from .backends.neural.folder import CONFIG, TOKENIZER, WEIGHTS, load_network
    from .backends.neural.modeling import MorphsegForTokenClassification
    from .backends.neural.tokenization import Vocabulary, make_tokenizer

__all__ = [
    "MorphSegmentationPipeline",
    "MorphsegConfig",
    "MorphsegForTokenClassification",
    "make_tokenizer",
    "to_segmenter",
]


def to_segmenter(model: MorphsegForTokenClassification, tokenizer: Any, lexicon: Any = None) -> Segmenter:
    """A Segmenter around a copy of a network that you have trained yourself.

    With the `lexicon`, it looks those words up and learns types and forms from them, as after `train`.
    """
    if not isinstance(model, MorphsegForTokenClassification) or not hasattr(tokenizer, "get_vocab"):
        raise MorphsegError(
            "Give a MorphsegForTokenClassification and its tokenizer, or name a model folder."
        )
    vocabulary = Vocabulary.from_vocab(tokenizer.get_vocab())
    if not vocabulary.fits(model.config.vocab_size):
        raise MorphsegError(
            "The tokenizer does not fit the model. After adding letters to it, "
            "call model.resize_token_embeddings(len(tokenizer))."
        )
    with torch.device("meta"):
        copy = MorphsegForTokenClassification(MorphsegConfig.of(vars(model.config)))
    weights = {
        name: tensor.to("cpu", torch.float32, copy=True) for name, tensor in model.state_dict().items()
    }
    copy.load_state_dict(weights, assign=True)
    return _segmenter(copy, vocabulary, lexicon)


def _segmenter(model: MorphsegForTokenClassification, vocabulary: Vocabulary, lexicon: Any) -> Segmenter:
    config = model.config
    kind: Any = backend_class(config.network)
    entries = [] if lexicon is None else read_entries(lexicon)
    # Without a lexicon nothing tells how common a sign is, so none is taken for a letter.
    letters = [t for t in vocabulary.tokens if len(t) == 1 and (t.isalpha() or is_mark(t) or t in JOINERS)]
    analyses = (parse.morphs for entry in entries for parse in entry.parses)
    alphabet = Alphabet.learn([entry.word for entry in entries] or letters, analyses, config.language)
    options = {name: value for name, value in vars(config).items() if name in vars(kind.Options())}
    labeler = Labeler.fit(labeler_examples(entries, alphabet), {}, 0)
    rows, nothing = Lookup.of(entries, alphabet), Lookup.of([], alphabet)
    card = Card(data="words that it does not record")
    return Segmenter(
        Model(config.network, options, kind(model, vocabulary), alphabet, labeler, rows, nothing, card)
    )


class _Loader:
    """Stands where `pipeline` expects a model class, as a model folder holds more than the network."""

    @staticmethod
    def from_pretrained(name: str, revision: str | None = None, token: Any = None, **_: Any) -> Segmenter:
        hub = {} if os.path.isdir(name) else {"revision": revision, "token": token}  # noqa: PTH112
        if cached_file(name, MANIFEST, _raise_exceptions_for_missing_entries=False, **hub):
            return Segmenter.from_pretrained(name, **hub)
        with reporting_damage(name):  # a bare network, as a Trainer saves it
            paths = [cached_file(name, file, **hub) for file in (CONFIG, WEIGHTS, TOKENIZER)]
            return _segmenter(*load_network(Path(paths[0]).parent), None)


class MorphSegmentationPipeline(Pipeline):
    """For each text, a record of each of its tokens. `segmenter` does the work."""

    _load_tokenizer = _load_processor = _load_feature_extractor = False
    _load_image_processor = _load_video_processor = False

    def __init__(self, model: Any, tokenizer: Any = None, **keywords: Any) -> None:
        self.segmenter = model if isinstance(model, Segmenter) else to_segmenter(model, tokenizer)
        network = self.segmenter.backend
        if not isinstance(network, Network):
            raise MorphsegError("The pipeline runs networks. Call any other backend's Segmenter directly.")
        # On the CPU unless told otherwise, where its answers are those of every other interface.
        super().__init__(network.model, tokenizer, **{"device": "cpu"} | keywords)

    def __call__(self, inputs: str | Iterable[str], batch_size: int | None = None) -> list[Any]:
        if isinstance(inputs, str):
            return self([inputs])[0]
        if not isinstance(inputs, Iterable):
            raise MorphsegError(f"Expected a text or a list of texts, not {type(inputs).__name__}.")
        texts, results = iter(inputs), []
        while batch := list(islice(texts, batch_size or self._batch_size or 1024)):
            results += self.postprocess(self._forward(self.preprocess(batch)))
        return results

    def _sanitize_parameters(self, **_: Any) -> tuple[dict, dict, dict]:
        return {}, {}, {}

    def preprocess(self, texts: Sequence[str]) -> list[list[str]]:
        return [self.segmenter.tokenize(text) for text in texts]

    def _forward(self, texts: list[list[str]]) -> list[list[Analysis]]:
        analyses = iter(self.segmenter.analyze(chain.from_iterable(texts)))
        return [list(islice(analyses, len(tokens))) for tokens in texts]

    def postprocess(self, texts: list[list[Analysis]]) -> list[list[dict[str, Any]]]:
        return [_records(analyses) for analyses in texts]

    def save_pretrained(self, save_directory: PathLike, **_: Any) -> None:
        """Write the model folder. The stock method would add code to it, and demand `trust_remote_code`."""
        self.segmenter.save_pretrained(save_directory)


def _records(analyses: list[Analysis]) -> list[dict[str, Any]]:
    spans = offsets_from(len(analysis.text) for analysis in analyses)
    return [
        {
            "word": analysis.text,
            "start": start,
            "end": end,
            "morphs": list(analysis.morphs),
            "types": list(analysis.types),
            "forms": list(analysis.forms),
            "score": analysis.confidence,
        }
        for analysis, (start, end) in zip(analyses, spans, strict=True)
        if not analysis.text.isspace()
    ]


AutoConfig.register(MorphsegConfig.model_type, MorphsegConfig, exist_ok=True)
AutoModelForTokenClassification.register(MorphsegConfig, MorphsegForTokenClassification, exist_ok=True)
PIPELINE_REGISTRY.register_pipeline("morph-segmentation", MorphSegmentationPipeline, _Loader, type="text")
