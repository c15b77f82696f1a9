"""A model as a folder of data files, and back."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from ..arrays import require
from ..backends.base import backend_class
from ..backends.options import make_options
from ..errors import MorphsegError
from ..files import PathLike, check_output, replacing
from ..labeling.labeler import Labeler
from ..model.lookup import Lookup
from ..model.parts import Card, Model
from ..text.alphabet import Alphabet
from .card import write_card
from .manifest import CARD, MANIFEST, digest, verify_folder, write_manifest

Record = TypeVar("Record", Alphabet, Card)


def check_model_output(path: PathLike, *inputs: object) -> None:
    """Refuse a place where a model cannot be saved, or not without a loss."""
    check_output(path, *inputs)
    target = Path(path).expanduser()
    is_free = not target.exists() or (target.is_dir() and not any(target.iterdir()))
    if not is_free and not (target / MANIFEST).is_file():
        raise MorphsegError(
            f"{path} exists and is not a model folder, so it is left alone. Name a new folder."
        )


def save_model(model: Model, path: PathLike) -> None:
    check_model_output(path)
    with replacing(path) as folder:
        folder.mkdir()
        write_files(model, folder)
        _keep_users_files(Path(path).expanduser(), folder)


def write_files(model: Model, folder: Path, name: str = "path/to/this/folder") -> None:
    """Fill an empty folder. The card's example loads the model by `name`."""
    model.backend.save(folder)
    model.labeler.save(folder)
    model.lexicon.save(folder, "lexicon")
    model.overrides.save(folder, "overrides")
    alphabet = asdict(model.alphabet)
    description = {
        "backend": model.backend_name,
        "language": alphabet.pop("language"),
        "options": model.options,
    }
    write_manifest(folder, {**description, "alphabet": alphabet, "card": asdict(model.card)})
    write_card(model, folder / CARD, name)


def load_model(folder: Path) -> Model:
    with reporting_damage(folder):
        manifest = verify_folder(folder)
        backend = backend_class(manifest["backend"])
        alphabet = _record(Alphabet, {**manifest["alphabet"], "language": manifest["language"]})
        require(all(len(spelling) == 3 for spelling in alphabet.spellings), "a spelling is malformed")
        card = _record(Card, manifest["card"])
        card.scores = {
            gold: {name: float(value) for name, value in scores.items()}
            for gold, scores in card.scores.items()
        }
        return Model(
            manifest["backend"],
            manifest["options"],
            backend.load(folder, make_options(backend, manifest["options"])),
            alphabet,
            Labeler.load(folder),
            Lookup.load(folder, "lexicon"),
            Lookup.load(folder, "overrides"),
            card,
        )


@contextmanager
def reporting_damage(source: object) -> Iterator[None]:
    """A stranger's files can fail in any way inside the libraries that parse them."""
    try:
        yield
    except MorphsegError as error:
        raise MorphsegError(f"Cannot load {source}. {error}") from error
    except Exception as error:
        raise MorphsegError(f"Cannot load {source}. The model is damaged: {error!r}.") from error


@contextmanager
def temporary_folder(model: Model, name: str = "path/to/this/folder") -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        write_files(model, Path(folder), name)
        yield Path(folder)


def to_files(model: Model) -> dict[str, bytes]:
    with temporary_folder(model) as folder:
        return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def from_files(files: Mapping[str, bytes]) -> Model:
    with TemporaryDirectory() as folder:
        with reporting_damage("the model's bytes"):
            for name, content in files.items():
                require(Path(name).name == name, f"{name!r} leads out of the folder")
                Path(folder, name).write_bytes(content)
        return load_model(Path(folder))


def fingerprint(model: Model) -> str:
    with temporary_folder(model) as folder:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    return digest({key: value for key, value in manifest.items() if key not in ("card", "checksum")})


def _record(kind: type[Record], stored: dict[str, Any]) -> Record:
    """A dataclass from JSON, where each value must have the type of the field's default."""
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
    }
    for name, value in values.items():
        default = getattr(kind(), name)
        require(
            isinstance(value, str | None if default is None else type(default)), f"{name} has the wrong type"
        )
        require(
            not isinstance(value, tuple) or all(isinstance(item, str) for item in value), f"{name} is no text"
        )
    return kind(**values)


def _keep_users_files(old: Path, new: Path) -> None:
    """Notes or a .git folder that the user keeps beside a model stay when the model is replaced."""
    if not old.exists():
        return
    old_model = {MANIFEST, CARD}
    with suppress(OSError, ValueError, LookupError, TypeError):  # a damaged model may be replaced too
        old_model |= set(json.loads((old / MANIFEST).read_bytes())["files"])
    skipped = old_model | {path.name for path in new.iterdir()}
    shutil.copytree(
        old, new, symlinks=True, dirs_exist_ok=True, ignore=lambda at, _: skipped if Path(at) == old else ()
    )
