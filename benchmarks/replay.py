"""Replay a curator who knows the answers, through the application's own services.

    python benchmarks/replay.py ONTOLOGY SUITE [MORE_ANSWERS.tsv] [--branch ID] [--plot FILE]

SUITE is a folder with phrases.tsv and gold.tsv. MORE_ANSWERS has `phrase, target_id`.
docs/figures.md gives the method.
"""

import argparse
import csv
import os
import random
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

GOAL = 0.95
ROUND = 50  # Decisions between two looks at the list and at bulk accept.
WORTH_A_SAMPLE = 60

Answers = dict[str, set[str]]


class Point(NamedTuple):
    decisions: int
    hits: float  # Among the phrases that have not been decided one by one.
    mapped: float


def read_answers(suite: Path, more: Path | None) -> Answers:
    def rows(path: Path) -> list[dict[str, str]]:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    gold = {row["group"]: row["target_ids"].split("|") for row in rows(suite / "gold.tsv")}
    answers: Answers = defaultdict(set)
    for row in rows(suite / "phrases.tsv"):
        answers[row["phrase"].strip()].update(gold[row["group"]])
    for row in rows(more) if more else ():
        answers[row["phrase"].strip()].add(row["target_id"])
    return answers


class Curator:
    """Without `learns`, the first model stays, and no job that follows a decision is run."""

    def __init__(self, options: argparse.Namespace, answers: Answers, *, learns: bool) -> None:
        from curation.alignment.targets import target_choose
        from curation.concepts.import_plan import plan_import
        from curation.concepts.importing import phrases_import
        from curation.projects.models import User
        from curation.projects.services import project_create
        from ontologies.formats.phrases import Columns
        from ontologies.formats.tables import Row, Table
        from ontologies.services import release_import

        self.answers, self.learns = answers, learns
        self.user = User.objects.create_user(f"curator {learns}")
        project = project_create(owner=self.user, name="Replay")
        table = Table("phrases", ("phrase",), [Row(n, (p,)) for n, p in enumerate(answers, 1)])
        plan = plan_import(project, table, Columns(0))
        phrases_import(project=project, actor=self.user, plan=plan)
        path = options.ontology
        release = release_import(path=path, name=path.name, progress=lambda *done: None)
        target_choose(project=project, actor=self.user, release=release, branch=options.branch)
        project.targets.update(tunes=not options.no_tuning)
        self.target = project.targets.get()
        self.decided: set[str] = set()
        self.unread: dict[str, bool] = {}  # Whether each bulk match is right.
        self.sampled = 0
        self.waits: list[float] = []
        self.run_jobs("short", "long", "training")

    @property
    def mapped(self) -> float:
        return (len(self.decided) + sum(self.unread.values())) / len(self.answers)

    def work(self) -> list[Point]:
        from curation.alignment import status

        points = [self.point()]
        while self.mapped < GOAL:
            waiting = status.queue(self.target, show=status.UNDECIDED, sort="useful")
            # If bulk errors alone keep it from the goal, the curator has to read those matches.
            unread = status.queue(self.target, show=status.UNREAD, sort="doubtful")
            for group in waiting[:ROUND] or unread[:ROUND]:
                if self.mapped < GOAL:
                    self.decide(group)
            if self.learns:
                self.run_jobs("short", "long", "training")
            if self.mapped < GOAL:
                self.accept_in_bulk()
            points.append(self.point())
            print("   ", *(f"{value:.3g}" for value in points[-1]), flush=True)
        return points

    def decide(self, group) -> None:
        from curation.alignment.decisions import Choice, decision_record, verdict_subject
        from curation.alignment.models import Verdict
        from curation.history.recording import last_write

        ranking, right = self.target.rankings.get(group=group), self.answers[group.name]
        shown = [(each["term_id"], each["confidence"]) for each in ranking.candidates]
        choice = Choice(
            verdict=Verdict.MATCH,
            term=next((term for term, _ in shown if term in right), min(right)),
            seen=last_write(verdict_subject(self.target, group.pk)),
            shown=shown,
            model_version=ranking.version,
        )
        started = time.perf_counter()
        decision_record(target=self.target, group=group, actor=self.user, choice=choice)
        self.decided.add(group.name)
        self.unread.pop(group.name, None)
        if self.learns:
            self.run_jobs("short")
            self.waits.append(time.perf_counter() - started)

    def accept_in_bulk(self) -> None:
        from curation.alignment import bulk

        if bulk.sure_matches(self.target, bulk.USUAL_THRESHOLD).count() < WORTH_A_SAMPLE:
            return
        run = bulk.bulk_start(target=self.target, actor=self.user, threshold=bulk.USUAL_THRESHOLD)
        for group in self.target.project.groups.filter(pk__in=run.sample):
            self.decide(group)
        self.sampled += len(run.sample)
        estimate = bulk.bulk_estimate(run)
        if estimate.count and not estimate.is_worse_than_stated:
            rankings = self.target.rankings.filter(pk__in=estimate.rankings)
            firsts = list(rankings.values_list("group__name", "term"))
            bulk.bulk_accept(bulk=run, actor=self.user)
            self.unread |= (right := {name: term in self.answers[name] for name, term in firsts})
            errors = len(right) - sum(right.values())
            print(
                f"    bulk of {len(right)}: {estimate.expected:.1f} errors expected, {errors} made"
            )

    def point(self) -> Point:
        firsts = self.target.rankings.values_list("group__name", "term")
        hits = [
            self.unread.get(name, term in self.answers[name])
            for name, term in firsts
            if name not in self.decided
        ]
        return Point(len(self.decided), sum(hits) / max(len(hits), 1), self.mapped)

    def run_jobs(self, *queues: str) -> None:
        from curation.jobs.running import job_run

        jobs = self.target.project.jobs
        while job := jobs.filter(state="queued", queue__in=queues).order_by("pk").first():
            job_run(job.pk)
        if failed := jobs.filter(state="failed").first():
            raise SystemExit(f"{failed.kind} failed: {failed.error}")


def plot(runs: dict[str, list[Point]], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    titles = ("HITS@1 of the phrases not decided one by one", "Phrases mapped rightly")
    for column, (axes, title) in enumerate(zip(figure.subplots(1, 2), titles, strict=True), 1):
        for (name, points), style in zip(runs.items(), ("-", "--"), strict=True):
            axes.plot([p[0] for p in points], [p[column] for p in points], style, label=name)
        axes.set(title=title, xlabel="Decisions made", xlim=(0, None), ylim=(None, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ontology", type=Path)
    parser.add_argument("suite", type=Path)
    parser.add_argument("more", type=Path, nargs="?")
    parser.add_argument("--branch", default="")
    parser.add_argument("--plot", type=Path, default=Path("replay.png"))
    parser.add_argument("--cache", type=os.path.abspath, help="reuse indexes and tuning from here")
    parser.add_argument("--no-tuning", action="store_true")
    options = parser.parse_args()
    answers, runs = read_answers(options.suite, options.more), {}
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"TERMLOOM_HOME": home, "DJANGO_SETTINGS_MODULE": "termloom.settings"}
        import django
        from django.conf import settings
        from django.core.management import call_command

        django.setup()
        settings.CACHE_FOLDER = Path(options.cache or settings.CACHE_FOLDER)
        call_command("migrate", verbosity=0)
        for name, learns in (("With learning", True), ("Without", False)):
            random.seed(0)  # For the samples.
            curator = Curator(options, answers, learns=learns)
            runs[name] = curator.work()
            print(
                f"{name}: {len(curator.decided):,} decisions map {GOAL:.0%} of {len(answers):,} "
                f"rightly, {curator.sampled} of them in samples. {len(curator.unread):,} accepted "
                f"unread, {len(curator.unread) - sum(curator.unread.values())} wrongly."
            )
            if waits := curator.waits:
                middle, most = statistics.median(waits), max(waits)
                print(f"Saving and learning from one took {middle:.2f} s, at most {most:.2f} s.")
                for version in curator.target.versions.order_by("number"):
                    print(f"    {version}, {version.decisions} decisions: {version.note}")
    plot(runs, options.plot)


if __name__ == "__main__":
    main()
