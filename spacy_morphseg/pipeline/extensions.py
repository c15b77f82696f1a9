"""token._.morphs and its kin. Each token has one record in `doc.user_data`, which all getters read."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from operator import attrgetter
from typing import Any

from spacy.attrs import IDX
from spacy.tokens import Doc, Span, Token

from ..analysis import Analysis
from ..errors import MorphsegError

# An Analysis without its offsets, in plain values that msgpack and JSON can store.
Record = tuple[Any, ...]
record_of = attrgetter("morphs", "types", "forms", "confidence", "tags")

# extension: attribute of Analysis
TOKEN_EXTENSIONS = {
    "morph_offsets": "offsets",
    "morph_types": "types",
    "morph_forms": "forms",
    "morph_stem": "stem",
    "morph_confidence": "confidence",
    "morph_tags": "tags",
}


def register_extensions() -> None:
    """The component calls this. Call it yourself to read a DocBin without the component."""
    Token.set_extension("morphs", getter=_token_morphs, setter=_set_token_morphs, force=True)
    for name, attribute in TOKEN_EXTENSIONS.items():
        Token.set_extension(name, getter=partial(_token_attribute, attribute), force=True)
    for container in Doc, Span:
        container.set_extension("morphs", getter=_all_morphs, setter=_set_all_morphs, force=True)


def store_records(doc: Doc, records: Iterable[Record]) -> None:
    # The same as `key_of` each token, without making the tokens.
    keys: Iterable[Any] = zip(repeat("._."), repeat("morphs"), doc.to_array(IDX).tolist(), repeat(None))
    doc.user_data.update(zip(keys, records))  # noqa: B905 - `records` may run on into the next Doc


def analysis_of(token: Token) -> Analysis | None:
    record = _record(token)
    if record is None:
        return None
    return Analysis.of(*(tuple(item) if isinstance(item, list) else item for item in record))


def key_of(token: Token, name: str = "morphs") -> Any:
    """spaCy keeps a token's extension under such a key, so it moves and saves the value with the token."""
    return "._.", name, token.idx, None


def _record(token: Token) -> Record | None:
    """None if the token has none, or has been merged or split since."""
    record = token.doc.user_data.get(key_of(token))
    return record if record is not None and "".join(record[0]) == token.text else None


def _token_morphs(token: Token) -> tuple[str, ...] | None:
    record = _record(token)
    return None if record is None else tuple(record[0])


def _token_attribute(attribute: str, token: Token) -> Any:
    analysis = analysis_of(token)
    if analysis is None or (attribute == "stem" and analysis.types is None):
        return None
    return getattr(analysis, attribute)


def _all_morphs(tokens: Doc | Span) -> list[tuple[str, ...] | None]:
    return list(map(_token_morphs, tokens))


def _set_token_morphs(token: Token, value: Sequence[Any] | None) -> None:
    """Takes morphs from a user, or a whole record from `Doc.from_json`."""
    if value is None:
        token.doc.user_data.pop(key_of(token), None)
    elif value and not isinstance(value[0], str):
        token.doc.user_data[key_of(token)] = tuple(value)
    elif isinstance(value, str) or "".join(value) != token.text:
        raise MorphsegError(
            f"The morphs of {token.text!r} must be a list that joins back to it, not {value!r}."
        )
    else:
        token.doc.user_data[key_of(token)] = (tuple(value), None, None, None, None)


def _set_all_morphs(tokens: Doc | Span, values: Sequence[Any]) -> None:
    if len(values) != len(tokens):
        raise MorphsegError(f"There are {len(tokens)} tokens, but morphs for {len(values)}.")
    for token, value in zip(tokens, values, strict=True):
        _set_token_morphs(token, value)
