"""What a roster would do, worked out from the people and entries that are known."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.contest.people.class_list import Row, read_class_list
from referee.contest.people.merging import entries_to_keep, merging_row
from referee.contest.people.plan import make_plan
from referee.contest.people.register import KnownEntry, KnownPerson, Register, doubles, folded

NOBODY = Register({1: KnownPerson(1, "The organiser", "organiser")}, {}, ["greedy"])
MOODLE = (
    "First name,Last name,ID number,Email address,Groups\n"
    "Zoë,Ash,17,zoe@example.org,Lab A\nLi,Wei,18,li@example.org,Lab A\n"
)


def rows_of(text):
    return read_class_list("class.csv", text.encode()).rows


def planned(text, register=NOBODY):
    return make_plan(rows_of(text), register)


def after(plan):
    """The register once the plan is carried out."""
    register, renamed = plan.register, plan.renamed
    entries = {
        renamed.get(name, name): entry._replace(name=renamed.get(name, name))
        for name, entry in register.entries.items()
        if name not in plan.deleted
    } | {name: KnownEntry(name) for name in plan.made}
    entries |= {name: entries[name]._replace(is_team=flag) for name, flag in plan.is_team.items()}
    entries |= {name: entries[name]._replace(is_withdrawn=True) for name in plan.withdrawn}
    people = dict(register.people)
    for change in plan.changes:
        if change.after:
            key = change.before.key if change.before else max(people) + 1
            people[key] = change.after._replace(key=key)
            people.pop(change.row.absorbs, None)
    return Register(people, entries, register.reserved)


def known(text, with_code=(), joined=()):
    """After a roster, and after others have joined by a code, each as (name, username, entry)."""
    register = after(planned(text)) if text else NOBODY
    people, entries = dict(register.people), dict(register.entries)
    for key, (name, username, entry) in enumerate(joined, 100):
        people[key] = KnownPerson(key, name, username, entry=entry, has_joined=True)
        entries.setdefault(entry, KnownEntry(entry))
    entries |= {
        name: KnownEntry(name, name in entries and entries[name].is_team, True)
        for name in with_code
    }
    return Register(people, entries, register.reserved)


def outcome(plan):
    return [(str(each.verdict), each.after and each.after.entry) for each in plan.changes]


def test_only_a_column_team_means_a_team():
    listed = read_class_list("class.csv", MOODLE.encode())
    assert listed.unread == ["Groups"]
    assert listed.read["Email address"] == "username"
    assert outcome(planned(MOODLE)) == [("add", "Zoë Ash"), ("add", "Li Wei")]
    assert outcome(planned(MOODLE.replace("Groups", "Team"))) == [("add", "Lab A")] * 2


def test_a_lab_that_became_a_team_is_parted_by_an_empty_team_column_and_keeps_its_versions():
    lab = known(MOODLE.replace("Groups", "team"), with_code=["Lab A"])
    assert outcome(planned(MOODLE, lab)) == [("leave as is", "Lab A")] * 2
    plan = planned(MOODLE.replace("Groups", "Groups,team"), lab)
    assert outcome(plan) == [("move", "Zoë Ash"), ("move", "Li Wei")]
    assert (plan.deleted, plan.withdrawn) == ([], ["Lab A"])
    assert 'Nobody is left in "Lab A"' in plan.cautions[0]


def test_an_entry_follows_a_corrected_name_unless_it_has_versions():
    register = known("name,id\nZoe Ahs,17\nLi Wie,18\n", with_code=["Li Wie"])
    plan = planned("name,id\nZoë Ash,17\nLi Wei,018\n", register)
    assert outcome(plan) == [("correct", "Zoë Ash"), ("correct", "Li Wie")]
    assert [each.after.name for each in plan.changes] == ["Zoë Ash", "Li Wei"]
    assert '"Li Wie" keeps its name' in plan.notes[0]
    assert not plan.cautions


def test_an_id_that_a_spreadsheet_has_respelled_is_no_correction():
    assert not planned("name,id\nAnn,17.0\n", known("name,id\nAnn,017\n")).does_anything


def test_a_row_without_a_letter_is_skipped_with_a_warning():
    listed = read_class_list("class.csv", b"```\nname,id\nAnn,1\n```\n")
    assert (len(listed.rows), listed.warnings) == (
        1,
        ["class.csv: row 4: skipped, as it has no name."],
    )


def test_ids_are_corrected_by_username_even_if_two_were_swapped():
    register = known("name,username,id\nAnn,ann,1\nBob,bob,2\n")
    plan = planned("name,username,id\nAnn,ann,2\nBob,bob,1\n", register)
    assert [each.after.platform_id for each in plan.changes] == ["2", "1"]
    (refused,) = planned("name,username,id\nAnn,ann,2\n", register).changes
    assert refused.details == ('"Bob" (bob) has the id "2" already.',)


def test_a_corrected_id_without_a_username_is_a_question_for_the_organiser():
    register, (row,) = known("name,id\nAnn,17\n"), rows_of("name,id\nAnn,71\n")
    (guess,) = make_plan([row], register).changes
    assert (guess.verdict, guess.after.entry) == ("add", "Ann (2)")
    (told,) = make_plan([row._replace(person=guess.choices[0].key)], register).changes
    assert (told.verdict, told.after.platform_id, told.after.entry) == ("correct", "71", "Ann")


def test_a_namesake_in_a_second_list_gets_an_account_and_an_entry():
    register = known("name\nLi Wei\nAnn\nBob\n", with_code=["Li Wei"])
    namesake = planned("name\nLi Wei\nCy\n", register).changes[0]
    assert (namesake.verdict, namesake.after.username) == ("add", "li.wei.2")
    assert namesake.after.entry == "Li Wei (2)"
    assert [each.username for each in namesake.choices] == ["li.wei"]


def test_a_name_in_a_repeated_list_is_the_known_person_unless_the_organiser_says_otherwise():
    register, rows = known("name\nLi Wei\nAnn\n"), rows_of("name\nLi Wei\nAnn\nCy\n")
    assert [each.verdict for each in make_plan(rows, register).changes] == ["leave as is"] * 2 + [
        "add"
    ]
    assert make_plan([rows[0]._replace(is_new=True)], register).changes[0].verdict == "add"


def test_an_id_that_another_list_has_used_again_renames_nobody_without_a_caution():
    plan = planned("name,id\nBob Byte,1\n", known("name,id\nZoë Ash,1\n"))
    assert "quite another name" in plan.cautions[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name\nDee\nDee\n", "row 2 has the same name"),
        ("name,id\nDee,5\nEve,05\n", "row 2 has the same id"),
        ("name,team\nDee,Blue\nEve,the aces\n", 'The name "the aces" is taken'),
        ("name,team\nDee,Blue\nEve,Greedy\n", 'The name "Greedy" is taken'),
        ("name,username\nDee,dee\nAnn,Ann\n", 'who joined by a code, has the username "ann"'),
        ("name,username\nDee,dee\nEve,organiser\n", 'has the username "organiser"'),
    ],
)
def test_a_row_is_refused_with_its_reason_and_stops_no_other(text, words):
    plan = planned(text, known("", joined=[("Ann", "ann", "The Aces")]))
    assert [each.verdict for each in plan.changes] == ["add", "refuse"]
    assert words in plan.changes[1].details[0]
    assert len(plan.made) == 1


def test_a_team_whose_name_is_corrected_stays_with_its_versions():
    register = known("name,team\nAnn,Rde\nBob,Rde\nCy,Bleu\nDee,Bleu\n", with_code=["Rde"])
    plan = planned("name,team\nAnn,Red\nBob,Red\nCy,Blue\nDee,Blue\n", register)
    assert outcome(plan) == [("leave as is", "Rde")] * 2 + [("correct", "Blue")] * 2
    assert not plan.withdrawn


def test_a_new_team_takes_the_entry_that_has_versions_and_says_who_will_see_them():
    plan = planned("name,team\nAnn,Red\nBob,Red\n", known("name\nAnn\nBob\n", with_code=["Bob"]))
    assert outcome(plan) == [("move", "Bob"), ("leave as is", "Bob")]
    assert plan.deleted == ["Ann"]
    assert plan.cautions == [
        '"Ann" will be in the entry "Bob" with "Bob", and see what has been uploaded to it.'
    ]


def test_a_team_of_the_same_name_in_a_second_list_needs_a_caution():
    plan = planned("name,team\nCy,Team 1\nDee,Team 1\n", known("name,team\nAnn,Team 1\n"))
    assert plan.cautions == ['"Cy" and "Dee" will be in the entry "Team 1" with "Ann".']


def test_an_empty_cell_parts_no_team_that_people_formed_themselves():
    register = known("name\nAnn\n", joined=[("Bob", "bob", "Ann")])
    assert outcome(planned("name,team\nAnn,\n", register)) == [("leave as is", "Ann")]
    assert outcome(make_plan([Row(person=100, team="")], register)) == [("move", "Bob")]


def test_whoever_joined_by_a_code_is_never_taken_for_a_row_unasked():
    register = known("", joined=[("Zoe ASH", "zoe", "zoe")])
    (row,) = rows_of("name,id\nZoë Ash,17\n")
    (guess,) = make_plan([row], register).changes
    assert (guess.verdict, [each.key for each in guess.choices]) == ("add", [100])
    plan = make_plan([row._replace(person=100)], register)
    assert plan.changes[0].after.platform_id == "17"
    assert "Anybody with a code can give any name" in plan.cautions[0]


def test_a_merged_person_has_the_rosters_facts_their_own_code_and_is_known_to_that_roster():
    register = known(MOODLE, with_code=["Aces"], joined=[("Ash, Zoe", "zed", "Aces")])
    ((joined, listed),) = doubles(register.people.values())
    assert entries_to_keep(joined, listed, register) == ["Aces", "Zoë Ash"]
    merged = after(make_plan([merging_row(joined, listed, "Aces")], register))
    assert merged.people[100] == (
        100,
        "Zoë Ash",
        "zoe@example.org",
        "17",
        "Aces",
        True,
        True,
        "zed",
    )
    assert (len(merged.people), set(merged.entries)) == (3, {"Aces", "Li Wei"})
    assert not planned(MOODLE, merged).does_anything


NAMES = st.sampled_from(["Ann", "ann", "Bob", "Cy", "Red", "greedy"])
TEAMS = st.sampled_from(["", "", "Red", "red", "Blue", "Ann", "Bob"])
ROSTERS = st.dictionaries(st.integers(1, 6), st.tuples(NAMES, TEAMS), min_size=1).map(
    lambda rows: (
        "id,name,team\n" + "".join(f"{n},{name},{team}\n" for n, (name, team) in rows.items())
    )
)


@given(ROSTERS, ROSTERS, st.data())
def test_no_roster_loses_code_or_shows_it_without_a_caution(first, second, data):
    entries = sorted(known(first).entries)
    with_code = data.draw(st.sets(st.sampled_from(entries))) if entries else set()
    register = known(first, with_code)
    plan = planned(second, register)
    result = after(plan)
    assert with_code <= result.entries.keys()
    for key, person in result.people.items():
        if person.entry in with_code and key not in [p.key for p in register.members[person.entry]]:
            assert any(f'"{person.name}"' in line and "uploaded" in line for line in plan.cautions)
    assert len({folded(name) for name in [*result.entries, "greedy"]}) == len(result.entries) + 1
    assert len({each.username for each in result.people.values()}) == len(result.people)
    assert all(result.members[name] or name in with_code for name in result.entries)
    if all(each.after for each in plan.changes):
        assert {each.verdict for each in planned(second, result).changes} == {"leave as is"}
