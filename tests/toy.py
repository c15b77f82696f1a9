"""A small made-up language, regular enough for every backend to learn in a moment."""

import random

PREFIXES = ["un", "re"]
SUFFIXES = ["lar", "ing", "ed", "ness", "ful"]


def make_roots(count, seed=0):
    rng = random.Random(seed)
    roots = {}
    while len(roots) < count:
        pattern = rng.choice(["cvc", "cvcvc", "cvcc"])
        roots["".join(rng.choice("bkmptvz" if slot == "c" else "aoy") for slot in pattern)] = None
    return list(roots)


def make_lexicon(size, seed=0):
    """`size` words, each mapped to its morphs. Each root has about eight words."""
    rng = random.Random(seed)
    roots = make_roots(max(size // 8, 4), seed)
    lexicon = {root: (root,) for root in roots}
    while len(lexicon) < size:
        prefixes = [rng.choice(PREFIXES)] if rng.random() < 0.3 else []
        morphs = (*prefixes, rng.choice(roots), *rng.sample(SUFFIXES, rng.choice([1, 1, 2])))
        lexicon["".join(morphs)] = morphs
    rows = list(lexicon.items())
    rng.shuffle(rows)
    return dict(rows)


def make_vectors(lexicon, dimensions=32, seed=0):
    """gensim vectors in which the words of one root lie close together."""
    import numpy as np
    from gensim.models import KeyedVectors

    rng = np.random.default_rng(seed)
    centres = {}
    rows = []
    for morphs in lexicon.values():
        root = next(morph for morph in morphs if morph not in PREFIXES)
        centre = centres.setdefault(root, rng.normal(size=dimensions))
        rows.append(centre + 0.4 * rng.normal(size=dimensions))
    vectors = KeyedVectors(dimensions)
    vectors.add_vectors(list(lexicon), np.array(rows, np.float32))
    return vectors


def write_lexicon(path, lexicon):
    path.write_text("".join(f"{word}\t{' '.join(morphs)}\n" for word, morphs in lexicon.items()), "utf-8")
    return path


def train_quickly(name, lexicon, vectors):
    from spacy_morphseg import train
    from spacy_morphseg.backends.base import backend_class

    kind = backend_class(name)
    quick = {"max_steps": 12, "hidden_size": 16}
    options = {option: quick[option] for option in quick.keys() & kind.Options.__dataclass_fields__}
    return train(lexicon, backend=name, vectors=vectors if "vectors" in kind.needs else None, **options)
