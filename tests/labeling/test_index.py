import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphseg.labeling.index import Index, rank_in, ranked_filter

keys = st.lists(st.integers(0, 2**32 - 1) | st.sampled_from([0, 1, 2**32 - 1]))


@given(keys, keys)
def test_an_index_finds_the_first_place_of_each_key(stored, others):
    stored, wanted = sorted(stored), stored + others
    places = Index.of(np.array(stored, np.uint32)).find(np.array(wanted, np.uint32))
    assert places.tolist() == [stored.index(key) if key in stored else -1 for key in wanted]


def test_a_filter_never_lowers_a_rank_and_seldom_raises_one():
    rng = np.random.default_rng(0)
    hashes, ranks = rng.integers(2**64, size=20_000, dtype=np.uint64), rng.integers(4, size=20_000)
    found = rank_in(ranked_filter(hashes, ranks, bits_each=12), hashes[None])[0]
    assert (found >= ranks).all()
    assert np.mean(found > ranks) < 0.02
