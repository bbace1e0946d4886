"""The paper's CNN up to its softmax layer, trained once and shared by all classifiers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf

import numpy as np
import torch
from torch import nn

from models_ml.alignment.classic.classes import Classes
from models_ml.alignment.classic.cnn_settings import (
    BATCH,
    DROPOUT,
    MAPS,
    MAX_CLASSES,
    MAX_WORDS,
    PATIENCE,
    WIDTH,
    WINDOWS,
    epochs,
)
from models_ml.progress import Progress
from models_ml.storage import Floats, Integers
from models_ml.text.word2vec import DIMENSIONS, WordVectors

PADDING = 0  # A word's number is one more than its row in the word vectors.
Batch = tuple[list[int], torch.Tensor]  # Positions of texts, and their words.


class Network(nn.Module):
    def __init__(self, words: WordVectors, class_count: int) -> None:
        super().__init__()
        self._words = words
        vectors = nn.functional.pad(torch.tensor(words.vectors), (0, 0, 1, 0))
        self.embedding = nn.Embedding(
            len(vectors), DIMENSIONS, PADDING, sparse=True, _weight=vectors
        )
        # A linear layer over windows is a convolution, and on short texts the faster form.
        self.filters = nn.ModuleList(nn.Linear(size * DIMENSIONS, MAPS) for size in WINDOWS)
        self.output = nn.Linear(WIDTH, class_count)

    def forward(self, texts: torch.Tensor) -> torch.Tensor:
        vectors = self.embedding(texts)
        maps = []
        for size, layer in zip(WINDOWS, self.filters, strict=True):
            places = texts.shape[1] - size + 1
            windows = torch.cat([vectors[:, i : i + places] for i in range(size)], dim=2)
            maps.append(layer(windows).max(dim=1).values)
        return torch.cat(maps, dim=1).relu()

    def features(self, keys: Sequence[str]) -> Floats:
        """Return the pooled maps of each text, of length 1; 0 if no word is known."""
        rows = np.zeros((len(keys), WIDTH), np.float32)
        with torch.no_grad():
            for positions, texts in self.batches(keys, np.arange(len(keys))):
                rows[positions] = nn.functional.normalize(self(texts)).numpy()
        return rows

    def batches(self, keys: Sequence[str], chosen: Integers) -> Iterator[Batch]:
        """Texts of one length go together, so that none is padded to fit another."""
        by_length = defaultdict(list)
        for position in chosen.tolist():
            if text := [row + 1 for row in self._words.rows(keys[position])[:MAX_WORDS]]:
                text += [PADDING] * (max(WINDOWS) - len(text))
                by_length[len(text)].append((position, text))
        for alike in by_length.values():
            for start in range(0, len(alike), BATCH):
                positions, texts = zip(*alike[start : start + BATCH], strict=True)
                yield list(positions), torch.tensor(texts)


def train_network(classes: Classes, words: WordVectors, progress: Progress) -> Network:
    chance = np.random.default_rng(0)
    labels, labelled = _labels(classes)
    network = Network(words, int(labels.max()) + 1)
    # Torch's global generator is shared with other threads, so it could not be repeatable.
    generator = torch.Generator().manual_seed(0)
    for layer in (*network.filters, network.output):
        for name, values in layer.named_parameters():
            if name == "bias":
                nn.init.zeros_(values)
            else:
                nn.init.xavier_uniform_(values, generator=generator)
    dense = [*network.filters.parameters(), *network.output.parameters()]
    optimisers = torch.optim.Adam(dense, fused=True), torch.optim.SGD([network.embedding.weight], 1)
    held, taught = np.split(chance.permutation(labelled), [len(labelled) // 20])
    checks = list(network.batches(classes.keys, held if held.size else taught))

    def loss(batch: Batch, dropout: float) -> torch.Tensor:
        maps = network(batch[1])
        maps = maps * (torch.rand(maps.shape, generator=generator) >= dropout) / (1 - dropout)
        scores = network.output(maps)
        return nn.functional.cross_entropy(scores, labels[batch[0]], reduction="sum") / BATCH

    best, best_epoch, best_state = inf, 0, {}
    total = epochs(len(classes.keys))
    for epoch in range(total):
        batches = list(network.batches(classes.keys, chance.permutation(taught)))
        for done, position in enumerate(chance.permutation(len(batches))):
            progress(epoch * len(batches) + done, total * len(batches))
            network.zero_grad()
            torch.autograd.backward(loss(batches[position], DROPOUT))
            for optimiser in optimisers:
                optimiser.step()
        with torch.no_grad():
            checked = sum(float(loss(batch, 0)) for batch in checks)
        if checked < best:
            best, best_epoch = checked, epoch
            best_state = {name: values.clone() for name, values in network.state_dict().items()}
        elif epoch - best_epoch >= PATIENCE:
            break
    network.load_state_dict(best_state)
    return network


def _labels(classes: Classes) -> tuple[torch.Tensor, Integers]:
    """Label an instance with the narrowest of the largest subtrees that holds it, if any does."""
    subtrees = np.array([classes.subtree(term) for term in range(classes.term_count)])
    largest = subtrees[np.argsort(-classes.sizes[subtrees], kind="stable")[:MAX_CLASSES]]
    members, places = classes.training_set(largest.tolist())
    labels = np.full(len(classes.keys), -1)
    np.maximum.at(labels, members, places)
    return torch.tensor(labels), np.flatnonzero(labels >= 0)
