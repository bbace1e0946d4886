import re
from collections import Counter

from django.db import migrations, models


def list_relations(apps, schema_editor):
    """The files are gone, so the stored edges tell which relations there are."""
    for release in apps.get_model("ontologies", "Release").objects.all():
        linked = release.terms.filter(obsolete=False, details__has_key="edges").order_by("pk")
        uses = Counter(
            relation
            for details in linked.values_list("details", flat=True).iterator()
            for relation, _ in details["edges"]
        )
        release.relations = [
            {
                "id": key,
                "label": re.split("[/#]", key.rstrip("/#"))[-1] or key,
                "iri": key if "://" in key else "",
                "uses": count,
            }
            for key, count in uses.items()
        ]
        release.lacks_relation_names = True
        release.save(update_fields=["relations", "lacks_relation_names"])


class Migration(migrations.Migration):
    dependencies = [("ontologies", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="release", name="relations", field=models.JSONField(default=list)
        ),
        migrations.AddField(
            model_name="release",
            name="lacks_relation_names",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(list_relations, migrations.RunPython.noop),
    ]
