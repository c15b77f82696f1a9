"""A model as a file. Its large tables are deflated, which makes them about a third of the size."""

import zlib
from pathlib import Path

import numpy as np

from ...arrays import load_arrays, require, save_arrays
from .chart import GAP_SCORES, STATES
from .model import Model, Scores
from .network import UNITS, Network
from .scoring import ROLES, SHAPES
from .strings import StringTable
from .word_list import WordList

_KEY_BYTES = 4
_MOST_COLUMNS = 32
_LARGEST_WEIGHT = 1e5
_HEADER_BYTES = 1000


def save_model(model: Model, path: Path) -> None:
    save_arrays(path, **_arrays(model))


def saved_size(model: Model) -> int:
    """In bytes, at most."""
    return _HEADER_BYTES + sum(array.nbytes for array in _arrays(model).values())


def _arrays(model: Model) -> dict[str, np.ndarray]:
    tables = [(model.strings.keys, model.scores.strings)]
    if (listed := model.word_list) is not None:
        tables.append((listed.heads.keys, np.hstack([model.scores.heads, listed.head_measures])))
        tables.append((listed.tails.keys, listed.tail_measures))
    packed = [_pack(*table) for table in tables]
    return {
        "tables": np.frombuffer(b"".join(packed), np.uint8),
        "sizes": np.array(
            [(*rows.shape, len(part)) for (_, rows), part in zip(tables, packed, strict=True)], np.int64
        ),
        "shapes": model.scores.shapes,
        "transitions": model.scores.transitions,
        "sharpness": np.array([model.sharpness], np.float32),
        **model.network._asdict(),
    }


def load_model(path: Path) -> Model:
    """No array holds an index, so the right shapes are all that the kernels need."""
    arrays = load_arrays(
        path,
        tables=(np.uint8, 1),
        sizes=(np.int64, 2),
        sharpness=(np.float32, 1),
        **dict.fromkeys(["shapes", "transitions", "inputs", "outputs"], (np.float32, 2)),
    )
    require(arrays["sizes"].shape in [(1, 3), (3, 3)], "sizes has the wrong shape")
    packed, tables = arrays["tables"].data, []
    for rows, columns, size in arrays["sizes"].tolist():
        tables.append(_unpack(packed[:size], rows, columns))
        packed = packed[size:]
    (strings, roles), *listed = tables
    require(roles.shape[1] == ROLES, "the strings' weights have the wrong shape")
    word_list, head_scores = None, np.zeros((0, STATES), np.int8)
    if listed:
        (heads, head_rows), (tails, tail_measures) = listed
        require(head_rows.shape[1] > STATES, "the word list's measures are missing")
        head_scores = head_rows[:, :STATES].copy()
        word_list = WordList(heads, head_rows[:, STATES:].copy(), tails, tail_measures)
    shapes = {
        "shapes": (SHAPES, STATES),
        "transitions": (STATES, STATES),
        "inputs": (UNITS, word_list.evidence_size if word_list else 0),
        "outputs": (GAP_SCORES, UNITS),
        "sharpness": (1,),
    }
    for name, shape in shapes.items():
        require(arrays[name].shape == shape, f"{name} has the wrong shape")
        require((abs(arrays[name]) < _LARGEST_WEIGHT).all(), f"{name} is out of range")
    require(0 < arrays["sharpness"][0] <= 1, "sharpness is out of range")
    scores = Scores(roles, head_scores, arrays["shapes"], arrays["transitions"])
    network = Network(arrays["inputs"], arrays["outputs"])
    return Model(strings, scores, word_list, network, arrays["sharpness"].item())


def _pack(keys: np.ndarray, rows: np.ndarray) -> bytes:
    """Column by column. Most keys ascend, so the steps between them are mostly zero bytes."""
    steps = np.diff(keys, prepend=np.uint32(0)).astype("<u4").view(np.int8).reshape(-1, _KEY_BYTES)
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    columns = (
        packer.compress(column.tobytes()) + packer.flush(zlib.Z_BLOCK) for column in [*steps.T, *rows.T]
    )
    return b"".join(columns) + packer.flush()


def _unpack(packed: memoryview, rows: int, columns: int) -> tuple[StringTable, np.ndarray]:
    # No key takes less than a byte, which bounds the memory that a small file can claim.
    require(0 < rows <= len(packed) and 0 < columns <= _MOST_COLUMNS, "a table has an impossible size")
    size = rows * (_KEY_BYTES + columns)
    try:
        content = zlib.decompressobj().decompress(packed, size + 1)
    except zlib.error:
        content = b""
    require(len(content) == size, "a table does not unpack to its size")
    planes = np.frombuffer(content, np.int8).reshape(-1, rows)
    keys = np.cumsum(planes[:_KEY_BYTES].T.copy().view("<u4"), dtype=np.uint32)
    return StringTable(keys), planes[_KEY_BYTES:].T.copy()
