"""Tokens in NFC, without the marks that a model never saw."""

import unicodedata
from functools import lru_cache

import regex

from .alphabet import clusters, is_mark
from .folding import MAX_WORD_LENGTH
from .tokens import MARKS


def is_composed(text: str, known_marks: str) -> bool:
    """Whether `compose` would leave all of `text` as it is, but for its length."""
    return text.isascii() or (
        unicodedata.is_normalized("NFC", text) and not _unknown_mark(known_marks).search(text)
    )


def compose(token: str, known_marks: str) -> tuple[str, list[int]]:
    """The composed token, and where each of its characters came from. Of an overlong one nothing is left."""
    if len(token) > MAX_WORD_LENGTH:
        return "", []
    composed, origins = token, list(range(len(token)))
    if not unicodedata.is_normalized("NFC", token):
        composed, origins, start = "", [], 0
        for cluster in clusters(token):
            normal = unicodedata.normalize("NFC", cluster)
            # Composing changes the head of a cluster, so later characters keep their distance from its end.
            shift = len(cluster) - len(normal)
            origins += [start, *(start + max(at + shift, 0) for at in range(1, len(normal)))]
            composed += normal
            start += len(cluster)
    kept = [at for at, letter in enumerate(composed) if letter in known_marks or not is_mark(letter)]
    return "".join(composed[at] for at in kept), [0, *(origins[at] for at in kept[1:])] if kept else []


@lru_cache(maxsize=32)
def _unknown_mark(known_marks: str) -> regex.Pattern[str]:
    return regex.compile(rf"[{MARKS}](?<![\0{regex.escape(known_marks, special_only=False)}])")
