"""The work of `termloom extract`: documents in, a table of phrases out."""

from argparse import Namespace

from models_ml.extraction.candidates import find_candidates
from models_ml.extraction.search import Search, absent_seeds, branch_seeds
from models_ml.extraction.tokens import tokenise
from models_ml.text.sources import choose_source
from ontologies.errors import InputError
from ontologies.formats.ontology import read_ontology
from termloom.cli.console import check_output, progress_bars, tell, write_table
from termloom.cli.inputs import open_encoder, read_passages, read_rows, shelf_for

HEADER = ("phrase", "rank", "confidence", "count", "variants")


def extract_files(options: Namespace) -> None:
    inputs = [options.corpus, options.seeds, options.ontology]
    check_output(options.output, inputs=filter(None, inputs))
    if options.branch and not options.ontology:
        raise InputError("--branch needs --ontology.")
    seeds = (
        list(dict.fromkeys(row.text for row in read_rows(options.seeds))) if options.seeds else []
    )
    terms = list(read_ontology(options.ontology).branch(options.branch)) if options.ontology else []
    texts = read_passages(options.corpus)
    with progress_bars() as stages:
        found = find_candidates(tokenise(texts), stages("Counting phrases"))
        for seed in absent_seeds([seed for seed in seeds if not found.find([seed])], texts):
            tell(f"The seed “{seed}” never occurs. Only its meaning is used.")
        seeds += branch_seeds(terms, found) if terms else []
        encoder = None
        if not options.lexical:
            encoder = open_encoder(options.encoder or choose_source(found.texts, []))
        search = Search(found, seeds, encoder, shelf_for(options.corpus), stages("Encoding them"))
    rows = (
        (
            each.spellings[0],
            rank,
            f"{each.score:.6f}",
            each.mentions,
            " | ".join(each.spellings[1:]),
        )
        for rank, each in enumerate(search.propose(seeds, [], (), options.top), 1)
    )
    write_table(options.output, [HEADER, *rows])
