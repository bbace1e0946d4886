"""Train on the target and the source by turns, and read sentences with the result."""

import os
import random
from collections.abc import Iterator, Sequence
from copy import deepcopy
from math import inf

# By default, threads spin while they wait, which triples the time on a busy machine.
os.environ.setdefault("GOMP_SPINCOUNT", "20000")

import numpy as np
import torch

from models_ml.progress import Progress, ignore_progress
from models_ml.ragged import slices
from models_ml.relations.bolt.domains import Domain
from models_ml.relations.bolt.inputs import Inputs
from models_ml.relations.bolt.lessons import Lesson
from models_ml.relations.bolt.network import DENSE_WIDTH, Network, Output
from models_ml.relations.bolt.sentences import Sentence
from models_ml.relations.bolt.settings import Settings
from models_ml.relations.method import Reading
from models_ml.storage import Floats
from models_ml.text.word2vec import WordVectors

TARGET, SOURCE = 0, 1
RATE, DECAY, L2, LONGEST_GRADIENT = 0.001, 0.05, 1e-5, 5
PATIENCE = 6  # In rounds.
CLOSING_SHARE = 1 / 6  # Of the rounds: these come after the stop, and teach every example.
READ_AT_ONCE = 128


class Trainer:
    def __init__(
        self, vectors: WordVectors, target: Domain, source: Domain | None, settings: Settings
    ) -> None:
        self._domains = [target, source] if source else [target]
        self._settings, self._chance = settings, random.Random(settings.seed)
        self._inputs = Inputs(vectors, "cuda" if torch.cuda.is_available() else "cpu")
        counts = [len(domain.is_taught) for domain in self._domains]
        self._network = Network(
            self._inputs, counts, attends=settings.attention, seed=settings.seed
        )
        self._optimisers = (
            torch.optim.Adam(self._network.layers, RATE, weight_decay=L2, fused=True),
            torch.optim.SparseAdam([self._network.vectors.weight], RATE),
        )
        self._closing = round(settings.rounds * CLOSING_SHARE)
        self.rounds_done = 0

    def train(self, checks: Sequence[Lesson], progress: Progress) -> None:
        """Keep the weights that gave the right answers of `checks` the most probability."""
        best, best_round, best_state = -inf, 0, deepcopy(self._network.state_dict())
        rounds = self._settings.rounds - self._closing
        while self.rounds_done < rounds and self.rounds_done - best_round < PATIENCE:
            self._round(progress)
            shares = self.read([check.sentence for check in checks]).probabilities
            score = sum(row[check.answers[0]] for row, check in zip(shares, checks, strict=True))
            if score > best:
                best, best_round = score, self.rounds_done
                best_state = deepcopy(self._network.state_dict())
        self._network.load_state_dict(best_state)

    def close(self, target: Domain, progress: Progress) -> None:
        """Go on briefly with the held-out examples too: there are too few to spare any."""
        self._domains[TARGET] = target
        for _ in range(self._closing):
            self._round(progress)

    def read(self, sentences: Sequence[Sentence], progress: Progress = ignore_progress) -> Reading:
        shares = np.zeros((len(sentences), len(self._domains[TARGET].is_taught)), np.float32)
        features = np.zeros((len(sentences), DENSE_WIDTH), np.float32)
        for rows, output in self._outputs(sentences, progress):
            shares[rows] = self._log_shares(output.scores, TARGET).exp().cpu().numpy()
            features[rows] = output.features.cpu().numpy()
        return Reading(shares, features)

    def word_weights(self, sentences: Sequence[Sentence]) -> list[Floats]:
        found: dict[int, Floats] = {}
        for rows, output in self._outputs(sentences, ignore_progress):
            found |= dict(zip(rows, output.weights.cpu().numpy(), strict=True))
        return [found[row][: len(each.words)] for row, each in enumerate(sentences)]

    def _outputs(
        self, sentences: Sequence[Sentence], progress: Progress
    ) -> Iterator[tuple[list[int], Output]]:
        self._network.eval()
        order = sorted(range(len(sentences)), key=lambda row: len(sentences[row].words))
        for part in slices(len(order), READ_AT_ONCE):
            progress(part.start, len(order))
            batch = self._inputs.batch([sentences[row] for row in order[part]])
            with torch.no_grad():
                output = self._network(batch, TARGET)
            yield order[part], output

    def _round(self, progress: Progress) -> None:
        torch.set_flush_denormal(True)  # Tiny gradients would slow every step.
        self._network.train()
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = RATE / (1 + DECAY * self.rounds_done)
        settings = self._settings
        rate = settings.target_rate if len(self._domains) > 1 else 1
        for _ in range(round(settings.steps / rate)):
            progress(self.rounds_done, settings.rounds)
            self._step(TARGET if self._chance.random() < rate else SOURCE)
        self.rounds_done += 1

    def _step(self, domain: int) -> None:
        lessons = self._domains[domain].batch()
        output = self._network(self._inputs.batch([each.sentence for each in lessons]), domain)
        classes = range(output.scores.shape[1])
        is_wrong = [[place not in each.answers for place in classes] for each in lessons]
        right = self._log_shares(output.scores, domain).masked_fill(
            torch.tensor(is_wrong, device=self._inputs.device), -inf
        )
        self._network.zero_grad()
        torch.autograd.backward(-right.logsumexp(dim=1).mean())
        torch.nn.utils.clip_grad_norm_(self._network.layers, LONGEST_GRADIENT)
        for optimiser in self._optimisers:
            optimiser.step()

    def _log_shares(self, scores: torch.Tensor, domain: int) -> torch.Tensor:
        """A class that nothing teaches is never the answer."""
        is_taught = torch.tensor(self._domains[domain].is_taught, device=scores.device)
        return scores.masked_fill(~is_taught, -inf).log_softmax(dim=1)
