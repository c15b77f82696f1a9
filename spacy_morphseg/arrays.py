"""Arrays in a model folder. Kernels do not check bounds, so whatever is loaded is checked here first."""

from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike
from safetensors.numpy import load, save

from .errors import MorphsegError


def save_arrays(path: Path, **arrays: np.ndarray) -> None:
    path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


def load_arrays(path: Path, **expected: tuple[DTypeLike, int]) -> dict[str, np.ndarray]:
    """Read the arrays named by `expected`, each given as (dtype, number of dimensions)."""
    arrays = load(path.read_bytes())
    require(arrays.keys() == expected.keys(), f"{path.name} holds other arrays than it should")
    for name, (dtype, dimensions) in expected.items():
        array = arrays[name]
        require(array.dtype == dtype and array.ndim == dimensions, f"{name} has the wrong type or shape")
        require(array.dtype.kind != "f" or np.isfinite(array).all(), f"{name} is not finite")
    return arrays


def require(condition: object, fault: str) -> None:
    """Refuse a stored model unless `condition` holds."""
    if not condition:
        raise MorphsegError(f"The model is damaged: {fault}.")


def require_indices(indices: np.ndarray, size: int, name: str, lowest: int = 0) -> None:
    require(((indices >= lowest) & (indices < size)).all(), f"{name} points outside its table")


def require_offsets(offsets: np.ndarray, size: int, name: str) -> None:
    """`offsets` must divide an array of `size` items into consecutive slices."""
    spans_all = len(offsets) > 0 and offsets[0] == 0 and offsets[-1] == size
    require(spans_all and (offsets[:-1] <= offsets[1:]).all(), f"{name} does not divide its table")
