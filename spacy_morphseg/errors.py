"""The errors and warnings that users see."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class MorphsegError(Exception):
    """A fault in the user's input. The message names the cause and the cure."""


class MorphsegWarning(UserWarning):
    """Something that the user should know, such as rows left out of a lexicon."""


def warn(message: str) -> None:
    warnings.warn(message, MorphsegWarning, stacklevel=3)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> MorphsegError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    names = sorted(known)
    hint = "".join(f" Did you mean {nearest!r}?" for nearest in get_close_matches(str(name), names, n=1))
    return MorphsegError(f"Unknown {kind} {name!r}.{hint} Known: {', '.join(names) or 'none'}.")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MorphsegError(
            f"This needs {error.name}. In your clone of spacy_morphseg, run: pip install '.[{extra}]'"
        ) from error
