"""The report in headless Chromium. `visit` fails a test on any console message or request."""

import pytest

from referee import load_results
from referee.games.cards import cards_text
from referee.names import natural_key
from referee.report.page import write_replay, write_report
from referee.store.reader import open_store
from referee.store.replay import Replay
from tests.cups import Cup, builtin, referee
from tests.report.cast import (
    HOSTILE_ERROR,
    HOSTILE_NAME,
    SHOWN_NAME,
    needs_chromium,
    report_of,
)

pytestmark = [pytest.mark.slow, needs_chromium]

# Presses "Step forward" to the end, and notes for each turn the cards that its last frame shows.
STEP_THROUGH = """() => {
  const position = document.getElementById("position");
  const shown = {};
  for (let step = 0; step <= position.max; step++) {
    const cards = [...document.querySelectorAll("#felt [data-card], #caption [data-card]")];
    const turn = position.getAttribute("aria-valuetext").replace("Turn ", "");
    shown[turn] = cards.map((card) => card.dataset.card);
    document.getElementById("next").click();
  }
  return shown;
}"""


def turn_of(tab):
    return int(tab.get_attribute("#position", "aria-valuetext").removeprefix("Turn "))


def held_by(tab, seat):
    cards = tab.locator(f'[data-seat="{seat}"] .held [data-card]')
    return set(cards.evaluate_all("cards => cards.map((card) => card.dataset.card)"))


def listed_games(tab):
    return tab.locator("#games a").evaluate_all("links => links.map((a) => +a.dataset.game)")


def secrets_by_turn(cup, number, seat):
    """After each turn, the cards that the engine says `seat` has not seen."""
    with open_store(cup.results) as store:
        replay = Replay(store, store.game(number))
        state, others = replay.state, set(range(store.rules.players)) - {seat}

        def secrets():
            if others:
                return {str(card) for other in others for card in state.view_of(other).hand}
            columns = zip(replay.hands[0].cards, state.view.face_down, strict=True)
            return {card[1:3] for cards, count in columns for card in cards.split()[:count]}

        return [*(secrets() for _ in replay), secrets()]


def test_viewers_final_scores_equal_the_stores(cup, visit):
    tab = visit(report_of(cup))
    for game in cup.export("games"):
        tab.click(f'#games a[data-game="{game["game"]}"]')
        # The first game is shown before it is clicked, but the keys need the focus too.
        tab.wait_for_selector(f'#viewer[data-game="{game["game"]}"]:focus')
        tab.keyboard.press("End")
        assert tab.inner_text("#score-heading") == "Final score"
        assert list(map(int, tab.locator("#scores td").all_inner_texts())) == game["scores"]


def test_one_seats_view_never_shows_a_hidden_card(cup, visit):
    secrets = secrets_by_turn(cup, 1, seat=0)
    tab = visit(report_of(cup), "game=1")
    everything = tab.locator("#felt [data-card]").count()
    tab.select_option("#perspective", "0")
    assert tab.locator("#felt [data-card]").count() == everything - len(secrets[0])
    shown = tab.evaluate(STEP_THROUGH)
    assert len(shown) == len(secrets)
    for turn, cards in shown.items():
        assert not set(cards) & secrets[int(turn)]


def test_one_seats_view_does_not_tell_that_another_had_no_choice(cups, visit):
    cup = cups("zheng-fen")
    with open_store(cup.results) as store:
        replay = Replay(store, store.game(1))
        turn = next(step.turn for step in replay if replay.state.seat and step.time < 0)
    tab = visit(report_of(cup), f"game=1&turn={turn}")
    assert "no choice" in tab.inner_text("#caption")
    tab.select_option("#perspective", "0")
    assert "no choice" not in tab.inner_text("#viewer")


def test_link_opens_a_turn_as_the_engine_had_it(cups, visit):
    cup = cups("yukon")
    with open_store(cup.results) as store:
        replay = Replay(store, store.game(2))
        replay.seek(11)
        hand = cards_text(replay.state.view_of(1).hand).split()
    tab = visit(report_of(cup), "game=2&turn=10&seat=1")
    assert (held_by(tab, 1), held_by(tab, 0)) == (set(hand), set())
    assert tab.get_attribute("#permalink", "href") == "#game=2&turn=10&seat=1"


def test_link_to_a_game_that_is_not_embedded_gives_the_command(cups, visit):
    tab = visit(report_of(cups("yukon")), "game=999")
    assert "referee replay DIR 999 --html" in tab.inner_text("#absent")


def test_keyboard_alone_steps_jumps_and_plays(cups, visit):
    tab = visit(report_of(cups("yukon")), "game=1")
    keys = ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp", "PageDown", "End"]
    turns = [tab.keyboard.press(key) or turn_of(tab) for key in [*keys, "Home"]]
    assert turns == [1, 2, 1, 4, 0, 52, 104, 0]
    tab.keyboard.press("v")
    assert tab.input_value("#perspective") == "0"
    tab.keyboard.press("Space")
    tab.wait_for_selector('#position:not([aria-valuetext="Turn 0"])')
    tab.keyboard.press("Space")
    assert tab.get_attribute("#play", "aria-pressed") == "false"
    tab.keyboard.press("r")
    tab.wait_for_selector('#viewer[data-game="2"]')


def test_other_rotation_gives_the_same_hand_to_another_bot(cups, visit):
    tab = visit(report_of(cups("yukon")), "game=1&seat=0")
    tab.select_option("#hand", label="Hand 2")
    cards, bot = held_by(tab, 0), tab.inner_text('[data-seat="0"] .name')
    tab.select_option("#trick", label="Trick 3")
    assert turn_of(tab) == 52 + 9
    tab.click('#rotations a[data-game="2"]')
    tab.wait_for_selector('#viewer[data-game="2"]')
    assert held_by(tab, 0) == cards
    assert tab.inner_text('[data-seat="0"] .name') != bot


def test_games_are_filtered_by_bot_and_outcome(hostile_cup, visit):
    rows = [row for row in hostile_cup.export("seats") if row["bot"] == "greedy"]
    tab = visit(report_of(hostile_cup))
    tab.select_option("#filter-bot", "greedy")
    for outcome, first in [("won", True), ("lost", False)]:
        tab.select_option("#filter-outcome", outcome)
        assert listed_games(tab) == [int(r["game"]) for r in rows if (r["place"] == "1") == first]
    tab.select_option("#filter-outcome", "fault")
    assert listed_games(tab) == []
    tab.select_option("#filter-bot", SHOWN_NAME)
    assert listed_games(tab) == [1, 2]


def test_list_of_games_is_one_tab_stop_with_arrows_within(cups, visit):
    tab = visit(report_of(cups("yukon")))
    tab.focus("#filter-outcome")
    for key in ["Tab", "Home", "ArrowDown"]:
        tab.keyboard.press(key)
    assert tab.get_attribute("#games :focus", "data-game") == "2"
    tab.keyboard.press("Tab")
    assert tab.locator("#games :focus").count() == 0


def test_stand_in_is_named_for_forced_moves_as_for_chosen_ones(hostile_cup, visit):
    with open_store(hostile_cup.results) as store:
        games = [game for game in store.rated_games() if game.play.stand_ins]
        kinds = {}
        for game in games:
            seat, replay = game.bots.index(HOSTILE_NAME), Replay(store, game)
            for step in replay:
                if replay.state.seat == seat:
                    kinds[step.time] = f"game={game.number}&turn={step.turn}&seat={(seat + 1) % 3}"
    assert len(kinds) == 2
    for link in kinds.values():
        tab = visit(report_of(hostile_cup), link)
        assert f"stand-in for {SHOWN_NAME}" in tab.text_content("#caption")
        assert tab.locator("#viewer .stage .tag").count() == 0


def test_seats_view_tells_of_a_fault_only_once_it_has_happened(hostile_cup, visit):
    fault = load_results(hostile_cup.results).faults.iloc[0]
    link = f"game={fault['game']}&turn={fault['turn'] - 1}&seat={fault['seat']}"
    tab = visit(report_of(hostile_cup), link)
    assert tab.text_content("#game-faults") == ""
    tab.keyboard.press("ArrowRight")
    assert HOSTILE_ERROR in tab.text_content("#game-faults")


def test_next_trick_stops_where_each_trick_is_taken(cups, visit):
    tab = visit(report_of(cups("yukon")), "game=1&turn=45")
    for words in ["took the trick", "took the trick", "The hand ended", "dealt hand 2"]:
        tab.keyboard.press("ArrowDown")
        assert words in tab.inner_text("#caption")
    tab.keyboard.press("ArrowRight")
    assert tab.inner_text(".ahead .said") == "led · ahead"


def test_standings_sort_from_the_keyboard_with_missing_figures_last(hostile_cup, visit):
    tab = visit(report_of(hostile_cup))
    first, second, withdrawn = tab.locator("#standings tbody .name").all_text_contents()
    tab.get_by_role("button", name="Elo").focus()
    for order, names in [("descending", [first, second]), ("ascending", [second, first])]:
        tab.keyboard.press("Enter")
        assert tab.locator("#standings tbody .name").all_text_contents() == [*names, withdrawn]
        assert tab.inner_text(f'th[aria-sort="{order}"]') == "Elo"


def test_page_orders_names_as_python_does(visit, tmp_path):
    names = ["2nd", "10th", "adam", "Émile", "Eve", "team-01", "team-1", "Team-2", "team-10"]
    assert sorted(set(names), key=natural_key) == names
    bots = [builtin("random", name) for name in names]
    cup = Cup(tmp_path, bots, game="yukon", players=4, deals=1, tables=8)
    cup.simulate()
    tab = visit(write_report(cup.results))
    tab.get_by_role("button", name="Bot", exact=True).click()
    assert tab.locator("#standings tbody .name").all_inner_texts() == names
    assert tab.locator("#filter-bot option").all_inner_texts() == ["Any", *names]
    assert tab.locator(".versions .name").all_inner_texts() == names


def test_hostile_names_and_output_stay_text(hostile_cup, visit):
    tab = visit(report_of(hostile_cup))
    tab.click("#faults .fault a")
    tab.wait_for_selector("#caption .tag.bad")
    assert tab.title() == tab.inner_text("h1") == SHOWN_NAME
    assert tab.text_content("#caption .name") == SHOWN_NAME
    assert HOSTILE_ERROR in tab.text_content("#faults pre")
    assert HOSTILE_ERROR in tab.text_content("#game-faults")
    assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 2)
    assert "\x1b" not in tab.content()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_page_fits_a_phone_and_remembers_its_theme(hostile_cup, visit, scheme):
    tab = visit(report_of(hostile_cup), viewport={"width": 360, "height": 700}, color_scheme=scheme)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    background = "getComputedStyle(document.body).backgroundColor"
    before = tab.evaluate(background)
    tab.click("#theme")
    chosen = tab.evaluate(background)
    tab.reload()
    assert tab.evaluate(background) == chosen != before


def test_replay_as_html_opens_on_its_game_among_its_rotations(cups, visit):
    cup = cups("zheng-fen")
    page = cup.results / "game-5.html"
    assert referee("replay", cup.results, 5, "--html").stdout == f"{page}\n"
    games = {game["game"]: game["deal"] for game in cup.export("games")}
    tab = visit(page)
    assert tab.get_attribute("#viewer", "data-game") == "5"
    assert tab.locator("#rotations a").count() == list(games.values()).count(games[5])


def test_solitaires_rotations_are_the_other_bots_on_its_deal(cups, visit, tmp_path):
    tab = visit(write_replay(cups("yukon-solitaire").results, 1, tmp_path / "game.html"))
    assert sorted(tab.locator("#rotations .name").all_inner_texts()) == ["greedy", "random"]


def test_keys_act_on_the_game_after_a_click_but_on_a_control_after_tab(cups, visit):
    tab = visit(report_of(cups("yukon")), "game=1")
    tab.click("label:has(#perspective)", position={"x": 5, "y": 15})
    assert tab.evaluate("document.activeElement.id") == "perspective"
    tab.keyboard.press("ArrowRight")
    assert (turn_of(tab), tab.input_value("#perspective")) == (1, "")
    tab.click("#first")
    tab.keyboard.press("Space")
    assert tab.get_attribute("#play", "aria-pressed") == "true"
    for key in ["Home", "Tab", "ArrowDown"]:
        tab.keyboard.press(key)
    assert (turn_of(tab), tab.input_value("#perspective")) == (0, "0")


def test_keys_work_at_once_on_a_single_games_page(cups, visit, tmp_path):
    tab = visit(write_replay(cups("yukon").results, 1, tmp_path / "game.html"))
    tab.keyboard.press("ArrowRight")
    tab.click("h2")
    tab.keyboard.press("ArrowRight")
    assert turn_of(tab) == 2
