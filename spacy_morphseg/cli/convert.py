import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import MorphsegError
from .arguments import Encoding, LexiconFormat

_TARGET_OF = {".tsv": "tsv", ".csv": "csv", ".xlsx": "xlsx", ".jsonl": "jsonl", ".spacy": "docbin"}


def convert(
    lexicon: Annotated[Path, Argument(help="Segmented words, in any form that morphseg reads.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder or file to write.")],
    to: Annotated[
        Literal["dataset", "docbin", "tsv", "csv", "xlsx", "jsonl", "morfessor"] | None,
        Option(help="By default dataset, unless the output ends in .spacy, .tsv, .csv, .xlsx or .jsonl."),
    ] = None,
    format: LexiconFormat = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a lexicon for datasets, spaCy, Morfessor or a spreadsheet."""
    from ..data import writing
    from ..data.files import content_suffix
    from ..data.lexicon import load_lexicon, read_entries
    from ..files import check_output

    target = to or _TARGET_OF.get(content_suffix(output), "dataset")
    check_output(output, lexicon, *(lexicon.rglob("*") if lexicon.is_dir() else ()))
    if target == "dataset":
        from ..data.dataset_folder import check_replaceable, write_folder

        check_replaceable(output)
        rows = load_lexicon(lexicon, format=format, encoding=encoding)
        write_folder(rows, output)
    else:
        _check_file_output(output.expanduser(), target)
        rows = read_entries(lexicon, format=format, encoding=encoding)
        if target == "docbin":
            from ..pipeline.gold import write_docbin

            write_docbin(rows, output)
        elif target == "morfessor":
            writing.write_morfessor(rows, output)
        elif target == "jsonl":
            writing.write_jsonl(rows, output)
        else:
            writing.write_table(rows, output, target)
    print(f"Wrote {output}, from a lexicon of {len(rows):,} words.", file=sys.stderr)


def _check_file_output(output: Path, target: str) -> None:
    if output.exists() and not output.is_file():
        raise MorphsegError(f"{output} exists and is not a file, so it is left alone. Name a file.")
    if (target == "xlsx") != (".xlsx" in output.name.lower()) or output.stem.lower().endswith(".xlsx"):
        raise MorphsegError(f"{output} would not open again: a workbook, and nothing else, ends in .xlsx.")
