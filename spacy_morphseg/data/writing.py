"""Writing a lexicon as a table, as JSON Lines or as Morfessor's annotations."""

import json
from collections.abc import Sequence

from ..errors import MorphsegError, warn
from ..files import PathLike
from .files import writing_text
from .own_tables import own_table
from .schema import Entry, Parse
from .sheets import write_sheet


def write_table(entries: Sequence[Entry], path: PathLike, format: str) -> None:
    write_sheet(path, *own_table(entries), format=format)


def write_jsonl(entries: Sequence[Entry], path: PathLike) -> None:
    """An object for each word, with the Dataset's columns as its fields."""
    with writing_text(path) as stream:
        for word, (first, *others), frequency in entries:
            record = {"word": word, **first._asdict(), "alternatives": [parse.morphs for parse in others]}
            for at, field in enumerate(Parse._fields[1:], 1):
                details = [parse[at] for parse in others]
                record[f"alternative_{field}"] = details if any(details) else None
            record["frequency"] = frequency
            filled = {key: value for key, value in record.items() if value is not None}
            print(json.dumps(filled, ensure_ascii=False), file=stream)


def write_morfessor(entries: Sequence[Entry], path: PathLike) -> None:
    """`teachers teach er s, teacher s`: what `morfessor -A` reads."""
    unfit = [entry.word for entry in entries if not _suits_morfessor(entry.word)]
    reason = "Morfessor's annotations cannot hold a word with a space or a comma, or one that starts with #"
    if len(unfit) == len(entries):
        raise MorphsegError(f"{reason}, and there is no other. Use --to tsv.")
    if unfit:
        warn(
            f"{reason}. Left out {len(unfit)}: {', '.join(map(repr, unfit[:20]))}{' ...' * (len(unfit) > 20)}"
        )
    with writing_text(path) as stream:
        for word, parses, _ in entries:
            if _suits_morfessor(word):
                print(word, ", ".join(dict.fromkeys(" ".join(parse.morphs) for parse in parses)), file=stream)


def _suits_morfessor(word: str) -> bool:
    return word.split() == [word] and "," not in word and not word.startswith("#")
