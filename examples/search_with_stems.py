"""Search by stems and by the parts of compounds: with an index, and with scikit-learn's TfidfVectorizer."""

from collections import defaultdict

from sklearn.feature_extraction.text import TfidfVectorizer

from spacy_morphseg import Segmenter

DOCUMENTS = [
    "The teachers were unhappy with the new timetable.",
    "Painters repainted the lighthouse.",
    "She played football in the rain.",
]
segmenter = Segmenter.from_pretrained("en")


def terms(text):
    """The stem of each word, and the canonical form of each of its roots."""
    found = []
    for analysis in segmenter.analyze(segmenter.tokenize(text)):
        roots = [form for form, kind in zip(analysis.forms, analysis.types, strict=True) if kind == "root"]
        if roots:
            found += dict.fromkeys([analysis.stem.lower(), *roots])
    return found


index = defaultdict(set)
for number, document in enumerate(DOCUMENTS):
    for term in terms(document):
        index[term].add(number)

for query in ("teaching", "houses", "happiness"):
    hits = {number for term in terms(query) for number in index[term]}
    print(query, "->", [DOCUMENTS[number] for number in sorted(hits)])

vectorizer = TfidfVectorizer(analyzer=terms)
matrix = vectorizer.fit_transform(DOCUMENTS)
similarities = (matrix @ vectorizer.transform(["painting"]).T).toarray()
print("painting ->", DOCUMENTS[similarities.argmax()])
