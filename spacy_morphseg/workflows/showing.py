"""show(): text with its morphs and doubtful cuts marked, or a model's errors on gold words."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..analysis import Analysis
from ..data.lexicon import is_label_lexicon, read_entries
from ..data.schema import Entry, Parse, cut_positions
from ..errors import MorphsegError
from ..evaluation import comparable, morphemes_of, score_analyses
from ..metrics import Tally, tally
from ..segmenter import Segmenter, as_segmenter
from ..text.folding import fold, is_separator
from .marks import Piece, doubts, pieces_of
from .pages import Line, Page, Table, Word

_COMMONEST_CUTS = 15
_EXAMPLES_PER_CUT = 3


def show(text: str | None = None, model: Any = "en", *, gold: Any = None) -> Page:
    """A page that marks the morphs of `text` or, given the lexicon `gold` instead, reports the errors.

    `model` is a Segmenter, or the name of one.
    """
    if (text is None) == (gold is None):
        raise MorphsegError("Give either a text to mark, or gold words (gold=, --gold) to report errors on.")
    if gold is not None:
        return _error_page(as_segmenter(model), read_entries(gold))
    if not isinstance(text, str):
        raise MorphsegError(f"show takes the text itself, as one string, not {type(text).__name__}.")
    return _text_page(as_segmenter(model), text)


def _text_page(segmenter: Segmenter, text: str) -> Page:
    lines = [segmenter.tokenize(line) for line in re.split(r"\r\n?|\n", text.rstrip("\r\n"))]
    tokens = list({token: None for line in lines for token in line})
    answers = zip(tokens, segmenter.analyze(tokens), segmenter.boundary_probabilities(tokens), strict=True)
    words = {
        token: Word(pieces_of(analysis, doubts(analysis, probabilities)), _tooltip(analysis))
        for token, analysis, probabilities in answers
    }
    return Page(
        "Morphs", ("cut", "doubtful", "possible"), [[words[token] for token in line] for line in lines]
    )


def _tooltip(analysis: Analysis) -> str:
    return " + ".join(analysis.forms) + (
        "" if analysis.confidence is None else f" ({analysis.confidence:.0%})"
    )


class _Verdict(NamedTuple):
    """A word's analysis beside the gold one that is nearest to it."""

    analysis: Analysis
    gold: Parse
    marks: dict[int, str]  # "wrong" or "missed", by offset

    @classmethod
    def of(cls, entry: Entry, analysis: Analysis) -> "_Verdict":
        made = set(cut_positions(analysis.morphs))
        gold = min(entry.parses, key=lambda parse: len(made ^ set(cut_positions(parse.morphs))))
        disputed = sorted(made ^ set(cut_positions(gold.morphs)))
        return cls(analysis, gold, {at: "wrong" if at in made else "missed" for at in disputed})

    @property
    def word(self) -> Word:
        return Word(pieces_of(self.analysis, self.marks), _tooltip(self.analysis))


def _error_page(segmenter: Segmenter, entries: Sequence[Entry]) -> Page:
    if is_label_lexicon(entries):
        raise MorphsegError("A file of labels says nowhere where to cut. Score it with `morphseg evaluate`.")
    analyses = segmenter.analyze([entry.word for entry in entries])
    verdicts = list(map(_Verdict.of, entries, analyses))
    is_right = tally(*comparable(entries, analyses))[:, Tally._fields.index("exact")]
    right = [verdict for verdict, exact in zip(verdicts, is_right, strict=True) if exact]
    wrong = [verdict for verdict, exact in zip(verdicts, is_right, strict=True) if not exact]
    # An error that the model is sure of is the likeliest to be the gold's own.
    wrong.sort(key=lambda verdict: -(verdict.analysis.confidence or 0))
    scores = score_analyses(entries, analyses)
    tables = [
        _score_table(scores, len(entries)),
        _cut_table(wrong, "wrong", segmenter.language),
        _cut_table(wrong, "missed", segmenter.language),
        _word_table(f"Wrong words: {len(wrong):,}, the most confident first", wrong),
        _word_table(f"Right words: {len(right):,}", right)._replace(folded=True),
    ]
    return Page("Error report", ("cut", "wrong", "missed"), tables=tables)


def _score_table(scores: Mapping[str, float], size: int) -> Table:
    rows = [(name, f"{value:.2f}") for name, value in scores.items()]
    return Table(f"Scores on {size:,} words", ("measure", "percent"), rows)


def _cut_table(verdicts: Sequence[_Verdict], mark: str, language: str | None) -> Table:
    groups = defaultdict(list)
    for verdict in verdicts:
        morphs = verdict.analysis.morphs if mark == "wrong" else verdict.gold.morphs
        for at, before, after in zip(cut_positions(morphs), morphs, morphs[1:], strict=False):
            if verdict.marks.get(at) == mark:
                groups[_name_of_cut(fold(before, language), fold(after, language))].append(verdict.word)
    rows = []
    for (before, after), words in sorted(groups.items(), key=lambda group: -len(group[1]))[:_COMMONEST_CUTS]:
        cut = Word([Piece(before, "sep"), Piece(after, "sep", mark)])
        examples = [item for word in words[:_EXAMPLES_PER_CUT] for item in (", ", word)][1:]
        rows.append(([cut], str(len(words)), examples))
    return Table(f"Commonest {mark} cuts", ("cut", "times", "examples"), rows)


def _name_of_cut(before: str, after: str) -> tuple[str, str]:
    """A cut goes by the shorter morph beside it, which is mostly the affix: un|… or …|ness."""
    if is_separator(after) or (len(before) < len(after) and not is_separator(before)):
        return before, "…"
    return "…", after


def _word_table(title: str, verdicts: Sequence[_Verdict]) -> Table:
    """Where the gold is canonical, a word can be cut rightly and still be wrong, so the forms are shown."""
    with_forms = any(verdict.gold.forms for verdict in verdicts)
    rows: list[tuple[Line | str, ...]] = [
        (
            [verdict.word],
            *[" + ".join(morphemes_of(verdict.analysis))] * with_forms,
            " + ".join(
                morph for morph in verdict.gold.morphemes or verdict.gold.morphs if not is_separator(morph)
            ),
            "" if verdict.analysis.confidence is None else f"{verdict.analysis.confidence:.0%}",
        )
        for verdict in verdicts
    ]
    return Table(title, ("model", *["its forms"] * with_forms, "gold", "confidence"), rows)
