"""Train an encoder to put each text nearer to its own term than to any other.

The terms keep the vectors that they had before the training. So each step encodes only its
texts, yet sets them against the whole ontology, definitions included.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from models_ml.alignment.index import TermIndex, Vectors
from models_ml.alignment.learning.lessons import NO_NAME, TOKENS_PER_STEP, Lesson
from models_ml.progress import Progress
from models_ml.text.torch_models import Sentences, load_model

LAYER_RATE, TOKEN_RATE = 1e-4, 1e-3
WARM_UP = 0.08
SHARPNESS = 20
REJECTION_MARGIN = 0.1
# In a larger ontology, only the terms that the lessons name take part.
MAX_RIVALS = 50_000


class Tuner:
    def __init__(self, source: str) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._model = load_model(source).float().to(self._device)
        self._tokens = self._model.transformers_model.get_input_embeddings()
        tables = (m.weight for m in self._model.modules() if isinstance(m, torch.nn.Embedding))
        for table in tables:
            table.requires_grad = False
        self._layers = [weight for weight in self._model.parameters() if weight.requires_grad]

    def affordable_steps(self, work: float) -> int:
        """Count the steps that `work`, in weights times tokens, pays for."""
        return max(1, round(work / TOKENS_PER_STEP / sum(w.numel() for w in self._layers)))

    def train(
        self,
        index: TermIndex,
        vectors: Vectors,
        steps: Sequence[Sequence[Lesson]],
        rate: float,
        progress: Progress,
    ) -> None:
        self._tokens.sparse = self._tokens.weight.requires_grad = True
        optimisers: dict[torch.optim.Optimizer, float] = {
            torch.optim.Adam(self._layers, fused=True): LAYER_RATE,
            torch.optim.SparseAdam([self._tokens.weight]): TOKEN_RATE,
        }
        targets, encode = _Targets(index, vectors, steps, self._device), Sentences(self._model)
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
        progress(len(steps), len(steps))

    def save(self, folder: Path) -> None:
        self._model.cpu().save(str(folder), create_model_card=False)


class _Targets:
    """A vector for each term: the mean of its names and its definition."""

    def __init__(
        self, index: TermIndex, vectors: Vectors, steps: Sequence[Sequence[Lesson]], device: str
    ) -> None:
        terms = np.arange(len(index.term_ids))
        if len(terms) > MAX_RIVALS:
            named = (each.terms + each.rejected for lessons in steps for each in lessons)
            terms = np.unique([term for some in named for term in some])
        defined = np.array([bool(text) for text in index.definitions])[terms, None]
        sums = np.add.reduceat(vectors.names, index.name_starts[:-1])[terms]
        self._sums = torch.tensor(sums + defined * vectors.definitions[terms], device=device)
        self._units, self._names = normalize(self._sums), vectors.names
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
        return (odds.logsumexp(dim=1) - odds.masked_fill(~right, -1e4).logsumexp(dim=1)).mean()

    def _cells(self, terms_by_row: Sequence[tuple[int, ...]]) -> tuple[list[int], list[int]]:
        rows = [row for row, terms in enumerate(terms_by_row) for _ in terms]
        return rows, [self._places[term] for terms in terms_by_row for term in terms]
