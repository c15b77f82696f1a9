"""Opening users' files: compressed or not, in a named encoding, and within stated limits."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from ..errors import MorphsegError
from ..files import PathLike as PathLike
from ..files import replacing

# For lexicons and word lists, which are held in memory. Raw text is streamed and has no limits.
MAX_LINE_LENGTH = 100_000
MAX_UNPACKED_SIZE = 256 * 2**20
MAX_UNPACKED_LINES = 10_000_000

_BLOCK_LENGTH = 2**16
_PACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_PICKLE_STARTS = tuple(bytes([0x80, protocol]) for protocol in range(2, 6))
_NOT_TEXT = (
    "{path} is not {encoding} text. Name its encoding, as in encoding='latin-1' or 'utf-16' "
    "(--encoding on the command line), or save it as UTF-8 text or .xlsx."
)


class _Reader(io.RawIOBase):
    """A stream whose faults, such as an archive that is cut short, name the file."""

    def __init__(self, stream: io.BufferedIOBase, path: PathLike) -> None:
        self.stream, self.path = stream, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self.stream.readinto1(buffer)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise MorphsegError(f"{self.path} is damaged, or is not what its name says: {error}") from error

    def close(self) -> None:
        self.stream.close()
        super().close()


def content_suffix(path: PathLike) -> str:
    """What a name says of the content: ".tsv" for both words.tsv and words.TSV.gz."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in _PACKERS else name.suffix


def is_json(path: PathLike) -> bool:
    return content_suffix(path) in (".json", ".jsonl", ".ndjson")


def open_binary(path: PathLike) -> io.BufferedReader:
    """The bytes of a file, unpacked as they are read if its name ends in .gz, .bz2 or .xz."""
    try:
        stream = _PACKERS.get(Path(path).suffix.lower(), open)(Path(path).expanduser(), "rb")
    except (OSError, ValueError, RuntimeError) as error:
        raise MorphsegError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
    return io.BufferedReader(_Reader(stream, path), _BLOCK_LENGTH)


def text_blocks(path: PathLike, encoding: str) -> Iterator[str]:
    """The text of a file in blocks of bounded size, without a BOM and with "\\n" for every line end."""
    with open_binary(path) as stream:
        if stream.peek(2).startswith(_PICKLE_STARTS):
            raise MorphsegError(
                f"{path} is a pickle, which can run code and is never loaded. If it is a Morfessor model "
                f"that you trust, export it as text and use that: morfessor -l {path} -S model.txt"
            )
        try:
            text = io.TextIOWrapper(stream, encoding)
            block = text.read(_BLOCK_LENGTH).removeprefix("\ufeff")
            while block:
                yield block
                block = text.read(_BLOCK_LENGTH)
        except LookupError as error:
            raise MorphsegError(f"Unknown encoding {encoding!r}. Try 'utf-8' or 'latin-1'.") from error
        except UnicodeError as error:
            raise MorphsegError(_NOT_TEXT.format(path=path, encoding=encoding)) from error


def read_lines(path: PathLike, encoding: str) -> list[str]:
    """All the lines of a lexicon or word list. A file beyond a limit is refused as soon as that shows."""
    is_packed = Path(path).suffix.lower() in _PACKERS
    content = bytearray()  # a quarter of the size that the widest strings take
    line_count = line_length = 0
    for block in text_blocks(path, encoding):
        if "\0" in block:
            raise MorphsegError(_NOT_TEXT.format(path=path, encoding=encoding))
        # A block is shorter than the limit, so only the line that runs into it can be too long.
        head, line_end, _ = block.partition("\n")
        if line_length + len(head) > MAX_LINE_LENGTH and not is_json(path):
            raise MorphsegError(
                f"Line {line_count + 1} of {path} is longer than the limit of {MAX_LINE_LENGTH:,} "
                "characters. A lexicon or word list has one word on each line; give running text as text=."
            )
        line_length = len(block) - block.rindex("\n") - 1 if line_end else line_length + len(block)
        line_count += block.count("\n")
        content += block.encode(errors="surrogatepass")
        if is_packed:
            check_unpacked_size(path, len(content), line_count)
    # Files that were joined with `cat` have a BOM in the middle.
    return content.decode(errors="surrogatepass").replace("\n\ufeff", "\n").split("\n")


def check_unpacked_size(path: PathLike, size: int = 0, lines: int = 0) -> None:
    if size > MAX_UNPACKED_SIZE or lines > MAX_UNPACKED_LINES:
        raise MorphsegError(
            f"{path} unpacks to more than the limit of {MAX_UNPACKED_SIZE // 2**20} MB or "
            f"{MAX_UNPACKED_LINES:,} lines. If it really is that large, give it as a plain text file."
        )


@contextmanager
def writing_text(path: PathLike, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A stream that replaces `path` once it is whole, packed if the name ends in .gz, .bz2 or .xz."""
    opener = _PACKERS.get(Path(path).suffix.lower(), open)
    try:
        with replacing(path) as temporary, opener(temporary, "wt", encoding=encoding, newline="") as stream:
            yield stream
    except UnicodeError as error:
        raise MorphsegError(f"Cannot write {path}: a word holds a lone surrogate. Remove it.") from error
