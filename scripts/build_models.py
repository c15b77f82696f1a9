"""Builds the bundled models: python -m scripts.build_models [LANGUAGE ...] [--output FOLDER]"""

import argparse
from collections import Counter
from itertools import islice, takewhile
from pathlib import Path

from benchmarks.common import DATA, ROOT
from spacy_morphseg import Segmenter, train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.schema import Entry
from spacy_morphseg.data.word_lists import read_word_counts
from spacy_morphseg.storage.card import write_card
from spacy_morphseg.storage.manifest import CARD

from .recipe import LISTS, Recipe, Rows, read_recipes, respell
from .scoring import score_model

SIGMORPHON = "the SIGMORPHON 2022 shared task on morpheme segmentation (Batsuren et al.), CC BY-SA 3.0"
WORDFREQ = "wordfreq (Robyn Speer), CC BY-SA 4.0"


def build(recipe: Recipe, data: Path) -> Segmenter:
    rows = recipe.rows(data)
    entries = read_entries(rows, format="canonical")
    if recipe.affixes:
        affixes = set((LISTS / recipe.affixes).read_text("utf-8").split())
        entries = [with_types(entry, affixes) for entry in entries]
    words = raw_words(recipe, rows)
    lexicon = entries if recipe.lexicon else None
    segmenter = train(lexicon, words=words or None, language=recipe.language, **recipe.options)
    segmenter = segmenter.without_learnt_rows(entries) if lexicon else segmenter.with_lexicon(entries)

    card = segmenter.card
    card.data = describe_data(recipe, rows)
    # An adaptation of CC BY-SA 3.0 work may carry the later version, and one of 4.0 work must.
    card.licence = "CC BY-SA 4.0" if recipe.wordfreq else "CC BY-SA 3.0"
    card.credits = "; ".join(filter(None, [recipe.lexicon and SIGMORPHON, recipe.wordfreq and WORDFREQ]))
    card.scores = score_model(segmenter, recipe, rows, data)
    return segmenter


def with_types(entry: Entry, affixes: set[str]) -> Entry:
    """The entry with its outer affixes marked, and all between them as roots. Unclear words stay untyped."""
    (parse,) = entry.parses
    forms = parse.forms or parse.morphs
    prefixes = len(list(takewhile(lambda form: f"{form}-" in affixes, forms[:-1])))
    suffixes = len(list(takewhile(lambda form: f"-{form}" in affixes, forms[:0:-1])))
    roots = len(forms) - prefixes - suffixes
    if roots < 1 or not entry.word.replace("'", "").isalpha():  # un+able, out+er; hyphens
        return entry
    types = ("prefix",) * prefixes + ("root",) * roots + ("suffix",) * suffixes
    return entry._replace(parses=(parse._replace(types=types),))


def raw_words(recipe: Recipe, rows: Rows) -> dict[str, float]:
    if recipe.stems_as_words:
        stems = Counter(morphemes[0] for morphemes in rows.values())
        return {stem: count for stem, count in stems.items() if count > 1}
    counts = read_word_counts(f"wordfreq:{recipe.language}") if recipe.wordfreq else {}
    commonest = islice(counts.items(), recipe.wordfreq)
    return {respell(word, recipe.word_spelling): count for word, count in commonest}


def describe_data(recipe: Recipe, rows: Rows) -> str:
    sources = [
        recipe.lexicon and f"the SIGMORPHON 2022 word list{' and sentences' if recipe.sentences else ''}",
        recipe.wordfreq and f"wordfreq's {recipe.wordfreq:,} commonest words",
        recipe.corrections and f"model-labelled corrections (scripts/lists/{recipe.corrections})",
        recipe.common_words and f"model-labelled common words (scripts/lists/{recipe.common_words})",
        recipe.affixes and f"model-labelled affixes (scripts/lists/{recipe.affixes})",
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
        write_card(segmenter.model, folder / CARD, language)  # its example then loads the model by its code
        size = sum(path.stat().st_size for path in folder.iterdir())
        print(f"{language}: {size / 1e6:.2f} MB, {segmenter.card.scores}", flush=True)


if __name__ == "__main__":
    main()
