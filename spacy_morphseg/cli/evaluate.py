import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .arguments import Encoding, LexiconFormat, Model


def evaluate(
    gold: Annotated[Path, Argument(help="A lexicon with the right analyses.")],
    model: Model = "en",
    as_json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
    weights: Annotated[
        str | None, Option(help="Word counts, or wordfreq:LANG, to weight the words by.")
    ] = None,
    word_pairs: Annotated[bool, Option("--word-pairs", help="Add the Morpho Challenge metric.")] = False,
    format: LexiconFormat = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Score a model on gold words, in percent."""
    from .. import evaluation
    from ..data.lexicon import read_entries
    from ..segmenter import Segmenter

    entries = read_entries(gold, format=format, encoding=encoding)
    segmenter = Segmenter.from_pretrained(model, cache_size=0)
    scores = evaluation.evaluate(
        segmenter, entries, weights=weights, word_pairs=word_pairs, encoding=encoding
    )
    lines = (f"{name:<22}{value:6.2f}" for name, value in scores.items())
    print(json.dumps(scores, indent=2) if as_json else "\n".join(lines))
