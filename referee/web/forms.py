"""The forms. Signing in and choosing a password are Django's own."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError

from referee.config.tournament import Tournament
from referee.contest.ladder.service import Ladder
from referee.games import seating
from referee.schedule.fixtures import enough_tables, size_problem
from referee.tomlfile import LONGEST_NAME, check_name
from referee.web.models import Contest, Entry, Person, folded
from referee.web.people import is_taken

if TYPE_CHECKING:
    _ContestForm = forms.ModelForm[Contest]
    _EntryForm = forms.ModelForm[Entry]
else:
    _ContestForm = _EntryForm = forms.ModelForm

_MOST = 1_000_000
_FEW_TABLES = 100


def _moment(label: str, hint: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput(
        {"type": "datetime-local", "min": "2000-01-01T00:00"}, "%Y-%m-%dT%H:%M"
    )
    return forms.DateTimeField(label=label, help_text=hint, widget=widget, required=False)


def _count(label: str, hint: str = "", least: int = 0, required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, help_text=hint, required=required, min_value=least, max_value=_MOST
    )


class JoinForm(forms.Form):
    code = forms.CharField(
        max_length=40, help_text="The organiser's invitation, or a team mate's team code."
    )
    name = forms.CharField(
        label="Your name", max_length=LONGEST_NAME, help_text="For the organiser and your team."
    )
    entry = forms.CharField(
        label="Name of your entry",
        max_length=LONGEST_NAME,
        required=False,
        help_text="For the leaderboard. Leave it empty to use your username or your team's.",
    )
    username = forms.CharField(
        max_length=LONGEST_NAME,
        validators=[UnicodeUsernameValidator()],
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        label="Password, of at least 8 characters",
        strip=False,
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, contest: Contest, ladder: Ladder, **options: Any) -> None:
        super().__init__(**options)
        self._contest = contest
        self._ladder = ladder
        self._team: Entry | None = None

    def clean_code(self) -> str:
        letters = re.sub(r"[\W_]", "", self.cleaned_data["code"].lower())
        code = "-".join(re.findall(".{1,4}", letters))
        self._team = Entry.objects.filter(team_code=code).first()
        if not self._contest.invitation or not (self._team or code == self._contest.invitation):
            raise ValidationError("That is not a code of this ladder.")
        return code

    def clean(self) -> None:
        """Only those who have a code learn which names are taken."""
        given = self.cleaned_data
        if "code" not in given or "username" not in given:
            return
        try:
            given["entry"] = check_name(given.get("entry") or given["username"])
        except ValueError as error:
            raise ValidationError({"entry": f"Choose another: {error}."}) from None
        if not self._team and is_taken(given["entry"], self._ladder):
            self.add_error("entry", "That name is taken. To join its team, use the team's code.")
        if Person.objects.filter(username=folded(given["username"])).exists():
            self.add_error("username", "That username is taken.")

    def save(self, hashed_password: str) -> Person:
        """In the transaction in which it was last validated."""
        given = self.cleaned_data
        return Person.objects.create(
            username=folded(given["username"]),
            name=given["name"],
            password=hashed_password,
            entry=self._team or Entry.named(given["entry"]),
        )


class SettingsForm(_ContestForm):
    deadline = _moment("Deadline", "After it no version can be changed. Play goes on.")
    uploads_a_day = _count("Uploads a day", "For each entry, in any 24 hours.")
    challenges_a_day = _count("Requests for unrated games a day")
    storage_mb = _count("Megabytes for all of an entry's versions", least=1)
    private = forms.BooleanField(
        label="Private: only people who are signed in see anything", required=False
    )
    aliases = forms.BooleanField(
        label="Show aliases in place of the entries' names", required=False
    )

    class Meta:
        model = Contest
        fields = (
            "deadline",
            "uploads_a_day",
            "challenges_a_day",
            "storage_mb",
            "private",
            "aliases",
        )


class ExceptionsForm(_EntryForm):
    extension = _moment("Extended deadline", "It counts where it is later than everybody's.")
    uploads_a_day = _count("Uploads a day", "Empty for the usual number.", required=False)

    class Meta:
        model = Entry
        fields = ("extension", "uploads_a_day")


class FinalForm(forms.Form):
    deals = _count("Deals for each table", least=1)
    tables = _count("Tables", "A balanced choice of so many. Empty for all.", 1, required=False)

    def __init__(self, plan: Tournament, entrants: int, **options: Any) -> None:
        self._plan, self._bots = plan, entrants + len(plan.programs)
        super().__init__(initial={"deals": plan.deals, "tables": self._tables()}, **options)
        if plan.rules.has_one_side:
            del self.fields["tables"]

    def clean(self) -> None:
        plan, given = self._plan, self.cleaned_data
        if self.errors:
            return
        wanted = given["deals"], given.get("tables")
        if problem := size_problem(plan.rules, self.mixed, self._bots, *wanted, None):
            self.add_error(*problem)

    @property
    def mixed(self) -> bool:
        return self._plan.mixed and self._bots >= self._plan.rules.players

    def _tables(self) -> int | None:
        size = seating.table_size(self._plan.rules.sides, self.mixed, self._bots)
        if self._plan.tables or size < 2 or math.comb(self._bots, size) <= _FEW_TABLES:
            return self._plan.tables
        enough = enough_tables(self._bots, size)
        return enough if enough < math.comb(self._bots, size) else None
