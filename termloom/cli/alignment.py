"""The work of `termloom align`: two files in, a table of candidates out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from models_ml.alignment.candidates import Candidate
from models_ml.alignment.index import TermIndex
from models_ml.alignment.ranker import Ranker
from models_ml.text.encoders import Encoder, EncoderUnavailableError, load_encoder
from ontologies.errors import FormatError, InputError
from ontologies.formats.ontology import ontology_digest, read_ontology
from ontologies.formats.phrases import guess_columns, read_phrase_table, read_phrases
from termloom.cli.console import check_output, progress_bar, tell, write_table
from termloom.home import cache_folder

HEADER = ("group", "rank", "target_id", "target_label", "confidence", "matched_text", "warnings")


def align_files(
    ontology: Path, phrases: Path, *, branch: str, top: int, output: Path | None, lexical: bool
) -> None:
    check_output(output, inputs=[ontology, phrases])
    groups = _read_groups(phrases)
    index = _open_index(ontology, branch)
    encoder = None if lexical else _load_encoder()
    if encoder and not index.has_vectors(encoder):
        with progress_bar("Encoding the ontology, once") as progress:
            index.add_vectors(encoder, progress)
    with progress_bar("Ranking") as progress:
        ranked = Ranker(index, encoder).rank(list(groups.values()), top=top, progress=progress)
    write_table(output, _rows(groups, ranked))


def _read_groups(path: Path) -> dict[str, list[str]]:
    table = read_phrase_table(path)
    rows, problems = read_phrases(table, guess_columns(table))
    for problem in problems:
        tell(f"{path.name}, line {problem.line}: {problem.cause} The row is left out.")
    if not rows:
        raise FormatError(path.name, "no row holds a phrase that can be read.")
    groups = defaultdict(list)
    for row in rows:
        groups[row.group_key].append(row.text)
    return {group: list(dict.fromkeys(texts)) for group, texts in groups.items()}


def _open_index(path: Path, branch: str) -> TermIndex:
    digest = ontology_digest(path)
    if index := TermIndex.open(cache_folder(), digest=digest, branch=branch):
        return index
    ontology = read_ontology(path)
    for warning in ontology.warnings:
        tell(f"{path.name}: {warning}")
    return TermIndex.build(cache_folder(), ontology, digest=digest, branch=branch)


def _load_encoder() -> Encoder:
    try:
        return load_encoder(cache_folder())
    except EncoderUnavailableError as error:
        raise InputError(f"{error}\nTo rank by spelling alone, add --lexical.") from error


def _rows(groups: Iterable[str], ranked: Iterable[list[Candidate]]) -> Iterator[Sequence[object]]:
    yield HEADER
    for group, candidates in zip(groups, ranked, strict=True):
        for rank, each in enumerate(candidates, 1):
            warnings = " ".join(each.clashes + ("ambiguous",) * each.ambiguous)
            confidence = f"{each.confidence:.6f}"
            yield group, rank, each.term_id, each.label, confidence, each.matched_text, warnings
