import json
import random
from pathlib import Path
from statistics import fmean

import pytest

from benchmarks.planted import mistaken
from referee import load_results, sdk
from referee.names import natural_key
from referee.tools.analysis.costs import Difference, losses, losses_within
from tests.cups import Cup, bot, builtin, referee
from tests.games.outside.kuhn import cup_of, kuhn
from tests.report.cast import FAINT_TEXTS, PHONE, needs_chromium


def test_both_moves_are_played_out_on_the_same_cards():
    state = sdk.new_game("yukon", seed=1)
    one, other = map(str, state.legal[:2])

    def cost(*moves):
        difference = Difference(1, 1, state.seat, "", state.view, *moves)
        return losses(state.rules, difference, random.Random(1), 6)

    assert cost(one, one) == [0] * 6
    assert cost(one, other) == [-loss for loss in cost(other, one)]
    assert len(set(cost(one, other))) > 1


def test_another_round_has_other_samples_and_even_no_time_gives_two():
    state = sdk.new_game("zheng-fen", seed=1)
    moves = str(state.legal[0]), str(state.legal[-1])
    each = Difference(1, 1, state.seat, "", state.view, *moves)
    first, again, second = (losses_within(state.rules, [each], s, 60, 4) for s in "aab")
    assert first == again != second
    assert len(losses_within(state.rules, [each], "a", 0, 100)[0]) == 2


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    bots = [{"path": mistaken.__file__}, builtin("greedy")]
    cup = Cup(tmp_path_factory.mktemp("analysed"), bots, game="yukon", players=4, deals=6)
    cup.play()
    return cup


def analyse(cup, name, *flags):
    flags += ("--for", 4, "--seed", 1, "--format", "json")
    return json.loads(referee("analyse", cup.results, name, *flags).stdout)


@pytest.fixture(scope="module")
def findings(cup):
    return analyse(cup, "mistaken", "--against", "greedy", "--top", 3)


@pytest.mark.slow
def test_it_lists_the_planted_mistakes_with_their_cost(cup, findings):
    turns = load_results(cup.results).turns("mistaken")
    planted = {
        (where.game, where.turn): (str(move), str(mistaken.greedy(turn)))
        for turn, move, where in turns
        if mistaken.mistake(turn)
    }
    listed = findings["decisions"]
    assert listed and listed == sorted(listed, key=lambda each: -each["loss"])
    for each in listed:
        assert planted[each["game"], each["turn"]] == (each["played"], each["other"])
        assert each["loss"] > each["margin"] >= 0
        assert each["played"] in next(line for line in each["position"] if "Your cards" in line)
    kinds = findings["kinds"]
    assert sum(kind["differences"] for kind in kinds) == findings["differences"] <= len(planted)
    assert fmean(kind["loss"] for kind in kinds) > 0
    assert not any(kind["differences"] for kind in kinds if "leading" in kind["kind"])


@pytest.mark.slow
@needs_chromium
def test_a_link_opens_the_viewer_at_the_marked_move(findings, visit):
    first = findings["decisions"][0]
    tab = visit(Path(findings["page"]), first["link"].partition("#")[2])
    assert tab.get_attribute("#viewer", "data-game") == str(first["game"])
    assert f"greedy plays {first['other']}" in tab.inner_text("#caption")
    assert tab.input_value("#perspective") == str(first["seat"])


@pytest.mark.slow
@needs_chromium
def test_the_page_scrolls_by_keyboard_and_every_heading_sorts(findings, visit):
    tab = visit(Path(findings["page"]), viewport=PHONE)
    tab.keyboard.press("PageDown")
    tab.wait_for_function("() => scrollY > 100")
    for column, key in ((2, "played"), (3, "other"), (4, "kind")):
        tab.locator("#decisions thead button").nth(column).click()
        shown = tab.locator(f"#decisions tbody tr > :nth-child({column + 1})").all_inner_texts()
        assert shown == sorted((each[key] for each in findings["decisions"]), key=natural_key)
    tab.locator("#decisions tbody a").first.click()
    tab.wait_for_selector("#caption .mark")
    assert tab.evaluate(FAINT_TEXTS)["faint"] == []


@pytest.mark.slow
def test_a_bot_agrees_with_itself_even_if_it_plays_by_lot(tmp_path):
    cup = Cup(tmp_path, [builtin("random"), builtin("greedy")])
    cup.play()
    said = referee("analyse", cup.results, "random", "--against", "random", "--for", 20).stdout
    assert said.startswith("random would have played as random did in all ")


@pytest.mark.slow
def test_a_game_without_sampling_has_differences_and_no_costs(tmp_path):
    game = kuhn(tmp_path)
    (cup := cup_of(tmp_path, game, deals=20)).play()
    assert "--against" in referee("analyse", cup.results, "a", "--game", game, status=2).stderr
    (tmp_path / "first.py").write_text("from referee import sdk\nsdk.run(lambda t: t.legal[0])")
    found = analyse(cup, "a", "--against", tmp_path / "first.py", "--game", game)
    assert {each["loss"] for each in found["decisions"]} == {None}


@pytest.mark.slow
def test_bad_input_and_a_judge_that_fails_are_explained(cup):
    failing = bot("misbehaving")["path"] + " raise_error 1"
    for arguments, told in [
        (["mistake"], 'Did you mean "mistaken"'),
        (["mistaken", "--for", "soon"], "is not a time"),
        (["mistaken", "--against", bot("unstartable")["path"]], '"unstartable" '),
        (["mistaken", "--against", failing], "could be compared"),
    ]:
        assert told in referee("analyse", cup.results, *arguments, status=2).stderr
