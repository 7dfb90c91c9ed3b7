"""Frames agree with the engine, under every player count and whatever is played."""

import random
import re

import pytest

from referee.games.cards import parse_cards
from referee.games.deal import Deal
from referee.games.narration import FrameKind, SceneLayout
from referee.games.registry import PACKAGES, find_game, narrator_of

GAMES = [
    game.create(players, {"hands": 2} if "hands" in game.options else {})
    for game in map(find_game, PACKAGES)
    for players in game.player_counts
]
each_game = pytest.mark.parametrize("rules", GAMES, ids=lambda game: f"{game.name}-{game.players}")


def random_play(rules):
    """After each move of a few games: the narrator, and the frames that the move gave."""
    rng = random.Random(1)
    for number in range(3):
        narrator = narrator_of(rules)(rules, Deal.from_seed("frames", (), number))
        yield narrator, [narrator.deal()]
        while not narrator.state.over:
            moves = [move for move in narrator.state.legal if str(move) != "resign"]
            yield narrator, narrator.play(rng.choice(moves))


@each_game
def test_last_frame_of_a_move_shows_what_the_engine_holds(rules):
    for narrator, frames in random_play(rules):
        state, scene = narrator.state, frames[-1].scene
        assert scene["scores"] == state.scores
        assert scene["to_move"] == (None if state.over else state.seat)
        if narrator.layout is SceneLayout.TABLE:
            for seat, held in enumerate(scene["held"]):
                assert set(parse_cards(held)) == set(state.view_of(seat).hand)
        else:
            assert tuple(map(parse_cards, scene["face_up"])) == state.view.columns
            lying = " ".join(scene["face_down"] + scene["face_up"]).split()
            assert len(set(lying)) == 52 - state.scores[0]


@each_game
def test_caption_names_no_card_that_is_still_hidden(rules):
    for _, frames in random_play(rules):
        for _, caption, scene, _ in frames:
            named = " ".join(re.findall(r"\[(.*?)\]", caption)).split()
            hidden = " ".join(scene.get("held") or scene["face_down"]).split()
            assert not set(named) & set(hidden)


@pytest.mark.parametrize("rules", [game for game in GAMES if game.players > 1])
def test_points_at_the_end_of_a_hand_are_those_that_the_engine_records(rules):
    for narrator, frames in random_play(rules):
        if narrator.state.over:
            assert frames[-1].scene["points"] == narrator.state.hands()[-1].points
        elif frames[-1].kind is FrameKind.DEAL and len(frames) > 1:
            assert frames[-2].scene["points"] == narrator.state.hands()[-2].points


def test_new_play_is_named_as_the_one_to_beat_and_clears_the_passes():
    cleared, earlier = 0, None
    for narrator, (frame, *_) in random_play(find_game("zheng-fen").create(4, {"hands": 2})):
        scene = frame.scene
        if "played" in frame.caption:
            assert not any(scene["said"])
            cleared += "pass" in earlier["said"] and not earlier["taken"]
            kind = str(narrator.state.view.to_beat.kind)
            name = scene["facts"][-1].removeprefix("to beat: ")
            assert re.search("single|joker", name) if kind == "single" else name in frame.caption
        earlier = narrator.scene
    assert cleared


def test_yukons_led_card_is_marked_for_the_whole_trick():
    for _, (frame, *_) in random_play(find_game("yukon").create(4, {"hands": 1})):
        if led := re.match(r"\{(\d)\} led", frame.caption):
            leader = int(led[1])
        assert frame.scene["led"] == (leader if frame.kind is FrameKind.MOVE else None)
