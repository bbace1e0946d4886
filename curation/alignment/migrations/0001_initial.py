import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("concepts", "0001_initial"),
        ("history", "0001_initial"),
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
                ("level", models.PositiveSmallIntegerField(null=True)),
                ("thresholds", models.JSONField(default=list)),
                ("method", models.CharField(blank=True, max_length=40)),
                ("encoder", models.TextField(blank=True)),
                ("tunes", models.BooleanField(default=True)),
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
            name="BulkAccept",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("threshold", models.FloatField()),
                ("sample", models.JSONField()),
                ("rest", models.JSONField()),
                ("sample_errors", models.PositiveIntegerField(null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "change",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="history.change",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bulks",
                        to="alignment.target",
                    ),
                ),
            ],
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
                ("scope", models.TextField()),
                ("version", models.CharField(max_length=80)),
                ("known", models.PositiveBigIntegerField()),
                ("failed", models.BooleanField(default=False)),
                ("term", models.TextField(blank=True)),
                ("confidence", models.FloatField(null=True)),
                ("has_warning", models.BooleanField(default=False)),
                ("usefulness", models.FloatField(null=True)),
                ("vector", models.BinaryField(default=b"")),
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
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("setup", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("in_use", "In use"),
                            ("replaced", "Replaced"),
                            ("declined", "Did worse"),
                            ("rolled_back", "Rolled back"),
                        ],
                        max_length=12,
                    ),
                ),
                ("has_files", models.BooleanField(default=True)),
                ("method", models.CharField(blank=True, max_length=40)),
                ("source", models.TextField(blank=True)),
                ("tuned", models.CharField(blank=True, max_length=40)),
                ("weights", models.JSONField(null=True)),
                ("lessons", models.JSONField(default=list)),
                ("decisions", models.PositiveIntegerField(default=0)),
                ("note", models.TextField(blank=True)),
                ("crowd", models.JSONField(null=True)),
                ("surveyed", models.PositiveIntegerField(default=0)),
                ("ranks_from", models.PositiveBigIntegerField(default=0)),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="alignment.target",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("target"), models.F("number"), name="one_version_number"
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
