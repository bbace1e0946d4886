"""Shorthand for working the Review queues through the real views."""

import re

from curation.alignment.models import Decision
from curation.concepts.models import Group, Phrase, Statement
from curation.review.models import Suggestion
from tests.curation.workshop import Workshop, run_jobs
from tests.household import listing


class Reviewer(Workshop):
    screen = "review"

    def listed(self, queue, **view):
        return self.client.get(self.url(f"{self.screen}:queue"), {"queue": queue, **view}).json()

    def summaries(self, queue, **view):
        return sorted(row["summary"] for row in self.listed(queue, **view)["added"])

    def open(self, queue, words="", **view):
        row = self.listed(queue, q=words, **view)["added"][0]
        response = self.client.get(self.url(f"{self.screen}:card", row["id"]))
        return response.json() if response.status_code == 200 else None

    def answer(self, card, verdict="accepted", untick=(), **fields):
        """Unless told otherwise, send the option that the card shows as chosen."""
        chosen = re.search(r'data-value="([^"]*)"[^>]*aria-selected="true"', card["html"])
        ids = Phrase.objects.of(self.project).filter(text__in=untick).values_list("pk", flat=True)
        usual = {"option": chosen[1] if chosen else "", "unticked": " ".join(map(str, ids))}
        fields = usual | {"verdict": verdict, "seen": card["seen"]} | fields
        return self.post_json(self.url(f"{self.screen}:decide", card["row"]["id"]), fields).json()

    def work(self, queue, verdict="accepted", words="", **fields):
        answer = self.answer(self.open(queue, words), verdict, **fields)
        run_jobs()
        return answer

    def preview_together(self, queue, **view):
        return self.client.get(self.url(f"{self.screen}:bulk"), {"queue": queue, **view}).context

    def together(self, queue, preview=None, **view):
        preview = preview or self.preview_together(queue, **view)
        fields = {
            "verdict": preview["verdict"],
            "seen": preview["seen"],
            "cards": " ".join(str(row["id"]) for row in preview["rows"]),
            "others": " ".join(str(row["other"]) for row in preview["rows"]),
        }
        url = self.url(f"{self.screen}:bulk")
        return self.client.post(f"{url}?queue={queue}", fields, follow=True)

    def add_loose(self, texts):
        self.add_phrases(listing(texts), groupless="review")
        run_jobs()

    def loose(self):
        return sorted(
            Phrase.objects.of(self.project).filter(group=None).values_list("text", flat=True)
        )

    def put_under(self, name, parent):
        group = self.group(name)
        seen = group.statements_as_head.filter(live=True).values_list("tail", flat=True)
        fields = {"to": self.group(parent).pk if parent else 0, "parents": list(seen)}
        return self.client.post(self.url("concepts:set_parent", group.pk), fields, follow=True)

    def links(self):
        return sorted(
            Statement.objects.hierarchy(self.project).values_list("head__name", "tail__name")
        )

    def merge_url(self, name, into):
        return f"{self.url('concepts:merge', self.group(name).pk)}?to={self.group(into).pk}"

    def merge(self, name, into):
        return self.client.post(
            self.merge_url(name, into), {"seen": self.last_change.pk}, follow=True
        )

    def split(self, name, texts, new_name):
        ids = self.group(name).phrases.filter(text__in=texts).values_list("pk", flat=True)
        url = f"{self.url('concepts:move')}?group={self.group(name).pk}"
        return self.client.post(
            url, {"phrase": list(ids), "total": 0, "split": new_name}, follow=True
        )

    def everything(self):
        """All that people have made."""
        project = self.project
        return [
            list(rows.order_by("pk").values_list("pk", *fields))
            for rows, *fields in [
                (
                    Group.objects.of(project),
                    "name",
                    "definition",
                    "size",
                    "mentions",
                    "merged_into",
                ),
                (Phrase.objects.of(project), "group", "count"),
                (Decision.objects.filter(live=True), "group", "verdict", "term"),
                (Statement.objects.hierarchy(project), "head", "tail"),
                (Suggestion.objects.exclude(verdict=""), "verdict", "outcome"),
            ]
        ]
