"""The one reader of lexicons, gold files and overrides."""

import gc
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import MorphsegError, unknown_name, warn
from .files import PathLike, read_lines
from .layout import read_table
from .published import PUBLISHED, read_published
from .published import is_label_lexicon as is_label_lexicon
from .records import read_json, read_mapping, read_records
from .rows import Kind, Source, collect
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
    dataset folder, a Dataset, or a mapping from word to morphs. `format` is one of `FORMATS`, and is
    needed only where the content does not tell.
    """
    from .dataset import to_dataset

    with _without_garbage_collection():
        return to_dataset(read_entries(source, format=format, encoding=encoding))


def read_entries(
    source: Any, *, format: str | None = None, encoding: str = "utf-8", need_cuts: bool = True
) -> list[Entry]:
    """The entries of anything that `load_lexicon` takes, or of a list of entries.

    A file with no header must cut some word to pass for a lexicon, unless `need_cuts` is off.
    """
    if format is not None and format not in FORMATS:
        raise unknown_name("lexicon format", format, FORMATS)
    if isinstance(source, list | tuple) and source and all(isinstance(item, Entry) for item in source):
        return list(source)
    with _without_garbage_collection():
        if isinstance(source, str | os.PathLike):
            return collect(_read_path(source, format, encoding, need_cuts))
        return collect(_read_object("The lexicon", source, format))


def _read_path(path: PathLike, format: str | None, encoding: str, need_cuts: bool) -> Source:
    name = os.fspath(path)
    if is_workbook(path):
        return _read_sheets(path, format, need_cuts)
    if os.path.isdir(os.path.expanduser(name)) or name.lower().endswith(".parquet"):  # noqa: PTH111, PTH112
        from .dataset import load_saved

        return _read_object(name, load_saved(Path(path).expanduser()), format)
    lines = read_lines(path, encoding)
    first = next(filter(None, map(str.strip, lines)), None)
    if first is None:
        raise MorphsegError(f"{name} is empty. A lexicon has lines like `cats<TAB>cat s`.")
    return (
        (read_json(name, lines, format) if first.startswith(("{", "[")) else None)
        or read_published(name, lines, format)
        or read_table(
            text_tables(name, lines, _DELIMITERS_OF.get(format or "", DELIMITERS)), format, need_cuts
        )
    )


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
        warn(f"Only {sources[0].name} is read, and not {', '.join(other.name for other in sources[1:])}.")
    return sources[0]


def _read_object(name: str, source: Any, format: str | None) -> Source:
    kind = {"surface": Kind.SURFACE, "canonical": Kind.CANONICAL}.get(format or "", Kind.TRUSTED)
    if isinstance(source, Mapping) and any(hasattr(value, "features") for value in source.values()):
        if len(source) > 1:
            raise MorphsegError(f"{name} has the splits {', '.join(source)}. Give one of them.")
        (source,) = source.values()
    if isinstance(source, Mapping):
        return read_mapping(name, source.items(), kind)
    if hasattr(source, "features") and hasattr(source, "data"):
        from .dataset import dataset_records

        return read_records(name, dataset_records(source), format, kind)
    if isinstance(source, list | tuple) and all(isinstance(item, Mapping) for item in source):
        return read_records(name, source, format, kind)
    if isinstance(source, list | tuple) and all(isinstance(v, tuple | list) and len(v) == 2 for v in source):
        return read_mapping(name, source, kind)
    raise MorphsegError(
        f"A lexicon is a path, a Dataset, or a mapping from word to morphs, not this {type(source).__name__}. "
        "Give a list of words as words=."
    )


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """The collector would scan the growing rows again and again, which doubles the time for a large file."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
