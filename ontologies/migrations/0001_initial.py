import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("title", models.TextField()),
                ("version", models.TextField(blank=True)),
                ("iri", models.TextField(blank=True)),
                ("prefixes", models.JSONField(default=dict)),
                ("warnings", models.JSONField(default=list)),
                ("live_count", models.PositiveIntegerField()),
                ("obsolete_count", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "viewers",
                    models.ManyToManyField(related_name="releases", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ParentLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("parent", models.TextField()),
                ("child", models.TextField()),
                (
                    "release",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="ontologies.release",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredTerm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("short_key", models.TextField()),
                ("label", models.TextField()),
                ("obsolete", models.BooleanField()),
                ("is_root", models.BooleanField()),
                ("child_count", models.PositiveIntegerField()),
                ("details", models.JSONField()),
                (
                    "release",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="terms",
                        to="ontologies.release",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                models.F("digest"),
                condition=models.Q(("digest", ""), _negated=True),
                name="one_release",
            ),
        ),
        migrations.AddIndex(
            model_name="parentlink",
            index=models.Index(fields=["release", "parent"], name="ontologies__release_519a7c_idx"),
        ),
        migrations.AddIndex(
            model_name="storedterm",
            index=models.Index(
                fields=["release", "short_key"], name="ontologies__release_7b6009_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="storedterm",
            index=models.Index(
                condition=models.Q(("is_root", True)), fields=["release"], name="root_terms"
            ),
        ),
        migrations.AddConstraint(
            model_name="storedterm",
            constraint=models.UniqueConstraint(
                models.F("release"), models.F("key"), name="one_term"
            ),
        ),
    ]
