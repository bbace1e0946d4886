"""Bring earlier mappings into a target, without overruling anything decided here."""

from collections import defaultdict
from dataclasses import dataclass, field

from curation.alignment.decisions import target_rely_on, verdict_subject
from curation.alignment.models import Decision, Manner, Target, Verdict
from curation.concepts.importing import IMPORT
from curation.concepts.models import Group
from curation.concepts.services import groups_insert, groups_publish, groups_rely_on
from curation.history.models import Change
from curation.history.recording import change_record
from curation.history.wording import counted
from curation.projects.models import User
from ontologies.errors import InputError
from ontologies.formats.problems import BadRowError, Problem, quoted
from ontologies.hierarchy import Lineage
from ontologies.lookup import terms_by_iri
from ontologies.mappings import BY_A_PERSON, MappingRow, MappingSet


@dataclass
class MappingPlan:
    problems: list[Problem]
    decisions: list[Decision] = field(default_factory=list)  # New and unsaved, as are the groups.
    groups: list[Group] = field(default_factory=list)
    known: int = 0

    @property
    def unchecked(self) -> int:
        return sum(decision.verdict == Verdict.UNSURE for decision in self.decisions)


def plan_mappings(target: Target, mappings: MappingSet) -> MappingPlan:
    plan, subjects = MappingPlan([]), _Subjects(target, mappings)
    terms = terms_by_iri(target.release, {row.object_iri for row in mappings.rows} - {""})
    lineage = Lineage(target.release, {term.key for term in terms.values()})
    # A person's word comes first, so that it wins over a program's.
    for row in sorted(mappings.rows, key=lambda row: row.justification not in BY_A_PERSON):
        decision = _decision(target, row)
        try:
            if row.object_iri:
                term = terms.get(row.object_iri)
                if term is None or not lineage.offers(term.key, target.branch):
                    named = quoted(row.object_label or row.object_iri)
                    fault = "obsolete" if term and term.obsolete else f"not in {target}"
                    raise BadRowError(f"The term {named} is {fault}.")
                decision.term, decision.term_label, decision.kind = term.key, term.label, row.kind
            elif _is_about_another_ontology(target, row, known_terms=bool(terms)):
                raise BadRowError("It says that another ontology has no term.")
            if row.denied and decision.verdict == Verdict.UNSURE:
                raise BadRowError("A program made this rejection, not a person.")
            decision.group, others = subjects.find(row)
            if _is_known(decision, others):
                plan.known += 1
                continue
        except BadRowError as error:
            plan.problems.append(Problem(row.line, str(error)))
            continue
        if decision.group.pk is None and not others:
            plan.groups.append(decision.group)
        others.append(decision)
        plan.decisions.append(decision)
    return plan


def mappings_import(*, target: Target, actor: User, mappings: MappingSet, name: str) -> Change:
    with change_record(project=target.project, actor=actor, kind=IMPORT) as record:
        target_rely_on(record, target)
        plan = plan_mappings(target, mappings)
        if not plan.decisions:
            raise InputError(f"{name} has no mappings that can be imported.")
        groups_rely_on(record, {d.group.pk for d in plan.decisions if d.group.pk})
        groups_insert(target.project, plan.groups)
        groups_publish(record, plan.groups)
        for decision in plan.decisions:
            decision.actor = actor
        Decision.objects.bulk_create(plan.decisions)
        record.publish(Decision, (decision.pk for decision in plan.decisions))
        record.writes(verdict_subject(target, decision.group_id) for decision in plan.decisions)
        summary = f"Imported {counted(len(plan.decisions), 'mapping')} from {name}"
        record.describe(summary, link=f"{target.get_absolute_url()}&show=all")
    return record.change


def _decision(target: Target, row: MappingRow) -> Decision:
    if row.justification not in BY_A_PERSON:
        verdict = Verdict.UNSURE
    elif row.object_iri:
        verdict = Verdict.REJECT if row.denied else Verdict.MATCH
    else:
        verdict = Verdict.NO_TERM
    return Decision(
        target=target,
        release_id=target.release_id,
        verdict=verdict,
        manner=Manner.IMPORTED,
        author=row.author,
        decided_on=row.decided_on,
    )


def _is_about_another_ontology(target: Target, row: MappingRow, *, known_terms: bool) -> bool:
    """Files spell an ontology's IRI in many ways, so its terms elsewhere in the file count too."""
    own = ("", target.release.iri, target.release.local_iri)
    return row.source_iri not in own and not known_terms


def _is_known(new: Decision, others: list[Decision]) -> bool:
    """Raise BadRowError if a decision contradicts the group's others."""
    for other in others:
        if (other.term, other.kind) == (new.term, new.kind) and new.verdict in (
            other.verdict,
            Verdict.UNSURE,
        ):
            return True
    for other in others:
        is_rejection = Verdict.REJECT in (other.verdict, new.verdict)
        # Matches from one file stand together, but none joins what was decided before.
        fits = is_rejection or (other.verdict == new.verdict and other.pk is None)
        if other.term == new.term or not fits:
            raise BadRowError(f"It conflicts with another decision: {other}.")
    return False


class _Subjects:
    """Find the group that a row is about, with its decisions: by id, else by a unique name."""

    def __init__(self, target: Target, mappings: MappingSet) -> None:
        project = target.project
        groups = {group.pk: group for group in Group.objects.of(project)}
        self._prefixes = sorted(mappings.prefixes.items(), key=lambda pair: -len(pair[1]))
        known = [(old, groups[pk]) for old, pk in Group.objects.successors(project) if pk in groups]
        known += [(group, group) for group in groups.values()]
        self._by_id = {old.code: group for old, group in known if ":" in old.code}
        self._by_id |= {old.iri_in(project): group for old, group in known}
        self._by_name = defaultdict(list)
        for group in groups.values():
            self._by_name[group.name].append(group)
        self._iris_by_label = defaultdict(set)
        for row in mappings.rows:
            self._iris_by_label[row.subject_label].add(row.subject_iri)
        self._decisions: dict[int, list[Decision]] = defaultdict(list)
        for decision in target.decisions.standing().defer("shown"):
            decision.group = groups[decision.group_id]
            self._decisions[id(decision.group)].append(decision)

    def find(self, row: MappingRow) -> tuple[Group, list[Decision]]:
        key, curie = row.subject_iri or f"text:{row.subject_label}", self._curie(row.subject_iri)
        group = self._by_id.get(key) or self._by_id.get(curie)
        if group is None and (named := self._by_name.get(row.subject_label)):
            if len(named) > 1 or len(self._iris_by_label[row.subject_label]) > 1:
                raise BadRowError(f"More than one group is called {quoted(row.subject_label)}.")
            group = named[0]
        if group is None:
            name = row.subject_label or curie or row.subject_iri
            is_ours = row.subject_iri.startswith("urn:termloom:")
            code = "" if is_ours else curie
            key_in_files = f"code:{code}" if code else f"phrase:{name}"
            group = Group(name=name, iri=row.subject_iri, code=code, source_key=key_in_files)
            self._by_id[key] = group
        return group, self._decisions[id(group)]

    def _curie(self, iri: str) -> str:
        found = ((prefix, stem) for prefix, stem in self._prefixes if iri.startswith(stem))
        return next((f"{prefix}:{iri.removeprefix(stem)}" for prefix, stem in found), "")
