"""Files of word vectors, told apart by their content."""

import re
import struct
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import MorphsegError, needs_extra

_FASTTEXT_MAGIC = b"\xba\x16\x4f\x2f"
_PICKLE_MAGIC = b"\x80"
_WORD2VEC_HEADER = re.compile(rb"\d+ \d+ *\r?\n")
_READING_ERRORS = (
    OSError,
    ValueError,
    EOFError,
    MemoryError,
    AssertionError,
    NotImplementedError,
    struct.error,
)
_TEXT_ROW = re.compile(rb"\S+( [-+.\deE]+)+ *\r?\n?")


def read_vector_file(path: Path) -> Any:
    """gensim vectors from a word2vec, GloVe or fastText file, or the Vocab of a spaCy pipeline."""
    is_package = not path.exists() and str(path).isidentifier() and find_spec(str(path)) is not None
    if not (path.exists() or is_package):
        raise MorphsegError(f"There is no vector file or spaCy pipeline {path}. Check the path.")
    try:
        return _read_gensim(path) if path.is_file() else _read_spacy(path)
    except _READING_ERRORS as error:
        raise MorphsegError(
            f"Cannot read vectors from {path}: {error}. Give a whole word2vec, GloVe or fastText file "
            "in UTF-8, or a spaCy pipeline."
        ) from error


def _read_spacy(path: Path) -> Any:
    from spacy.util import get_package_path, is_package
    from spacy.vocab import Vocab

    folder = get_package_path(str(path)) if not path.exists() and is_package(str(path)) else path
    # Only the vocab is read: the pipeline's components are not needed, and may not even be installed.
    for pattern in ("key2row", "vocab/key2row", "*/vocab/key2row"):
        for found in sorted(folder.glob(pattern)):
            return Vocab().from_disk(found.parent, exclude=["lookups"])
    raise ValueError("it holds no vocab folder")


def _read_gensim(path: Path) -> Any:
    with needs_extra("unsupervised"):
        from gensim import utils
        from gensim.models import KeyedVectors, fasttext

    name = str(path.resolve())
    with utils.open(name, "rb") as file:
        first, second = file.readline(1 << 20), file.readline(1 << 20)
    if first.startswith(_FASTTEXT_MAGIC):
        return fasttext.load_facebook_vectors(name)
    if first.startswith(_PICKLE_MAGIC):
        raise MorphsegError(
            f"{path} is a pickle, and loading one can run any code. If you trust it, load it with gensim "
            "and pass the object, or export it with save_word2vec_format."
        )
    if _WORD2VEC_HEADER.fullmatch(first):
        return KeyedVectors.load_word2vec_format(name, binary=not _TEXT_ROW.fullmatch(second))
    if _TEXT_ROW.fullmatch(first):
        return KeyedVectors.load_word2vec_format(name, no_header=True)
    raise ValueError("its first line is neither a header nor a word with its numbers")
