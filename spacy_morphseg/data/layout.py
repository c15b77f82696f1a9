"""Deciding, once per file, which cells hold the word and its analysis.

Named headers win. Otherwise the reading whose morphs spell the most words wins, if it cuts something.
Failing that, the file is canonical if it says so, or holds analyses alone, or is refused.
"""

from collections.abc import Iterator, Sequence

from ..errors import MorphsegError
from .alone import read_alone
from .counts import count_reader, is_number
from .headers import Headed, split_header
from .notation import Sigmorphon
from .readings import Reading, readings
from .rows import CANONICAL_CURE, SPELT_SHARE, Kind, Row, Source
from .schema import Parse
from .tables import Cells, Table, cell, main_table
from .tags import named_type

# A sample may be unlucky, so it is held to less than the whole file will be.
_SAMPLED_SHARE = 0.8
_FORCED_KINDS = {"surface": Kind.SURFACE, "canonical": Kind.CANONICAL}


def read_table(tables: Sequence[Table], format: str | None = None, need_cuts: bool = True) -> Source:
    """The rows of a file, given the tables that it can be split into."""
    main = split_header(main_table(tables))
    if not main.sample:
        raise MorphsegError(f"{main.table.name} has no rows. A lexicon has lines like `cats<TAB>cat s`.")
    if format == "analysis":
        return read_alone(main, forced=True)
    forced = _FORCED_KINDS.get(format or "")
    named = main.analysis_columns
    is_canonical = forced is Kind.CANONICAL or (named and named == main.columns("canonical"))

    others = [] if named else [split_header(table) for table in tables if table is not main.table]
    if not is_canonical and (found := _best_spelling([main, *others], need_cuts and not (named or forced))):
        headed, reading = found
    elif loose := _loose_reading(main, told=bool(named or forced)):
        headed, reading = main, loose
    else:
        return read_alone(main)

    if is_canonical or isinstance(reading.notation, Sigmorphon):
        kind = Kind.CANONICAL
    else:
        kind = Kind.NAMED if named else Kind.GUESSED
    return Source(headed.table.name, _rows(headed, reading), forced or kind)


def _readings(headed: Headed) -> list[Reading]:
    words, spaced = headed.columns("word"), headed.table.delimiter == " "
    return list(readings(headed.sample, words, headed.analysis_columns, spaced=spaced))


def _best_spelling(candidates: list[Headed], need_cuts: bool) -> tuple[Headed, Reading] | None:
    best: tuple[Headed, list[Reading]] | None = None
    for headed in candidates:
        fits = [
            reading
            for reading in _readings(headed)
            if reading.share >= _SAMPLED_SHARE
            and (reading.cuts_something or not need_cuts)
            and (headed.header or 2 * len(reading.pairs) >= len(headed.sample))
        ]
        fits.sort(key=lambda reading: (-len(reading.spelt), not reading.cuts_something))
        if fits and (best is None or len(fits[0].spelt) > len(best[1][0].spelt)):
            best = headed, fits
            if fits[0].share == 1 and len(fits[0].pairs) >= SPELT_SHARE * len(headed.sample):
                break
    if best is None:
        return None
    headed, (reading, *rivals) = best
    for rival in rivals:
        is_complete = len(rival.spelt) >= SPELT_SHARE * len(reading.pairs) and rival.cuts_something
        if is_complete and (example := reading.disagreement(rival)):
            raise MorphsegError(
                f"{headed.table.name} can be read in two ways: column {reading.start + 1} gives "
                f"{' '.join(example[0])!r}, and column {rival.start + 1} gives {' '.join(example[1])!r}. "
                "Add a header that names one column `word` and one `morphs`."
            )
    return headed, reading


def _loose_reading(headed: Headed, told: bool) -> Reading | None:
    """The columns of a file whose morphs need not spell the word. None if it has no word column."""
    sample, spaced = headed.sample, headed.table.delimiter == " "
    texts = [at for at in range(max(map(len, sample))) if _is_text(sample, at)]
    words, starts = headed.columns("word"), headed.analysis_columns
    alike = [
        r for r in readings(sample, words, starts, spaced=spaced) if r.word in texts and r.start in texts
    ]
    columns = [(reading.word, reading.start) for reading in alike]
    marked = [at for at in texts if not spaced and any(" @@" in cell(cells, at) for cells in sample)]
    if not columns and (words or not starts) and (told or marked):
        word = (words or texts or [0])[0]
        columns = [(word, at) for at in starts or marked or texts if at != word][:1]
    candidates = [
        Reading(word, start, None if spaced else headed.span_end(start), sample)
        for word, start in dict.fromkeys(columns)
    ]
    candidates = [reading for reading in candidates if 2 * len(reading.pairs) >= len(sample) or told]
    if not candidates:
        return None
    best = max(candidates, key=_promise)
    if told or isinstance(best.notation, Sigmorphon) or best.share < SPELT_SHARE:
        return best
    raise MorphsegError(
        f"{headed.table.name} cuts no word, so it may be a word list. If it is a lexicon, add the header "
        f"`word<TAB>morphs` or pass format='surface'. {CANONICAL_CURE}"
    )


def _promise(reading: Reading) -> tuple[bool, bool, int]:
    pairs = reading.pairs.values()
    is_cut = sum(len(parse.morphs) > 1 for pair in pairs for parse in reading.notation.read(*pair)[:1])
    return isinstance(reading.notation, Sigmorphon), is_cut > len(pairs) / 10, len(reading.spelt)


def _is_text(sample: Sequence[Cells], column: int) -> bool:
    filled = [text for cells in sample if (text := cell(cells, column))]
    return sum(map(is_number, filled)) < len(filled) / 2


def _rows(headed: Headed, reading: Reading) -> Iterator[Row]:
    alternatives = _alternative_columns(headed, reading)
    counts, types = (next(iter(headed.columns(role)), None) for role in ("count", "types"))
    read_count = count_reader(cell(cells, counts) for cells in headed.sample)
    read = reading.notation.read
    for number, cells in headed.rows():
        word = cell(cells, reading.word)
        parses = read(word, reading.text(cells))
        if types is not None and parses:
            parses[0] = _with_types(parses[0], cell(cells, types))
        for column in alternatives:
            parses += read(word, cell(cells, column))
        yield (
            number,
            word or " ".join(cells) * (not parses),
            parses,
            None if counts is None else read_count(cell(cells, counts)),
        )


def _alternative_columns(headed: Headed, reading: Reading) -> list[int]:
    """Further columns of analyses: named so, or without a header, filled for just some of the words."""
    if headed.analysis_columns or reading.stop != reading.start + 1:
        return headed.columns("alternatives")
    later = range(reading.start + 1, max(map(len, headed.sample)))
    others = [Reading(reading.word, at, at + 1, headed.sample) for at in later if at != reading.word]
    return [other.start for other in others if other.share >= SPELT_SHARE and other.cuts_something]


def _with_types(parse: Parse, text: str) -> Parse:
    types = tuple(named_type(name) or "" for name in text.replace("-", " ").replace("+", " ").split())
    return parse._replace(types=types) if all(types) and len(types) == len(parse.morphs) else parse
