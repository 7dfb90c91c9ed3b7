"""Headings and notations as public result files have them, over made-up results."""

import pytest

from referee.ratings import rate, rate_wins
from referee.results.outside.reader import read_results


@pytest.fixture
def read(tmp_path):
    def read(text, **chosen):
        """A bar ends a row."""
        path = tmp_path / "results.csv"
        path.write_text(text.replace("|", "\n"), encoding="utf-8")
        return read_results(path, chosen)

    return read


def record(results, bot="x"):
    pairs = (rate_wins if results.is_win_table else rate)(results.rows).head_to_head
    return tuple(pairs[pairs["bot"] == bot][["wins", "draws", "losses"]].sum())


@pytest.mark.parametrize(
    "text",
    [
        "Div,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG|E,x,y,2,1,H,0,1|E,y,x,0,1,A,0,0|E,x,y,0,0,D,0,0",
        "HomeTeam,AwayTeam,FTR|x,y,H|y,x,A|x,y,D",
        "Round,Team 1,FT,Team 2|1,x,10-9,y|2,y,0–3,x|3,x,1 : 1 (aet),y",
        "home,visitor,FT,hgoal,vgoal,result|x,y,1-0,1,0,H|y,x,0-1,0,1,A|x,y,0-0,0,0,D",
        "Visitor/Neutral,PTS,Home/Neutral,PTS,,|x,99,y,90,,|y,80,x,81,,|x,5,y,5,,",
        "away_team,away_score,home_team,home_score,result|x,9,y,3,-6|y,0,x,7,7|x,3,y,3,0",
        "team1,team2,elo1,score1,score2|x,y,1500,2,1|y,x,1500,1,2|x,y,1500,0,0",
        "team1,team2,toss_winner,result,winner|x,y,y,runs,x|y,x,y,wickets,x|x,y,y,tie,tie",
        "visitor,v_goals,opponent,o_goals,result|x,4,y,2,1|y,1,x,2,0|x,1,y,1,0.5",
        "winner,white_id,black_id|white,x,y|black,y,x|draw,x,y",
        "White,Black,Result|x,y,1-0|y,x,0-1|x,y,1/2-1/2",
        "White,Black,Result|x,y,1½-½|y,x,½-1½|x,y,½-½",
        "Week,Player1,Player2,Score|1,x,y,1.00|2,y,x,0|3,x,y,0.50",
        "player1,player2,winner|x,y,1|y,x,2|x,y,0",
        "model_a,model_b,winner|x,y,model_a|y,x,model_b|x,y,tie (bothbad)",
        "left,right,winner|x,y,left|y,x,right|x,y,tie",
        "model_a,model_b,winner_model_a,winner_model_b,winner_tie|x,y,1,0,0|y,x,0,1,0|x,y,0,0,1",
        '"","home.team","away.team","home.wins","away.wins","tied"|"1","y","x",0,2,1',
        'model_a,model_b,winner,prompt|x,y,a,"so\n1,2,3,4\nthen"|y,x,b,|x,y,tie,' + "z" * 200_000,
    ],
    ids=lambda text: ascii(text[:50]),
)
def test_two_wins_and_a_draw_are_read_under_common_headings(read, text):
    assert record(read(text)) == (2, 1, 0)


def test_winner_and_loser_need_no_score(read):
    results = read("winner_id,winner_name,loser_id,loser_name,score|1,x,2,y,2-6 6-1 6-0")
    assert record(results) == (1, 0, 0)


def test_names_that_look_like_sides_are_names(read):
    assert record(read("player_a,player_b,winner|b,a,a|x,a,x"), "a") == (1, 0, 1)


def test_scores_follow_their_sides_when_those_are_chosen(read):
    text = "home,away,home_score,away_score|x,y,1,0"
    assert record(read(text, player_a="away", player_b="home")) == (1, 0, 0)


def test_role_can_be_left_out(read):
    assert record(read("game,bot,score,rank|1,x,9,2|1,y,1,1", place="")) == (1, 0, 0)


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("home,away,ft|x,y,1-0|x,y,|x,y,NA", (1, 0, 0), "row 3, like 1 more, has no result"),
        ("home,away,ft|x,y,1-0|x,x,1-0", (1, 0, 0), "row 3 has the same name on both sides"),
        ("away,home,ft|y,x,1-0", (1, 0, 0), "--column player_a=away --column player_b=home"),
        ("home,away,ft,weight|x,y,1-0,3", (1, 0, 0), '"weight" may bear on the results'),
        ("team1,team2,score1,score2,winner|x,y,1,2,x|x,y,1,1,", (1, 1, 0), "the lower score"),
        ("date,team1,team2,ft|1,x,y,1-0|1,y,x,0-1", (2, 0, 0), "with the sides swapped"),
        ("game,bot,score|1,x,3|1,y,2|1,x,1", (1, 0, 1), "row 4 repeats a name"),
        ("game,player,bot,score|1,p,x,2|1,q,y,1", (1, 0, 0), '"player" may bear'),
        ("game,team,bot,score|1,c,x,2|1,c,y,1", (1, 0, 0), "--column side=team"),
        ("game,rank,bot,score|1,12,x,2|1,7,y,1", (1, 0, 0), "--column place=rank"),
        ("game,rank,bot,score|1,1,x,2|1,2,y,1|2,1,x,0|2,2,y,1", (1, 0, 1), "--column place=rank"),
        ("game,rank,bot,score|1,gold,x,2|1,gold,y,1", (1, 0, 0), 'rank is "gold"'),
    ],
)
def test_doubt_is_warned_of(read, text, expected, warning):
    results = read(text)
    assert record(results) == expected
    assert warning in "\n".join(results.warnings)
