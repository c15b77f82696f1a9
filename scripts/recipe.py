"""What one bundled model is made from, and the training rows that follow from it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import regex

LISTS = Path(__file__).parent / "lists"

Morphemes = tuple[str, ...]
Rows = dict[str, Morphemes]

_WORD = regex.compile(r"['-]*\p{L}[\p{L}'-]*|\d+'?s")


@dataclass(frozen=True)
class Recipe:
    """A table of recipes.toml. Lists are named within lists/, and all other files within the data folder."""

    language: str
    gold: str  # only ever scored on
    gold_name: str = "the SIGMORPHON 2022 test set"
    lexicon: str | None = None  # without one, the model is unsupervised
    sentences: str | None = None  # running text with morphemes
    wordfreq: int = 0  # how many of wordfreq's commonest words to learn from
    stems_as_words: bool = False  # where wordfreq has none, the lexicon's shared stems stand in
    common_words: str | None = None  # a list that adds to the sources, and outranks them
    corrections: str | None = None  # the same, and it also mends `gold_sentences`
    affixes: str | None = None  # a list of `un-` and `-ness`, from which the rows get their types
    also_spelt: dict[str, str] = field(default_factory=dict)  # replacements that give each row a twin
    options: dict[str, object] = field(default_factory=dict)  # further keywords of `train`
    gold_sentences: str | None = None
    word_spelling: dict[str, str] = field(default_factory=dict)  # mends the spelling of wordfreq and the gold
    gold_spelling: dict[str, str] = field(default_factory=dict)  # mends that of the gold first

    @property
    def lists(self) -> list[Path]:
        return [LISTS / name for name in (self.corrections, self.common_words) if name]

    def rows(self, data: Path) -> Rows:
        """One lower-case row for each word of the lists and the sources.

        Of rows that differ only in case, a capitalised one gives way: the name "Windows" must not decide
        "Windows were open". Otherwise the lists come first, then the commonest analysis in running text.
        """
        candidates = [row for path in self.lists for row in read_rows(path)]
        if self.sentences:
            tokens = Counter(read_tokens(data / self.sentences)).most_common()
            candidates += [token for token, _ in tokens if _WORD.fullmatch(token[0])]
        if self.lexicon:
            candidates += read_rows(data / self.lexicon)
        rows: Rows = {}
        for word, morphemes in sorted(candidates, key=lambda row: row[0] != row[0].lower()):
            rows.setdefault(word.lower(), lower(morphemes))
        for word, morphemes in list(rows.items()) if self.also_spelt else ():
            twin = tuple(respell(morpheme, self.also_spelt) for morpheme in morphemes)
            rows.setdefault(respell(word, self.also_spelt), twin)
        return rows


def read_recipes() -> dict[str, Recipe]:
    tables = tomllib.loads(Path(__file__).with_name("recipes.toml").read_text("utf-8"))
    return {language: Recipe(language, **table) for language, table in tables.items()}


def read_rows(path: Path) -> Iterator[tuple[str, Morphemes]]:
    """The lines `word<TAB>m1 @@m2` of a file, repeated words and all."""
    for line in path.read_text("utf-8").splitlines():
        word, analysis = line.split("\t")[:2]
        yield word, _morphemes(analysis)


def read_tokens(path: Path) -> Iterator[tuple[str, Morphemes]]:
    """The tokens of lines `a sentence<TAB>a sent @@ence`, where both sides have equally many."""
    for line in path.read_text("utf-8").splitlines():
        sentence, analysis = line.split("\t")[:2]
        words, analyses = sentence.split(" "), re.split(" (?!@@)", analysis)
        if len(words) == len(analyses):
            yield from zip(words, map(_morphemes, analyses), strict=True)


def lower(morphemes: Morphemes | list[str]) -> Morphemes:
    return tuple(map(str.lower, morphemes))


def respell(text: str, replacements: Mapping[str, str]) -> str:
    for pattern, replacement in replacements.items():
        text = re.sub(pattern, replacement, text)
    return text


def _morphemes(analysis: str) -> Morphemes:
    return tuple(filter(None, analysis.split(" @@")))
