"""Two rounds of a linguist's loop. A finished lexicon stands in for the linguist."""

import tempfile
from pathlib import Path

from spacy_morphseg import evaluate, find_mistakes, load_lexicon, suggest, train

DATA = Path(__file__).parent / "data"

answers = {row["word"]: row["morphs"] for row in load_lexicon(DATA / "lexicon.tsv")}
lexicon = dict(list(answers.items())[:20])

with tempfile.TemporaryDirectory() as folder:
    for number in (1, 2):
        sheet = Path(folder, f"round-{number}.xlsx")
        suggest(lexicon, words=list(answers), n=25, output=sheet)
        # Here the linguist would open the sheet, and correct its second column.
        guesses = {row["word"]: row["morphs"] for row in load_lexicon(sheet)}
        lexicon |= {word: answers[word] for word in guesses}
        corrected = sum(guesses[word] != answers[word] for word in guesses)
        accuracy = evaluate(train(lexicon), DATA / "dev.tsv")["word_accuracy"]
        print(f"Round {number}: {corrected} of {len(guesses)} guesses corrected, word accuracy {accuracy}")

for mistake in find_mistakes(answers | {"teaching": ["teac", "hing"]}, n=3):
    print(f"{'+'.join(mistake.morphs)} may be {'+'.join(mistake.expected)}")
