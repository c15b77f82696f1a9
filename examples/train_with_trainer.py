"""Train a Bi-LSTM on a lexicon with a plain `transformers.Trainer`, then use it in spaCy.

`train(lexicon, backend="bilstm")` does the same in one line, with a tuned recipe.
"""

from pathlib import Path

import spacy
from transformers import DataCollatorForTokenClassification, Trainer, TrainingArguments, set_seed

from spacy_morphseg import evaluate, load_lexicon
from spacy_morphseg.hf import MorphsegConfig, MorphsegForTokenClassification, make_tokenizer, to_segmenter

DATA = Path(__file__).parent / "data"

lexicon = load_lexicon(DATA / "lexicon.tsv")  # a Dataset, with a label for each letter: L or B
tokenizer = make_tokenizer(lexicon["word"], language="en")

set_seed(0)
config = MorphsegConfig(network="bilstm", language="en", vocab_size=len(tokenizer), hidden_size=48)
model = MorphsegForTokenClassification(config)

Trainer(
    model,
    TrainingArguments(
        "checkpoints",
        max_steps=200,
        per_device_train_batch_size=32,
        learning_rate=1e-2,  # the stock rate is for fine-tuning large models
        save_strategy="no",
        use_cpu=True,
    ),
    data_collator=DataCollatorForTokenClassification(tokenizer),
    train_dataset=lexicon.map(lambda rows: tokenizer(rows["word"]), batched=True),
    processing_class=tokenizer,
).train()

segmenter = to_segmenter(model, tokenizer, lexicon)
print("Boundary F on dev:", evaluate(segmenter, DATA / "dev.tsv")["boundary_f"])
segmenter.save_pretrained("bilstm-en")

nlp = spacy.blank("en")
nlp.add_pipe("morphseg", config={"model": "bilstm-en"})
for token in nlp("The painters worked tirelessly"):
    print(token.text, token._.morphs)
