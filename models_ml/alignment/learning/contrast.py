"""Train an encoder to put each text nearer to its own term than to any other.

The terms keep the vectors that they had before the training. So each step encodes only its
texts, yet sets them against the whole ontology, definitions included.
"""

from collections.abc import Sequence
from pathlib import Path

from models_ml.text.torch_models import Sentences, load_model  # isort: skip - sets torch up.

import numpy as np
import torch
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.lessons import NO_NAME, TOKENS_PER_STEP, Lesson
from models_ml.progress import Progress
from models_ml.storage import Floats

LAYER_RATE, TOKEN_RATE = 1.5e-4, 3e-3
WARM_UP = 0.08
SHARPNESS = 15
DEFINITION_WEIGHT = 1.5  # Against 1 for each name.
REJECTION_MARGIN = 0.1
# In a larger ontology, only the terms that the lessons name take part.
MAX_RIVALS = 50_000


class Tuner:
    def __init__(self, source: str) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._model = load_model(source).float().to(self._device)
        tables = [part for part in self._model.modules() if isinstance(part, torch.nn.Embedding)]
        self._tokens = max(tables, key=lambda table: table.num_embeddings)
        for table in tables:
            table.weight.requires_grad = False
        self._layers = [weight for weight in self._model.parameters() if weight.requires_grad]

    def affordable_steps(self, work: float) -> int:
        """Count the steps that `work`, in weights times tokens, pays for."""
        return max(1, round(work / TOKENS_PER_STEP / sum(w.numel() for w in self._layers)))

    def train(
        self,
        index: TermIndex,
        names: Floats,
        meanings: Floats,
        steps: Sequence[Sequence[Lesson]],
        rate: float,
        progress: Progress,
    ) -> None:
        torch.set_flush_denormal(True)  # The tiny odds of far terms would slow every step.
        self._tokens.sparse = self._tokens.weight.requires_grad = True
        optimisers: dict[torch.optim.Optimizer, float] = {
            torch.optim.Adam(self._layers, fused=True): LAYER_RATE,
            torch.optim.SparseAdam([self._tokens.weight]): TOKEN_RATE,
        }
        targets = _Targets(index, names, meanings, steps, self._device)
        encode = Sentences(self._model)
        for done, lessons in enumerate(steps):
            progress(done, len(steps))
            rows = [torch.tensor(lesson.tokens, device=self._device) for lesson in lessons]
            ids = pad_sequence(rows, batch_first=True)
            mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
            targets.loss(normalize(encode(ids, mask)), lessons).backward()  # type: ignore[no-untyped-call]
            share = (done + 0.5) / len(steps)
            for optimiser, peak in optimisers.items():
                pace = min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
                optimiser.param_groups[0]["lr"] = rate * peak * pace
                optimiser.step()
                optimiser.zero_grad()
        torch.set_flush_denormal(False)
        progress(len(steps), len(steps))

    def save(self, folder: Path) -> None:
        self._model.cpu().save(str(folder), create_model_card=False)


class _Targets:
    """A vector for each term: the mean of its names and its definition."""

    def __init__(
        self,
        index: TermIndex,
        names: Floats,
        meanings: Floats,
        steps: Sequence[Sequence[Lesson]],
        device: str,
    ) -> None:
        terms = np.arange(len(index.term_ids))
        if len(terms) > MAX_RIVALS:
            named = (each.terms + each.rejected for lessons in steps for each in lessons)
            terms = np.unique([term for some in named for term in some])
        sums = np.add.reduceat(names, index.name_starts[:-1]) + DEFINITION_WEIGHT * meanings
        self._sums = torch.tensor(sums[terms], device=device)
        self._units, self._names = normalize(self._sums), names
        self._places = {term: place for place, term in enumerate(terms.tolist())}

    def loss(self, texts: torch.Tensor, lessons: Sequence[Lesson]) -> torch.Tensor:
        cosines = texts @ self._units.T
        right, rejected = torch.zeros(2, *cosines.shape, dtype=torch.bool, device=texts.device)
        right[self._cells([lesson.terms for lesson in lessons])] = True
        rejected[self._cells([lesson.rejected for lesson in lessons])] = True
        right |= ~right.any(dim=1, keepdim=True) & ~rejected
        if names := [lesson.name for lesson in lessons if lesson.name != NO_NAME]:
            rows, own = self._cells([each.terms * (each.name != NO_NAME) for each in lessons])
            # A trace of the hidden name stays, for a term that has nothing else.
            rest = self._sums[own] - 0.999 * texts.new_tensor(self._names[names])
            cosines[rows, own] = (texts[rows] * normalize(rest)).sum(dim=1)
        odds = SHARPNESS * (cosines + REJECTION_MARGIN * rejected)
        of_right = odds.masked_fill(~right, -1e4)
        return torch.mean(odds.logsumexp(dim=1) - of_right.logsumexp(dim=1))

    def _cells(self, terms_by_row: Sequence[tuple[int, ...]]) -> tuple[list[int], list[int]]:
        rows = [row for row, terms in enumerate(terms_by_row) for _ in terms]
        return rows, [self._places[term] for terms in terms_by_row for term in terms]
