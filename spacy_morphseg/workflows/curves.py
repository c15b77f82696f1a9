"""Learning curves as a picture."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import MorphsegError, needs_extra
from ..files import PathLike, check_output, replacing
from .comparing import Comparison

CURVE_SIZES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_FORMATS = (".png", ".svg", ".pdf")


def check_picture(path: PathLike, inputs: Iterable[object] = ()) -> None:
    """Refuse, before any training, a picture that could not be drawn or saved."""
    if Path(path).suffix.lower() not in _FORMATS or Path(path).is_dir():
        raise MorphsegError(f"Cannot draw {path}. Name a file that ends in {', '.join(_FORMATS)}.")
    check_output(path, *inputs)
    with needs_extra("plot"):
        import matplotlib  # noqa: F401


def draw_curves(comparison: Comparison, path: PathLike) -> Any:
    """Save a line for each backend, its score against the training size, and return the figure."""
    check_picture(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), dpi=150, layout="constrained")
    axes = figure.subplots()
    measure = comparison.measure
    for name in dict.fromkeys(result.name for result in comparison.results):
        results = [result for result in comparison.results if result.name == name]
        sizes = [result.training_words for result in results]
        (line,) = axes.plot(sizes, [result.scores[measure] for result in results], marker="o", label=name)
        lows, highs = zip(*(result.intervals[measure] for result in results), strict=True)
        axes.fill_between(sizes, lows, highs, color=line.get_color(), alpha=0.12, linewidth=0)
    ticks = sorted({result.training_words for result in comparison.results})
    axes.set(
        xscale="log", xlabel="training words", ylabel=f"{measure} on {comparison.test_words:,} words (%)"
    )
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    with replacing(path) as temporary:
        figure.savefig(temporary)
    return figure
