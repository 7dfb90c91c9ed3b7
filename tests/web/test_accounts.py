import csv
import io
import re

import pytest

from referee.hosting.program.description import file_name

PASSWORD = "correct horse battery"


def links(club):
    return {
        row["username"]: row
        for row in csv.DictReader(io.StringIO(club.organiser.read("links").removeprefix("\ufeff")))
    }


def follow(browser, link):
    form = browser.get(link, follow=True)
    fields = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    return browser.post(form.request["PATH_INFO"], fields, follow=True).getvalue().decode()


def test_a_team_shares_one_entry(club):
    ann = club.join("ann", "The Aces")
    bob = club.join("bob", code=ann.entry.team_code.upper().replace("-", " "))
    assert bob.entry == ann.entry
    assert "Ann Example, Bob Example." in bob.read("entry", ann.slug)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"username": "bob", "code": "aaaa-bbbb-cccc"}, "not a code of this ladder"),
        ({"username": "ANN", "entry": "other"}, "username is taken"),
        ({"username": "organiser"}, "username is taken"),
        ({"username": "bob", "entry": "the  ACES"}, "name is taken"),
        ({"username": "bob", "entry": file_name("The Aces")}, "name is taken"),
        ({"username": "bob", "entry": "\u0958" * 60}, "text of 1 to 100 characters"),
        ({"username": "bob", "entry": "Greedy"}, "name is taken"),
        ({"username": "bob", "entry": "from the shell"}, "name is taken"),
        ({"username": "bob", "entry": "x" * 101}, "at most 100 characters"),
    ],
)
def test_joining_is_refused_with_the_reason(club, fields, words):
    club.join("ann", "The Aces")
    club.enter("from the shell")
    assert words in club.join(**fields, status=400).said
    assert club.models.Person.objects.count() == 2


def test_no_code_works_once_joining_is_closed(club):
    ann, code = club.join("ann"), club.models.Contest.objects.get().invitation
    club.organiser.send("invitation", close="")
    for each in (code, ann.entry.team_code, "-"):
        assert "not a code" in club.join("bob", code=each, status=400).said


def test_a_roster_gives_each_person_a_link_that_works_once(club):
    roster = "Name;ID;Team\r\nZoë Ash;17;Red\r\nLi Wei;18;Red\r\nLi Wei;19;\r\nLi Wei;20;\r\n"
    assert "4 added" in club.organiser.preview_roster(roster, "cp1252").confirm().text
    assert "4 to leave as they are" in club.organiser.preview_roster(roster).text
    rows = links(club)
    entries = {username: row["entry"] for username, row in rows.items()}
    assert entries == {"17": "Red", "18": "Red", "19": "Li Wei", "20": "Li Wei (2)"}
    assert "3 not joined" in club.organiser.read("organiser")

    assert "Zoë Ash" in follow(club.browser(), rows["17"]["link"])
    assert "no longer works" in follow(club.browser(), rows["17"]["link"])
    assert "17" not in links(club)
    assert "Red" in club.browser().send("sign-in", username="17", password=PASSWORD)


def test_a_reset_ends_sessions_tokens_and_the_old_password(club):
    ann = club.join("ann")
    bearer = {"Authorization": f"Bearer {club.token_of(ann)}"}
    person = ann.entry.members.get().id
    assert "Reset the sign-in of Ann Example?" in club.organiser.read("reset", ann.slug, person)
    assert "signed in as ann" in ann.read("account")
    page = club.organiser.send("reset", ann.slug, person)
    assert "forgotten your password" in ann.read("account")
    assert club.visitor.get("/api/v1/entry", headers=bearer).status_code == 401
    assert "correct username" in ann.send("sign-in", username="ann", password=PASSWORD)
    assert "No version plays yet" in follow(ann, re.search(r"link: (\S+)", page)[1])


def test_the_organisers_link_works_once_and_is_no_way_into_other_routes(club):
    from referee.web.people import organiser_link

    link = organiser_link()
    assert "no longer works" in follow(club.browser(), link.removeprefix("/organiser"))
    assert "Your actions" in follow(club.browser(), link)
    assert "no longer works" in follow(club.browser(), link)


def test_a_revoked_token_is_refused(club):
    ann = club.join("ann")
    secret = club.token_of(ann)
    bearer = {"Authorization": f"Bearer {secret}"}
    assert club.visitor.get("/api/v1/entry", headers=bearer).json()["name"] == "ann"
    assert secret not in ann.read("account")
    ann.send("revoke", club.models.Token.objects.get().id)
    assert "revoked" in club.visitor.get("/api/v1/entry", headers=bearer).json()["error"]


def test_a_reload_makes_no_second_token_and_shows_the_first_no_more(club):
    ann = club.join("ann")
    shown = ann.post("/account/tokens/", follow=True)
    assert (shown.request["REQUEST_METHOD"], b"TOKEN=" in shown.content) == ("GET", True)
    assert b"TOKEN=" not in ann.get(shown.request["PATH_INFO"]).content
    assert club.models.Token.objects.count() == 1


def test_guessing_a_password_is_stopped_but_nobody_else_is(club):
    club.join("ann"), club.join("bob")
    for guess in range(10):
        club.browser().send("sign-in", username="Ann", password=guess)
    said = club.browser().send("sign-in", username="ann", password=PASSWORD, status=429)
    assert "too many wrong passwords for this account. Try again in" in said
    assert "My entry" in club.browser().send("sign-in", username="bob", password=PASSWORD)
    elsewhere = club.browser(REMOTE_ADDR="127.0.0.2")
    assert "My entry" in elsewhere.send("sign-in", username="ann", password=PASSWORD)


@pytest.mark.slow
def test_300_people_behind_one_address_join_mistype_and_sign_in(club):
    for number in range(300):
        club.join(f"student{number}")
        fields = {"username": f"student{number}", "password": PASSWORD}
        assert club.browser().post("/sign-in/", fields | {"password": "typo"}).status_code == 200
        assert club.browser().post("/sign-in/", fields).status_code == 302
