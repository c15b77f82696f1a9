# A one-way GRU tagger. These are the defaults, which docs/neural.md explains.
# morphseg train LEXICON -o FOLDER --config hf_configs/gru.yaml
backend: gru

embedding_size: 48
hidden_size: 128
num_hidden_layers: 2
lookahead: 4

dropout: 0.2
letter_dropout: 0.02
spelling_weight: 0.2
splicing: 0.7

max_steps: null  # 30 times the square root of the number of words
batch_size: null  # 32, 64 or 128, by the number of words
learning_rate: null  # 0.008, and a quarter of that in fine-tuning
weight_decay: 0.05
patience: 5

# Any stock TrainingArguments, such as {output_dir: checkpoints, lr_scheduler_type: cosine}
training_args: {}
