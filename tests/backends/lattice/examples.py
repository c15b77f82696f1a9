from spacy_morphseg.backends.base import Examples
from spacy_morphseg.data.schema import cut_positions
from spacy_morphseg.text.batch import Words


def examples_of(lexicon):
    return Examples(Words.of(list(lexicon)), [[cut_positions(morphs)] for morphs in lexicon.values()])
