"""evaluate(): a Segmenter's scores on gold words."""

from collections.abc import Mapping, Sequence
from typing import Any

from .analysis import Analysis
from .data.lexicon import is_label_lexicon, read_entries
from .data.schema import FORM_JOINER, Entry
from .data.word_lists import read_word_counts
from .errors import MorphsegError
from .garbage import collection_paused
from .metrics import Gold, Predicted, percent, score
from .segmenter import Segmenter
from .text.folding import fold, fold_case


@collection_paused()
def evaluate(
    segmenter: Segmenter,
    gold: Any,
    *,
    weights: Any = None,
    word_pairs: bool = False,
    encoding: str = "utf-8",
) -> dict[str, float]:
    """Scores in percent. Canonical gold is compared with the forms, other gold with the morphs.

    weights: a word list with counts, to score each word as often as it occurs.
    word_pairs: add the Morpho Challenge word-pair metric, which is the only one for its label files.
    """
    if not isinstance(segmenter, Segmenter):
        raise MorphsegError(f"evaluate takes a Segmenter first, not {type(segmenter).__name__}.")
    entries = read_entries(gold, encoding=encoding)
    word_weights = (
        None if weights is None else count_gold_words(entries, weights, segmenter.language, encoding)
    )
    analyses = segmenter.analyze([entry.word for entry in entries])
    only_labels = is_label_lexicon(entries)
    scores = {} if only_labels else score_analyses(entries, analyses, word_weights)
    if word_pairs or only_labels:
        from .word_pairs import score_word_pairs

        scores |= score_word_pairs(*comparable(entries, analyses))
    return scores


def score_analyses(
    entries: Sequence[Entry], analyses: Sequence[Analysis], weights: Mapping[str, float] | None = None
) -> dict[str, float]:
    scores = score(*comparable(entries, analyses), weights)
    typed = [
        (1 if weights is None else weights[entry.word], _has_right_types(entry, analysis))
        for entry, analysis in zip(entries, analyses, strict=True)
        if entry.parses[0].types
    ]
    if total := sum(weight for weight, _ in typed):
        scores["typed_word_accuracy"] = percent(sum(weight for weight, right in typed if right) / total)
    return scores


def comparable(entries: Sequence[Entry], analyses: Sequence[Analysis]) -> tuple[Gold, Predicted]:
    """The gold and the predicted side of each word, in the gold's own terms."""
    canonical = any(parse.morphemes for entry in entries for parse in entry.parses)
    gold = {entry.word: [parse.morphemes or parse.morphs for parse in entry.parses] for entry in entries}
    predicted = (morphemes_of(analysis) if canonical else analysis.morphs for analysis in analyses)
    return gold, dict(zip((entry.word for entry in entries), predicted, strict=True))


def morphemes_of(analysis: Analysis) -> list[str]:
    """The forms as a canonical lexicon writes them: one by one, in the word's case, without separators."""
    morphemes = []
    for morph, form, kind in zip(analysis.morphs, analysis.forms, analysis.types, strict=True):
        if kind != "sep":
            cased = _with_case_of(morph, form)
            morphemes += [cased] if FORM_JOINER in morph else cased.split(FORM_JOINER)
    return morphemes


def _with_case_of(morph: str, form: str) -> str:
    cased = list(form)
    for at, (written, canonical) in enumerate(zip(morph, form, strict=False)):
        if canonical not in (fold_case(written), fold_case(written, "tr"), written.lower(), written):
            break
        if written.isupper():
            cased[at] = written
    return "".join(cased)


def _has_right_types(entry: Entry, analysis: Analysis) -> bool:
    """The gold's own labels count where the model has learnt such labels, and the coarse types elsewhere."""
    return any(
        parse.morphs == analysis.morphs
        and (parse.tags == analysis.tags if parse.tags and analysis.tags else parse.types == analysis.types)
        for parse in entry.parses
    )


def count_gold_words(
    entries: Sequence[Entry], source: Any, language: str | None, encoding: str = "utf-8"
) -> dict[str, float]:
    counts: dict[str, float] = {}
    for word, count in read_word_counts(source, encoding=encoding).items():
        counts[fold(word, language)] = counts.get(fold(word, language), 0) + count
    weights = {entry.word: counts.get(fold(entry.word, language), 0) for entry in entries}
    if not any(weights.values()):
        raise MorphsegError(
            "None of the gold words is among the weights. Is the word list in the same language?"
        )
    return weights
