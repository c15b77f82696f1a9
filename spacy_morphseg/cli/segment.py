import gc
from itertools import chain
from typing import Annotated, Literal

from typer import Option

from ..text.separators import DEFAULT_SEPARATOR, make_separator
from .arguments import Encoding, Model, Overrides, SeparatorText, TextFile


def segment(
    file: TextFile = None,
    model: Model = "en",
    separator: SeparatorText = DEFAULT_SEPARATOR,
    format: Annotated[
        Literal["text", "tsv", "jsonl", "conllu"], Option(help="How to write the result.")
    ] = "text",
    overrides: Overrides = None,
    jobs: Annotated[int, Option(min=1, help="How many processes to use. Lines keep their order.")] = 1,
    encoding: Encoding = "utf-8",
) -> None:
    """Split the words of running text into morphs."""
    from ..segmenter import Segmenter
    from ..workflows.formats import FORMATS
    from ..workflows.streaming import render_blocks
    from .pipe import read_blocks, write_blocks

    writer = FORMATS[format](Segmenter.from_pretrained(model, overrides=overrides), make_separator(separator))
    gc.freeze()  # the libraries' objects stay to the end, so collections need not scan them
    # Plain text keeps its encoding and its stray bytes, so that `join` gives the same bytes back.
    is_plain = format == "text"
    blocks = read_blocks(file, encoding, keep_bad_bytes=is_plain)
    rendered = chain([writer.header], render_blocks(writer, blocks, jobs))
    write_blocks(rendered, encoding if is_plain else "utf-8")
