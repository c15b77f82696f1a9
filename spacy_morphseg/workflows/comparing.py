"""compare(): several backends, trained and scored on the same words."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..backends.base import backend_class
from ..backends.options import make_options
from ..data.lexicon import read_entries
from ..data.schema import Entry
from ..data.splits import Split, nested_sample, split_lexicon
from ..data.word_lists import read_word_counts
from ..errors import MorphsegError, unknown_name, warn
from ..evaluation import comparable, count_gold_words
from ..metrics import score, summarize, tally
from ..segmenter import Segmenter
from ..text.folding import fold, is_separator
from ..training import train

DEFAULT_BACKENDS = ("lattice", "logistic", "forest")
MEASURES = tuple(score({}, {}))
_RESAMPLES = 1000


@dataclass
class Result:
    """One backend at one training size. Scores are in percent, with 95% bootstrap intervals."""

    name: str
    training_words: int
    scores: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    training_seconds: float
    words_per_second: float
    close_to_best: bool = False  # it is the best at its size, or chance could explain the difference


@dataclass
class Comparison:
    measure: str  # what the results are ranked by
    test_words: int
    results: list[Result]  # the smallest size first, and within a size the best first


# A result, and each of its measures on every resample of the test words.
Trial = tuple[Result, dict[str, np.ndarray]]


def compare(
    lexicon: Any,
    backends: Iterable[str] | Mapping[str, Mapping[str, Any]] = DEFAULT_BACKENDS,
    *,
    split: str = "frequency",
    test: Any = None,
    dev: Any = None,
    sizes: Sequence[float] = (1,),
    measure: str | None = None,
    weights: Any = None,
    words: Any = None,
    text: Any = None,
    vectors: Any = None,
    language: str | None = None,
    letters: str = "",
    seed: int = 0,
    encoding: str = "utf-8",
) -> Comparison:
    """Train each backend on part of `lexicon` and score it on the rest, or on all of it and score `test`.

    backends: names, or a mapping from labels to options: {"rbf": {"backend": "svm", "kernel": "rbf"}}.
    split: "frequency" or "root", as in `split_lexicon`.
    sizes: shares of the training words, for learning curves.
    measure: the score to rank by. By default boundary F, or morph F for a canonical lexicon.
    weights: word counts. They order the split, and each test word then counts as often as it occurs.
    dev, words, text, vectors: as in `train`, for those backends that can use them.
    """
    if measure not in (None, *MEASURES):
        raise unknown_name("measure", str(measure), MEASURES)
    systems = _checked_systems(backends)
    counts = None if weights is None else read_word_counts(weights, encoding=encoding)
    entries = read_entries(lexicon, encoding=encoding)
    if test is None:
        parts = split_lexicon(entries, split, counts=counts, language=language, seed=seed)
    elif split == "frequency":
        parts = Split(entries, [], read_entries(test, encoding=encoding))
        _note_overlap(parts, language)
    else:
        raise MorphsegError("With test words the lexicon is not split. Give either test or split.")
    importance = np.ones(len(parts.test))
    if counts is not None:
        importance = np.array(list(count_gold_words(parts.test, counts, language).values()))
    measure = measure or ("morph_f" if any(map(_is_respelt, parts.test)) else "boundary_f")
    given = {
        "dev": (parts.dev or None) if dev is None else dev,
        "words": words,
        "text": text,
        "vectors": vectors,
    }
    sources = {name: list(value) if isinstance(value, Iterator) else value for name, value in given.items()}
    shared = {"language": language, "letters": letters, "seed": seed, "encoding": encoding}

    results = []
    for sample in [nested_sample(parts.train, size, seed) for size in sorted(set(sizes))]:
        trials = []
        for name, options in systems.items():
            try:
                keywords = shared | _usable(sources, options["backend"]) | options
                trials.append(_run_trial(name, sample, keywords, parts.test, importance))
            except MorphsegError as error:  # which must not cost the other backends' results
                warn(f"{name} is left out at {len(sample):,} training words. {error}")
        results += _ranked(trials, measure)
    if not results:
        raise MorphsegError("No backend was trained, so there is nothing to compare.")
    return Comparison(measure, len(parts.test), results)


def _checked_systems(backends: Iterable[str] | Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Each label's backend and options. A slip in the last is found before the first is trained."""
    if not isinstance(backends, Mapping):
        backends = {name: {} for name in ([backends] if isinstance(backends, str) else backends)}
    systems = {label: {"backend": label, **options} for label, options in backends.items()}
    for system in systems.values():
        options = {name: value for name, value in system.items() if name != "backend"}
        make_options(backend_class(system["backend"]), options)
    return systems


def _usable(sources: Mapping[str, Any], backend: str) -> dict[str, Any]:
    kind = backend_class(backend)
    usable = kind.needs | kind.accepts
    return {name: value for name, value in sources.items() if name.replace("text", "words") in usable}


def _note_overlap(parts: Split, language: str | None) -> None:
    known = {fold(entry.word, language) for entry in parts.train}
    if count := sum(fold(entry.word, language) in known for entry in parts.test):
        warn(f"{count:,} of the {len(parts.test):,} test words are in the lexicon, and are simply looked up.")


def _is_respelt(entry: Entry) -> bool:
    """Boundary scores skip a word that its morphemes do not spell."""
    parse = entry.parses[0]
    morphs = [morph for morph in parse.morphs if not is_separator(morph)]
    return parse.morphemes is not None and fold("".join(parse.morphemes)) != fold("".join(morphs))


def _run_trial(
    name: str, lexicon: list[Entry], keywords: dict[str, Any], test: list[Entry], importance: np.ndarray
) -> Trial:
    start = time.perf_counter()
    segmenter = Segmenter(train(lexicon, **keywords).model, cache_size=0)
    training_seconds = time.perf_counter() - start
    words = [entry.word for entry in test]
    tallies = tally(*comparable(test, segmenter.analyze(words)))
    segmenter.segment(words[:1])  # so that loading compiled code is not timed
    start = time.perf_counter()
    segmenter.segment(words)
    speed = len(words) / (time.perf_counter() - start)

    resampled = _resample(tallies, importance, keywords["seed"])
    intervals = {measure: _interval(values) for measure, values in resampled.items()}
    scores = summarize(tallies, importance)
    return Result(name, len(lexicon), scores, intervals, training_seconds, speed), resampled


def _resample(tallies: np.ndarray, importance: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    """One seed draws the same words for every backend, so their scores can be compared in pairs."""
    rng = np.random.default_rng(seed)
    counted = np.flatnonzero(importance)
    draws = (
        np.bincount(rng.choice(counted, len(counted)), minlength=len(tallies)) for _ in range(_RESAMPLES)
    )
    scores = [summarize(tallies, times * importance) for times in draws]
    return {measure: np.array([row[measure] for row in scores]) for measure in MEASURES}


def _interval(values: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5]).round(2).tolist()
    return low, high


def _ranked(trials: list[Trial], measure: str) -> list[Result]:
    trials = sorted(trials, key=lambda trial: -trial[0].scores[measure])
    for result, resampled in trials:
        result.close_to_best = _interval(trials[0][1][measure] - resampled[measure])[0] <= 0
    return [result for result, _ in trials]
