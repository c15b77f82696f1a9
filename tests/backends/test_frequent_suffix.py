from spacy_morphseg import train

WORDS = ["walking", "talking", "sing", "jumping", "cats", "dogs", "hats", "pens", "cups"]


def test_the_longest_frequent_ending_goes_first_until_none_fits():
    model = train(words=WORDS, backend="frequent-suffix", suffixes=4)
    found = model.segment(["meetings", "sings", "tables", "table"])
    assert found == [("meet", "ing", "s"), ("sin", "g", "s"), ("table", "s"), ("table",)]


def test_the_options_bound_suffix_and_root():
    model = train(words=WORDS, backend="frequent-suffix", suffixes=3, longest_suffix=2, shortest_root=4)
    assert model.segment(["meeting", "cats"]) == [("meeti", "ng"), ("cats",)]
