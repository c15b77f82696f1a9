import json
from contextlib import suppress
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from ..errors import MorphsegError
from .arguments import Encoding, Language, Letters, LexiconFormat

if TYPE_CHECKING:
    from ..workflows.comparing import Comparison, Result

_BACKENDS_HELP = "Such as lattice,bilstm,svm:kernel=rbf:c=2. By default lattice,logistic,forest."


def compare(
    lexicon: Annotated[Path, Argument(help="Segmented words, to be split unless --test is given.")],
    backends: Annotated[
        list[str] | None, Option("--backends", "--backend", "-b", help=_BACKENDS_HELP)
    ] = None,
    split: Annotated[
        Literal["frequency", "root"], Option(help="Test on every eighth word, or on words with unseen roots.")
    ] = "frequency",
    test: Annotated[Path | None, Option(help="Segmented words to score on.")] = None,
    dev: Annotated[Path | None, Option(help="Segmented words for backends to tune on.")] = None,
    sizes: Annotated[str | None, Option(help="Shares of the training words, such as 1/4,1/2,1.")] = None,
    plot: Annotated[Path | None, Option(help="Draw learning curves into a .png, .svg or .pdf file.")] = None,
    measure: Annotated[str | None, Option(help="The score to rank by, such as word_accuracy.")] = None,
    weights: Annotated[str | None, Option(help="Word counts, or wordfreq:LANG, to weight scores by.")] = None,
    words: Annotated[str | None, Option(help="A raw word list, for the backends that use one.")] = None,
    text: Annotated[Path | None, Option(help="Raw text, for the backends that use it.")] = None,
    vectors: Annotated[str | None, Option(help="Word vectors, for the backends that use them.")] = None,
    language: Language = None,
    letters: Letters = "",
    seed: Annotated[int, Option(min=0, help="For the split, the training and the intervals.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print all scores and intervals as JSON.")] = False,
    format: LexiconFormat = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train several backends on a lexicon, and rank them on held-out words."""
    from ..data.lexicon import read_entries
    from ..workflows import comparing, curves

    if plot is not None:
        curves.check_picture(plot, (lexicon, test, dev, weights, words, text, vectors))
    labels = ",".join(backends or comparing.DEFAULT_BACKENDS).replace(" ", "").split(",")
    entries, test_entries, dev_entries = (
        path and read_entries(path, format=format, encoding=encoding) for path in (lexicon, test, dev)
    )
    comparison = comparing.compare(
        entries,
        {label: _read_system(label) for label in labels},
        split=split,
        test=test_entries,
        dev=dev_entries,
        sizes=_read_sizes(sizes) if sizes else curves.CURVE_SIZES if plot else [1],
        measure=measure,
        weights=weights,
        words=words,
        text=text,
        vectors=vectors,
        language=language,
        letters=letters,
        seed=seed,
        encoding=encoding,
    )
    print(json.dumps(asdict(comparison), indent=2) if as_json else _table(comparison))
    if plot is not None:
        curves.draw_curves(comparison, plot)


def _read_system(label: str) -> dict[str, Any]:
    backend, *settings = label.split(":")
    system: dict[str, Any] = {"backend": backend}
    for name, equals, value in (setting.partition("=") for setting in settings):
        if not equals:
            raise MorphsegError(f"Cannot read {label!r}. Write options as in svm:kernel=rbf:c=2.")
        with suppress(ValueError):  # what is no number, true, false or null stays text
            value = json.loads(value)
        system[name.replace("-", "_")] = value
    return system


def _read_sizes(sizes: str) -> list[float]:
    try:
        return [float(Fraction(size)) for size in sizes.split(",")]
    except (ValueError, ArithmeticError):
        raise MorphsegError(f"Cannot read --sizes {sizes}. Write shares, as in 1/4,0.5,1.") from None


def _table(comparison: "Comparison") -> str:
    with_intervals = list(dict.fromkeys([comparison.measure, "word_accuracy"]))
    plain = [name for name in ("character_accuracy",) if name not in with_intervals]

    def cells(result: "Result") -> list[str]:
        return [
            result.name + " *" * result.close_to_best,
            f"{result.training_words:,}",
            *(
                "{:.2f} ({:.1f}-{:.1f})".format(result.scores[m], *result.intervals[m])
                for m in with_intervals
            ),
            *(f"{result.scores[measure]:.2f}" for measure in plain),
            f"{result.training_seconds:.1f} s",
            f"{result.words_per_second:,.0f}",
        ]

    rows = [["backend", "words", *with_intervals, *plain, "training", "words/s"]]
    rows += map(cells, comparison.results)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    legend = (
        f"Percent on {comparison.test_words:,} test words, with 95% bootstrap intervals.\n"
        f"* The best in {comparison.measure}, or within chance of it."
    )
    return "\n".join([*lines, "", legend])
