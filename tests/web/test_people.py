"""Rosters, corrections, merges and teams, as the site shows them and carries them out."""

import csv
import io

import pytest

PASSWORD = "correct horse battery"


def people(club):
    """By username, each person's name, id and entry in the grades."""
    rows = csv.DictReader(io.StringIO(club.organiser.read("grades").removeprefix("\ufeff")))
    return {row["username"]: (row["name"], row["id"], row["entry"]) for row in rows}


def enrol(club, roster, **fields):
    said = club.organiser.preview_roster(roster).confirm(**fields).text
    assert "in class.csv: " in said
    return said


def address_of(club, username):
    person = club.models.Person.objects.get(username=username)
    return person.entry.slug, person.id


def open_person(club, username):
    """Return the function that sends this person's form, with some fields changed."""
    from tests.serving import hidden_fields

    slug, key = address_of(club, username)
    path = f"/organiser/entries/{slug}/people/{key}/"
    hidden = hidden_fields(club.organiser.get(path).content.decode(), path)
    del hidden["csrfmiddlewaretoken"]
    shown = {name.removeprefix("initial-"): value for name, value in hidden.items()}
    return lambda **changes: club.organiser.preview("person", slug, key, **hidden | shown | changes)


def test_a_roster_is_shown_by_name_and_does_nothing_until_it_is_confirmed(club):
    preview = club.organiser.preview_roster(
        "Name,ID number,Groups\nZoë Ash,17,Lab A\n李雷,18,Lab A\n"
    )
    assert "The column Name is read as the name, ID number is read as the id." in preview.text
    assert "Not read: Groups." in preview.text
    assert "To add Zoë Ash 17, id 17, in Zoë Ash 李雷 18, id 18, in 李雷" in preview.text
    assert not people(club)
    assert "Of 2 rows in class.csv: 2 added." in preview.confirm().text
    assert people(club) == {"17": ("Zoë Ash", "17", "Zoë Ash"), "18": ("李雷", "18", "李雷")}


def test_a_plan_that_no_longer_holds_is_shown_anew_and_not_carried_out(club):
    preview = club.organiser.preview_roster("name,team\nCy,Red\nDee,Blue\n")
    club.join("ann", "Red")
    again = preview.confirm()
    assert "This is the plan now" in again.text
    assert 'Refused Cy class.csv: row 2 The name "Red" is taken' in again.text
    assert people(club).keys() == {"ann"}
    assert "1 added, 1 refused" in again.confirm().text


def test_a_plan_is_not_carried_out_if_a_version_arrives_as_it_is_confirmed(club):
    from referee.contest.people.class_list import Row
    from referee.web.register import carry_out, plan_for

    enrol(club, "name,id\nAnn,1\n")
    plan = plan_for([Row("row 2", "Anne", platform_id="1")], club.ladder)
    club.enter("Ann")
    assert not carry_out(plan, club.ladder)
    assert people(club) == {"1": ("Ann", "1", "Ann")}


def test_a_plan_is_carried_out_in_spite_of_changes_that_do_not_bear_on_it(club):
    from referee.contest.people.class_list import Row
    from referee.web.register import carry_out, plan_for

    plan = plan_for([Row("row 2", "Ann")], club.ladder)
    club.join("bob").upload()
    assert carry_out(plan, club.ladder)
    assert people(club).keys() == {"ann", "bob"}


def test_a_file_that_cannot_be_read_is_refused_beside_the_form(club):
    file = io.BytesIO("name\nAsh, Zoë\n".encode())
    file.name = "class.csv"
    said = club.organiser.send("roster", roster=file, status=400)
    assert "before it does. class.csv: row 2: has 2 cells" in said


def test_the_organiser_says_whether_a_name_is_a_namesake(club):
    enrol(club, "name\nLi Wei\n")
    preview = club.organiser.preview_roster("name\nLi Wei\n")
    assert "changes nothing" in preview.text
    answered = preview.confirm(answer="0:new")
    assert people(club).keys() == {"li.wei"}
    answered.confirm()
    assert people(club)["li.wei.2"] == ("Li Wei", "", "Li Wei (2)")


def test_nobody_is_moved_to_others_code_until_the_organiser_agrees(club):
    enrol(club, "name,team\nAnn,Red\nBob,\n")
    club.enter("Red"), club.enter("Bob")
    code = club.models.Entry.objects.get(name="Bob").team_code
    asked = club.organiser.preview_roster("name,team\nBob,Red\n").confirm()
    assert '"Bob" will be in the entry "Red" with "Ann", and see what has been' in asked.text
    assert people(club)["bob"][2] == "Bob"
    asked.confirm(agreed="on")
    assert people(club)["bob"][2] == "Red"
    left = club.shared.field.entrants["Bob"]
    assert (left.state, left.versions) == ("withdrawn", (1,))
    assert club.models.Entry.objects.get(name="Bob").team_code != code


def test_a_corrected_name_takes_along_an_entry_without_versions_and_all_that_it_has(club):
    enrol(club, "name,id\nZoe Ahs,17\n")
    slug, _ = address_of(club, "17")
    club.organiser.send("withdraw", slug, why="late")
    open_person(club, "17")(name="Zoë Ash", platform_id="71").confirm()
    club.restart()
    assert people(club) == {"17": ("Zoë Ash", "71", "Zoë Ash")}
    assert "It is withdrawn: late." in club.organiser.read("manage", slug)


def test_an_entry_with_versions_keeps_its_name_and_the_page_says_so(club):
    enrol(club, "name\nZoe\n")
    club.enter("Zoe")
    assert "It keeps that name" in club.organiser.read("person", *address_of(club, "zoe"))
    preview = open_person(club, "zoe")(name="Zoë")
    assert '"Zoe" keeps its name' in preview.text
    preview.confirm()
    assert people(club) == {"zoe": ("Zoë", "", "Zoe")}


def test_an_old_tab_of_a_person_undoes_no_other_correction(club):
    enrol(club, "name,id\nAnn,1\n")
    old = open_person(club, "1")
    open_person(club, "1")(platform_id="2").confirm()
    old(name="Anne").confirm()
    assert people(club) == {"1": ("Anne", "2", "Anne")}


def test_a_team_is_renamed_with_its_exceptions(club):
    enrol(club, "name,team\nAnn,Rde\nBob,Rde\n")
    slug, _ = address_of(club, "ann")
    club.organiser.send("manage", slug, uploads_a_day=3)
    club.organiser.preview("name-team", slug, team="Red").confirm()
    assert "Red not joined 3 uploads a day Ann" in club.organiser.read("organiser")


def test_an_extension_is_not_left_behind_without_a_caution(club):
    enrol(club, "name,team\nAnn,Red\nBob,\n")
    club.organiser.send("manage", address_of(club, "bob")[0], extension="2999-01-01T00:00")
    assert 'The exceptions of "Bob"' in open_person(club, "bob")(team="Red").text


def test_only_an_entry_without_people_and_versions_can_be_deleted(club):
    ann, bob = club.join("ann"), club.entrant("bob")
    club.organiser.send("withdraw", ann.slug)
    club.organiser.send("delete", ann.slug, status=409)
    for name in ("ann", "bob"):
        club.organiser.send("remove", *address_of(club, name))
    assert "no people and no versions" in club.organiser.send("delete", bob.slug, status=409)
    club.organiser.send("delete", ann.slug)
    club.restart()
    assert [entry.name for entry in club.models.Entry.objects.all()] == ["bob"]


@pytest.mark.parametrize("username", ["17", "zed"])
def test_the_invitation_opens_no_account_from_the_roster(club, username):
    enrol(club, "name,id\nZoë Ash,17\n")
    assert "open the link" in club.join(username, name="ASH zoe", status=400).said
    club.join(
        username, name="Zoë Ash", despite_roster="on", status=400 if username == "17" else 200
    )
    assert not club.models.Person.objects.get(username="17").has_usable_password()
    assert club.models.Entry.objects.get(name="Zoë Ash").members.count() == 1


def test_a_rostered_student_who_joined_by_the_code_is_merged_into_one_row(club):
    enrol(club, "name,id\nZoë Ash,17\n")
    zoe = club.join("zed", name="Zoe Ash", despite_roster="on")
    club.enter("zed")
    assert '"Zoe Ash" (zed) may be "Zoë Ash" (17)' in club.organiser.read("organiser")
    merge = club.organiser.preview("merge", *address_of(club, "zed"), other="17", entry="zed")
    assert "two accounts" not in merge.confirm(agreed="on").text
    assert people(club) == {"17": ("Zoë Ash", "17", "zed")}
    assert "Version 1" in zoe.read("home")
    for username in ("zed", "17"):
        assert "My entry" in club.browser().send("sign-in", username=username, password=PASSWORD)
    assert "username is taken" in club.join("zed", "other", status=400).said


def test_two_people_of_one_name_are_asked_about_only_once(club):
    enrol(club, "name,id\nLi Wei,17\n")
    li = club.join("li", name="Li Wei", despite_roster="on")
    from referee.web import seen

    person = li.entry.members.get()
    said = club.organiser.send("tell-apart", li.slug, person.id, seen=seen.account(person))
    assert "two accounts" not in said
    assert len(people(club)) == 2


def test_two_people_who_have_both_joined_form_a_team(club):
    ann, bob = club.entrant("ann"), club.join("bob")
    token = {"Authorization": f"Bearer {club.token_of(bob)}"}
    assert "Ann Example, Bob Example." in bob.send("join-team", bob.slug, code=ann.entry.team_code)
    assert {entry for *_, entry in people(club).values()} == {"ann"}
    assert club.visitor.get("/api/v1/entry", headers=token).json()["name"] == "ann"


def test_the_last_to_leave_an_entry_with_versions_must_agree_to_its_withdrawal(club):
    ann, bob = club.entrant("ann"), club.entrant("bob")
    assert "Tick the box" in bob.send("join-team", bob.slug, code=ann.entry.team_code, status=409)
    bob.send("join-team", bob.slug, code=ann.entry.team_code, withdraw="on")
    assert club.shared.field.playing == {"ann": "ann v1"}
    assert club.shared.field.entrants["bob"].versions == (1,)


def test_nobody_changes_teams_by_a_wrong_code_after_the_deadline_or_while_joining_is_closed(club):
    ann, bob = club.entrant("ann"), club.join("bob")

    def refusal(code=ann.entry.team_code, status=409):
        return bob.send("join-team", bob.slug, code=code, status=status)

    assert "No entry has that team code" in refusal("ann", 400)
    club.settle(deadline="2020-01-31T12:00")
    club.organiser.send("manage", bob.slug, extension="2999-01-01T00:00")
    assert "That entry is closed" in refusal()
    club.organiser.send("invitation", close="")
    assert "Joining is closed" in refusal()
