"""The phrases that a project's documents offer, kept in the cache."""

from typing import NamedTuple

import numpy as np

from curation.corpus.models import Batch, Passage, documents_subject
from curation.history.recording import last_write
from curation.projects.derived import derived_file, derived_save
from curation.projects.models import Project
from models_ml.extraction.candidates import Candidates, find_candidates
from models_ml.extraction.tokens import Tokens, concatenated, tokenise
from models_ml.progress import Stages
from models_ml.storage import Integers, load_arrays


class Index(NamedTuple):
    candidates: Candidates
    passages: Integers  # The id of the passage at each position.


def index_stamp(project: Project) -> int:
    return last_write(documents_subject(project))


def index_load(project: Project) -> Index | None:
    arrays = load_arrays(derived_file(project, "candidates"))
    if arrays and arrays["stamp"][0] == index_stamp(project):
        return Index(Candidates.unpack(arrays), arrays["passages"])
    return None


def index_build(project: Project, stages: Stages) -> None:
    """Only a batch that is new is split into words."""
    stamp, progress = index_stamp(project), stages("Splitting the text into words")
    live = np.array(Passage.objects.of(project).values_list("pk", flat=True), np.int64)
    parts, ids = [tokenise([])], list[Integers]([live[:0]])
    used = list(project.batches.filter(documents__live=True).distinct().order_by("pk"))
    for done, batch in enumerate(used):
        progress(done, len(used))
        tokens, passages = _tokens_of(batch)
        parts.append(tokens.only(kept := np.isin(passages, live)))
        ids.append(passages[kept])
    found = find_candidates(concatenated(parts), stages("Counting phrases"))
    facts = {"stamp": np.array([stamp]), "passages": np.concatenate(ids)}
    derived_save(project, "candidates", {**found.pack(), **facts})


def _tokens_of(batch: Batch) -> tuple[Tokens, Integers]:
    if not (arrays := load_arrays(derived_file(batch.project, name := f"words-{batch.pk}"))):
        passages = Passage.objects.filter(document__batch=batch).order_by("pk")
        tokens = tokenise(passages.values_list("text", flat=True).iterator(2000))
        arrays = {**tokens.pack(), "passages": np.array(passages.values_list("pk", flat=True))}
        derived_save(batch.project, name, arrays)
    return Tokens.unpack(arrays), arrays["passages"]
