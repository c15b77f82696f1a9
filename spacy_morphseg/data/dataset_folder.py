"""A lexicon as a folder that `datasets.load_dataset` reads, on disk and on the Hub."""

import hashlib
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, load_from_disk

from ..errors import MorphsegError
from ..files import PathLike, replacing
from .files import check_unpacked_size

_ROWS, _README = "train.parquet", "README.md"
# datasets caches a local folder by its name and README alone, so the README has to change with the rows.
_CARD = """\
---
task_categories:
- token-classification
tags:
- morphology
- spacy-morphseg
configs:
- config_name: default
  description: sha256 {digest}
  data_files:
  - split: train
    path: {rows}
---

# Words with their morphs

| Column | Holds |
|---|---|
| `word` | The word |
| `morphs` | Its pieces, which join back to it |
| `labels` | For each letter, `B` if a boundary stands in front of it and `L` otherwise |
| `alternatives` | Further analyses of the word |

Written by `morphseg convert`, of spacy_morphseg.
"""


def write_folder(dataset: Dataset, path: PathLike) -> None:
    check_replaceable(path)
    with replacing(path) as folder:
        folder.mkdir()
        # The schema's metadata holds the features, and so the names of the labels.
        pq.write_table(dataset.data.table, folder / _ROWS)
        (folder / _README).write_bytes(_card(folder))


def check_replaceable(path: PathLike) -> None:
    """Refuse to replace anything but an empty folder, or one of ours that nobody has changed."""
    target = Path(path).expanduser()
    names = {item.name for item in target.iterdir()} if target.is_dir() else None
    is_ours = names == {_ROWS, _README} and (target / _README).read_bytes() == _card(target)
    if target.exists() and names != set() and not is_ours:
        raise MorphsegError(
            f"{path} exists and is not a dataset folder as `morphseg convert` left it, so it is left alone. "
            "Name a new folder."
        )


def load_saved(path: Path) -> Any:
    """The Dataset in a Parquet file, or in a folder from `morphseg convert`, the Hub or `save_to_disk`."""
    files = (
        [path]
        if path.is_file()
        else sorted([*path.glob("train*.parquet"), *path.glob("data/train*.parquet")])
    )
    try:
        if not files:
            return load_from_disk(str(path))
        check_unpacked_size(path, lines=sum(pq.read_metadata(file).num_rows for file in files))
        table = pa.concat_tables([pq.read_table(file) for file in files])
        table.validate(full=True)
        return Dataset(table, fingerprint="unused")
    except (OSError, ValueError, LookupError, TypeError, AttributeError, pa.ArrowException) as error:
        raise MorphsegError(
            f"{path} holds no readable dataset. Name a lexicon file, or a folder from `morphseg convert`."
        ) from error


def _card(folder: Path) -> bytes:
    return _CARD.format(digest=hashlib.sha256((folder / _ROWS).read_bytes()).hexdigest(), rows=_ROWS).encode()
