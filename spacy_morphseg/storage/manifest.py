"""morphseg.json: what a model folder holds, with a checksum for each file and one for itself."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from ..arrays import require
from ..errors import MorphsegError

MANIFEST = "morphseg.json"
CARD = "README.md"
FORMAT_VERSION = 1

MAX_MODEL_BYTES = 4 << 30
MAX_JSON_BYTES = 64 << 20

_DATA_FILE = re.compile(r"\w[\w.-]*\.(json|safetensors)")


def write_manifest(folder: Path, description: dict[str, Any]) -> None:
    files = {path.name: _file_digest(path) for path in sorted(folder.iterdir())}
    manifest = {"format_version": FORMAT_VERSION, **description, "files": files}
    (folder / MANIFEST).write_bytes(json.dumps({**manifest, "checksum": digest(manifest)}, indent=1).encode())


def read_manifest(path: Path) -> dict[str, Any]:
    """The manifest at `path`, once it is known to be whole, of this format, and to name only data files."""
    _require_size(path)
    manifest = json.loads(path.read_bytes())
    version = manifest["format_version"]
    require(type(version) is int and version >= 1, "its format version is no number")
    if version > FORMAT_VERSION:
        raise MorphsegError(
            f"The model has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade spacy_morphseg."
        )
    require(manifest.pop("checksum") == digest(manifest), f"{MANIFEST} has been edited")
    for name in manifest["files"]:
        require(_DATA_FILE.fullmatch(name), f"{name!r} is not a JSON or safetensors file inside the folder")
    return manifest


def verify_folder(folder: Path) -> dict[str, Any]:
    """The folder's manifest, once every file is known to be the one that was saved."""
    # In the Hub's cache every file is a link, which the Hub's client made.
    in_hub_cache = folder.parent.name == "snapshots" and folder.parent.parent.name.startswith("models--")
    paths = [path for path in folder.iterdir() if _DATA_FILE.fullmatch(path.name)]
    for path in paths:
        require(
            in_hub_cache or path.resolve().parent == folder.resolve(), f"{path.name} leads out of the folder"
        )
        require(path.is_file(), f"{path.name} is not a plain file")
    manifest = read_manifest(folder / MANIFEST)
    for name in manifest["files"]:
        require(folder / name in paths, f"{name} is missing")
        _require_size(folder / name)
    require_total_size(sum((folder / name).stat().st_size for name in manifest["files"]))
    for name, checksum in manifest["files"].items():
        require(_file_digest(folder / name) == checksum, f"{name} is cut short, edited or another model's")
    return manifest


def require_total_size(size: int) -> None:
    require(size <= MAX_MODEL_BYTES, f"its files are larger than the limit of {MAX_MODEL_BYTES >> 30} GiB")


def digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _require_size(path: Path) -> None:
    small = path.suffix != ".json" or path.stat().st_size <= MAX_JSON_BYTES
    require(small, f"{path.name} is larger than the limit of {MAX_JSON_BYTES >> 20} MiB")


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
