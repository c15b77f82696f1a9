"""The one reader of lexicons, gold files and overrides."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import MorphsegError, unknown_name, warn
from ..garbage import collection_paused
from .files import PathLike, read_lines
from .layout import read_table
from .published import PUBLISHED, read_published
from .published import is_label_lexicon as is_label_lexicon
from .records import json_values, read_json, read_mapping, read_records
from .rows import Kind, Source, collect, forced_kind
from .schema import Entry
from .sheets import is_workbook, read_workbook
from .tables import DELIMITERS, text_tables

if TYPE_CHECKING:
    from datasets import Dataset

_DELIMITERS_OF = {"tsv": "\t", "csv": ",;", "morfessor": " "}
FORMATS = ("surface", "canonical", "analysis", *_DELIMITERS_OF, *PUBLISHED)


def load_lexicon(source: Any, *, format: str | None = None, encoding: str = "utf-8") -> "Dataset":
    """A lexicon as a Dataset with the columns word, morphs, labels (B/L) and alternatives.

    It also has forms, types, tags, morphemes and frequency where the source does. `source` is a file, a
    dataset folder, a Dataset, a mapping from word to morphs, or a list of files in which a later one's word
    replaces an earlier one's. `format`, one of `FORMATS`, is needed only where the content does not tell.
    """
    from .bulk import bulk_table
    from .dataset import entry_table, to_dataset

    with _reading():
        rows = _open(source, format, encoding, need_cuts=True)
        try:
            table = bulk_table(rows)
            return to_dataset(entry_table(collect(rows)) if table is None else table)
        except UnicodeError as error:
            raise MorphsegError(
                f"{rows.name} has a word with a lone surrogate. Remove it: {error}"
            ) from error


def read_entries(
    source: Any, *, format: str | None = None, encoding: str = "utf-8", need_cuts: bool = True
) -> list[Entry]:
    """The entries of anything that `load_lexicon` takes, or of a list of entries.

    A file with no header must cut some word to pass for a lexicon, unless `need_cuts` is off.
    """
    if _are_entries(source):
        return list(source)
    with _reading():
        return collect(_open(source, format, encoding, need_cuts))


def _are_entries(source: Any) -> bool:
    return isinstance(source, list | tuple) and bool(source) and all(isinstance(v, Entry) for v in source)


def _are_paths(source: Any) -> bool:
    """Whether a list names files, and is not a list of words."""
    are_names = isinstance(source, list | tuple) and all(isinstance(v, str | os.PathLike) for v in source)
    return are_names and any(not isinstance(v, str) or os.path.isfile(v) for v in source[:10])  # noqa: PTH113


def _open(source: Any, format: str | None, encoding: str, need_cuts: bool) -> Source:
    if format is not None and format not in FORMATS:
        raise unknown_name("lexicon format", format, FORMATS)
    if isinstance(source, str | os.PathLike):
        return _read_path(source, format, encoding, need_cuts)
    if _are_paths(source):
        files = (read_entries(path, format=format, encoding=encoding, need_cuts=need_cuts) for path in source)
        source = list({entry.word: entry for entries in files for entry in entries}.values())
    if _are_entries(source):
        rows = [(number, e.word, e.parses, e.frequency) for number, e in enumerate(source, 1)]
        return Source("The lexicon", rows, Kind.TRUSTED, "entry")
    return _read_object("The lexicon", source, format)


def _read_path(path: PathLike, format: str | None, encoding: str, need_cuts: bool) -> Source:
    name = os.fspath(path)
    if is_workbook(path):
        return _read_sheets(path, format, need_cuts)
    if os.path.isdir(os.path.expanduser(name)) or name.lower().endswith(".parquet"):  # noqa: PTH111, PTH112
        from .dataset_folder import load_saved

        return _read_object(name, load_saved(Path(path).expanduser()), format)
    lines = read_lines(path, encoding)
    if not any(map(str.strip, lines)):
        raise MorphsegError(f"{name} is empty. A lexicon has lines like `cats<TAB>cat s`.")
    if values := json_values(name, lines):
        return read_json(name, values, format, need_cuts)
    tables = text_tables(name, lines, _DELIMITERS_OF.get(format or "", DELIMITERS))
    return read_published(name, lines, format) or read_table(tables, format, need_cuts)


def _read_sheets(path: PathLike, format: str | None, need_cuts: bool) -> Source:
    sources, refusals = [], []
    for table in [table for table in read_workbook(path) if table.sample]:
        try:
            sources.append(read_table([table], format, need_cuts))
        except MorphsegError as error:
            refusals.append((len(table.lines), error))
    if not sources:
        empty = MorphsegError(f"{path} is empty. A lexicon has a column of words and one of their morphs.")
        raise max(refusals, key=lambda refusal: refusal[0], default=(0, empty))[1]
    if len(sources) > 1:
        others = ", ".join(other.name for other in sources[1:])
        warn(f"Only {sources[0].name} is read, and not {others}. Put all the rows on one sheet to use them.")
    return sources[0]


def _read_object(name: str, source: Any, format: str | None) -> Source:
    kind = forced_kind(format) or Kind.TRUSTED
    if isinstance(source, Mapping) and any(hasattr(value, "features") for value in source.values()):
        if len(source) > 1:
            raise MorphsegError(f"{name} has the splits {', '.join(source)}. Give one of them.")
        (source,) = source.values()
    if isinstance(source, Mapping):
        return read_mapping(name, source.items(), kind)
    if hasattr(source, "features") and hasattr(source, "data"):
        from .dataset import dataset_records

        return read_records(name, dataset_records(source), format, kind)
    if isinstance(source, Iterable):
        items = list(source)
        if all(isinstance(item, Mapping) for item in items):
            return read_records(name, items, format, kind)
        if all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
            return read_mapping(name, items, kind)
    raise MorphsegError(
        "A lexicon is a path, a Dataset, or a mapping from word to morphs, not this "
        f"{type(source).__name__}. Give a list of words as words=, and a DataFrame as a Dataset."
    )


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with collection_paused():
            yield
    except MemoryError as error:
        raise MorphsegError("The lexicon does not fit in memory. Use a part of it.") from error
