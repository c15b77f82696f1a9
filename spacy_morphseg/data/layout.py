"""Deciding, once per file, which cells hold the word and its analysis.

Named headers win. Otherwise the reading whose morphs spell the most words wins, if it cuts something.
Failing that, the file is canonical if it says so, or holds analyses alone, or is refused.
"""

from collections.abc import Sequence

from ..errors import MorphsegError
from .alone import read_alone, shows_analyses_alone
from .columns import Columns
from .counts import is_number
from .headers import Headed, split_header
from .notation import Labels, Sigmorphon
from .own_tables import own_rows
from .readings import Reading, alike_columns, spelling_readings
from .rows import CANONICAL_CURE, SPELT_SHARE, Kind, Source, forced_kind
from .sheets import LEXICON_HEADER
from .tables import Table, filled_columns, main_table, most

# A sample may be unlucky, so it is held to less than the whole file will be.
_SAMPLED_SHARE = 0.8
_SIZEABLE = 10


def read_table(tables: Sequence[Table], format: str | None = None, need_cuts: bool = True) -> Source:
    """The rows of a file, given the tables that it can be split into."""
    main, *others = _candidates(tables)
    name, named, forced = main.table.name, main.analysis_columns, forced_kind(format)
    if not main.sample:
        raise MorphsegError(f"{name} has no rows. A lexicon has lines like `cats<TAB>cat s`.")
    if format == "analysis":
        return read_alone(main, forced=True)
    if main.header[: len(LEXICON_HEADER)] == LEXICON_HEADER:
        return Source(name, own_rows(main), forced or Kind.NAMED)

    is_told = bool(named or forced)
    is_canonical = forced is Kind.CANONICAL or (named and named == main.columns("canonical"))
    columns = None if is_canonical else _best_spelling([main, *others], need_cuts and not is_told)
    if columns is None and (is_told or not shows_analyses_alone(main)):
        columns = _loose_columns(main, is_told)
    if columns is None:
        return read_alone(main)

    if is_canonical or isinstance(columns.reading.notation, Sigmorphon):
        kind = Kind.CANONICAL
    elif named and main.columns("word") and not isinstance(columns.reading.notation, Labels):
        kind = Kind.NAMED
    else:
        kind = Kind.GUESSED
    return Source(name, columns, forced or kind)


def _candidates(tables: Sequence[Table]) -> list[Headed]:
    """The tables with their headers, the likeliest first. One that names its analysis stands alone."""
    main = main_table(tables)
    found = [split_header(table) for table in sorted(tables, key=lambda table: table is not main)]
    # A space or a | also stands in titles, and in the one name `Word segmentation`.
    named = [
        headed
        for headed in found
        if headed.analysis_columns and (headed.table is main or headed.table.delimiter not in (" ", "|"))
    ]
    return [max(named, key=lambda headed: len(headed.header))] if named else found


def _best_spelling(candidates: list[Headed], need_cuts: bool) -> Columns | None:
    best: tuple[Headed, list[Reading]] | None = None
    for headed in candidates:
        fits = _fits(headed, need_cuts)
        if fits and (best is None or len(fits[0].spelt) > len(best[1][0].spelt)):
            best = headed, fits
            if len(fits[0].spelt) >= SPELT_SHARE * len(headed.sample) and fits[0].share == 1:
                break
    if best is None:
        return None
    headed, (reading, *rivals) = best
    for rival in rivals:
        is_complete = len(rival.spelt) >= SPELT_SHARE * len(reading.pairs) and rival.cuts_something
        is_alternative = rival.span.start > reading.span.start and reading.span.stop is None
        if is_complete and not is_alternative and (example := reading.disagreement(rival)):
            raise MorphsegError(
                f"{headed.table.name} can be read in two ways: column {reading.span.start + 1} gives "
                f"{' '.join(example[0])!r}, and column {rival.span.start + 1} gives "
                f"{' '.join(example[1])!r}. Add a header that names one column `word` and one `morphs`."
            )
    return Columns(headed, reading)


def _fits(headed: Headed, need_cuts: bool) -> list[Reading]:
    """The readings that spell nearly all the words, the best first."""
    words, starts = headed.columns("word"), headed.analysis_columns
    if not alike_columns(headed.sample, words, starts):
        # A column named `Analysis` may hold N.PL. Then another has to prove itself.
        starts, need_cuts = [], need_cuts or bool(starts)
    fits = [
        reading
        for reading in spelling_readings(headed.sample, words, starts, spaced=headed.table.delimiter == " ")
        if reading.share >= _SAMPLED_SHARE
        and (reading.cuts_something or not need_cuts)
        and (headed.header or _covers_most_rows(reading))
    ]
    return sorted(fits, key=lambda reading: (-len(reading.spelt), not reading.cuts_something))


def _covers_most_rows(reading: Reading) -> bool:
    """In a lexicon of some size, the words that still wait for an analysis do not count."""
    is_sizeable = len(reading.pairs) >= _SIZEABLE
    return 2 * len(reading.pairs) >= sum(len(cells) > 1 or not is_sizeable for cells in reading.sample)


def _loose_columns(headed: Headed, is_told: bool) -> Columns | None:
    """The columns of a file whose morphs need not spell the word. None if it has no word column."""
    sample, words, starts = headed.sample, headed.columns("word"), headed.analysis_columns
    filled = filled_columns(sample)
    texts = [at for at, column in enumerate(filled) if most(not is_number(text) for text in column)]
    marked = [at for at in texts if any(" @@" in text for text in filled[at])]
    pairs = [pair for pair in alike_columns(sample, headed.word_columns, starts) if set(pair) <= set(texts)]
    if not pairs and (words or not starts) and (is_told or marked):
        word = (words or texts or [0])[0]
        pairs = [(word, at) for at in starts or marked or texts if at != word][:1]
    readings = [Reading(word, headed.span_from(start), sample) for word, start in pairs]
    readings = [reading for reading in readings if is_told or 2 * len(reading.pairs) >= len(sample)]
    if not readings:
        return None
    best = max(readings, key=_promise)
    if is_told or isinstance(best.notation, Sigmorphon) or best.share < SPELT_SHARE:
        return Columns(headed, best)
    raise MorphsegError(
        f"{headed.table.name} cuts no word, so it may be a word list. If it is a lexicon, add the header "
        f"`word<TAB>morphs` or pass format='surface'. {CANONICAL_CURE}"
    )


def _promise(reading: Reading) -> tuple[bool, bool, int]:
    pairs = reading.pairs.values()
    is_cut = sum(len(parse.morphs) > 1 for pair in pairs for parse in reading.notation.read(*pair)[:1])
    return isinstance(reading.notation, Sigmorphon), is_cut > len(pairs) / 10, len(reading.spelt)
