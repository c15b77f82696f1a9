"""Which stretches of text are words, and how running text falls into tokens."""

import re
from functools import lru_cache

import regex

from .folding import MAX_WORD_LENGTH, SEPARATORS

# Splitting at this leaves chunks: the stretches of text that no token reaches across.
WHITESPACE = re.compile(r"(\s+)")

# Inside a word when a letter follows: dog's, EU:n.
JOINERS = "'’:"

# Invisible characters that belong to the letter in front of them, as marks do.
MARKS = r"\p{M}\u00ad\u200d-\u200f\u2060\ufeff"

# Text that holds letters but is no word: URLs, e-mail addresses, host and file names, U.S., :-D.
# The repeats are bounded, to keep scanning linear.
_URL_END = r"""\S*[^\s.,;:!?'"’”»)\]}>]"""
_OPAQUE = "|".join(
    [
        rf"(?:[a-zA-Z][a-zA-Z0-9+.-]{{1,15}}://|(?i:mailto:|www\.)){_URL_END}",
        r"\w[\w.+%'-]{0,63}@[\w-]+(?:\.[\w-]+)*",
        rf"(?:\w[\w-]{{0,62}}\.){{1,8}}(?:[a-z]{{2,}}|[A-Z]{{2,}})(?![\w'’])(?:[/?#]{_URL_END})?",
        r"(?:\p{L}\.){2,}",
        r"(?<!\S)[:;=][-^]?[DPpOoSXx](?!\w)",
    ]
)
_LETTER = regex.compile(r"\p{L}")


def _run(letters: str) -> str:
    """The pattern of letters and digits that stand together, where `letters` also count as letters."""
    own = regex.escape(letters + "’" * ("'" in letters), special_only=False)
    inner = rf"[{JOINERS}](?=\p{{L}})|(?<=\p{{N}})[.,:/](?=\p{{N}})"
    return rf"[\p{{L}}\p{{N}}{own}](?:[\p{{L}}\p{{N}}{MARKS}{own}]+|{inner})*"


@lru_cache(maxsize=32)
def run_pattern(letters: str) -> regex.Pattern[str]:
    """Finds the group `run` in a token. It may open with an apostrophe, as spaCy's tokens do: 'll."""
    return regex.compile(rf"{_OPAQUE}|(?P<run>(?:^['’](?=\p{{L}}))?{_run(letters)})")


@lru_cache(maxsize=32)
def _token_pattern(letters: str) -> regex.Pattern[str]:
    run = _run(letters)
    word = rf"{run}(?:[{regex.escape(SEPARATORS)}]{run})*"
    rest = rf"(?:(?!{run})\S[{MARKS}]*)+"
    return regex.compile(rf"{_OPAQUE}|(?P<word>{word})|\s+|{rest}")


def token_ends(text: str, letters: str = "") -> list[int]:
    """Where each token ends: words, white space and what stands between them."""
    return [match.end() for match in _token_pattern(letters).finditer(text)]


def find_words(text: str, letters: str = "") -> list[str]:
    """The words of running text, without its numbers, addresses and punctuation."""
    words = []
    for chunk in text.split():
        if chunk.isalpha():
            words.append(chunk)
        else:
            found = (match["word"] for match in _token_pattern(letters).finditer(chunk))
            words += [word for word in found if word and _LETTER.search(word)]
    return [word for word in words if len(word) <= MAX_WORD_LENGTH]
