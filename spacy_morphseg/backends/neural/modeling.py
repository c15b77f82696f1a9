"""Any of the networks as a Hugging Face model that labels each letter L or B."""

from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import PreTrainedModel, initialization
from transformers.modeling_outputs import TokenClassifierOutput

from ...errors import MorphsegError
from .configuration import MorphsegConfig
from .layers import Dropout
from .networks import NETWORKS, Outputs
from .tokenization import PAD, UNKNOWN

IGNORED = -100  # Hugging Face's label for padding


class MorphsegForTokenClassification(PreTrainedModel):
    config_class = MorphsegConfig
    _input_embed_layer = "embeddings"

    def __init__(self, config: MorphsegConfig) -> None:
        super().__init__(config)
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)
        self.dropout = Dropout(config.dropout / 4)
        self.network = NETWORKS[config.network](config)
        self.speller = nn.Linear(config.hidden_size, config.embedding_size)
        self.post_init()

    @classmethod
    def from_pretrained(cls, *arguments: Any, **keywords: Any) -> Self:
        """The stock loader, less its fallback to a pickle."""
        return super().from_pretrained(*arguments, **keywords | {"use_safetensors": True})

    def has_sane_weights(self) -> bool:
        """Whether they are all numbers, and so small that no sum of them overflows."""
        return all(weights.abs().max() < 1e6 for weights in self.parameters())

    def _init_weights(self, module: nn.Module) -> None:
        """torch's own scales. Hugging Face's suit transformers, and leave a GRU's weights unset."""
        for weights in module.parameters(recurse=False):
            if isinstance(module, nn.Embedding):
                initialization.normal_(weights)
            else:
                inputs = module.hidden_size if isinstance(module, nn.RNNBase) else module.in_features
                initialization.uniform_(weights, -(inputs**-0.5), inputs**-0.5)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor | None = None, labels: Tensor | None = None
    ) -> TokenClassifierOutput:
        """Words are padded on the right, and padding changes no letter's logits."""
        mask = input_ids != PAD if attention_mask is None else attention_mask.bool()
        if attention_mask is not None and (mask[:, 1:] > mask[:, :-1]).any():
            raise MorphsegError("Words must be padded on the right. Set tokenizer.padding_side = 'right'.")
        shown = input_ids
        if self.training:
            hidden = torch.rand(input_ids.shape, device=input_ids.device) < self.config.letter_dropout
            shown = input_ids.masked_fill(hidden, UNKNOWN)
        letters = self.dropout(self.embeddings(shown)) * mask[..., None]
        # Evaluation must not show a decoder the answers.
        outputs = self.network(letters, mask, labels if self.training else None)
        loss = None if labels is None else cross_entropy(outputs.logits.flatten(0, 1), labels.flatten())
        if loss is not None and self.training:
            loss = loss + self.config.spelling_weight * self._spelling_loss(outputs, input_ids, mask)
        return TokenClassifierOutput(loss=loss, logits=outputs.logits)

    def _spelling_loss(self, outputs: Outputs, ids: Tensor, mask: Tensor) -> Tensor:
        """How badly the first layer guesses the letter that it will read next.

        Guessing teaches it the recurring strings of the language, from more examples than there are cuts.
        """
        tasks = [(outputs.forwards[:, :-1], ids[:, 1:])]
        if outputs.backwards is not None:
            tasks.append((outputs.backwards[:, 1:], ids[:, :-1]))
        letters = self.embeddings.weight.T / self.config.embedding_size**0.5
        losses = (
            cross_entropy(
                (self.speller(states) @ letters).flatten(0, 1),
                wanted.masked_fill(~mask[:, 1:], IGNORED).flatten(),
                reduction="sum",
            )
            for states, wanted in tasks
        )
        return sum(losses) / mask.sum()
