"""The five networks. Each maps embedded letters to two logits per letter, for L and B."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor, nn

from .layers import AttentionLstm, Dropout, Encoder, LstmState

if TYPE_CHECKING:
    from .configuration import MorphsegConfig


class Outputs(NamedTuple):
    logits: Tensor
    # The first layer's states, which have read the word only up to each letter, or back to it.
    forwards: Tensor
    backwards: Tensor | None = None


class OneWayTagger(nn.Module):
    """An LSTM or GRU that labels each letter once it has read `lookahead` more."""

    def __init__(self, layer: type[nn.RNNBase], config: "MorphsegConfig") -> None:
        super().__init__()
        inputs = [config.embedding_size] + [config.hidden_size] * (config.num_hidden_layers - 1)
        self.lookahead = config.lookahead
        self.layers = nn.ModuleList(layer(size, config.hidden_size, batch_first=True) for size in inputs)
        self.dropout = Dropout(config.dropout)
        self.classifier = nn.Linear(config.hidden_size, 2)

    def forward(self, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Outputs:
        first = states = self.layers[0](nn.functional.pad(letters, (0, 0, 0, self.lookahead)))[0]
        for layer in self.layers[1:]:
            states = layer(self.dropout(states))[0]
        return Outputs(self.classifier(self.dropout(states[:, self.lookahead :])), first[:, : mask.shape[1]])


class BiLstmTagger(nn.Module):
    def __init__(self, config: "MorphsegConfig") -> None:
        super().__init__()
        self.encoder = Encoder(config)
        self.classifier = nn.Linear(self.encoder.width, 2)

    def forward(self, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Outputs:
        encoded, first_layer = self.encoder(letters, mask)
        return Outputs(self.label(encoded, letters, mask, labels), *first_layer)

    def label(self, encoded: Tensor, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Tensor:
        return self.classifier(encoded)


class AttentionTagger(BiLstmTagger):
    """The outputs of the Bi-LSTM and of an attention LSTM over it, added."""

    def __init__(self, config: "MorphsegConfig") -> None:
        super().__init__(config)
        self.attention = AttentionLstm(self.encoder.width, config)

    def label(self, encoded: Tensor, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Tensor:
        return self.classifier(encoded + self.attention(encoded, encoded, mask)[0])


class EncoderDecoder(BiLstmTagger):
    """Writes the word again with boundary marks.

    Each step writes the next letter, with a mark in front of it (B) or without (L), so the decoder cannot
    change a word. It reads what it wrote last and the encoder's state for the letter that is due.
    """

    def __init__(self, config: "MorphsegConfig") -> None:
        super().__init__(config)
        self.marks = nn.Embedding(2, config.embedding_size)
        self.decoder = AttentionLstm(config.embedding_size + self.encoder.width, config)

    def label(self, encoded: Tensor, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Tensor:
        """With `labels`, the decoder is fed the right marks. Without, it is fed its own best ones."""
        last_letters = nn.functional.pad(letters, (0, 0, 1, -1))

        def decode(steps: slice, last_marks: Tensor, state: LstmState | None) -> tuple[Tensor, LstmState]:
            written = last_letters[:, steps] + self.marks(last_marks)
            outputs, state = self.decoder(torch.cat([written, encoded[:, steps]], -1), encoded, mask, state)
            return self.classifier(encoded[:, steps] + outputs), state

        if labels is not None:
            return decode(slice(None), nn.functional.pad(labels.clamp(min=0), (1, -1)), None)[0]
        logits, marks, state = [], torch.zeros_like(mask[:, :1], dtype=torch.long), None
        for at in range(mask.shape[1]):
            step_logits, state = decode(slice(at, at + 1), marks, state)
            marks = step_logits.argmax(-1)
            logits.append(step_logits)
        return torch.cat(logits, 1)


NETWORKS: dict[str, Callable[["MorphsegConfig"], nn.Module]] = {
    "bilstm": BiLstmTagger,
    "bilstm-attention": AttentionTagger,
    "lstm": partial(OneWayTagger, nn.LSTM),
    "gru": partial(OneWayTagger, nn.GRU),
    "seq2seq": EncoderDecoder,
}
