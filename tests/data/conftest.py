import warnings

import pytest

from spacy_morphseg import MorphsegWarning


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes as a file, or rows of cells as a workbook."""

    def save(content, name="lexicon.txt"):
        path = tmp_path / name
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            return path
        import openpyxl

        book = openpyxl.Workbook()
        for title, rows in content.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(path)
        return path

    return save


@pytest.fixture
def notes():
    """Collects what is said about a file, for a test to join and look at."""
    with warnings.catch_warnings():
        said = []
        warnings.simplefilter("always", MorphsegWarning)
        warnings.showwarning = lambda message, *_, **__: said.append(str(message))
        yield said
