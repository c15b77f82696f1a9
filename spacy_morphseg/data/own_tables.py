"""The tables that `morphseg convert` and `morphseg segment` write, which hold every detail exactly."""

import re
from collections.abc import Iterator, Sequence

from .counts import count_reader
from .headers import Headed
from .notation import find_notation
from .rows import Row
from .schema import MORPH_TYPES, Entry
from .sheets import LEXICON_HEADER
from .spelling import spell_out, with_details

_TYPE = "|".join(MORPH_TYPES)
_FIELDS = ("morphs", "forms", "types", "tags", "morphemes")


def own_table(entries: Sequence[Entry]) -> tuple[list[str], list[list[object]]]:
    """A header, and a row for each analysis. `own_rows` gives the same entries back."""
    rows = []
    for entry in entries:
        for at, parse in enumerate(entry.parses):
            # A space between words is left out, as a reader of the table would expect.
            kept = [n for n, morph in enumerate(parse.morphs) if not morph.isspace()]
            fields = (parse.morphs, parse.types, parse.forms, parse.tags)
            lists = [*([items[n] for n in kept] if items else () for items in fields), parse.morphemes or ()]
            frequency = None if at else entry.frequency
            count = int(frequency) if frequency is not None and frequency % 1 == 0 else frequency
            rows.append([entry.word, *(" ".join(map(_escape, items)) or None for items in lists), count])
    header = [*LEXICON_HEADER, "tags", "morphemes", "frequency"]
    used = [
        n
        for n, name in enumerate(header)
        if name in LEXICON_HEADER or any(row[n] is not None for row in rows)
    ]
    return [header[n] for n in used], [[row[n] for n in used] for row in rows]


def own_rows(headed: Headed) -> Iterator[Row]:
    sample = [dict(zip(headed.header, cells, strict=False)) for cells in headed.sample]
    found = (re.match(f"(?:{_TYPE})(.+?)(?:{_TYPE})", record.get("types", "")) for record in sample)
    separator = next((match[1] for match in found if match), " ")
    # For the rows that the user has written anew, in a notation of their own.
    notation = find_notation([(record["word"], record.get("morphs", "")) for record in sample])
    read_count = count_reader(record.get("frequency", "") for record in sample)
    for number, cells in headed.rows():
        record = dict(zip(headed.header, cells, strict=False))
        word, (morphs, *details) = record["word"], (_split(record.get(key, ""), separator) for key in _FIELDS)
        exact = morphs and all(morphs) and spell_out(word, with_details(morphs, *details))
        parses = [exact] if exact else notation.read(word, record.get("morphs", ""))
        # Segmented text has a row for each token.
        yield (
            number,
            word,
            parses,
            1.0 if "stem" in headed.header else read_count(record.get("frequency", "")),
        )


def _escape(piece: str) -> str:
    return piece.replace("\\", "\\\\").replace(" ", "\\ ")


def _split(text: str, separator: str) -> list[str]:
    if "\\" not in text:
        return text.split(separator) if text else []
    pieces = [""]
    for token in re.findall(rf"\\.|{re.escape(separator)}|.", text, re.S):
        if token == separator:
            pieces.append("")
        else:
            pieces[-1] += token[-1]
    return pieces
