"""What a model knows about the writing of its language."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, compress
from typing import Self

import numpy as np
import regex

from ..compiled import kernel
from .batch import Words, encode
from .folding import SEPARATORS, fold_case, lower
from .tokens import JOINERS, MARKS

# A script, a separator or a sign belongs to the language when this share of its words has it.
COMMON_SHARE = 0.01

_MARK = regex.compile(f"[{MARKS}]")
_CLUSTER = regex.compile(r"\X")


@dataclass(frozen=True)
class Alphabet:
    """All characters here are folded, except the values of `spellings`."""

    language: str | None = None
    scripts: tuple[str, ...] = ()
    letters: str = ""  # punctuation and digits that this language uses as letters
    separators: str = ""  # those that the backend sees as context; it gets the sides of others one by one
    joiners: str = ""  # the apostrophes and colons that the backend has seen
    marks: str = ""  # the combining marks that it has seen; others are ignored
    cluster_cuts: str = ""  # a cut may stand in front of these even inside a grapheme cluster
    spellings: tuple[str, ...] = ()  # a folded letter, its usual spelling, and that at a word's end: "σσς"

    @classmethod
    def learn(
        cls, words: Sequence[str], analyses: Iterable[Sequence[str]], language: str | None, letters: str = ""
    ) -> Self:
        """The alphabet of `words`, of which `analyses` are the known segmentations."""
        written = Words.of([unicodedata.normalize("NFC", word) for word in words])
        characters = [chr(code) for code in np.flatnonzero(np.bincount(written.codes))]
        variants = _groups({character: fold_case(character, language) for character in characters})
        scripts = _groups(
            {character: script_of(character) for character in characters if character.isalpha()}
        )
        signs = {sign: spelt for sign, spelt in variants.items() if not (sign.isalpha() or sign.isspace())}
        common_signs = _common(signs, written)
        own = {sign for sign in common_signs if sign not in SEPARATORS and not is_mark(sign)}
        own |= set(fold_case(letters, language))
        return cls(
            language,
            scripts=tuple(_common(scripts, written)),
            letters="".join(sorted(own)),
            separators="".join(sign for sign in common_signs if sign in SEPARATORS and sign not in own),
            joiners="".join(sign for sign in variants if sign in JOINERS),
            marks="".join(filter(is_mark, variants)),
            cluster_cuts=_cluster_cuts(analyses, language) if any(map(may_cluster, characters)) else "",
            spellings=tuple(_spellings(variants, written, language)),
        )

    def extended(self, other: "Alphabet") -> "Alphabet":
        """This alphabet with what a further lexicon adds to it."""
        signs = {
            name: "".join(sorted({*getattr(self, name), *getattr(other, name)}))
            for name in ("letters", "separators", "joiners", "marks", "cluster_cuts")
        }
        scripts = tuple(sorted({*self.scripts, *other.scripts}))
        spellings = tuple({spelling[0]: spelling for spelling in self.spellings + other.spellings}.values())
        return Alphabet(self.language, scripts=scripts, spellings=spellings, **signs)

    def knows_script(self, character: str) -> bool:
        return character.isalpha() and script_of(character) in self.scripts

    def lower(self, text: str) -> str:
        return "".join(lower(character, self.language) for character in text)

    def respell(self, folded: Words) -> Words:
        """Folded words in the lexicon's lower case, where folding has merged two of its letters."""
        codes = folded.codes.copy()
        last_letters = folded.starts[1:][folded.lengths > 0] - 1
        for letter, usual, final in map(encode, self.spellings):
            found = folded.codes == letter
            codes[found] = usual
            codes[last_letters[found[last_letters]]] = final
        return Words(codes, folded.starts)


@cache
def script_of(letter: str) -> str:
    return unicodedata.name(letter, "UNNAMED").partition(" ")[0]


@cache
def is_mark(character: str) -> bool:
    return _MARK.match(character) is not None


@cache
def may_cluster(character: str) -> bool:
    """Whether the character can share a grapheme cluster with a neighbour."""
    return character not in SEPARATORS and len(_CLUSTER.findall(f"a{character * 2}a")) < 4


def clusters(text: str) -> list[str]:
    return _CLUSTER.findall(text)


def _groups(group_of: Mapping[str, str]) -> dict[str, str]:
    groups: dict[str, str] = {}
    for character, group in group_of.items():
        groups[group] = groups.get(group, "") + character
    return dict(sorted(groups.items()))


def _common(groups: Mapping[str, str], words: Words) -> list[str]:
    """The groups of characters that enough words have one of."""
    group_of = np.full(0x110000, -1, np.int32)
    for number, members in enumerate(groups.values()):
        group_of[encode(members)] = number
    counts = _words_with(group_of[words.codes], words.starts, len(groups))
    return list(compress(groups, counts >= COMMON_SHARE * len(words)))


@kernel
def _words_with(groups: np.ndarray, starts: np.ndarray, group_count: int) -> np.ndarray:
    """For each group, how many words have a letter of it. A letter of no group has -1."""
    counts, last_word = np.zeros(group_count, np.int64), np.full(group_count, -1)
    for word in range(len(starts) - 1):
        for group in groups[starts[word] : starts[word + 1]]:
            if group >= 0 and last_word[group] != word:
                counts[group] += 1
                last_word[group] = word
    return counts


def _cluster_cuts(analyses: Iterable[Sequence[str]], language: str | None) -> str:
    openers = set()
    for morphs in analyses:
        edges = set(accumulate(map(len, clusters("".join(morphs)))))
        cuts = zip(accumulate(map(len, morphs)), morphs[1:], strict=False)
        openers |= {morph[0] for cut, morph in cuts if cut not in edges and morph[0] not in SEPARATORS}
    return fold_case("".join(sorted(openers)), language)


def _spellings(variants: Mapping[str, str], words: Words, language: str | None) -> Iterable[str]:
    uses = np.bincount(words.codes)
    final_uses = np.bincount(words.codes[words.starts[1:][words.lengths > 0] - 1], minlength=len(uses))

    def count(characters: str, code_counts: np.ndarray) -> Counter[str]:
        counts: Counter[str] = Counter()
        for character in characters:
            counts[lower(character, language)] += code_counts[ord(character)]
        return counts

    for folded, characters in variants.items():
        if any(lower(character, language) != folded for character in characters):
            anywhere, final = count(characters, uses), count(characters, final_uses)
            usual = max(anywhere, key=lambda letter: anywhere[letter] - final[letter])
            yield folded + usual + max(anywhere, key=lambda letter: (final[letter], anywhere[letter]))
