"""The paper's MAP model: morph counts as the likelihood, and cosines as the prior."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ...data.vectors import Vectors
from ...progress import track
from ...text.batch import Words
from ..base import TrainingData
from ..ranges import check_ranges
from .baseline import training_words
from .counts import CountedMorphs
from .sampler import Sampler


class Map(CountedMorphs):
    @dataclass(frozen=True)
    class Options:
        order: Literal[1, 2] = 2  # unigram or bigram
        iterations: int = 500  # sweeps over the words
        longest_suffix: int = 4
        exponent: float = 0.75  # the weight of the prior; 0 ignores the vectors
        missing_cosine: float = 0.1  # stands in for a cosine that is missing or not positive
        no_cut_cosine: float = 0.005  # stands in for the cosine of leaving a part whole
        min_count: int = 5  # rarer suffixes are dropped after sampling
        centre: bool = True  # False gives the paper's raw cosine

        def __post_init__(self) -> None:
            check_ranges(
                self,
                iterations=(1, 10**6),
                longest_suffix=(1, 10),
                exponent=(0, 10),
                missing_cosine=(0, 1),
                no_cut_cosine=(1e-6, 1000),
                min_count=(1, 10**6),
            )

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        words, vectors = training_words(data)
        sampler = Sampler(words, priors(words, vectors, options), options.order)
        rng = np.random.default_rng(data.seed)
        for _ in track(range(options.iterations), "Sampling"):
            sampler.sweep(rng)
        return cls.counting(words, sampler.cuts, options.order, options.min_count)


def priors(words: Words, vectors: Vectors, options: Map.Options) -> np.ndarray:
    """priors[letter, k] weighs taking k letters off the part of a word that ends with `letter`.

    The paper divides the cosines by their sum, which all candidates share, so that changes no draw.
    """
    rows = vectors.prefix_rows(words)
    cosines = np.full((len(rows), options.longest_suffix + 1), options.no_cut_cosine)
    for k in range(1, options.longest_suffix + 1):
        found = vectors.row_cosines(np.roll(rows, k), rows, options.centre)
        cosines[:, k] = np.where(found > 0, found, options.missing_cosine)
    return (cosines**options.exponent).astype(np.float32)
