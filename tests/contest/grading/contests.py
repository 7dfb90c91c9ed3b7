"""Contests that are played without processes, and reading back what is written about them."""

import csv
import html
import re

from referee.contest.entries import storage
from referee.contest.entries.record import Refused, changing_record
from referee.contest.grading.feedback import write_feedback
from tests.cups import Cup
from tests.report.cast import SEED


def contest(folder, bots=(), **keys):
    return Cup(folder, list(bots), **{"seed": SEED, "sandbox": False} | keys)


def enter_version(cup, name, fault_rate=0, code="", noting=False):
    """Enter a version as `submit` would. Only `Cup.simulate` can play it."""
    staged = cup.file.with_name("staged")
    staged.mkdir()
    (staged / "bot.py").write_text(code)
    command = f"python bot.py raise_error {fault_rate} {'noting' * noting}"
    (staged / "bot.toml").write_text(f'command = "{command}"\nauthor = "The Author"\n')
    return storage.enter(cup.file, name, staged)


def refuse(cup, name, reason, output=""):
    with changing_record(storage.home_of(cup.file, name), name) as record:
        record.platform_id, record.refusal = "5099", Refused(reason=reason, output=output)


def withdraw(cup, name, why, told=""):
    storage.withdraw(storage.entrant_at(storage.home_of(cup.file, name)), why, told)


def grades_in(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


class Feedback:
    def __init__(self, results, folder):
        self.warnings = []
        write_feedback(results, folder, self.warnings.append)
        self.grades = grades_in(folder)
        self.pages = {name: folder / row["page"] for name, row in self.grades.items()}

    def column(self, heading):
        return {name: row[heading] for name, row in self.grades.items()}


def words_of(page):
    """What a reader sees of it without scripts."""
    body = re.sub(r"<(style|script|svg)\b.*?</\1>", "", page.read_text("utf-8"), flags=re.S)
    body = re.sub(r"</?(b|bdi)\b[^>]*>", "", body)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())
