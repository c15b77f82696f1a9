"""The paper's MLE model: count the baseline's morphs, then parse every word by those counts."""

from dataclasses import dataclass
from typing import Literal, Self

from ..base import TrainingData
from ..ranges import check_ranges
from .baseline import SemanticBaseline, training_words
from .counts import CountedMorphs


class Mle(CountedMorphs):
    @dataclass(frozen=True)
    class Options(SemanticBaseline.Options):
        order: Literal[1, 2] = 2  # unigram or bigram
        iterations: int = 1  # each further one counts again, from the model's own parses

        def __post_init__(self) -> None:
            super().__post_init__()
            check_ranges(self, iterations=(1, 1000))

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        words, _ = training_words(data)
        model = cls.counting(words, SemanticBaseline.fit(data, options).cut(words), options.order)
        for _ in range(options.iterations - 1):
            model = cls.counting(words, model.cut(words), options.order)
        return model
