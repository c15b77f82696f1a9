"""Signs that are sure to stand between morphs, which the model reads as boundaries and not as letters."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...text.batch import Words, encode, offsets_of

_SURE_WEIGHT = 1e6
_APOSTROPHE = "'"
_LEAST_FINAL_SHARE = 0.05


@dataclass(frozen=True)
class Signs:
    separators: str
    closers: str  # these are signs only at the end of a word

    @classmethod
    def of(cls, words: Words, separators: str) -> Self:
        """Most word lists strip a final apostrophe. Then nothing is learnt about it, and no root has it."""
        apostrophes = words.codes == ord(_APOSTROPHE)
        is_learnt = apostrophes[words.starts[1:] - 1].sum() > _LEAST_FINAL_SHARE * apostrophes.sum()
        return cls(separators, "" if is_learnt else _APOSTROPHE)

    def joined(self, words: Words, gap_weights: np.ndarray) -> tuple[Words, np.ndarray, np.ndarray | slice]:
        """The words with a sure boundary for each sign, their gaps' weights, and the letters kept."""
        kept, lasts = ~np.isin(words.codes, encode(self.separators)), words.starts[1:] - 1
        kept[lasts] &= ~np.isin(words.codes[lasts], encode(self.closers))
        if kept.all():
            return words, gap_weights, slice(None)
        gap_weights = np.where(np.roll(kept, 1), gap_weights, np.float32(_SURE_WEIGHT))
        return Words(words.codes[kept], np.unique(offsets_of(kept)[words.starts])), gap_weights[kept], kept
