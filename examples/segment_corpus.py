"""Add morphs to a corpus with `datasets` or, given --ray ADDRESS, on a Ray cluster that is running."""

import argparse
from pathlib import Path

from datasets import Dataset

from spacy_morphseg import BatchSegmenter

DATA = Path(__file__).parent / "data"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ray", metavar="ADDRESS", help="Such as auto, or host:6379.")
    address = parser.parse_args().ray

    lines = (DATA / "text.txt").read_text("utf-8").splitlines()
    add_morphs = BatchSegmenter("en", "text", fields=["morphs", "stem"])

    if address is None:
        corpus = Dataset.from_dict({"text": lines})
        print(corpus.map(add_morphs, batched=True, num_proc=2)[0])
        print(next(iter(corpus.to_iterable_dataset().map(add_morphs, batched=True))))
    else:
        import ray

        ray.init(address=address)
        corpus = ray.data.from_items([{"text": line} for line in lines])
        print(corpus.map_batches(add_morphs, batch_format="pyarrow", batch_size=1000).take(1))
