"""A match makes the moves that need nobody, and keeps the record of all."""

import pytest

from referee.games.base import IllegalMove
from referee.games.deal import Deal
from referee.games.registry import find_game
from referee.match.match import Match
from referee.match.records import BY_RULES, BY_STAND_IN, Note, unpack_moves
from referee.protocol import TimeControl

RULES = find_game("yukon").create(3, {"hands": 1})


def begun(**options):
    return Match(RULES, RULES.start(Deal(b"match")), b"key", TimeControl(1, 10), **options)


def play_out(match):
    """Return the seats that were asked."""
    asked = []
    while (seat := match.advance()) is not None:
        assert len(match.state.legal) > 1
        asked.append(seat)
        match.answer(match.state.legal[0], 1000)
    return asked


def test_only_choices_are_asked_for_and_the_record_has_every_move():
    seen = []
    match = begun(number=7, watch=lambda seat, move, time: seen.append((str(move), time)))
    asked = play_out(match)
    play = match.record("abc")
    (hand,), times = unpack_moves(play.moves)
    assert seen == list(zip(hand.moves, times, strict=True))
    assert set(times) == {1000, BY_RULES}
    assert (play.game, [seat.turns for seat in play.seats]) == (7, [*map(asked.count, range(3))])


def test_after_a_forfeit_a_stand_in_plays_the_seat_which_comes_last():
    match = begun()
    failed, turn = match.advance(), match.turn
    match.forfeit("crash", 0.5, "exited", "")
    assert match.times[-1] == BY_STAND_IN
    assert failed not in play_out(match)
    play = match.record("abc")
    assert [(fault.seat, fault.turn) for fault in play.faults] == [(failed, turn)]
    assert (play.stand_ins, play.seats[failed].place, play.seats[failed].forfeit) == (0, 3, True)


def test_a_seat_that_is_a_stand_ins_from_the_start_is_never_asked():
    match = begun(stand_ins=0b010)
    assert set(play_out(match)) == {0, 2}
    assert match.record("abc").stand_ins == 0b010


def test_an_answer_keeps_its_note_and_uses_up_its_seats_game_time():
    match = begun()
    seat, turn = match.advance(), match.turn
    match.answer(match.state.legal[0], 2_500_000, "a thought")
    while match.advance() != seat:
        match.answer(match.state.legal[0])
    assert match.question().game_time_left == 7.5
    assert match.notes == [Note(turn, seat, "a thought")]


def test_an_illegal_answer_leaves_the_turn_open():
    match = begun()
    seat, turn = match.advance(), match.turn
    with pytest.raises(IllegalMove):
        match.answer(match.state.view_of((seat + 1) % 3).hand[0], note="a slip")
    assert (match.advance(), match.turn, match.notes) == (seat, turn, [])
