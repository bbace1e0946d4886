import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("concepts", "0001_initial"),
        ("ontologies", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Target",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("live", models.BooleanField(default=False)),
                ("branch", models.TextField(blank=True)),
                ("branch_label", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="targets",
                        to="projects.project",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="targets",
                        to="ontologies.release",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("branch", models.TextField(blank=True)),
                ("stage", models.PositiveSmallIntegerField(choices=[(1, "Lexical"), (2, "Dense")])),
                ("version", models.CharField(max_length=80)),
                ("failed", models.BooleanField(default=False)),
                ("confidence", models.FloatField(null=True)),
                ("candidates", models.JSONField(default=list)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rankings",
                        to="concepts.group",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rankings",
                        to="alignment.target",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("target"), models.F("group"), name="one_ranking"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("live", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("match", "Match"),
                            ("reject", "Reject"),
                            ("no_term", "No Term"),
                            ("unsure", "Unsure"),
                        ],
                        max_length=10,
                    ),
                ),
                ("kind", models.CharField(blank=True, max_length=10)),
                ("term", models.TextField(blank=True)),
                ("term_label", models.TextField(blank=True)),
                (
                    "manner",
                    models.CharField(
                        choices=[("single", "Single"), ("bulk", "Bulk"), ("imported", "Imported")],
                        default="single",
                        max_length=10,
                    ),
                ),
                ("shown", models.JSONField(default=list)),
                ("model_version", models.CharField(blank=True, max_length=80)),
                ("rank", models.PositiveSmallIntegerField(null=True)),
                ("confidence", models.FloatField(null=True)),
                ("author", models.TextField(blank=True)),
                ("decided_on", models.DateField(null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="concepts.group",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ontologies.release",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="alignment.target",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["group", "target"], name="alignment_d_group_i_c1a0f8_idx"),
                    models.Index(fields=["target", "term"], name="alignment_d_target__7b2605_idx"),
                ],
            },
        ),
    ]
