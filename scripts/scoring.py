"""The scores on a bundled model's card."""

from collections.abc import Sequence
from pathlib import Path

from spacy_morphseg import Segmenter, evaluate
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.evaluation import morphemes_of
from spacy_morphseg.metrics import percent

from .recipe import LISTS, Recipe, Rows, lower, read_rows, read_tokens, respell


def score_model(segmenter: Segmenter, recipe: Recipe, rows: Rows, data: Path) -> dict[str, dict[str, float]]:
    gold = _unseen_gold(recipe, rows, data)
    scores = evaluate(segmenter, read_entries(gold, format="canonical" if recipe.lexicon else "surface"))
    measures = ("morph_f" if recipe.lexicon else "bpr_f", "word_accuracy")
    by_gold = {f"{len(gold):,} unseen words of {recipe.gold_name}": {name: scores[name] for name in measures}}
    if recipe.gold_sentences:
        name = "Tokens of the SIGMORPHON 2022 development sentences"
        by_gold[name] = score_sentences(segmenter, recipe, rows, data / recipe.gold_sentences)
    return by_gold


def score_sentences(segmenter: Segmenter, recipe: Recipe, rows: Rows, path: Path) -> dict[str, float]:
    """The share of tokens whose forms are all right, ignoring case."""
    words, published = zip(*read_tokens(path), strict=True)
    corrections = dict(read_rows(LISTS / recipe.corrections)) if recipe.corrections else {}
    corrected = [corrections.get(word.lower(), gold) for word, gold in zip(words, published, strict=True)]
    # A hyphen on its own is a separator, which has no morphemes, and the gold keeps it.
    found = [lower(morphemes_of(analysis) or analysis.morphs) for analysis in segmenter.analyze(words)]
    everywhere = range(len(words))
    unseen = [at for at, word in enumerate(words) if word.isalpha() and word.lower() not in rows]

    def accuracy(gold: Sequence[tuple[str, ...]], places: Sequence[int]) -> float:
        return percent(sum(found[at] == lower(gold[at]) for at in places) / len(places))

    scores = {"with corrections": accuracy(corrected, everywhere)} if corrections else {}
    return scores | {"as published": accuracy(published, everywhere), "unseen": accuracy(published, unseen)}


def _unseen_gold(recipe: Recipe, rows: Rows, data: Path) -> dict[str, list[list[str]]]:
    """The gold words that the model was not given, spelt as its own rows are."""

    def spell(text: str) -> str:
        return respell(text.lower(), recipe.gold_spelling | recipe.word_spelling)

    gold = {}
    for entry in read_entries(data / recipe.gold):
        word = spell(entry.word)
        pieces = (filter(None, parse.morphemes or parse.morphs) for parse in entry.parses)
        analyses = [list(map(spell, morphs)) for morphs in pieces]
        # Respelt morph by morph, "bau+en" stays as it is, so a surface word follows from its analysis.
        if not recipe.lexicon:
            word = "".join(analyses[0])
            analyses = [morphs for morphs in analyses if "".join(morphs) == word]
        if word not in rows:
            gold[word] = analyses
    return gold
