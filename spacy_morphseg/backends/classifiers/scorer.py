"""A fitted classifier as plain arrays."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np

from ...arrays import load_arrays, require, save_arrays

_FILE = "classifier.safetensors"


@dataclass
class Scorer(ABC):
    """Scores gaps by their n-grams. Every field is an array, annotated with its dtype and dimensions."""

    def __post_init__(self) -> None:
        for name, (dtype, _) in self._layouts().items():
            setattr(self, name, np.array(getattr(self, name), dtype, order="C"))
        self.check()

    @abstractmethod
    def check(self) -> None:
        """Refuse arrays that do not fit together."""

    @abstractmethod
    def scores(self, ngrams: np.ndarray) -> np.ndarray:
        """A number from 0 to 1 for each gap: above one half, it is a boundary."""

    def save(self, folder: Path) -> None:
        save_arrays(folder / _FILE, **{name: getattr(self, name) for name in self._layouts()})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_arrays(folder / _FILE, **cls._layouts()))

    @classmethod
    def _layouts(cls) -> dict[str, Any]:
        return {array.name: get_args(array.type)[1:] for array in fields(cls)}


def require_table(keys: np.ndarray, values: np.ndarray) -> None:
    require(len(keys) == len(values) > 0, "the n-grams and their values differ in number")
    require((keys[:-1] < keys[1:]).all(), "the n-grams are out of order")


def sigmoid(margins: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(margins / 2)) / 2
