"""Entries as an Arrow table, which is what a `datasets.Dataset` holds, and back."""

import hashlib
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .schema import Entry, Parse

if TYPE_CHECKING:
    from datasets import Dataset

LABELS = ("L", "B")

_STRINGS = pa.list_(pa.string())


def to_dataset(table: pa.Table) -> "Dataset":
    """A table of entries as a Dataset, with the B/L labels added."""
    from datasets import ClassLabel, Dataset, DatasetInfo, Features, List

    table = table.combine_chunks()
    fingerprint = _digest(table)
    table = table.add_column(2, "labels", _labels(table["word"].chunk(0), table["morphs"].chunk(0)))
    features = Features.from_arrow_schema(table.schema)
    features["labels"] = List(ClassLabel(names=list(LABELS)))
    return Dataset(table, info=DatasetInfo(features=features), fingerprint=fingerprint)


def dataset_records(dataset: Any) -> list[dict[str, Any]]:
    """The rows of a Dataset, with class numbers in `labels` turned back into their names."""
    table = dataset.with_format("arrow")[:]
    if {"morphs", "labels"} <= set(table.column_names):
        return table.drop_columns("labels").to_pylist()
    records = table.to_pylist()
    if names := getattr(getattr(dataset.features.get("labels"), "feature", None), "names", None):
        for record in records:
            record["labels"] = list(map(dict(enumerate(names)).get, record["labels"] or ()))
    return records


def entry_table(entries: Sequence[Entry]) -> pa.Table:
    words, analyses, frequencies = zip(*entries, strict=True)
    first = [parses[0] for parses in analyses]
    others = list(chain.from_iterable(parses[1:] for parses in analyses if len(parses) > 1))
    offsets = pa.array(np.r_[0, np.cumsum(np.fromiter(map(len, analyses), np.int32) - 1)], pa.int32())

    columns = {"word": pa.array(words, pa.string())}
    for at, field in enumerate(Parse._fields):
        values, other_values = [parse[at] for parse in first], [parse[at] for parse in others]
        if field == "morphs":
            columns[field] = pa.array(values, _STRINGS)
            columns["alternatives"] = pa.ListArray.from_arrays(offsets, pa.array(other_values, _STRINGS))
        elif any(values) or any(other_values):
            columns[field] = pa.array(values, _STRINGS)
            if any(other_values):
                alternatives = pa.ListArray.from_arrays(offsets, pa.array(other_values, _STRINGS))
                columns[f"alternative_{field}"] = alternatives
    if frequencies.count(None) < len(frequencies):
        columns["frequency"] = pa.array(frequencies, pa.float64())
    return pa.table(columns)


def _labels(words: pa.Array, morphs: pa.ListArray) -> pa.ListArray:
    """B on the first letter of each morph but the word's first, for all words at once."""
    word_starts, morph_starts = (
        np.r_[0, np.cumsum(pc.utf8_length(strings).to_numpy())] for strings in (words, morphs.flatten())
    )
    labels = np.zeros(word_starts[-1], np.int64)
    labels[morph_starts[:-1]] = 1
    labels[word_starts[:-1]] = 0
    return pa.ListArray.from_arrays(pa.array(word_starts, pa.int32()), labels)


def _digest(table: pa.Table) -> str:
    """A fingerprint of the content. Left to itself, datasets would pickle the table to get one."""
    digest = hashlib.sha256(" ".join(table.column_names).encode())
    for column in table.columns:
        for buffer in filter(None, column.chunk(0).buffers()):
            digest.update(buffer)
    return digest.hexdigest()[:16]
