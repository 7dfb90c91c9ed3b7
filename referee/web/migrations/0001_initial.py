import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import referee.web.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Action",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField(auto_now_add=True)),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Contest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deadline", models.DateTimeField(blank=True, null=True)),
                ("uploads_a_day", models.PositiveIntegerField(default=20)),
                ("challenges_a_day", models.PositiveIntegerField(default=10)),
                ("storage_mb", models.PositiveIntegerField(default=500)),
                ("private", models.BooleanField(default=False)),
                ("aliases", models.BooleanField(default=False)),
                ("invitation", models.TextField(blank=True, default=referee.web.models.new_code)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("slug", models.TextField(default=referee.web.models.new_slug, unique=True)),
                ("alias", models.TextField(unique=True)),
                ("team_code", models.TextField(default=referee.web.models.new_code, unique=True)),
                ("is_roster_team", models.BooleanField(default=False)),
                ("extension", models.DateTimeField(blank=True, null=True)),
                ("uploads_a_day", models.PositiveIntegerField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Final",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.TextField(default=referee.web.models.new_seed)),
                ("started", models.DateTimeField(null=True)),
                ("versions", models.JSONField(default=dict)),
                ("aliases", models.JSONField(default=dict)),
                ("deals", models.PositiveIntegerField(default=0)),
                ("tables", models.PositiveIntegerField(null=True)),
                ("played", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(default=0)),
                ("ended", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("opponent", models.TextField()),
                ("made", models.DateTimeField(auto_now_add=True)),
                ("taken", models.BooleanField(db_index=True, default=False)),
                ("block", models.PositiveBigIntegerField(null=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="challenges",
                        to="site.entry",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("username", models.CharField(max_length=150, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("platform_id", models.TextField(blank=True)),
                ("from_roster", models.BooleanField(default=False)),
                (
                    "entry",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="site.entry",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.TextField(unique=True)),
                ("label", models.CharField(blank=True, max_length=60)),
                ("made", models.DateTimeField(auto_now_add=True)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sender", models.TextField()),
                ("file", models.TextField()),
                ("made", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("checking", "Checking"),
                            ("accepted", "Accepted"),
                            ("refused", "Refused"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="waiting",
                    ),
                ),
                ("leased_until", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("output", models.TextField(blank=True)),
                ("remarks", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(null=True)),
                ("size", models.PositiveBigIntegerField(default=0)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="site.entry",
                    ),
                ),
            ],
        ),
    ]
