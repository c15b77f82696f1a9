"""Marked text in the terminal, and an error report as an HTML page."""

from pathlib import Path

import rich

from spacy_morphseg import Segmenter, show

DATA = Path(__file__).parent / "data"

segmenter = Segmenter.from_pretrained("en")
rich.print(show("Her unhappiness lasted until the painters had finished.", segmenter))

show(model=segmenter, gold=DATA / "dev.tsv").save("errors.html")
print("Open errors.html in a browser.")
