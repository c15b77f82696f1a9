"""Builds the bundled models: python -m scripts.build_models [LANGUAGE ...] [--output FOLDER]"""

import argparse
from itertools import islice
from pathlib import Path

from benchmarks.common import DATA, ROOT
from spacy_morphseg import Segmenter, train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.word_lists import read_word_counts

from .recipe import Recipe, Rows, read_recipes, respell
from .scoring import score_model

SIGMORPHON = "the SIGMORPHON 2022 shared task on morpheme segmentation (Batsuren et al.), CC BY-SA 3.0"
WORDFREQ = "wordfreq (Robyn Speer), CC BY-SA 4.0"


def build(recipe: Recipe, data: Path) -> Segmenter:
    rows = recipe.rows(data)
    entries = read_entries(rows, format="canonical")
    counts = read_word_counts(f"wordfreq:{recipe.language}") if recipe.wordfreq else {}
    commonest = islice(counts.items(), recipe.wordfreq)
    words = {respell(word, recipe.word_spelling): count for word, count in commonest}
    lexicon = entries if recipe.lexicon else None
    segmenter = train(lexicon, words=words or None, language=recipe.language, **recipe.options)
    segmenter = segmenter.without_learnt_rows(entries) if lexicon else segmenter.with_lexicon(entries)

    card = segmenter.card
    card.data = describe_data(recipe, rows, len(words))
    # An adaptation of CC BY-SA 3.0 work may carry the later version, and one of 4.0 work must.
    card.licence = "CC BY-SA 4.0" if words else "CC BY-SA 3.0"
    card.credits = "; ".join(credit for credit, used in ((SIGMORPHON, lexicon), (WORDFREQ, words)) if used)
    card.scores = score_model(segmenter, recipe, rows, data)
    return segmenter


def describe_data(recipe: Recipe, rows: Rows, word_count: int) -> str:
    sources = [
        recipe.lexicon and f"the SIGMORPHON 2022 word list{' and sentences' if recipe.sentences else ''}",
        word_count and f"{word_count:,} raw words from wordfreq",
        recipe.corrections and f"model-labelled corrections (scripts/lists/{recipe.corrections})",
        recipe.common_words and f"model-labelled common words (scripts/lists/{recipe.common_words})",
    ]
    kind = f"Supervised, on {len(rows):,} words" if recipe.lexicon else "Unsupervised"
    return f"{kind}: {'; '.join(filter(None, sources))}"


def main() -> None:
    recipes = read_recipes()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help="by default all")
    parser.add_argument("--output", type=Path, default=ROOT / "spacy_morphseg" / "pretrained")
    arguments = parser.parse_args()
    if unknown := set(arguments.languages) - set(recipes):
        parser.error(f"recipes.toml has no table for {', '.join(sorted(unknown))}")
    for language in arguments.languages or recipes:
        segmenter, folder = build(recipes[language], DATA), arguments.output / language
        segmenter.save_pretrained(folder)
        size = sum(path.stat().st_size for path in folder.iterdir())
        print(f"{language}: {size / 1e6:.2f} MB, {segmenter.card.scores}", flush=True)


if __name__ == "__main__":
    main()
