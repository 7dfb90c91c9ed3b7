import base64
import re
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from referee import InputError, load_results
from referee.store.anonymous import open_anonymous
from referee.store.reader import open_store
from referee.store.replay import Replay
from referee.tools.reproduce import find_turn
from tests.contest.grading.contests import (
    Feedback,
    contest,
    enter_version,
    refuse,
    withdraw,
    words_of,
)
from tests.cups import bot, builtin, referee
from tests.games.outside.kuhn import cup_of, kuhn
from tests.report.cast import HOSTILE_ERROR, SEED, altered, everything_in, recordings_in

pytestmark = pytest.mark.slow

FORMULA = '=HYPERLINK("x")'
STATES = {
    f"'{FORMULA}": "played",
    "Team 01": "played",
    "Team 02": "played",
    "Team 03": "withdrawn",
    "Team 04": "withdrawn",
    "Team 05": "refused",
}
RELEASED = Path(__file__).parents[2] / "store/format-1"


@pytest.fixture(scope="module")
def heats(tmp_path_factory):
    """Team 02 fails now and then, and Team 03 until it is withdrawn."""
    folder = tmp_path_factory.mktemp("organiser")
    cup = contest(folder, [builtin("random")], limits={"max_faults": 12}, deals=1)
    for name, fault_rate in {FORMULA: 0, "Team 01": 0, "Team 02": 0.02, "Team 03": 1}.items():
        enter_version(cup, name, fault_rate)
    enter_version(cup, "Team 04")
    withdraw(cup, "Team 04", "A private remark", "Team 04 copied from team 01")
    refuse(cup, "Team 05", "failed with SyntaxError", f'File "{folder}/x.py"\n{HOSTILE_ERROR}')
    cup.simulate()
    signed = """
        UPDATE faults SET output = 'Traceback of bot '
            || (SELECT name FROM seats JOIN bots ON bots.id = bot
                WHERE play = faults.play AND seat = faults.seat)
    """
    shutil.copy(altered(cup, folder / "signed", signed) / "results.sqlite", cup.results)
    return cup


@pytest.fixture(scope="module")
def feedback(heats, tmp_path_factory):
    return Feedback(heats.results, tmp_path_factory.mktemp("feedback"))


@pytest.fixture
def copy(heats, tmp_path):
    shutil.copytree(heats.file.parent, tmp_path / "copy")
    return contest(tmp_path / "copy", **heats.keys)


def test_everyone_who_handed_in_has_a_row_that_no_spreadsheet_runs(feedback):
    assert feedback.column("state") == STATES
    assert feedback.grades["Team 05"]["id"] == "5099"
    assert feedback.grades["Team 03"]["reason"] == "reached max_faults = 12"
    assert feedback.warnings == []


def test_grades_and_pages_have_the_figures_of_the_standings(heats, feedback):
    results = load_results(heats.results)
    standings = results.standings.set_index("bot")
    ranked = [name for name in standings.dropna(subset="elo").index if name != "random"]
    assert standings["rank"].dropna().to_dict() == dict(zip(ranked, (1, 2, 3), strict=True))
    meetings = results.head_to_head.set_index(["bot", "opponent"])
    assert len(ranked) == sum(map(bool, feedback.column("rank").values())) == 3
    for rank, name in enumerate(ranked, start=1):
        key = f"'{name}" if name == FORMULA else name
        row, own, met = feedback.grades[key], standings.loc[name], meetings.loc[name, "random"]
        expected = {column: own[column] for column in ("elo", "games", "mean_score", "faults")}
        expected["elo_over_random"] = own["elo"] - standings.loc["random", "elo"]
        expected |= {"rank": rank, "win_rate_vs_random": met["win_rate"]}
        assert {each: float(row[each]) for each in expected} == pytest.approx(expected, abs=1e-3)
        words = words_of(feedback.pages[key])
        assert f"ranks {rank} of 3 entrants" in words
        assert f"random {met['win_rate']:.1%} {met['wins']:.0f}–" in words
        assert f"Your alias is {row['alias']}." in words


def test_page_has_its_own_output_and_neither_the_name_nor_the_output_of_another(heats, feedback):
    for name, page in feedback.pages.items():
        text = everything_in(page).lower()
        assert set(re.findall(r"team 0\d", text)) <= {name.lower()}
        assert ("hyperlink" in text) == (FORMULA in name)
        assert ("traceback of bot" in text) == (name in ("Team 02", "Team 03"))
        assert ("on purpose" in text) == (name in ("Team 02", "Team 03"))
        assert SEED not in text
        assert heats.file.parent.name not in text


def test_reason_for_a_refusal_or_a_withdrawal_is_given(feedback):
    refused = feedback.pages["Team 05"]
    assert "Refused: failed with SyntaxError" in words_of(refused)
    assert HOSTILE_ERROR in words_of(refused)
    assert HOSTILE_ERROR not in refused.read_text()
    assert "Withdrawn: Team 04 copied from another entrant" in words_of(feedback.pages["Team 04"])
    assert "Withdrawn: reached max_faults = 12" in words_of(feedback.pages["Team 03"])


def test_the_organisers_own_reason_is_in_the_grades_and_on_no_page(feedback):
    assert feedback.grades["Team 04"]["reason"] == "A private remark"
    assert not any("private remark" in everything_in(page) for page in feedback.pages.values())


def test_turn_on_the_page_is_one_that_the_bot_failed(heats, feedback):
    faults = load_results(heats.results).faults.query("bot == 'Team 02'")["fault"]
    with open_store(heats.results) as store:
        failed = {find_turn(store, str(fault)).question.saved for fault in faults}
    (offered,) = re.findall(r'octet-stream;base64,(.*?)"', feedback.pages["Team 02"].read_text())
    assert base64.b64decode(offered) in failed


def notable_deals(page):
    """By deal, its lead, the entrant's mean, the mean of all, and the games that it links."""
    table = page.read_text("utf-8").partition('id="notable"')[2].partition("</table>")[0]
    rows = re.findall(r"<tr>\s*<th scope=\"row\".*?</tr>", table, re.S)
    return [
        (
            *map(float, re.findall(r'data-value="[^"]*">([-+\d.]+)<', row)),
            set(map(int, re.findall(r"#game=(\d+)", row))),
        )
        for row in rows
    ]


@pytest.mark.parametrize("same_deals", [True, False])
def test_notable_deals_have_no_forfeit_and_leads_that_the_shown_scores_give(tmp_path, same_deals):
    house = [builtin("random"), builtin("greedy")]
    cup = contest(tmp_path, house, limits={"max_faults": 99}, deals=8, same_deals=same_deals)
    enter_version(cup, "steady")
    enter_version(cup, "flaky", 0.004)
    seats = cup.simulate().seats
    assert seats["forfeit"].any()
    feedback = Feedback(cup.results, tmp_path / "feedback")
    for name, page in feedback.pages.items():
        oneself, recordings = f"{feedback.grades[name]['alias']} (you)", recordings_in(page)
        deals = notable_deals(page)
        assert len(deals) == 4
        for lead, own, everyone, games in deals:
            shown = [seat for game in games for seat in recordings[game]["seats"]]
            assert len(games) == 3 and "forfeit" not in [seat["result"] for seat in shown]
            scores = [seat["score"] for seat in shown if seat["bot"] == oneself]
            assert own == pytest.approx(fmean(scores), abs=0.001)
            assert everyone == pytest.approx(fmean(seat["score"] for seat in shown), abs=0.001)
            assert lead == pytest.approx(own - everyone)
        own_seats = seats[seats["bot"] == name]
        tables = seats[~seats["deal"].isin(own_seats["deal"][own_seats["forfeit"]])]
        possible = [
            games["score"][games["bot"] == name].mean() - games["score"].mean()
            for _, games in tables.groupby(["deal", "table"])
            if name in set(games["bot"]) and not games["forfeit"].any()
        ]
        assert deals[0][0] == pytest.approx(max(possible), abs=0.002)
        assert [deal[0] for deal in deals] == sorted((deal[0] for deal in deals), reverse=True)


def test_analysis_marks_the_entrants_own_moves_and_names_nobody_else(tmp_path):
    game, names = kuhn(tmp_path), ["alice", "bobby"]
    source = "from referee import sdk\nsdk.run(lambda turn: turn.legal[{}])"
    (tmp_path / "judge").mkdir()
    (tmp_path / "judge/bobby.py").write_text(source.format(0))
    (tmp_path / "last.py").write_text(source.format(-1))
    cup = cup_of(tmp_path, game, [{"name": name, "path": "last.py"} for name in names], deals=9)
    cup.play()
    plain = Feedback(cup.results, tmp_path / "plain")
    command = "feedback", cup.results, "--output", tmp_path / "analysed", "--game", game
    assert "--against" in referee(*command, "--analyse", 60, status=2).stderr
    assert not (tmp_path / "analysed").exists()
    referee(*command, "--analyse", 60, "--against", tmp_path / "judge/bobby.py", "--workers", 1)
    for name, other in (names, names[::-1]):
        page, alias = (
            tmp_path / "analysed" / plain.grades[name]["page"],
            plain.grades[name]["alias"],
        )
        assert "costliest" not in words_of(plain.pages[name])
        assert "A reference bot differs from your bot in" in words_of(page)
        assert other not in everything_in(page)
        listed = re.findall(
            r"#game=(\d+)&amp;turn=(\d+)&amp;seat=(\d).*?<code>(.*?)<",
            page.read_text("utf-8"),
            re.S,
        )
        assert len(listed) == 5
        with open_anonymous(cup.results) as public:
            for game, turn, seat, played in listed:
                replay = Replay(public, public.game(int(game)))
                assert str(replay.seek(int(turn)).move) == played
                assert public.game(int(game)).bots[int(seat)] == alias
                marks = recordings_in(page)[int(game)]["marks"]
                assert int(turn) in [mark["turn"] for mark in marks]


def test_changes_since_the_last_run_are_warned_of(copy, tmp_path):
    withdraw(copy, "Team 01", "Late")
    enter_version(copy, "Team 02", code="# Mended")
    enter_version(copy, "Team 06")
    refuse(copy, FORMULA, "it has no bot")
    feedback = Feedback(copy.results, tmp_path / "out")
    assert "last run: Team 01, Team 02, Team 06." in feedback.warnings[0]
    assert feedback.column("state") == STATES | {"Team 01": "withdrawn", "Team 06": "absent"}
    ranks = load_results(copy.results).standings.set_index("bot")["rank"].dropna()
    ranked = {name.lstrip("'"): rank for name, rank in feedback.column("rank").items() if rank}
    assert ranked == ranks.astype(str).to_dict()
    assert feedback.grades["Team 02"]["version"] == "1"
    assert "latest submission was refused: it has no bot" in words_of(feedback.pages[f"'{FORMULA}"])


def test_final_has_everyone_from_the_heats_even_when_moved_and_without_its_files(copy, tmp_path):
    final = contest(tmp_path / "copy/final", entrants_from="../cup.toml", top=2, seed=SEED * 2)
    finalists = set(final.simulate().standings["bot"])
    final.file.unlink()
    copy.file.unlink()
    moved = copy.file.parent.rename(tmp_path / "moved")
    feedback = Feedback(moved / "final/results/cup", tmp_path / "out")
    assert feedback.warnings == []
    assert feedback.grades.keys() == STATES.keys()
    states = {name.lstrip("'"): state for name, state in feedback.column("state").items()}
    assert {name for name, state in states.items() if state == "played"} == finalists
    assert [states[f"Team 0{n}"] for n in (3, 4, 5)] == ["absent", "withdrawn", "refused"]
    assert "did not reach this round" in words_of(feedback.pages["Team 03"])


def test_store_alone_gives_those_who_played_and_a_warning(copy, tmp_path):
    gone = """UPDATE settings SET value = '"/gone/cup.toml"' WHERE key = 'file';
        UPDATE bots SET program = json_set(program, '$.hidden', json('[]'))"""
    feedback = Feedback(altered(copy, tmp_path / "alone", gone), tmp_path / "out")
    assert feedback.grades.keys() == STATES.keys() - {"Team 04", "Team 05"}
    assert "entrants who were refused may be missing" in feedback.warnings[0]


def test_listed_bots_that_are_level_in_a_solitaire_share_a_rank(tmp_path):
    bots = [bot("spy", name="Team 01"), bot("spy", name="Team 02"), builtin("random")]
    cup = contest(tmp_path, bots, game="yukon-solitaire", rules={"stall_limit": 5})
    cup.simulate()
    level = "UPDATE seats SET score = (SELECT name != 'random' FROM bots WHERE id = bot)"
    feedback = Feedback(altered(cup, tmp_path / "level", level), tmp_path / "out")
    assert feedback.column("rank") == {"Team 01": "1", "Team 02": "1"}
    assert feedback.column("win_rate_vs_random") == {"Team 01": "1.0", "Team 02": "1.0"}
    assert "0 of 2 solved" in words_of(feedback.pages["Team 01"])


def test_tournament_without_a_game_yet_ranks_nobody(heats, tmp_path):
    unplayed = """
        UPDATE games SET play = NULL; DELETE FROM faults; DELETE FROM seats; DELETE FROM plays;
        UPDATE settings SET value = 'false' WHERE key = 'finished'
    """
    feedback = Feedback(altered(heats, tmp_path / "unplayed", unplayed), tmp_path / "out")
    assert set(feedback.column("rank").values()) == {""}
    assert "has no rank yet" in words_of(feedback.pages["Team 01"])
    assert "not finished" in feedback.warnings[0]


@pytest.mark.parametrize("game", ["yukon", "zheng-fen", "yukon-solitaire"])
def test_results_of_the_first_release_give_feedback(game, tmp_path):
    feedback = Feedback(RELEASED / game, tmp_path)
    assert feedback.column("faults") == {"flaky": "2"}
    assert "referee reproduce game-" in words_of(feedback.pages["flaky"])


def test_grades_with_a_column_of_the_organisers_are_not_overwritten(tmp_path):
    Feedback(RELEASED / "yukon", tmp_path)
    Feedback(RELEASED / "zheng-fen", tmp_path)
    file = tmp_path / "grades.csv"
    file.write_text(edited := file.read_text().replace("\n", ",mark\n"), encoding="utf-8-sig")
    with pytest.raises(InputError, match='has a column "mark" that would be lost'):
        Feedback(RELEASED / "yukon", tmp_path)
    assert file.read_text("utf-8-sig") == edited


def test_output_must_be_a_folder_of_its_own(copy):
    for output, cause in ((copy.results, "is a folder of results"), (copy.file, "it is a file")):
        with pytest.raises(InputError, match=cause):
            Feedback(copy.results, output)
