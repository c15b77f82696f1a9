"""A semi-Markov CRF: the default supervised backend."""
