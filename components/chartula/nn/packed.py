"""A BERT-like model over many sequences laid end to end, so that no padding is multiplied."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from chartula.nn.kernels import padded_length

# The Hugging Face models whose layers are BERT's, name for name.
_BERT_LAYOUT = {"bert", "camembert", "roberta", "xlm-roberta"}


def run_packed(pretrained: Any, sequences: list[Tensor]) -> list[Tensor]:
    """The last hidden states of each sequence of piece ids, as if it had been run alone."""
    if pretrained.config.model_type not in _BERT_LAYOUT:
        return [pretrained(input_ids=ids[None]).last_hidden_state[0] for ids in sequences]
    ids = nn.utils.rnn.pad_sequence(sequences, True, pretrained.config.pad_token_id)
    lengths = [len(sequence) for sequence in sequences]
    exists = torch.arange(ids.shape[1], device=ids.device) < ids.new_tensor(lengths)[:, None]
    states = pretrained.embeddings(input_ids=ids)[exists]
    if torch.is_autocast_enabled(ids.device.type):
        states = states.bfloat16()  # or each layer would convert it three times
    spare = padded_length(len(states)) - len(states)
    states = F.pad(states, (0, 0, 0, spare))
    for layer in pretrained.encoder.layer:
        heads = layer.attention.self
        parts = [
            project(states).unflatten(1, (heads.num_attention_heads, -1)).split([*lengths, spare])
            for project in (heads.query, heads.key, heads.value)
        ]
        *inputs, (unused, _, _) = zip(*parts, strict=True)
        attended = torch.cat([*(_attend(q, k, v, heads.dropout) for q, k, v in inputs), unused])
        states = layer.attention.output(attended.flatten(1), states)
        states = layer.output(layer.intermediate(states), states)
    return list(states.split([*lengths, spare])[:-1])


def _attend(query: Tensor, key: Tensor, value: Tensor, dropout: nn.Module) -> Tensor:
    """softmax(QKᵀ / √d) V on (pieces, heads, d). On a CPU, twice as fast as torch's fused one."""
    length, _, width = query.shape
    spare = padded_length(length, 32) - length
    query, key, value = (F.pad(x.transpose(0, 1), (0, 0, 0, spare)) for x in (query, key, value))
    mask = F.pad(query.new_zeros(length), (0, spare), value=-torch.inf)
    weights = torch.baddbmm(mask, query, key.mT, alpha=width**-0.5).softmax(dim=2)
    return (dropout(weights) @ value)[:, :length].transpose(0, 1)
