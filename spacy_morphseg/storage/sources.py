"""What a model's name stands for: a bundled language, a folder, or a repo on the Hub."""

import os
import re
from pathlib import Path

from ..errors import MorphsegError
from ..files import PathLike
from .manifest import MANIFEST

_BUNDLED = Path(__file__).parents[1] / "pretrained"


def bundled_models() -> dict[str, Path]:
    return {manifest.parent.name: manifest.parent for manifest in sorted(_BUNDLED.glob(f"*/{MANIFEST}"))}


def locate(name: PathLike, *, revision: str | None = None, token: str | None = None) -> Path:
    """The model's folder. A local model comes first, so that `train -o en` is followed by `-m en`."""
    if not isinstance(name, str | os.PathLike):
        raise MorphsegError(f"A model is named by a language code, a folder or user/repo, not by {name!r}.")
    path, text = Path(name).expanduser(), os.fspath(name)
    is_repo = isinstance(name, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) is not None
    if revision is not None and not is_repo:
        raise MorphsegError(f"revision= is for a repo on the Hub, and {text!r} is not of the form user/repo.")
    if revision is None and os.path.isfile(path / MANIFEST):  # noqa: PTH113 - it must not raise
        return path
    if isinstance(name, str) and name in bundled_models():
        return bundled_models()[name]
    if is_repo and (revision is not None or not path.exists()):
        from .hub import download_model

        return download_model(text, revision=revision, token=token)
    if re.fullmatch("[a-z]{2,3}", text):
        return bundled(text)
    if os.path.isfile(path):  # noqa: PTH113
        raise MorphsegError(f"{text} is a file, and a model is a folder. {_FROM_MORFESSOR}")
    if os.path.isdir(path):  # noqa: PTH112
        raise MorphsegError(f"{text} is not a model folder: it has no {MANIFEST}.")
    raise MorphsegError(f"There is no model folder {text}. Bundled models: {', '.join(bundled_models())}.")


def bundled(language: str) -> Path:
    if language in bundled_models():
        return bundled_models()[language]
    raise MorphsegError(
        f"There is no bundled model for {language!r} (there are {', '.join(bundled_models())}). Make one "
        f"with `morphseg train --words wordfreq:{language} -o {language}`, or from a lexicon with "
        f"`morphseg train LEXICON -o {language}`, and give that folder as the model."
    )


_FROM_MORFESSOR = (
    "Pickles are never loaded. If it is Morfessor's, export it with `morfessor -l MODEL.bin -S model.txt`, "
    "then run `morphseg train model.txt -o FOLDER`."
)
