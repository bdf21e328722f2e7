"""A file as people really save or type it reads the same as a clean one."""

import gzip
import io
import json

import polars as pl
import pytest

from buzzer import InputError
from tests.files.samples import CLEAN, GAMES, HEADER, ROWS, games, redated, sheet, workbook

OBJECTS = [dict(zip(ROWS[0], game, strict=True)) for game in GAMES]


def parquet():
    packed = io.BytesIO()
    pl.DataFrame(OBJECTS).with_columns(pl.col("date").str.to_date()).write_parquet(packed)
    return packed.getvalue()


def headed(header):
    return CLEAN.replace(HEADER, header + "\n")


def flagged(no, yes):
    return CLEAN.replace("false", no).replace("true", yes)


EXCEL_ROWS = [[(serial,), *g[1:]] for serial, g in zip((45661, 45671, 45691), GAMES, strict=True)]
SAME_AS_CLEAN = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "titles": 'Results 2024-25,,,,,\n"Saved on, say",2025-03-01\n\n' + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,,,\n"),
    "header again": CLEAN + CLEAN,
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "unnamed last column": CLEAN.replace("e\n", "e,1\n").replace("neutral", "neutral,"),
    "odd signs in utf-8": CLEAN.replace("neutral", "neutral,note").replace("true", "true,\u22121"),
    "headings between": CLEAN.replace("2025-02", "February\n2025-02"),
    "excel with a side note": workbook({"S": sheet([ROWS[0], *EXCEL_ROWS, [*EXCEL_ROWS[2], "!"]])}),
    "short rows": CLEAN.replace(",false", ""),
    "all quoted": "".join('"' + '","'.join(row) + '"\n' for row in ROWS),
    "spaces before quotes": "".join('"' + '", "'.join(row) + '"\n' for row in ROWS),
    "note over two lines": CLEAN.replace("neutral", "neutral,note").replace("true", 'true,"a\nb"'),
    "stray quote": CLEAN.replace("neutral", "neutral,note").replace("true", "true,6'2\" tall"),
    "index column": "".join(f"{n or ''},{','.join(row)}\n" for n, row in enumerate(ROWS)),
    "header case": headed("DATE, Home ,AWAY,Home Score,away-score,Neutral?"),
    "home_team": headed("game_date,home_team,away_team,home_pts,away_pts,neutral_site"),
    "visitor": headed("Date,Home,Visitor,HomePoints,VisitorPoints,Neutral"),
    "road": headed("date,home,road,hscore,roadscore,is_neutral"),
    "pts first": headed("date,home,away,pts_home,pts_away,neutral"),
    "yes and no": flagged("No", "YES"),
    "1 and 0": flagged("0", "1"),
    "1.0 and 0.0": flagged("0.0", "1.0"),
    "Y and N": flagged("N", "Y"),
    "N or blank": flagged("", "N"),
    "H and N": flagged("H", "N"),
    "site": flagged("Home", "Neutral").replace("neutral", "site"),
    "whole floats": CLEAN.replace("75,65", "75.0,65.00"),
    "month first": redated("1/4/2025", "1/14/2025", "2/3/2025"),
    "day first": redated("04.01.2025", "14.01.2025", "03.02.2025"),
    "short years": redated("1/4/25", "1/14/25", "2/3/25"),
    "month names": redated('"Sat, Jan 4, 2025"', "14-Jan-25", "February 3rd 2025"),
    "year first": redated("2025/1/4", "20250114", "2025.02.03"),
    "with times": redated("2025-01-04 00:00:00", "2025-01-14T19:30", "2025-02-03 7:00 PM"),
    "evenings in UTC": redated("2025-01-05T01:00Z", "2025-01-15T00:00:00Z", "2025-02-03T17:00Z"),
    "serial days": redated("45661", "45671", "45691.0"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "json": json.dumps(OBJECTS, indent=2),
    "wrapped json": json.dumps({"games": OBJECTS}),
    "json lines": "\n".join(map(json.dumps, OBJECTS)),
    "events": "\n".join(json.dumps({"type": "game_final"} | row) for row in OBJECTS),
    "parquet": parquet(),
    "excel": workbook({"Games": sheet([["Results"], [], ROWS[0], *EXCEL_ROWS], first=2)}),
    "excel sheets": workbook(
        {
            "Notes": sheet([["Kept by the club"]]),
            "January": sheet([ROWS[0], *EXCEL_ROWS[:2]]),
            "Empty": "",
            "February": sheet([ROWS[0], EXCEL_ROWS[2]]),
        }
    ),
    "scores after teams": "Date,Visitor/Neutral,PTS,Home/Neutral,PTS,Neutral\n"
    + "".join(f"{d},{a},{y},{h},{x},{n}\n" for d, h, a, x, y, n in GAMES),
    "winner and site": "date,winner,loser,winner_score,loser_score,site\n"
    "2025-01-04,Alder,Birch St,75,65,H\n2025-01-14,Cèdre,Birch St,71,60,N\n"
    "2025-02-03,Cèdre,Alder,80,79,H\n",
    "winner and host": "date,winner,loser,score,home,neutral\n"
    "2025-01-04,Alder,Birch St,75-65,Alder,no\n2025-01-14,Cèdre,Birch St,71-60,,yes\n"
    "2025-02-03,Cèdre,Alder,80 - 79,CÈDRE,no\n",
    "team and opponent": "date,team,location,opponent,pts,opp_pts\n"
    "2025-01-04,Alder,,Birch St,75,65\n2025-01-04,Birch St,@,Alder,65,75\n"
    "2025-01-14,Cèdre,N,Birch St,71,60\n2025-02-03,Alder,@,Cèdre,79,80\n",
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_reads_the_same_as_a_clean_file(league, write, form):
    summary = league.import_files(write(SAME_AS_CLEAN[form]))
    assert games(league) == GAMES
    assert (summary.new, summary.not_played) == (3, 0)


@pytest.mark.parametrize(
    ("day_first", "dates"),
    [
        (True, ["2025-02-01", "2025-03-02", "2025-04-03"]),
        (False, ["2025-01-02", "2025-02-03", "2025-03-04"]),
    ],
)
def test_doubtful_dates_need_the_option(league, write, day_first, dates):
    path = write(redated("01/02/2025", "02/03/2025", "03/04/2025"))
    with pytest.raises(InputError, match=r"line 2: 01/02/2025 .*--day-first or --month-first"):
        league.import_files(path)
    league.import_files(path, day_first=day_first)
    assert [game[0] for game in games(league)] == dates


def test_a_curly_apostrophe_is_the_same_team(league, write):
    league.import_files(
        write(CLEAN.replace("Alder", "St Ann's", 1).replace("Alder", "St Ann\u2019s"))
    )
    assert len(league.teams()) == 3


def test_dates_in_both_orders_are_refused(league, write):
    with pytest.raises(InputError, match="only be day-first, and others only month-first"):
        league.import_files(write(redated("1/4/2025", "1/14/2025", "23/2/2025")))


def test_days_saved_as_midnight_in_utc_stay_on_their_day(league, write):
    rows = "".join(f"2025-01-0{day}T00:00:00.000Z,Alder,Birch St,7{day},60\n" for day in "1357")
    league.import_files(write(HEADER + rows))
    assert [game.date.day for game in league.games()] == [1, 3, 5, 7]


def test_an_n_that_could_mean_either_is_refused(league, write):
    with pytest.raises(InputError, match='could mean "no" or "neutral"'):
        league.import_files(write(flagged("0", "N")))


def test_an_away_winner_takes_its_box_score_along(league, write):
    league.import_files(
        write(
            "date,winner,loser,wscore,lscore,wloc,winner_conference,loser_conference\n"
            "2025-01-04,Alder,Birch St,75,65,A,woods,hills\n"
        )
    )
    (game,) = league.games()
    assert (game.home, game.home_score, game.home_conference) == ("Birch St", 65, "hills")


def test_winners_without_a_site_are_not_made_home_teams(league, write):
    summary = league.import_files(write("date,winner,loser,score\n2025-01-04,Yew,Alder,75-65\n"))
    assert games(league) == [("2025-01-04", "Alder", "Yew", 65, 75, True)]
    assert "count as neutral" in summary.warnings[0]


def test_columns_names_the_unusual_headers(league, write):
    path = write(headed("When,Hosts,Guests,For,Against,neutral"))
    with pytest.raises(InputError, match="--columns date=HEADER,home=HEADER"):
        league.import_files(path)
    columns = {"date": "when", "home": "Hosts", "away": "Guests"}
    league.import_files(path, columns=columns | {"home_score": "For", "away_score": "Against"})
    assert games(league) == GAMES
    with pytest.raises(InputError, match="Did you mean home_score"):
        league.import_files(path, columns={"homescore": "For"})


def test_a_misspelt_choice_of_header_is_refused(league, write):
    with pytest.raises(InputError, match="no column called 'Were'"):
        league.import_files(write(CLEAN), columns={"site": "Were"})


def test_both_scores_in_one_column_need_their_order_stated(league, write):
    path = write("date,home,away,Result\n2025-01-04,Alder,Birch St,75-65\n")
    with pytest.raises(InputError, match="home_score=Result,away_score=Result"):
        league.import_files(path)
    league.import_files(path, columns={"home_score": "Result", "away_score": "Result"})
    assert games(league) == GAMES[:1]


def test_a_column_that_is_not_read_is_named(league, write):
    summary = league.import_files(write(CLEAN.replace("neutral", "nuetral")))
    assert "nuetral" in summary.warnings[0]


def test_details_in_other_spellings(league, write):
    league.import_files(
        write(
            "date;season;stage;home;away;home_score;away_score;OT;home_spread;city\n"
            "2025-03-21;2024-25;NCAA Tournament;Alder;Birch St;75;65;2OT;-4,5;NA\n"
        )
    )
    (game,) = league.games()
    details = game.season, game.stage, game.overtimes, game.market_margin, game.city
    assert details == (2025, "ncaa_tournament", 2, 4.5, None)
