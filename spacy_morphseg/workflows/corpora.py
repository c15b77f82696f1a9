"""A batch function that adds morphs to a table, for Dataset.map and Ray Data's map_batches."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from .. import __version__
from ..errors import MorphsegError, unknown_name
from ..garbage import collection_paused
from ..model.tokenizing import tokenize_chunks
from ..segmenter import Segmenter, as_segmenter
from ..storage import folder

# field of Analysis: (its column, named as in spaCy, and the type of one token's value)
_COLUMNS = {
    "morphs": ("morphs", pa.list_(pa.string())),
    "types": ("morph_types", pa.list_(pa.string())),
    "forms": ("morph_forms", pa.list_(pa.string())),
    "stem": ("morph_stem", pa.string()),
    "confidence": ("morph_confidence", pa.float64()),
}
_MAX_LOADED = 4
# By fingerprint. A worker may unpickle the function anew for each task, and must not load the model anew.
_loaded: dict[str, Segmenter] = {}


class BatchSegmenter:
    """Call it with a batch of rows, and it adds a column for each of `fields`, with an item per token.

    model: a Segmenter, or the name of one. It travels inside the pickle, so workers need no copy of it.
    column: holds running text, or lists of tokens.
    fields: any of morphs, types, forms, stem and confidence.
    prefix: goes in front of the new columns' names.
    """

    def __init__(
        self,
        model: Any = "en",
        column: str = "text",
        *,
        fields: Sequence[str] = ("morphs",),
        prefix: str = "",
    ) -> None:
        self.fields = (fields,) if isinstance(fields, str) else tuple(dict.fromkeys(fields))
        for field in self.fields:
            if field not in _COLUMNS:
                raise unknown_name("field", field, _COLUMNS)
        self.column, self.prefix = column, prefix
        segmenter = as_segmenter(model)
        # `datasets` hashes the pickle to find cached results, so it holds all that can change an answer
        # and nothing that changes with use.
        self.fingerprint = f"{__version__}-{segmenter.fingerprint}"
        self._files = folder.to_files(segmenter.model)

    def __call__(self, batch: Any) -> Any:
        """Takes a pyarrow Table, or a mapping from column names to lists or arrays."""
        is_table = isinstance(batch, pa.Table)
        names = batch.column_names if is_table else list(batch)
        if self.column not in names:
            raise unknown_name("column", self.column, names)
        with collection_paused():
            columns = self._new_columns(batch[self.column].to_pylist() if is_table else batch[self.column])
        for name in columns.keys() & names:
            raise MorphsegError(f"The data already has a column {name!r}. Pass a prefix=, such as 'new_'.")
        if not is_table:
            # `datasets` adds the old columns itself, less remove_columns. Ray, which gives arrays, does not.
            return columns if isinstance(batch[self.column], list) else {**batch, **columns}
        for name, column in columns.items():
            batch = batch.append_column(name, pa.array(column))
        return batch

    @property
    def segmenter(self) -> Segmenter:
        segmenter = _loaded.get(self.fingerprint)
        if segmenter is None:
            if len(_loaded) >= _MAX_LOADED:
                _loaded.clear()
            segmenter = _loaded[self.fingerprint] = Segmenter(folder.from_files(self._files))
        return segmenter

    def _new_columns(self, cells: Sequence[Any]) -> dict[str, "_Column"]:
        if isinstance(cells, str) or not isinstance(cells, Iterable):
            raise MorphsegError("BatchSegmenter takes a batch of rows, not one. Pass batched=True to map.")
        rows = self._tokens(cells)
        tokens = list(chain.from_iterable(filter(None, rows)))
        values: Mapping[str, Iterable[Any]]
        if self.fields == ("morphs",):  # much quicker than whole analyses
            values = {"morphs": self.segmenter.segment(tokens)}
        else:
            analyses = self.segmenter.analyze(tokens)
            values = {field: [getattr(one, field) for one in analyses] for field in self.fields}
        columns = {}
        for field, flat in values.items():
            name, kind = _COLUMNS[field]
            items = map(list, flat) if pa.types.is_list(kind) else iter(flat)
            grouped = (None if row is None else list(islice(items, len(row))) for row in rows)
            columns[self.prefix + name] = _Column(grouped, pa.list_(kind))
        return columns

    def _tokens(self, cells: Sequence[Any]) -> list[list[str] | None]:
        """The tokens of each row, without white space. A missing value stays missing."""
        chunks = list({chunk: None for cell in cells if isinstance(cell, str) for chunk in cell.split()})
        tokens_of = dict(zip(chunks, tokenize_chunks(self.segmenter.model, chunks), strict=True))
        rows: list[list[str] | None] = []
        for cell in cells:
            if isinstance(cell, str):
                rows.append(list(chain.from_iterable(map(tokens_of.__getitem__, cell.split()))))
            elif isinstance(cell, Iterable):
                rows.append(list(cell))
            elif cell is None or cell != cell:  # pandas writes a missing text as NaN
                rows.append(None)
            else:
                raise MorphsegError(
                    f"The column {self.column!r} must hold text or lists of tokens, not {cell!r:.60}."
                )
        return rows


class _Column(list):
    """A list that tells Arrow its type, which Arrow cannot infer from a batch of blank lines."""

    def __init__(self, rows: Iterable[Any], kind: Any) -> None:
        super().__init__(rows)
        self.kind = kind

    def __arrow_array__(self, type: Any = None) -> Any:
        return pa.array(list(self), type or self.kind)
