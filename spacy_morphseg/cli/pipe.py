"""From a file or stdin to stdout, for the commands that are filters."""

import codecs
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from ..data.files import open_binary
from ..errors import MorphsegError, warn
from ..progress import track

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


@contextmanager
def reading_blocks(file: Path | None, encoding: str, limit: int) -> Iterator[Iterable[str]]:
    from ..workflows.streaming import line_blocks

    from_stdin = file is None or str(file) == "-"
    try:
        "".encode(encoding)
        with cast(io.BufferedReader, sys.stdin.buffer) if from_stdin else open_binary(str(file)) as stream:
            blocks = _noting_bad_bytes(line_blocks(stream, encoding, limit), encoding)
            # A bar would garble the results if they went to the same terminal.
            yield blocks if from_stdin or sys.stdout.isatty() else track(blocks, "Reading")
    except (LookupError, UnicodeError) as error:
        if isinstance(error, KeyError | IndexError):
            raise
        raise MorphsegError(f"Cannot read the text as {encoding}: {error}. Name its --encoding.") from error


def write_blocks(blocks: Iterable[str], encoding: str) -> None:
    encoder = codecs.getincrementalencoder(encoding)("surrogateescape")
    for block in filter(None, blocks):
        sys.stdout.buffer.write(encoder.encode(block))
        sys.stdout.buffer.flush()


def _noting_bad_bytes(blocks: Iterator[str], encoding: str) -> Iterator[str]:
    for block in blocks:
        yield block
        if _UNDECODED_BYTE.search(block):
            warn(f"Some bytes are not {encoding} text, and are passed through. Name the right --encoding.")
            break
    yield from blocks
