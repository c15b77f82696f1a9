"""The five networks. Each maps embedded letters to two logits per letter, for L and B.

Tensors are (word, letter, feature), padded on the right. `mask` marks the letters, and padding is zero.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

if TYPE_CHECKING:
    from .configuration import MorphsegConfig

LstmState = tuple[Tensor, Tensor]


class Encoder(nn.Module):
    """A Bi-LSTM. Its backward half reads each word mirrored, so padding comes last and needs no packing."""

    def __init__(self, config: "MorphsegConfig") -> None:
        super().__init__()
        self.width = 2 * config.hidden_size
        inputs = [config.embedding_size] + [self.width] * (config.num_hidden_layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, config.hidden_size, batch_first=True) for size in inputs)
        self.backwards = nn.ModuleList(nn.LSTM(size, config.hidden_size, batch_first=True) for size in inputs)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        places = torch.arange(mask.numel(), device=mask.device).view(mask.shape)
        first, last = places[:, :1], places[:, :1] + mask.sum(1, keepdim=True) - 1
        opposite = torch.where(mask, first + last - places, places).flatten()

        def mirrored(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, opposite).view(tensor.shape)

        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            halves = forwards(states)[0], mirrored(backwards(mirrored(states))[0])
            states = self.dropout(torch.cat(halves, -1))
        return states


class AttentionLstm(nn.Module):
    """An LSTM that, at each step, attends to the encoder's states for the whole word."""

    def __init__(self, input_size: int, config: "MorphsegConfig") -> None:
        super().__init__()
        size = config.hidden_size
        self.lstm = nn.LSTM(input_size, size, batch_first=True)
        self.query = nn.Linear(size, 2 * size, bias=False)
        self.output = nn.Linear(3 * size, 2 * size)
        self.dropout = nn.Dropout(config.dropout)

    def forward(
        self, inputs: Tensor, encoded: Tensor, mask: Tensor, state: LstmState | None = None
    ) -> tuple[Tensor, LstmState]:
        steps, state = self.lstm(inputs, state)
        scores = self.query(steps) @ encoded.mT / encoded.shape[-1] ** 0.5
        weights = scores.masked_fill(~mask[:, None], torch.finfo(scores.dtype).min).softmax(-1)
        return self.dropout(self.output(torch.cat([steps, weights @ encoded], -1)).tanh()), state


class OneWayTagger(nn.Module):
    """An LSTM or GRU that labels each letter once it has read `lookahead` more."""

    def __init__(self, layer: type[nn.RNNBase], config: "MorphsegConfig") -> None:
        super().__init__()
        inputs = [config.embedding_size] + [config.hidden_size] * (config.num_hidden_layers - 1)
        self.lookahead = config.lookahead
        self.layers = nn.ModuleList(layer(size, config.hidden_size, batch_first=True) for size in inputs)
        self.dropout = nn.Dropout(config.dropout)
        self.classifier = nn.Linear(config.hidden_size, 2)

    def forward(self, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Tensor:
        states = nn.functional.pad(letters, (0, 0, 0, self.lookahead))
        for layer in self.layers:
            states = self.dropout(layer(states)[0])
        return self.classifier(states[:, self.lookahead :])


class BiLstmTagger(nn.Module):
    def __init__(self, config: "MorphsegConfig") -> None:
        super().__init__()
        self.encoder = Encoder(config)
        self.classifier = nn.Linear(self.encoder.width, 2)

    def forward(self, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Tensor:
        return self.classifier(self.encoder(letters, mask))


class AttentionTagger(BiLstmTagger):
    """The outputs of the Bi-LSTM and of an attention LSTM over it, added."""

    def __init__(self, config: "MorphsegConfig") -> None:
        super().__init__(config)
        self.attention = AttentionLstm(self.encoder.width, config)

    def forward(self, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Tensor:
        encoded = self.encoder(letters, mask)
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

    def forward(self, letters: Tensor, mask: Tensor, labels: Tensor | None) -> Tensor:
        """With `labels`, the decoder is fed the right marks. Without, it is fed its own best ones."""
        encoded = self.encoder(letters, mask)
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
