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
    ]
