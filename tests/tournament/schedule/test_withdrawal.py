import itertools

from referee.runner.withdrawal import Withdrawals


def test_a_bot_is_out_after_its_last_allowed_fault_in_whatever_order_they_come():
    for positions in itertools.permutations([2, 5, 7, 9]):
        withdrawals = Withdrawals(max_faults=3)
        for position in positions:
            withdrawals.add_fault("b", position)
        assert [withdrawals.stand_ins("abab", game) for game in (7, 8)] == [0, 0b1010]


def test_a_bot_that_cannot_start_is_out_of_the_first_game():
    assert Withdrawals(20, from_the_start=["a"]).stand_ins("abc", 0) == 0b001


def test_a_workers_copy_counts_on_and_leaves_the_original_alone():
    whole = Withdrawals(max_faults=2)
    whole.add_fault("a", 1)
    part = whole.among(["a", "b"])
    part.add_fault("a", 4)
    assert (part.last_games, whole.last_games) == ({"a": 4}, {})
