"""Training batches, cut straight from flat arrays: a stock collator would cost as much as the network."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.utils.data import Dataset, Sampler

from ..base import Examples
from .tokenization import PAD, Alphabet

IGNORED = -100  # Hugging Face's label for padding


class LabelledWords(Dataset):
    """Words by their row numbers, which `collate` turns into a padded batch."""

    def __init__(self, examples: Examples, alphabet: Alphabet) -> None:
        self.starts = examples.words.starts
        self.lengths = examples.words.lengths
        self.ids = alphabet.encode(examples.words)
        self.labels = examples.cuts.astype(np.int64)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        letters = slice(self.starts[row], self.starts[row + 1])
        return self.ids[letters], self.labels[letters]


def collate(rows: Sequence[tuple[np.ndarray, np.ndarray]]) -> dict[str, torch.Tensor]:
    ids, labels = zip(*rows, strict=True)
    lengths = np.fromiter(map(len, ids), np.int64)
    is_letter = np.arange(lengths.max()) < lengths[:, None]

    def padded(sequences: Sequence[np.ndarray], padding: int) -> torch.Tensor:
        table = np.full(is_letter.shape, padding)
        table[is_letter] = np.concatenate(sequences)
        return torch.from_numpy(table)

    mask = torch.from_numpy(is_letter)
    return {"input_ids": padded(ids, PAD), "attention_mask": mask, "labels": padded(labels, IGNORED)}


class SimilarLengths(Sampler):
    """A random order in which each batch holds words of about one length, so that little is padding.

    The order depends on the seed and the epoch alone, so a resumed run sees the batches that it would have.
    """

    def __init__(self, lengths: np.ndarray, batch_size: int, seed: int) -> None:
        self.lengths = lengths
        self.batch_size = batch_size
        self.seed = seed
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[int]:
        random = np.random.default_rng([self.seed, self.epoch])
        rest, rows = np.split(random.permutation(len(self)), [len(self) % self.batch_size])
        # The noise lets neighbouring lengths mix, or a small lexicon would give the same batches every time.
        rows = rows[np.argsort(self.lengths[rows] + 2 * random.random(len(rows)))]
        return iter([*random.permutation(rows.reshape(-1, self.batch_size)).ravel().tolist(), *rest.tolist()])
