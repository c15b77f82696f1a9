import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from .arguments import Encoding, LexiconFormat, Model, Overrides, TextFile


def show(
    file: TextFile = None,
    model: Model = "en",
    gold: Annotated[
        Path | None, Option(help="Report the errors on this lexicon, in place of a text.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write an .html page.")] = None,
    overrides: Overrides = None,
    format: LexiconFormat = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Colour the morphs of a text, or report a model's errors."""
    from rich.console import Console

    from ..data.lexicon import read_entries
    from ..segmenter import Segmenter
    from ..workflows import showing
    from ..workflows.pages import check_page_output
    from .pipe import read_blocks

    if output is not None:
        check_page_output(output, file, gold, overrides)
    segmenter = Segmenter.from_pretrained(model, overrides=overrides)
    entries = None if gold is None else read_entries(gold, format=format, encoding=encoding)
    text = None
    if file is not None or gold is None:
        text = "".join(read_blocks(file, encoding)).removeprefix("\ufeff")
    page = showing.show(text, segmenter, gold=entries)
    if output is not None:
        page.save(output)
        print(f"Saved {output}.", file=sys.stderr)
    else:
        Console(stderr=True).print(page.legend())
        Console().print(page, soft_wrap=gold is None)
