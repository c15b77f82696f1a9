"""Words whose analysis is given, not predicted. The table holds their hashes, never their text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ..arrays import load_arrays, require, require_indices, require_offsets, save_arrays
from ..compiled import kernel
from ..data.schema import MORPH_TYPES, Entry, Parse
from ..labeling.edits import KEEP, Edit
from ..text.alphabet import Alphabet
from ..text.batch import Words, offsets_of, places_in
from ..text.folding import is_separator
from ..text.reading import Reading

# Sets the keys of exact spellings apart from those of folded ones.
EXACT = np.uint64(0x5851F42D4C957F2D)


class Label(NamedTuple):
    """What a row says about one piece. The labeler supplies a type that the row leaves open."""

    type: str | None = None
    tag: str | None = None
    edit: Edit = KEEP


@dataclass(frozen=True)
class Lookup:
    """Row `i` has the key `keys[i]`, and the pieces from `first_pieces[i]` up to `first_pieces[i + 1]`.

    Each word has a row under its folded spelling, and another under its exact spelling where that differs.
    """

    keys: np.ndarray  # ascending
    first_pieces: np.ndarray
    piece_starts: np.ndarray  # within the spelling that the key stands for
    piece_labels: np.ndarray  # indices of `labels`
    labels: tuple[Label, ...]

    @classmethod
    def of(cls, entries: Sequence[Entry], alphabet: Alphabet) -> Self:
        parses = [entry.parses[0] for entry in entries]
        reading = Reading([entry.word for entry in entries], alphabet)
        tokens, folded = reading.tokens, reading.folded
        morphs = Words.of(list(chain.from_iterable(parse.morphs for parse in parses)))
        counts = np.array([len(parse.morphs) for parse in parses], np.int64)
        owners = np.repeat(np.arange(len(parses)), counts)
        folded_starts = reading.fold_offsets(morphs.starts)
        spelt = Words(alphabet.respell(folded).codes, folded_starts)
        labels, label_ids = _labels(parses, morphs, spelt, offsets_of(counts))

        exact_keys, folded_keys = tokens.hashes(), folded.hashes()
        is_folded = exact_keys == folded_keys
        is_lower = np.array([entry.word == entry.word.lower() for entry in entries], np.bool_)
        # A later row wins, so folded rows go from the least to the most entitled, and first rows come last.
        rows = np.lexsort((-np.arange(len(parses)), is_folded, is_lower))
        exact_starts = morphs.starts[:-1] - tokens.starts[owners]
        folded_starts = folded_starts[:-1] - folded.starts[owners]
        by_folded = cls(folded_keys, offsets_of(counts), folded_starts, label_ids, labels)
        by_exact = cls(exact_keys ^ EXACT, offsets_of(counts), exact_starts, label_ids, labels)
        return by_folded.take(rows[folded.lengths[rows] > 0]).updated(by_exact.take(rows[~is_folded[rows]]))

    def __len__(self) -> int:
        return len(self.keys)

    def take(self, rows: np.ndarray) -> Self:
        starts, ends = self.first_pieces[rows], self.first_pieces[rows + 1]
        pieces = places_in(starts, ends)
        used, label_ids = np.unique(self.piece_labels[pieces], return_inverse=True)
        return type(self)(
            self.keys[rows],
            offsets_of(ends - starts).astype(np.int32),
            self.piece_starts[pieces].astype(np.int32),
            label_ids.astype(np.int32),
            tuple(self.labels[label] for label in used.tolist()),
        )

    def updated(self, other: Self) -> Self:
        """The rows of both, in order of their keys. Of rows with one key, the last stays."""
        labels = {label: number for number, label in enumerate(dict.fromkeys(self.labels + other.labels))}
        renumbered = [
            np.array([labels[label] for label in table.labels], np.int32)[table.piece_labels]
            for table in (self, other)
        ]
        both = type(self)(
            np.concatenate([self.keys, other.keys]),
            np.concatenate([self.first_pieces[:-1], other.first_pieces + self.first_pieces[-1]]),
            np.concatenate([self.piece_starts, other.piece_starts]),
            np.concatenate(renumbered),
            tuple(labels),
        )
        _, from_end = np.unique(both.keys[::-1], return_index=True)
        return both.take(len(both) - 1 - from_end)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The row of each key, or -1."""
        return _find(self.keys, self._buckets, keys)

    def rows_of(self, reading: Reading) -> np.ndarray:
        """For each whole token, the row of its folded spelling; below that, the row of its exact one."""
        return np.stack([self.find(reading.folded.hashes()), self.find(reading.tokens.hashes() ^ EXACT)])

    @cached_property
    def _buckets(self) -> np.ndarray:
        """Where the keys that share their top bits start. Hashes are even, so a bucket holds about one."""
        buckets = (self.keys >> np.uint64(32)) * np.uint64(len(self) + 1) >> np.uint64(32)
        return offsets_of(np.bincount(buckets.astype(np.int64), minlength=len(self) + 1))

    def save(self, folder: Path, name: str) -> None:
        arrays = {field: getattr(self, field) for field in _ARRAYS}
        save_arrays(folder / f"{name}.safetensors", **arrays)
        (folder / f"{name}.json").write_text(json.dumps(self.labels, separators=(",", ":")))

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        stored = json.loads((folder / f"{name}.json").read_bytes())
        labels = tuple(Label(kind, tag, Edit.from_json(edit)) for kind, tag, edit in stored)
        table = cls(**load_arrays(folder / f"{name}.safetensors", **_ARRAYS), labels=labels)
        require(all(label.type in (None, *MORPH_TYPES) for label in labels), "a morph type is unknown")
        require(all(isinstance(label.tag, str | None) for label in labels), "a tag is no text")
        require((table.keys[:-1] < table.keys[1:]).all(), "the listed words are out of order")
        require(len(table.first_pieces) == len(table) + 1, "the listed words and their rows differ in number")
        require(len(table.piece_starts) == len(table.piece_labels), "the listed pieces lack labels")
        require_offsets(table.first_pieces, len(table.piece_starts), "first_pieces")
        require_indices(table.piece_labels, len(labels), "piece_labels")
        require((table.piece_starts >= 0).all(), "a listed piece starts before its word")
        return table


_ARRAYS = {
    "keys": (np.uint64, 1),
    "first_pieces": (np.int32, 1),
    "piece_starts": (np.int32, 1),
    "piece_labels": (np.int32, 1),
}


def _labels(
    parses: Sequence[Parse], morphs: Words, spelt: Words, first_pieces: np.ndarray
) -> tuple[tuple[Label, ...], np.ndarray]:
    """The distinct labels and each piece's own. Edits lead from the `spelt` pieces to their forms."""
    numbers = {Label(): 0}
    label_ids = np.zeros(len(morphs), np.int32)
    respelt = (
        np.searchsorted(first_pieces, np.flatnonzero(morphs.hashes() != spelt.hashes()), side="right") - 1
    )
    labelled = (row for row, parse in enumerate(parses) if parse.forms or parse.types or parse.tags)
    for row in sorted({*respelt.tolist(), *labelled}):
        parse, first = parses[row], int(first_pieces[row])
        blank = (None,) * len(parse.morphs)
        pieces = zip(parse.forms or parse.morphs, parse.types or blank, parse.tags or blank, strict=True)
        for at, (form, kind, tag) in enumerate(pieces, first):
            edit = KEEP if is_separator(form) else Edit.between(spelt.strings[at], form)
            label_ids[at] = numbers.setdefault(Label(kind, tag, edit), len(numbers))
    return tuple(numbers), label_ids


@kernel
def _find(keys: np.ndarray, buckets: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    rows = np.full(len(wanted), -1, np.int64)
    for number, key in enumerate(wanted):
        bucket = np.int64((key >> np.uint64(32)) * np.uint64(len(keys) + 1) >> np.uint64(32))
        for row in range(buckets[bucket], buckets[bucket + 1]):
            if keys[row] == key:
                rows[number] = row
    return rows
