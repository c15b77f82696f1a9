"""Train a model, push it to a private repo on the Hugging Face Hub, and use it from there.

Log in with `hf auth login`, then: python examples/share_on_the_hub.py USER/REPO
"""

import sys
from pathlib import Path

import spacy

from spacy_morphseg import train

DATA = Path(__file__).parent / "data"

if len(sys.argv) != 2:
    sys.exit(__doc__)
repo = sys.argv[1]

segmenter = train(DATA / "lexicon.tsv", dev=DATA / "dev.tsv", language="en")
segmenter.card.licence = "MIT"
commit = segmenter.push_to_hub(repo)

nlp = spacy.blank("en")
nlp.add_pipe("morphseg", config={"model": repo, "revision": commit})
print(nlp("teachers")._.morphs)
