"""Training batches, cut straight from flat arrays: a stock collator would cost as much as the network."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.utils.data import Dataset, Sampler

from ...text.batch import offsets_of, places_in
from ..base import Examples
from .modeling import IGNORED
from .tokenization import PAD, Vocabulary

# Enough that a small lexicon's run meets few of them twice.
SPLICED_POOL = 30_000
# A large lexicon shows the combinations by itself, so the share of spliced words falls as it grows.
MOST_SPLICED_PER_EPOCH = 2000


class LabelledWords(Dataset):
    """A lexicon's words, and after them any words spliced from it."""

    def __init__(
        self, examples: Examples, vocabulary: Vocabulary, splicing: float = 0, seed: int = 0
    ) -> None:
        """`splicing` is the number of spliced words in an epoch, for each real one."""
        words = examples.words
        heads, tails = _splices(examples, SPLICED_POOL if splicing else 0, seed)
        spliced = places_in(*np.stack([heads, tails], -1).reshape(2, -1))
        letters = np.concatenate([np.arange(len(words.codes)), spliced])
        self.ids = vocabulary.encode(words)[letters]
        self.labels = examples.cuts[letters].astype(np.int64)
        self.lengths = np.concatenate([words.lengths, heads[1] - heads[0] + tails[1] - tails[0]])
        self.starts = offsets_of(self.lengths)
        self.real = len(words)
        self.spliced_per_epoch = min(
            round(splicing * self.real), MOST_SPLICED_PER_EPOCH, len(self) - self.real
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitems__(self, rows: list[int]) -> dict[str, torch.Tensor]:
        """A whole padded batch, which leaves the collator nothing to do."""
        lengths = self.lengths[rows, None]
        steps = np.arange(lengths.max())
        mask = steps < lengths
        letters = (self.starts[rows, None] + steps) * mask
        return {
            "input_ids": torch.from_numpy(np.where(mask, self.ids[letters], PAD)),
            "attention_mask": torch.from_numpy(mask),
            "labels": torch.from_numpy(np.where(mask, self.labels[letters], IGNORED)),
        }


def _splices(examples: Examples, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """New words, each the first morphs of one word and the last of another: teach+er and sing+s give teach+s.

    They keep a network from learning a small lexicon by heart. Both parts are given as (starts, ends).
    """
    pieces, first_pieces = examples.words.pieces(examples.cuts)
    sizes, starts = np.diff(first_pieces), examples.words.starts
    rows = np.flatnonzero(sizes > 1)
    random = np.random.default_rng(seed)
    left, right = random.choice(rows, (2, count if len(rows) else 0))
    kept = random.integers(1, sizes[left])
    heads = starts[left], pieces.starts[first_pieces[left] + kept]
    tails = pieces.starts[first_pieces[right] + np.minimum(kept, sizes[right] - 1)], starts[right + 1]
    return np.stack(heads), np.stack(tails)


class SimilarLengths(Sampler):
    """A random order in which each batch holds words of about one length, so that little is padding.

    The order depends on the seed and the epoch alone, so a resumed run sees the batches that it would have.
    """

    def __init__(self, words: LabelledWords, batch_size: int, seed: int) -> None:
        self.words = words
        self.batch_size = batch_size
        self.seed = seed
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return self.words.real + self.words.spliced_per_epoch

    def __iter__(self) -> Iterator[int]:
        words, random = self.words, np.random.default_rng([self.seed, self.epoch])
        spliced = random.integers(words.real, len(words), words.spliced_per_epoch)
        rows = random.permutation(np.concatenate([np.arange(words.real), spliced]))
        rest, rows = np.split(rows, [len(rows) % self.batch_size])
        # The noise lets neighbouring lengths mix, or a small lexicon would give the same batches every time.
        rows = rows[np.argsort(words.lengths[rows] + 2 * random.random(len(rows)))]
        return iter([*random.permutation(rows.reshape(-1, self.batch_size)).ravel().tolist(), *rest.tolist()])
