"""From a file or stdin to stdout, for the commands that are filters."""

import codecs
import io
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

from ..data.files import open_binary
from ..errors import MorphsegError, warn
from ..progress import track
from ..workflows.streaming import line_blocks

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def read_blocks(file: Path | None, encoding: str, limit: int, *, keep_bad_bytes: bool) -> Iterator[str]:
    """Blocks of whole lines. Bytes that are kept though they are not text become lone surrogates."""
    from_stdin = file is None or str(file) == "-"
    try:
        with cast(io.BufferedReader, sys.stdin.buffer) if from_stdin else open_binary(str(file)) as stream:
            decoder = codecs.getincrementaldecoder(encoding)(
                "surrogateescape" if keep_bad_bytes else "strict"
            )
            blocks = _noting_bad_bytes(line_blocks(stream, decoder, limit), encoding)
            # A bar would garble the results if they went to the same terminal.
            yield from blocks if from_stdin or sys.stdout.isatty() else track(blocks, "Reading")
    except UnicodeError as error:
        raise MorphsegError(f"Cannot read the text as {encoding}: {error}. Name its --encoding.") from error


def write_blocks(blocks: Iterable[str], encoding: str) -> None:
    for content in codecs.iterencode(blocks, encoding, "surrogateescape"):
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()


def _noting_bad_bytes(blocks: Iterator[str], encoding: str) -> Iterator[str]:
    for block in blocks:
        yield block
        if not block.isascii() and _UNDECODED_BYTE.search(block):
            warn(f"Some bytes are not {encoding} text, and are passed through. Name the right --encoding.")
            break
    yield from blocks
