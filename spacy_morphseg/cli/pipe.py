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

MAX_LINE_LENGTH = 10_000_000
BLOCK_BYTES = 768 << 10

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def read_blocks(
    file: Path | None, encoding: str, *, keep_bad_bytes: bool = False, limit: int = MAX_LINE_LENGTH
) -> Iterator[str]:
    """Blocks of whole lines. Bytes that are kept though they are not text become lone surrogates."""
    from_stdin = file is None or str(file) == "-"
    try:
        with cast(io.BufferedReader, sys.stdin.buffer) if from_stdin else open_binary(str(file)) as stream:
            decoder = codecs.getincrementaldecoder(encoding)(
                "surrogateescape" if keep_bad_bytes else "strict"
            )
            blocks = _noting_bad_bytes(_line_blocks(stream, decoder, limit), encoding)
            # A bar would garble the results if they went to the same terminal.
            yield from blocks if from_stdin or sys.stdout.isatty() else track(blocks, "Reading")
    except UnicodeError as error:
        raise MorphsegError(f"Cannot read the text as {encoding}: {error}. Name its --encoding.") from error


def write_blocks(blocks: Iterable[str], encoding: str) -> None:
    for content in codecs.iterencode(blocks, encoding, "surrogateescape"):
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()


def _line_blocks(stream: io.BufferedIOBase, decoder: codecs.IncrementalDecoder, limit: int) -> Iterator[str]:
    """Whole lines as soon as they arrive."""
    pending = ""
    while content := stream.read1(BLOCK_BYTES):
        lines, line_end, rest = decoder.decode(content).rpartition("\n")
        if line_end:
            yield pending + lines + line_end
            pending = ""
        pending += rest
        if len(pending) > limit:
            raise MorphsegError(
                f"A line is longer than the limit of {limit:,} characters. Break it up with `fold -s`."
            )
    if pending := pending + decoder.decode(b"", final=True):
        yield pending


def _noting_bad_bytes(blocks: Iterator[str], encoding: str) -> Iterator[str]:
    for block in blocks:
        yield block
        if not block.isascii() and _UNDECODED_BYTE.search(block):
            warn(f"Some bytes are not {encoding} text, and are passed through. Name the right --encoding.")
            break
    yield from blocks
