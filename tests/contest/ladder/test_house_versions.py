from tests.cups import builtin
from tests.ladders import ScriptedLadder


def test_a_house_bot_is_a_new_player_only_while_what_it_uses_differs(tmp_path):
    for name in ("mine.py", "model"):
        (tmp_path / name).write_text("1")
    bots = [builtin("random"), {"path": "mine.py", "args": ["model"]}]
    with ScriptedLadder(tmp_path, bots=bots) as club:
        for model, player in [("1", "mine"), ("2", "mine (2)"), ("2", "mine (2)"), ("1", "mine")]:
            club.play(4)
            club.close()
            (tmp_path / "model").write_text(model)
            club.restart()
            assert club.shared.field.house["mine"] == player
