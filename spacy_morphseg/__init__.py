"""Split words into morphemes: un+happi+ness."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis import Analysis as Analysis
    from .data.lexicon import load_lexicon as load_lexicon
    from .data.splits import split_lexicon as split_lexicon
    from .errors import MorphsegError as MorphsegError
    from .errors import MorphsegWarning as MorphsegWarning
    from .evaluation import evaluate as evaluate
    from .segmenter import Segmenter as Segmenter
    from .training import train as train
    from .workflows.checking import find_mistakes as find_mistakes
    from .workflows.comparing import compare as compare
    from .workflows.corpora import BatchSegmenter as BatchSegmenter
    from .workflows.exporting import export_tokenizer as export_tokenizer
    from .workflows.showing import show as show
    from .workflows.suggesting import suggest as suggest

__version__ = "0.1.0"

# spaCy imports this package for every pipeline, used or not, so names load on first use.
_MODULE_OF = {
    "Analysis": "analysis",
    "BatchSegmenter": "workflows.corpora",
    "MorphsegError": "errors",
    "MorphsegWarning": "errors",
    "Segmenter": "segmenter",
    "compare": "workflows.comparing",
    "evaluate": "evaluation",
    "export_tokenizer": "workflows.exporting",
    "find_mistakes": "workflows.checking",
    "load_lexicon": "data.lexicon",
    "show": "workflows.showing",
    "split_lexicon": "data.splits",
    "suggest": "workflows.suggesting",
    "train": "training",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
