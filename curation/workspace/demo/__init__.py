"""A small project to try things in. Its vocabulary, phrases and documents are made up."""

from pathlib import Path

from django.core.files import File
from django.db import transaction

from curation.alignment.targets import target_choose
from curation.concepts.import_plan import plan_import
from curation.concepts.importing import phrases_import
from curation.corpus.documents import documents_import_start
from curation.projects.models import Project, User
from curation.projects.services import project_create
from curation.relations.examples import examples_import
from models_ml.progress import ignore_progress
from ontologies.formats.phrases import guess_columns, read_phrase_table
from ontologies.formats.relation_tables import read_example_table
from ontologies.services import release_import

VOCABULARY = Path(__file__).with_name("bicycle-faults.obo")
PHRASES = Path(__file__).with_name("repair-notes.csv")
DIARY = Path(__file__).with_name("workshop-diary.tsv")
EXAMPLES = """Rusty chain, leads to, Gears jump
Bald tyres, leads to, Flat tyre
Snapped spoke, leads to, Wobbly wheel
"""


@transaction.atomic
def demo_open(*, owner: User) -> Project:
    """Return the user's demo, which is made at the first call."""
    if project := Project.objects.visible_to(owner).filter(is_demo=True).first():
        return project
    project = project_create(owner=owner, name="Bicycle repairs (demo)", is_demo=True)
    table = read_phrase_table(PHRASES)
    plan = plan_import(project, table, guess_columns(table))
    phrases_import(project=project, actor=owner, plan=plan)
    release = release_import(path=VOCABULARY, name=VOCABULARY.name, progress=ignore_progress)
    target_choose(project=project, actor=owner, release=release, branch="")
    with DIARY.open("rb") as diary:
        documents_import_start(project=project, actor=owner, files=[File(diary, DIARY.name)])
    examples_import(project=project, actor=owner, table=read_example_table(EXAMPLES))
    return project
