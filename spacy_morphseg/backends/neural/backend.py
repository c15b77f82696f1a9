"""The networks as backends."""

import multiprocessing
import os
import sys
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch

from ...arrays import require
from ...errors import MorphsegError
from ...text.batch import Cuts, Words, decode
from ..base import GapBackend, TrainingData
from .configuration import SHAPE, MorphsegConfig
from .folder import load_network, save_network
from .modeling import MorphsegForTokenClassification
from .options import NetworkOptions, OneWayOptions
from .tokenization import Vocabulary

# torch picks its arithmetic by the shape of a batch. With one shape for each word length, a word's
# probabilities are the same to the last bit in any company.
BATCH_ROWS = 32
# Larger batches are faster, and move a probability by about a millionth. That can change only a doubtful cut.
FAST_BATCH_LETTERS = 8192
DOUBT = 1e-3

# torch's thread pool does not survive a fork: a child that uses it waits for ever. This module may be
# imported before the fork, or only in the child.
if sys.platform != "win32":
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
if multiprocessing.parent_process() and multiprocessing.get_start_method(allow_none=True) == "fork":
    torch.set_num_threads(1)


class Network(GapBackend):
    Options = NetworkOptions  # type: ignore[assignment]
    accepts = frozenset({"dev", "base"})
    network: ClassVar[str]

    def __init__(self, model: MorphsegForTokenClassification, vocabulary: Vocabulary) -> None:
        self.model = model.eval()
        self.vocabulary = vocabulary

    @classmethod
    def fit(cls, data: TrainingData, options: NetworkOptions) -> Self:
        from .trainer import train_network

        base = data.base if isinstance(data.base, Network) else None
        vocabulary = (base.vocabulary if base else Vocabulary()).extended(decode(data.lexicon.words.codes))
        config = MorphsegConfig.of(
            {
                "network": cls.network,
                "language": data.language,
                "vocab_size": len(vocabulary),
                **vars(options),
            }
        )
        torch.manual_seed(data.seed)
        model = MorphsegForTokenClassification(config)
        if base:
            base._copy_into(model)
        train_network(model, vocabulary, data, options)
        # A model on a GPU could not be used in a forked worker, and would answer a little differently.
        return cls(model.cpu(), vocabulary)

    def _copy_into(self, model: MorphsegForTokenClassification) -> None:
        """Give `model` these weights. The embeddings of letters that only it has stay as they are."""
        for name in SHAPE:
            if (size := getattr(self.model.config, name)) != getattr(model.config, name):
                raise MorphsegError(f"Fine-tuning cannot change a network's shape. Pass {name}={size}.")
        known = len(self.vocabulary)
        embeddings = [self.model.embeddings.weight[:known].cpu(), model.embeddings.weight[known:]]
        model.load_state_dict(self.model.state_dict() | {"embeddings.weight": torch.cat(embeddings)})

    def cut(self, words: Words) -> Cuts:
        probabilities = self._probabilities(words, FAST_BATCH_LETTERS)
        doubtful = np.unique(words.word_at(np.flatnonzero(abs(probabilities - 0.5) < DOUBT)))
        probabilities[words.letters_of(doubtful)] = self.boundary_probabilities(words.take(doubtful))
        return probabilities > 0.5

    def boundary_probabilities(self, words: Words) -> np.ndarray:
        return self._probabilities(words, batch_letters=0)

    @torch.inference_mode()
    def _probabilities(self, words: Words, batch_letters: int) -> np.ndarray:
        """A batch has as many times BATCH_ROWS words as fit in `batch_letters`, and at least once."""
        ids = self.vocabulary.encode(words)
        probabilities = np.empty(len(ids), np.float32)
        for length in np.unique(words.lengths).tolist():
            starts = words.starts[:-1][words.lengths == length]
            # The last batch is filled up with words that have had their turn.
            letters = np.resize(starts, (len(starts) + -len(starts) % BATCH_ROWS, 1)) + np.arange(length)
            rows = BATCH_ROWS * max(batch_letters // (BATCH_ROWS * length), 1)
            batches = torch.from_numpy(ids[letters]).to(self.model.device).split(rows)
            logits = torch.cat([self.model(batch).logits for batch in batches]).double().cpu().numpy()
            probabilities[letters] = (1 + np.tanh((logits[..., 1] - logits[..., 0]) / 2)) / 2
        return probabilities

    def save(self, folder: Path) -> None:
        save_network(self.model, self.vocabulary, folder)

    @classmethod
    def load(cls, folder: Path, options: NetworkOptions) -> Self:
        model, vocabulary = load_network(folder)
        require(model.config.network == cls.network, f"its config.json is not that of a {cls.network}")
        return cls(model, vocabulary)


class BiLstm(Network):
    network = "bilstm"


class BiLstmAttention(Network):
    network = "bilstm-attention"


class Lstm(Network):
    Options = OneWayOptions
    network = "lstm"


class Gru(Lstm):
    network = "gru"


class Seq2Seq(Network):
    network = "seq2seq"
