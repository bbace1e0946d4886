"""BOLT-K's layers: shared ones up to the pooling, then a head for each domain."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import torch
from torch import nn

from models_ml.relations.bolt.inputs import LETTERS, Batch, Inputs
from models_ml.text.word2vec import DIMENSIONS

LETTER_WIDTH, LETTER_WINDOW = 30, 3
UNITS, ATTENTION_WIDTH, DENSE_WIDTH = 200, 100, 100
DROPOUT = 0.5


class Output(NamedTuple):
    scores: torch.Tensor  # Before the softmax.
    features: torch.Tensor  # The layer before that.
    weights: torch.Tensor  # Of each word. A sentence's add up to 1.


class Network(nn.Module):
    def __init__(
        self, inputs: Inputs, class_counts: Sequence[int], *, attends: bool, seed: int
    ) -> None:
        super().__init__()
        # Torch's global generator is shared with other threads, so it could not be repeatable.
        generator = torch.Generator().manual_seed(seed)
        self._chance = torch.Generator(inputs.device).manual_seed(seed)
        self.letters = nn.Embedding(LETTERS, LETTER_WIDTH)
        self.spelling = nn.Conv1d(LETTER_WIDTH, LETTER_WIDTH, LETTER_WINDOW, padding="same")
        # One LSTM each way. Torch's two-way one needs packed input, which is slow on a CPU.
        self.ahead, self.back = (
            nn.LSTM(DIMENSIONS + LETTER_WIDTH + 2, UNITS, batch_first=True) for _ in range(2)
        )
        self.attention = _layers(2 * UNITS, ATTENTION_WIDTH, 1) if attends else None
        pooled = (4 if attends else 2) * UNITS
        self.heads = nn.ModuleList(_layers(pooled, DENSE_WIDTH, count) for count in class_counts)
        for name, values in self.named_parameters():
            if "bias" in name:
                nn.init.zeros_(values)
            else:
                nn.init.xavier_uniform_(values, generator=generator)
        self.layers = list(self.parameters())  # All but the word vectors.
        table = inputs.table(generator)
        self.vectors = nn.Embedding(len(table), DIMENSIONS, sparse=True, _weight=table)
        self.to(inputs.device)

    def forward(self, batch: Batch, domain: int) -> Output:
        places = torch.arange(batch.words.shape[1], device=batch.words.device)
        is_padding = (places >= batch.lengths[:, None])[..., None]
        mirror = (batch.lengths[:, None] - 1 - places).remainder(len(places))[..., None]
        embedded = self._embed(batch)
        back = self.back(embedded.gather(1, mirror.expand_as(embedded)))[0]
        states = torch.cat([self.ahead(embedded)[0], back.gather(1, mirror.expand_as(back))], 2)
        pooled, winners = states.masked_fill(is_padding, -inf).max(dim=1)
        if self.attention:
            weights = self.attention(states).masked_fill(is_padding, -inf).softmax(dim=1)[..., 0]
            pooled = torch.cat([pooled, (weights[:, None] @ states)[:, 0]], dim=1)
        else:
            weights = (winners[:, None] == places[:, None]).float().mean(dim=2)
        dense, squash, output = self.heads[domain].children()
        features = squash(dense(self._drop(pooled)))
        return Output(output(features), features, weights)

    def _embed(self, batch: Batch) -> torch.Tensor:
        spelling = self._drop(self.spelling(self.letters(batch.letters).transpose(1, 2)))
        distinct = torch.cat([self.vectors(batch.rows), spelling.max(dim=2).values], dim=1)
        words = self._drop(nn.functional.embedding(batch.words, distinct))
        return torch.cat([words, batch.distances], dim=2)

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return values
        draws = torch.rand(values.shape, generator=self._chance, device=values.device)
        return values * ((draws >= DROPOUT) / (1 - DROPOUT))


def _layers(width: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(width, hidden), nn.Tanh(), nn.Linear(hidden, outputs))
