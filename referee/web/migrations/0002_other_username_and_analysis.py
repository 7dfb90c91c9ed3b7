from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("site", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="person",
            name="other_username",
            field=models.CharField(max_length=150, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="final",
            name="analysis_seconds",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="final",
            name="analysis_against",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="final",
            name="analysis_ended",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="final",
            name="analysis_error",
            field=models.TextField(blank=True),
        ),
    ]
