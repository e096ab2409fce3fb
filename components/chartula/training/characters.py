"""Training of a character language model for a given time."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from chartula.nn.characters import CharacterModel, character_ids
from chartula.nn.kernels import bfloat16_where_fast

SEQUENCE_LENGTH = 250  # of Torres Aguilar (2022)
ROWS = 32
_PEAK_RATE = 0.003
_CHECKPOINTS = 10


def _batches(texts: Sequence[np.ndarray], device: torch.device) -> Iterator[Tensor]:
    """(steps + 1, rows), each row going on from the batch before, without end."""
    while True:
        stream = np.concatenate([texts[i] for i in np.random.permutation(len(texts))])
        rows = min(ROWS, len(stream) // 2)
        table = torch.tensor(stream[: len(stream) // rows * rows].reshape(rows, -1).T)
        for start in range(0, len(table) - 1, SEQUENCE_LENGTH):
            yield table[start : start + SEQUENCE_LENGTH + 1].to(device, torch.long)


def train(
    model: CharacterModel, texts: Sequence[list[str]], *, seconds: float, checkpoint: Path
) -> Iterator[tuple[int, float]]:
    """Yields the characters read and the recent perplexity at each checkpoint, and resumes."""
    device = model.embed.weight.device
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), fused=True)
    spent, read = 0.0, 0
    if checkpoint.exists():
        weights, moments, spent, read = torch.load(checkpoint, map_location=device)
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    batches = _batches([character_ids(words, backwards=model.backwards) for words in texts], device)
    state = None
    while spent < seconds:
        start, goal = time.perf_counter() - spent, min(spent + seconds / _CHECKPOINTS, seconds)
        losses = []
        while spent < goal:
            share = spent / seconds
            optimizer.param_groups[0]["lr"] = _PEAK_RATE * min(50 * share + 0.05, 1, 2 - 2 * share)
            ids = next(batches)
            with bfloat16_where_fast(device):
                logits, state = model(ids[:-1], state)
            loss = F.cross_entropy(logits.float().flatten(0, 1), ids[1:].flatten())
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 0.25)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
            spent, read = time.perf_counter() - start, read + ids[1:].numel()
        draft = checkpoint.with_suffix(".partial")
        torch.save((model.state_dict(), optimizer.state_dict(), spent, read), draft)
        draft.replace(checkpoint)
        yield read, math.exp(sum(losses) / len(losses))
