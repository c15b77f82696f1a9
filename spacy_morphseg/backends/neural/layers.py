"""The layers that the networks share.

Tensors are (word, letter, feature), padded on the right. `mask` marks the letters, and padding is zero.
"""

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

if TYPE_CHECKING:
    from .configuration import MorphsegConfig

LstmState = tuple[Tensor, Tensor]


class Dropout(nn.Dropout):
    """Takes eight decisions from each random number. On a CPU, torch's own costs a quarter of a step."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        numbers = torch.empty(states.numel() // 8 + 1, dtype=torch.int64, device=states.device)
        draws = numbers.random_(-(2**63), None).view(torch.uint8)[: states.numel()].view(states.shape)
        dropped = round(256 * self.p)
        return states * (draws >= dropped).to(states.dtype).mul_(256 / (256 - dropped))


class Encoder(nn.Module):
    """A Bi-LSTM. Its backward half reads each word mirrored, so padding comes last and needs no packing."""

    def __init__(self, config: "MorphsegConfig") -> None:
        super().__init__()
        self.width = 2 * config.hidden_size
        inputs = [config.embedding_size] + [self.width] * (config.num_hidden_layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, config.hidden_size, batch_first=True) for size in inputs)
        self.backwards = nn.ModuleList(nn.LSTM(size, config.hidden_size, batch_first=True) for size in inputs)
        self.dropout = Dropout(config.dropout)

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """The last layer's states, and the two halves of the first layer's."""
        places = torch.arange(mask.numel(), device=mask.device).view(mask.shape)
        first, last = places[:, :1], places[:, :1] + mask.sum(1, keepdim=True) - 1
        opposite = torch.where(mask, first + last - places, places).flatten()

        def mirrored(tensor: Tensor) -> Tensor:
            return tensor.flatten(0, 1).index_select(0, opposite).view(tensor.shape)

        halves = []
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            halves.append((forwards(states)[0], mirrored(backwards(mirrored(states))[0])))
            states = self.dropout(torch.cat(halves[-1], -1))
        return states, halves[0]


class AttentionLstm(nn.Module):
    """An LSTM that, at each step, attends to the encoder's states for the whole word."""

    def __init__(self, input_size: int, config: "MorphsegConfig") -> None:
        super().__init__()
        size = config.hidden_size
        self.lstm = nn.LSTM(input_size, size, batch_first=True)
        self.query = nn.Linear(size, 2 * size, bias=False)
        self.output = nn.Linear(3 * size, 2 * size)
        self.dropout = Dropout(config.dropout)

    def forward(
        self, inputs: Tensor, encoded: Tensor, mask: Tensor, state: LstmState | None = None
    ) -> tuple[Tensor, LstmState]:
        steps, state = self.lstm(inputs, state)
        scores = self.query(steps) @ encoded.mT / encoded.shape[-1] ** 0.5
        weights = scores.masked_fill(~mask[:, None], torch.finfo(scores.dtype).min).softmax(-1)
        return self.dropout(self.output(torch.cat([steps, weights @ encoded], -1)).tanh()), state
