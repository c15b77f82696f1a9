import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import MorphsegError
from .arguments import Encoding, Language, Letters, LexiconFormat


def suggest(
    lexicons: Annotated[
        list[Path] | None, Argument(help="The words labelled so far: a lexicon, and corrected sheets.")
    ] = None,
    words: Annotated[str | None, Option(help="A word list, or wordfreq:LANG, to choose from.")] = None,
    text: Annotated[Path | None, Option(help="Raw text to choose from.")] = None,
    model: Annotated[
        str | None, Option("--model", "-m", help="The model that guesses. By default, one is trained.")
    ] = None,
    n: Annotated[int, Option("--number", "-n", min=1, help="How many rows to list.")] = 100,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A new .xlsx, .csv or .tsv file. By default suggested.xlsx."),
    ] = None,
    mistakes: Annotated[
        bool, Option("--mistakes", help="List the lexicon's own doubtful rows, in place of new words.")
    ] = False,
    language: Language = None,
    letters: Letters = "",
    seed: Annotated[int, Option(min=0, help="For training and cross-validation.")] = 0,
    format: LexiconFormat = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a sheet of the words most worth labelling next, or list a lexicon's likely mistakes."""
    from ..data.lexicon import read_entries
    from ..data.sheets import guard_cell
    from ..display import printable
    from ..workflows import checking, suggesting

    lexicon = read_entries(lexicons, format=format, encoding=encoding) if lexicons else None
    if not mistakes:
        output = output or Path("suggested.xlsx")
        found = suggesting.suggest(
            lexicon,
            words=words,
            text=text,
            model=model,
            n=n,
            output=output,
            language=language,
            letters=letters,
            seed=seed,
            encoding=encoding,
        )
        print(f"Saved {len(found)} words in {output}. Once corrected, it is a lexicon.", file=sys.stderr)
        return

    if not lexicon or model is not None:
        raise MorphsegError(
            "--mistakes trains its own models on a lexicon. Name the lexicon, and no --model."
        )
    if output is not None:
        suggesting.check_sheet_output(output)
    training = {"words": words, "text": text, "language": language, "letters": letters, "encoding": encoding}
    header: list[Any] = ["word", "morphs", "confidence", "expected", "unlike"]
    rows: list[list[Any]] = [
        [
            one.word,
            " ".join(one.morphs),
            one.confidence,
            " ".join(one.expected),
            " ".join(one.unlike),
        ]
        for one in checking.find_mistakes(lexicon, n, seed=seed, **training)
    ]
    if output is None:
        print(
            "\n".join(printable("\t".join(str(guard_cell(cell)) for cell in row)) for row in [header, *rows])
        )
    else:
        suggesting.write_new_sheet(output, header, rows)
        print(f"Saved {len(rows)} rows in {output}.", file=sys.stderr)
