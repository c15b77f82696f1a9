"""From a lexicon's own labels to morph types and canonical forms."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .schema import Parse

_NAMES = {
    "prefix": "prefix pref pre pfx proclitic",
    "suffix": "suffix suff suf sfx end ending postfix enclitic",
    "link": "link interfix",
    "sep": "sep hyph hyphen connector",
    "root": "root stem stm base",
    "other": "other unk zzz",
}
_TYPES = {name: kind for kind, names in _NAMES.items() for name in names.split()}
# Morpho Challenge writes `use_V` for a morpheme with its class, `+PL` for a function, and `~` for nothing.
_CHALLENGE_LABEL = re.compile(r"(.+)_([A-Za-z]+)")
_CHALLENGE_TYPES = {"p": "prefix", "PFX": "prefix", "s": "suffix", "CLI": "suffix"}


@lru_cache(maxsize=4096)
def named_type(tag: str) -> str | None:
    """The type that a tag names: "suffix" for `SUFF` and for `DERI|DERI::NOUN|SUFFIX`."""
    return next((_TYPES[part] for part in reversed(tag.lower().split("|")) if part in _TYPES), None)


def typed_parse(morphs: Sequence[str], tags: Sequence[str]) -> Parse:
    return Parse(tuple(morphs), types=tuple(named_type(tag) or "other" for tag in tags), tags=tuple(tags))


def challenge_parse(morphs: Sequence[str], labels: Sequence[str]) -> Parse:
    """The analysis in a Morpho Challenge segmentation file, such as `us:use_V ing:+PCP1`."""
    pieces = [(morph, label) for morph, label in zip(morphs, labels, strict=True) if morph != "~"]
    forms, types = [], []
    for morph, label in pieces:
        if label == "~" or label.startswith("+"):
            form, kind = morph, "sep" if label == "~" else "suffix"
        elif match := _CHALLENGE_LABEL.fullmatch(label):
            form, kind = match[1], _CHALLENGE_TYPES.get(match[2], "root")
        else:
            form, kind = label, "root"
        forms.append(form)
        types.append(kind)
    kept, tags = tuple(morph for morph, _ in pieces), tuple(label for _, label in pieces)
    return Parse(kept, None if tuple(forms) == kept else tuple(forms), tuple(types), tags)
