"""Writing output so that a fault never costs the user what was there before."""

import ctypes
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import MorphsegError

PathLike = str | os.PathLike[str]

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def check_output(path: PathLike, *inputs: object) -> None:
    """Refuse, before any work is done, an output that cannot be written or that holds one of `inputs`."""
    target = Path(path).expanduser().resolve()
    for source in inputs:
        is_file = isinstance(source, str | os.PathLike) and os.path.exists(source)  # noqa: PTH110
        if is_file and Path(str(source)).resolve().is_relative_to(target):
            raise MorphsegError(f"Writing {path} would replace the input {source}. Choose another output.")
    if Path.cwd().is_relative_to(target):
        raise MorphsegError(f"{path} holds the working folder, so it cannot be replaced. Name a new folder.")
    with _reporting(path):
        parent = next(folder for folder in target.parents if folder.exists())
        tempfile.TemporaryDirectory(dir=parent).cleanup()


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a path to write a file or a folder at. It takes the place of `path` only once it is whole."""
    target = Path(path).expanduser().resolve()
    with _reporting(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=target.parent) as workspace:
            written = Path(workspace, target.name)
            yield written
            _flush(written)
            if target.exists():
                shutil.copymode(target, written)
            if written.is_dir() and target.is_dir():
                _swap_folders(written, target)
            else:
                written.replace(target)


@contextmanager
def _reporting(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MorphsegError(f"Cannot write {path}: {error.strerror or error}.") from error


def _flush(written: Path) -> None:
    for file in [written] if written.is_file() else written.iterdir():
        if file.is_file() and not file.is_symlink() and os.access(file, os.W_OK):
            with file.open("ab") as stream:
                os.fsync(stream.fileno())


def _swap_folders(new: Path, old: Path) -> None:
    # Python has no call that replaces a full folder in one step, but Linux does, on most file systems.
    exchange = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if exchange and exchange(_AT_FDCWD, bytes(new), _AT_FDCWD, bytes(old), _RENAME_EXCHANGE) == 0:
        return
    aside = old.rename(new.with_name(f"{new.name}.old"))
    try:
        new.rename(old)
    except BaseException:
        aside.rename(old)
        raise
