"""Any of the networks as a Hugging Face model that labels each letter L or B."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, initialization
from transformers.modeling_outputs import TokenClassifierOutput

from .configuration import MorphsegConfig
from .networks import NETWORKS
from .tokenization import PAD, UNKNOWN


class MorphsegForTokenClassification(PreTrainedModel):
    config_class = MorphsegConfig
    _input_embed_layer = "embeddings"

    def __init__(self, config: MorphsegConfig) -> None:
        super().__init__(config)
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)
        self.dropout = nn.Dropout(config.dropout / 2)
        self.network = NETWORKS[config.network](config)
        self.post_init()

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
        if self.training:
            hidden = torch.rand(input_ids.shape, device=input_ids.device) < self.config.letter_dropout
            input_ids = input_ids.masked_fill(hidden, UNKNOWN)
        letters = self.dropout(self.embeddings(input_ids)) * mask[..., None]
        # Evaluation must not show a decoder the answers.
        logits = self.network(letters, mask, labels if self.training else None)
        loss = None if labels is None else nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten())
        return TokenClassifierOutput(loss=loss, logits=logits)
