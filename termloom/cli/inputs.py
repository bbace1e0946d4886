"""Read the files that batch commands are given, reporting the rows that are left out."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.text.encoders import Encoder
from models_ml.text.sources import EncoderUnavailableError, load_encoder
from ontologies.errors import FormatError, InputError
from ontologies.formats.ontology import ontology_digest, read_ontology
from ontologies.formats.phrases import PhraseRow, guess_columns, read_phrase_table, read_phrases
from ontologies.formats.problems import Problem
from ontologies.terms import Ontology
from termloom.cli.console import tell
from termloom.home import cache_folder


def read_rows(path: Path) -> list[PhraseRow]:
    table = read_phrase_table(path)
    rows, problems = read_phrases(table, guess_columns(table))
    report_problems(path, problems)
    if not rows:
        raise FormatError(path.name, "no row holds a phrase that can be read.")
    return rows


def read_groups(path: Path) -> dict[str, list[str]]:
    return grouped(read_rows(path))


def grouped(rows: Iterable[PhraseRow]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.group_key].append(row.text)
    return {group: list(dict.fromkeys(texts)) for group, texts in groups.items()}


def open_encoder(source: str) -> Encoder:
    try:
        return load_encoder(source, cache_folder())
    except EncoderUnavailableError as error:
        raise InputError(f"{error}\nTo rank by spelling alone, add --lexical.") from error


def shelf_for(path: Path) -> Path:
    """Return the cache's file for the vectors of an input's phrases."""
    name = hashlib.sha256(bytes(path.resolve())).hexdigest()[:24]
    return cache_folder() / "phrases" / f"{name}.arrays"


def open_index(path: Path, branch: str) -> TermIndex:
    digest = ontology_digest(path)
    if index := TermIndex.open(cache_folder(), digest=digest, branch=branch):
        return index
    return TermIndex.build(cache_folder(), open_ontology(path), digest=digest, branch=branch)


def open_ontology(path: Path) -> Ontology:
    ontology = read_ontology(path)
    for warning in ontology.warnings:
        tell(f"{path.name}: {warning}")
    return ontology


def read_passages(path: Path) -> list[str]:
    from models_ml.extraction.tokens import passages
    from ontologies.formats.corpus import Skipped, read_documents

    texts: list[str] = []
    for each in read_documents(path):
        if isinstance(each, Skipped):
            tell(f"{each.name} is left out. {each.reason}")
        else:
            texts += (text for _, text in passages(each.text))
    if not texts:
        raise FormatError(path.name, "no document could be read.")
    return texts


def read_examples(path: Path, index: TermIndex) -> list[Example]:
    """Phrases of one group that have the same verdicts make one example."""
    from ontologies.formats.decisions import Outcome, read_decisions

    rows, problems = read_decisions(path, index.term_ids)
    report_problems(path, problems)
    if not rows:
        raise FormatError(path.name, "no row holds a person's decision that can be used.")
    verdicts: dict[tuple[str, str], dict[str, Outcome]] = defaultdict(dict)
    for row in rows:
        verdicts[row.group or row.phrase, row.phrase][row.term_id] = row.outcome
    phrases = defaultdict(list)
    for (group, phrase), outcomes in verdicts.items():
        phrases[group, tuple(sorted(outcomes.items()))].append(phrase)
    examples = []
    for (_, pairs), texts in phrases.items():
        matches = tuple(term for term, outcome in pairs if outcome == Outcome.MATCH)
        rejections = tuple(term for term, outcome in pairs if outcome == Outcome.REJECT)
        no_term = not matches and ("", Outcome.NO_TERM) in pairs
        examples.append(Example(tuple(sorted(texts)), matches, rejections, no_term))
    return sorted(examples)


def report_problems(
    path: Path, problems: Iterable[Problem], outcome: str = "The row is left out."
) -> None:
    for problem in problems:
        tell(f"{path.name}, line {problem.line}: {problem.cause} {outcome}")
