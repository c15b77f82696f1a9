import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from .arguments import Encoding, Model, Overrides


def export_tokenizer(
    text: Annotated[Path, Option(help="Running text, in its own case, to fit the vocabulary to.")],
    output: Annotated[Path, Option("--output", "-o", help="The tokenizer folder to write.")],
    model: Model = "en",
    vocab_size: Annotated[int, Option(help="The most entries, with bytes and special tokens.")] = 32_000,
    overrides: Overrides = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a tokenizer for language models that cuts at morphs."""
    from ..segmenter import Segmenter
    from ..workflows import exporting

    segmenter = Segmenter.from_pretrained(model, overrides=overrides, cache_size=0)
    report = exporting.export_tokenizer(segmenter, text, output, vocab_size=vocab_size, encoding=encoding)
    print(f"Saved {output}. Its cuts against the segmenter's, on held-out words:", file=sys.stderr)
    lines = (f"{name:<22}{value:>8}" for name, value in report.items())
    print(json.dumps(report, indent=2) if as_json else "\n".join(lines))
