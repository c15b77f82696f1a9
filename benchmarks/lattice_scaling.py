"""How the lattice's training time and memory grow with the lexicon: python -m benchmarks.lattice_scaling"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from random import Random

from spacy_morphseg import train

from .common import table, timed

SIZES = (50_000, 500_000)


def generated_lexicon(size):
    rng = Random(0)

    def morphs(count, shortest, longest):
        letters = "abcdefghijklmnoprstuvz"
        return ["".join(rng.choices(letters, k=rng.randint(shortest, longest))) for _ in range(count)]

    prefixes, roots, suffixes = morphs(20, 2, 3), morphs(size // 8, 3, 7), morphs(80, 1, 3)
    lexicon = {}
    while len(lexicon) < size:
        before, after = rng.sample(prefixes, rng.randint(0, 1)), rng.sample(suffixes, rng.randint(0, 3))
        parts = (*before, rng.choice(roots), *after)
        lexicon["".join(parts)] = parts
    return lexicon


def measure(size):
    train(generated_lexicon(100))  # compiles the kernels, or loads them
    _, seconds = timed(train, generated_lexicon(size), clock=time.process_time)
    return f"{size:,}", f"{seconds:.1f}", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        print(table(["Words", "CPU seconds", "Peak MB of the process"], pool.map(measure, SIZES)))
