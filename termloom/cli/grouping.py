"""The work of `termloom assign` and `termloom audit`: files in, a table out."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from models_ml.alignment.ranker import Ranker
from models_ml.grouping.assign import Placement
from models_ml.grouping.audit import Audit, audit
from models_ml.grouping.evidence import CANDIDATES
from models_ml.grouping.filing import Filing
from models_ml.grouping.intake import place_batch
from models_ml.grouping.rule import PROPOSED, Rule
from models_ml.grouping.space import Space, meanings
from models_ml.grouping.vocabulary import Terms, Vocabulary, consult
from models_ml.progress import Stages
from models_ml.text.encoders import Encoder
from models_ml.text.sources import choose_source
from ontologies.errors import FormatError, InputError
from termloom.cli.console import check_output, progress_bars, tell, write_table
from termloom.cli.inputs import grouped, open_encoder, open_index, read_rows, shelf_for

ASSIGN_HEADER = ("phrase", "rank", "group", "confidence", "new_concept", "entropy", "warnings")
AUDIT_HEADER = ("kind", "group", "phrase", "other_group", "confidence", "leaving")

Groups = dict[str, list[str]]


def assign_files(options: Namespace) -> None:
    inputs = [options.groups, options.phrases, options.ontology]
    check_output(options.output, inputs=filter(None, inputs))
    if options.top > CANDIDATES:
        raise InputError(f"--top can be {CANDIDATES} at most.")
    if options.branch and not options.ontology:
        raise InputError("--branch needs --ontology.")
    groups = _read_own_groups(options.groups)
    phrases = list(dict.fromkeys(row.text for row in read_rows(options.phrases)))
    with progress_bars() as stages:
        space, filing, encoder = _prepare(options, groups, phrases, stages)
        rows, lines = np.unique(space.rows(phrases), return_inverse=True)
        placement = place_batch(space, filing, rows, stages)[0]
        if options.ontology:
            vocabulary = _vocabulary(options, list(groups.values()), encoder, stages)
            placement = consult(placement, [space.texts[row] for row in rows], vocabulary)
    placed = _assign_rows(
        options, list(groups), phrases, Placement._make(p[lines] for p in placement)
    )
    write_table(options.output, [ASSIGN_HEADER, *placed])


def audit_file(options: Namespace) -> None:
    check_output(options.output, inputs=[options.groups])
    groups = _read_own_groups(options.groups)
    rule = Rule(options.entropy, plain=True) if options.entropy else Rule()
    with progress_bars() as stages:
        space, filing, _ = _prepare(options, groups, [], stages)
        found = audit(space, filing, rule, stages=stages)
    if len(groups) == 1:
        tell("There is only one group, so nothing can be reassigned or merged.")
    elif filing.sizes.max() == 1:
        tell("No group has two different phrases, so only merges can be found.")
    rows = sorted(_audit_rows(space, groups, found, rule), key=lambda row: (row[0], -row[4]))
    write_table(options.output, [AUDIT_HEADER, *((*r[:4], f"{r[4]:.6f}", r[5]) for r in rows)])


def _read_own_groups(path: Path) -> Groups:
    rows = read_rows(path)
    if not any(row.group or row.code for row in rows):
        cause = "there is no column of groups. Give it the header `group`."
        raise FormatError(path.name, cause)
    return dict(sorted(grouped(rows).items()))


def _prepare(
    options: Namespace, groups: Groups, phrases: list[str], stages: Stages
) -> tuple[Space, Filing, Encoder | None]:
    filed = [text for texts in groups.values() for text in texts]
    encoder, encode = None, None
    if not options.lexical:
        encoder = open_encoder(options.encoder or choose_source(sorted(filed + phrases), []))
        encode = partial(
            meanings, encoder, shelf_for(options.groups), stages("Encoding the phrases")
        )
    space = Space(filed + phrases, encode)
    labels = np.repeat(np.arange(len(groups)), [len(texts) for texts in groups.values()])
    return space, Filing.of(space.rows(filed), labels, len(groups)), encoder


def _vocabulary(
    options: Namespace, groups: list[list[str]], encoder: Encoder | None, stages: Stages
) -> Vocabulary:
    index = open_index(options.ontology, options.branch)
    if encoder:
        index.add_vectors(encoder, stages(f"Encoding the ontology with {encoder.name}, once"))
    ranker = Ranker(index, encoder)

    def terms(texts: Sequence[Sequence[str]]) -> list[Terms]:
        return [{c.term_id: c.confidence for c in each} for each in ranker.rank(texts)]

    return Vocabulary(
        lambda texts: terms([[text] for text in texts]),
        lambda asked: terms([groups[group] for group in asked]),
    )


def _assign_rows(
    options: Namespace, names: list[str], phrases: list[str], placement: Placement
) -> Iterator[Sequence[object]]:
    for phrase, groups, shares, _, clashing, new, bits in zip(phrases, *placement, strict=True):
        raised = float(bits > options.entropy) if options.entropy else new
        for place, group in enumerate(groups[: options.top]):
            figures = f"{shares[place] * (1 - new):.6f}", f"{raised:.6f}", f"{bits:.3f}"
            yield phrase, place + 1, names[group], *figures, "clash" * int(clashing[place])


def _audit_rows(
    space: Space, groups: Groups, found: Audit, rule: Rule
) -> Iterator[tuple[str, str, str, str, float, str]]:
    names, spellings = list(groups), defaultdict(list)
    for group, texts in enumerate(groups.values()):
        for row, text in zip(space.rows(texts).tolist(), texts, strict=True):
            spellings[group, row].append(text)
    for move in found.moves:
        is_raised = rule.plain and move.is_raised_by_paper(rule)
        confidence = max(move.confidence, PROPOSED * is_raised)
        for text in sorted(spellings[move.group, move.row]):
            yield "reassign", names[move.group], text, names[move.options[0].group], confidence, ""
    for merge in found.merges:
        yield "merge", names[merge.groups[0]], "", names[merge.groups[1]], merge.confidence, ""
    for split in found.splits:
        leaving = sorted(text for row in split.leaving for text in spellings[split.group, row])
        yield "split", names[split.group], "", "", split.confidence, " | ".join(leaving)
