"""What a backend is, and the table of their names."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ..errors import MorphsegError, needs_extra, unknown_name
from ..text.batch import Cuts, Words

if TYPE_CHECKING:
    from ..data.vectors import Vectors

# name: ("module:class", the extra that it needs). A leading dot means this package.
BACKENDS: dict[str, tuple[str, str]] = {
    "lattice": (".lattice.backend:Lattice", "all"),
    "bilstm": (".neural.backend:BiLstm", "neural"),
    "bilstm-attention": (".neural.backend:BiLstmAttention", "neural"),
    "lstm": (".neural.backend:Lstm", "neural"),
    "gru": (".neural.backend:Gru", "neural"),
    "seq2seq": (".neural.backend:Seq2Seq", "neural"),
    "svm": (".classifiers.backend:Svm", "classifiers"),
    "logistic": (".classifiers.backend:Logistic", "classifiers"),
    "knn": (".classifiers.backend:Knn", "classifiers"),
    "adaboost": (".classifiers.backend:AdaBoost", "classifiers"),
    "tree": (".classifiers.backend:Tree", "classifiers"),
    "forest": (".classifiers.backend:Forest", "classifiers"),
    "naive-bayes": (".classifiers.backend:NaiveBayes", "classifiers"),
    "perceptron": (".classifiers.backend:Perceptron", "classifiers"),
    "affix-hmm": (".affix_hmm.backend:AffixHmm", "all"),
    "mle": (".semantic.mle:Mle", "unsupervised"),
    "map": (".semantic.map:Map", "unsupervised"),
    "semantic-baseline": (".semantic.baseline:SemanticBaseline", "unsupervised"),
    "frequent-suffix": (".frequent_suffix:FrequentSuffix", "all"),
}
DEFAULT_SUPERVISED = "lattice"
DEFAULT_UNSUPERVISED = "affix-hmm"


def backend_class(name: str) -> type["Backend"]:
    if name not in BACKENDS:
        raise unknown_name("backend", name, BACKENDS)
    target, extra = BACKENDS[name]
    module, _, class_name = target.partition(":")
    with needs_extra(extra):
        return getattr(import_module(module, __package__), class_name)


@dataclass(frozen=True)
class Examples:
    """Clean words with their right cuts."""

    words: Words
    analyses: Sequence[Sequence[tuple[int, ...]]]  # each word's alternative cut positions, preferred first

    @cached_property
    def cuts(self) -> Cuts:
        """The preferred analyses, as flags."""
        return self.words.cuts_at(alternatives[0] for alternatives in self.analyses)

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(self.words.take(rows), [self.analyses[row] for row in rows.tolist()])


@dataclass(frozen=True)
class TrainingData:
    """All that `fit` may learn from, with every word clean and folded. What was not given is empty."""

    lexicon: Examples
    dev: Examples
    word_counts: Mapping[str, float]  # the raw word list, most frequent first
    vectors: "Vectors | None" = None
    base: "Backend | None" = None  # a trained model of the same class, to fine-tune
    separators: str = ""  # the hyphens and semi-spaces that words may hold; a cut is forced on both sides
    language: str | None = None
    seed: int = 0


class Backend(ABC):
    """Knows one thing: where to cut clean, folded words of 1 to MAX_WORD_LENGTH letters.

    A word's answer may not depend on the rest of its batch, and several threads may ask at once.
    The flag on a word's first letter is ignored. Instances must pickle, for worker processes.
    """

    @dataclass(frozen=True)
    class Options:
        """The further keywords of `train`. Field annotations are checked, and values are stored as JSON.

        A field with `metadata={"stored": False}` steers only the training run, and may hold any object.
        """

    # Which of "lexicon", "dev", "words", "vectors" and "base" `fit` cannot do without, and can also use.
    needs: ClassVar[frozenset[str]] = frozenset({"lexicon"})
    accepts: ClassVar[frozenset[str]] = frozenset()

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingData, options: Any) -> Self: ...

    @abstractmethod
    def cut(self, words: Words) -> Cuts: ...

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write safetensors or JSON files straight into `folder`."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, options: Any) -> Self:
        """Read what `save` wrote into memory. The files may be a stranger's: check every shape and index."""

    def boundary_probabilities(self, words: Words) -> np.ndarray | None:
        """For each letter, the probability of a boundary in front of it; None if the model has none."""
        return None

    def cut_with_confidence(self, words: Words) -> tuple[Cuts, np.ndarray | None]:
        """The same cuts as `cut`, and for each word the probability that all of its cuts are right."""
        return self.cut(words), None

    def nbest(self, words: Words, n: int) -> list[list[tuple[tuple[int, ...], float]]]:
        """For each word, up to `n` pairs of cut positions and their probability, `cut`'s answer first."""
        raise MorphsegError(f"This backend gives one analysis per word. Use {DEFAULT_SUPERVISED} for more.")


class GapBackend(Backend):
    """A backend that decides each gap by its own probability."""

    @abstractmethod
    def boundary_probabilities(self, words: Words) -> np.ndarray: ...

    def cut(self, words: Words) -> Cuts:
        return self.boundary_probabilities(words) > 0.5

    def cut_with_confidence(self, words: Words) -> tuple[Cuts, np.ndarray | None]:
        probabilities = self.boundary_probabilities(words)
        certainties = np.maximum(probabilities, 1 - probabilities)
        certainties[words.starts[:-1]] = 1
        return probabilities > 0.5, np.multiply.reduceat(certainties, words.starts[:-1])
