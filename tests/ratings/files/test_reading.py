import csv
import gzip
import io
import lzma

import pandas as pd
import pytest

from referee.errors import InputError
from referee.ratings import rate
from referee.ratings.files.reader import read_results
from referee.spreadsheet import guard

SEATS = "game,bot,score\n1,Zoë,1200.5\n1,NA,-3\n2,Zoë,0\n2,007,7\n"
WINS = "player_a,player_b,wins_a,wins_b\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **chosen):
        path = tmp_path / "results.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_results(path, chosen)

    return read


SAVED_AS = {
    "byte-order mark": SEATS.encode("utf-8-sig"),
    "UTF-16 with tabs": SEATS.replace(",", "\t").encode("utf-16"),
    "UTF-8 with a stray byte": SEATS.encode() + b"# caf\xe9\n",
    "Windows-1252": SEATS.encode("cp1252"),
    "CRLF": SEATS.replace("\n", "\r\n"),
    "CR": SEATS.replace("\n", "\r"),
    "semicolons": SEATS.replace(",", ";"),
    "decimal commas": SEATS.replace(",", ";").replace("1200.5", "1.200,5"),
    "quoted decimal commas": SEATS.replace("1200.5", '"1200,5"'),
    "thousands": SEATS.replace("1200.5", '"1,200.50"'),
    "spaced thousands": SEATS.replace("1200.5", "1\u202f200.5"),
    "typographic minus": SEATS.replace("-", "−"),
    "negative in brackets": SEATS.replace("-3", "(3)"),
    "separator line": "sep=;\n" + SEATS.replace(",", ";"),
    "letter case": SEATS.replace("game,bot,score", "GAME, Bot ,Score"),
    "padding": SEATS.replace(",", " , "),
    "title": 'Friday cup, "final" game\n\n' + SEATS,
    "blank rows": SEATS.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in SEATS.splitlines()),
    "repeated header": SEATS.replace("2,Zoë", "game,bot,score\n2,Zoë"),
    "notes": SEATS + "# a comment\nExported on Friday\n",
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_file_is_read_however_it_was_saved(read, way):
    rows = read(SAVED_AS[way]).rows
    assert list(rows["bot"]) == ["Zoë", "NA", "Zoë", "007"]
    assert list(rows["score"]) == [1200.5, -3, 0, 7]
    assert list(rows["game"]) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        ("Cup\ngame,who,score\n1,a,2\n", "row 2: the header lacks bot"),
        ("player_a,player_b,wins_a\n", "row 1: the header lacks wins_b"),
        ("game,bot,score\n", "row 1: there are no results"),
        ("game,bot,score,Score\n1,a,1,2\n", 'row 1: two columns mean "score"'),
        (SEATS + "\n3,a,lots\n", 'row 7: score is "lots", which is not a number'),
        (SEATS + "3,a,inf\n", 'row 6: score is "inf"'),
        (SEATS + "3,a,1e999\n", 'row 6: score is "1e999", which is too large'),
        (SEATS + '3,a,"1,5"\n', 'row 6: score is "1,5", but other rows have "."'),
        (SEATS + "3,a,1,5\n", "row 6: has 4 cells, but the header has 3"),
        (SEATS + "3,,1\n", "row 6: bot is empty"),
        (SEATS + ",a,1\n", "row 6: game is empty"),
        (SEATS + "2,a\n", "row 6: there is neither a score nor a place"),
        (SEATS + '3,"a,1\n3,b,2\n', "row 6: a quotation mark is never closed"),
        ("game;bot;score\n1;a;1.200\n1;b;3\n", 'row 2: score "1.200" could be a fraction or'),
        ("game,bot,place\n1,a,1\n1,b,\n", "row 3: place is missing"),
        ("game,bot,place,forfeit\n1,a,1,maybe\n", 'row 2: forfeit is "maybe"'),
        ("game,bot,place,deal\n1,a,1,1\n1,b,2,2\n", "row 3: its game is also in another deal"),
        ("game,bot,place,seat\n1,a,1,0\n1,a,1,0\n", "row 3: this seat of this game is also"),
        ("game,bot,place,side\n1,a,1,0\n1,b,2,0\n", "row 3: its place differs"),
        ("game,bot,score\n1,a,1\n2,b,2\n", "row 2: no two rows share a game"),
        ("game,bot,score\n" + "1,a,1\n" * 4000, "row 2: its deal makes over 5,000,000"),
        (WINS + "a,a,1,2\n", "row 2: player_a and player_b are the same"),
        (WINS + "a,b,-1,2\n", "row 2: wins_a is negative"),
        (WINS + "a,b,1,\n", "row 2: wins_b is missing"),
        (WINS + "".join(f"a,b{n},1,1\n" for n in range(2000)), "has 2,001 bots"),
        (b"PK\x03\x04", "is a workbook"),
        (gzip.compress(SEATS.encode(), mtime=0), "is compressed"),
        (lzma.compress(SEATS.encode()), "is not text, but a .xz file"),
        ('{"model_a": "x", "model_b": "y"}\n', "looks like JSON"),
        ("Cup\nHeim;Gast\nann;tie\n", 'row 2: the columns are not recognised. The headings are "H'),
        ("home,away,home_score,away_score\na,b,1,\n", "row 2: only one side has a score"),
        ("home,away,winner\na,b,a\na,b,c\n", 'row 3: winner is "c", which does not say who won'),
        ("home,away,winner\nx,y,1\nx,y,0\n", 'row 3: winner is "0"'),
        ("home,away,result\nx,y,1\nx,y,-1\n", 'row 3: result is "-1"'),
        ("home,away,score\nx,y,2-6 6-1 6-0\n", 'row 2: score is "2-6 6-1 6-0"'),
        ("home,away,score\nx,y,\n", "row 2: neither this row nor any other has a result"),
        ("model_a,model_b\nred,blue\nblue,red\n", "row 1: the header lacks winner"),
        ("game,bot,score,rank\n1,a,5,1\n1,b,9,2\n2,a,5,?\n2,b,9,2\n", 'row 4: rank is "?"'),
        ("game,bot,score,rank\n1,a,5,1\n1,b,9,2\n2,b,9,2\n", "row 4: rank does not look like"),
        (b"PAR1\x15\x04\x15\x10", "is not text"),
        ("home_team,away_team,result\n1,0,win\n0,1,lose\n", "row 1: the columns are not recog"),
        (
            "home,away,result\n1,0,win\n1,0,win\n0,1,lose\n2,1,\n",
            "row 1: the columns are not recog",
        ),
        ("player1,player2,player3,player4,result\na,b,c,d,1-0\n", "row 1: a row also has"),
        ("game,bot,result\n1,a,30\n1,b,2\n", "row 2: result is none of win, draw and loss"),
        ("game,bot,score" + ",x" * 100_000, "row 1: has more than the limit of 10,000 columns"),
        ("winner,loser\ndraw,draw\n", "row 2: a draw needs both names"),
        ("team1,team2,home_score,away_score\nx,y,1,0\n", "row 1: the header lacks"),
        ('home,away,ft,note\nx,y,1-0,"a\nx,y,1-0,b\n', "row 2: a quotation mark is never closed"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_mistake_is_named_with_its_row(read, content, message):
    with pytest.raises(InputError) as caught:
        read(content)
    assert f"results.csv: {message}" in str(caught.value)


def test_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: cannot be read"):
        read_results(tmp_path / "absent.csv")


def test_guarded_names_come_back_exactly(read):
    names = ["=1+1", "'=1+1", "-", "@a", " a", "a ", "a", '"', "a,b;c", "a\nb", "#1", "nan", "1.0"]
    text = io.StringIO()
    rows = [(1, guard(name), place) for place, name in enumerate(names, 1)]
    csv.writer(text).writerows([("game", "bot", "place"), *rows])
    assert list(rate(read(text.getvalue()).rows).table["bot"]) == names


def test_scores_give_the_same_ratings_as_their_places(read):
    by_score = read("game,bot,score,side\n1,a,9,x\n1,b,1,x\n1,c,4,y\n1,d,4,y\n2,a,0,x\n2,c,0,y\n")
    by_place = read("game,bot,place,side\n1,a,1,x\n1,b,1,x\n1,c,2,y\n1,d,2,y\n2,a,1,x\n2,c,1,y\n")
    pd.testing.assert_frame_equal(
        rate(by_score.rows).head_to_head, rate(by_place.rows).head_to_head
    )


def test_forfeit_loses_whatever_its_score(read):
    rows = read("game,bot,score,forfeit\n1,a,9,TRUE\n1,b,1,FALSE\n").rows
    assert list(rate(rows).table["bot"]) == ["b", "a"]


def test_games_of_one_seat_are_compared_within_their_deal(read):
    rows = read("game,deal,bot,score\n1,1,a,5\n2,1,b,6\n3,2,a,50\n4,2,b,51\n").rows
    assert rate(rows).table.set_index("bot")["win_rate"].to_dict() == {"b": 1, "a": 0}


def test_win_table_takes_draws_and_half_wins(read):
    results = read("Player A;Player B;Wins A;Wins B;Draws\nNA;007;2,5;1½;\nNA;x;1;0;3\n")
    assert results.is_win_table
    assert results.rows.to_numpy().tolist() == [["NA", "007", 2.5, 1.5, 0], ["NA", "x", 1, 0, 3]]


@pytest.mark.parametrize("twin", ["ANN", "Ann.", "\x1b[1mAnn\x1b[0m"])
def test_names_that_look_alike_stay_apart_with_a_warning(read, twin):
    results = read(f"{WINS}Ann,Bo,1,1\n{twin},Bo,1,1\n")
    assert len(results.bots) == 3
    assert "are rated as two bots" in results.warnings[0]


def test_name_is_one_bot_however_its_accents_are_stored(read):
    assert read(f"{WINS}Zoë,Bo,1,1\nBo,Zoe\u0308,1,1\n").bots == ["Bo", "Zoë"]


@pytest.mark.parametrize("label", ["SÜD", "Süd.", "Su\u0308d"])
def test_partners_stay_together_however_their_side_is_typed(read, label):
    rows = read(f"game,side,bot,score\n1,Süd,a,9\n1,{label},b,1\n1,Ost,c,3\n1,Ost,d,3\n").rows
    assert list(rows["side"]) == [1, 1, 0, 0]


def test_row_that_is_not_rated_is_reported(read):
    assert "row 6 has no opponent" in read(SEATS + "3,a,1\n").warnings[0]
    assert "row 6: skipped as a note" in read(SEATS + "3\n").warnings[0]
