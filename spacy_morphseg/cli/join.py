from ..text.separators import DEFAULT_SEPARATOR, make_separator
from .arguments import Encoding, SeparatorText, TextFile


def join(
    file: TextFile = None, separator: SeparatorText = DEFAULT_SEPARATOR, encoding: Encoding = "utf-8"
) -> None:
    """Undo `segment`, and give the original text back."""
    from .pipe import MAX_LINE_LENGTH, read_blocks, write_blocks

    # At most, `segment` gives each character an escape and a separator.
    blocks = read_blocks(file, encoding, keep_bad_bytes=True, limit=MAX_LINE_LENGTH * (2 + len(separator)))
    write_blocks(map(make_separator(separator).join, blocks), encoding)
