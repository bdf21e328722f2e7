"""What an import changes, what it says, and that bad input changes nothing."""

import json
import shlex

import pytest

import buzzer
from buzzer import InputError
from buzzer.events.games import GameFinal
from tests.files.samples import CLEAN, GAMES, HEADER, ROWS, games, sheet, workbook

BOXED = HEADER.replace("neutral", "home_fgm,home_fga,home_fg3m,home_ftm")
STATUS = "date,home,away,home_score,away_score,status\n"
FINAL = {"type": "game_final"} | dict(zip(ROWS[0], GAMES[0], strict=True))


def counts(summary):
    return summary.new, summary.unchanged, summary.corrected, summary.not_played


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2025-02-10,Alder,Cèdre,70,70", "tie"),
        ("2025-02-10,Alder,ALDER,70,60", "cannot play itself"),
        ("2025-02-10,Alder,Cèdre,-70,60", "home_score is -70"),
        ("2025-02-10,Alder,Cèdre,70,6000", "away_score is 6000"),
        ("2025-02-10,Alder,Cèdre,70," + "9" * 30, "not a whole number"),
        ("2025-02-10,Alder,Cèdre,70.5,60", "not a whole number"),
        ("2025-02-10,Alder,Cèdre,7O,60", "not a whole number"),
        ("2025-02-10,Alder,Cèdre,70,", "away_score is empty"),
        ("2025-02-30,Alder,Cèdre,70,60", "not a possible date"),
        ("0202-02-10,Alder,Cèdre,70,60", "date"),
        ("Feb 10,Alder,Cèdre,70,60", "not a possible date"),
        ("2025-02-10,,Cèdre,70,60", "home is empty"),
        (f"2025-02-10,{'A' * 201},Cèdre,70,60", "limit of 200"),
        ("2025-02-10,Al\x1bder,Cèdre,70,60", "home is not plain text"),
        ("2025-02-10,Alder,Cèdre,70,60,maybe", "not yes or no"),
        ("2025-02-10,Alder, The,Cèdre,70,60,no", "more cells than the header"),
    ],
)
def test_a_bad_row_is_named_and_changes_nothing(league, write, row, cause):
    path = write(f"Title\n\n{CLEAN}{row}\n")
    with pytest.raises(InputError) as refusal:
        league.import_files(path)
    (problem,) = refusal.value.problems
    assert problem.startswith(f"{path}, line 7: ")
    assert cause in problem
    assert not league.path.exists()

    summary = league.import_files(path, skip_bad=True)
    assert summary.skipped == [problem]
    assert games(league) == GAMES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BOXED + "2025-01-04,Alder,Birch St,75,65,30,20,5,10\n", "line 2: more shots made than"),
        ("date,home,away,home_score\n2025-01-04,Alder,Birch St,75\n", "missing column: away_score"),
        (CLEAN.replace("neutral", "Home"), "two columns called home"),
        (CLEAN.replace("Birch St,C", '"Birch St,C'), "line 3: a quote is opened and never closed"),
        (
            CLEAN.replace(",true", ',true,"a\nb"').replace("neutral", "neutral,note") + "x,y,z,1,2",
            "line 6",
        ),
        (CLEAN[: CLEAN.rindex("9,false")], "line 4: the file ends in the middle of this row"),
        (
            f"{json.dumps(FINAL)}\n\n{json.dumps(FINAL | {'version': 2})}",
            "line 3: unknown event version",
        ),
        (f"{json.dumps(FINAL)}\n{json.dumps(FINAL)[:-9]}", "line 2: not an event"),
        (f"# scores\n{json.dumps(FINAL)}\n", "line 1: not an event"),
        (json.dumps([dict(zip(ROWS[0], [*GAMES[0][:3], [75], {}], strict=False))]), "nested"),
        (json.dumps([FINAL])[:-9], "cut off or is not JSON"),
        (
            workbook({"Games": sheet([*ROWS, ["2025-02-10", "A", "B", 1, 1]], first=3)}),
            "line 7: .*tie",
        ),
        (STATUS + "2025-01-04,Alder,Birch St,75,65,finnal\n", "not a status"),
        (STATUS + "2025-01-04,Alder,Birch St,,,final\n", "home_score is empty"),
        (
            "date,winner,loser,score\n2025-01-04,Alder,Birch St,65-75\n",
            "winner has the lower score",
        ),
        ("", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_file_spoils_the_whole_import(league, write, content, message):
    good = write(CLEAN, "good.csv")
    with pytest.raises(InputError, match=message):
        league.import_files(good, write(content))
    assert games(league) == []


def test_a_box_score_that_misses_the_final_only_warns(league, write):
    summary = league.import_files(write(BOXED + "2025-01-04,Alder,Birch St,75,65,30,60,5,8\n"))
    assert "not add up" in summary.warnings[0]
    assert games(league) == GAMES[:1]


def test_importing_again_adds_only_what_changed(league, write):
    league.import_files(write(CLEAN))
    again = league.import_files(write(CLEAN, "copy.csv"))
    assert (counts(again), again.events) == ((0, 3, 0, 0), 0)

    more = "2025-02-10,Birch State,Alder,50,60\n2025-03-01,Alder,TBD,,\n"
    summary = league.import_files(write(CLEAN.replace("75,65", "65,75") + more))
    assert counts(summary) == (1, 2, 1, 1)
    assert [(team.name, team.near) for team in summary.new_teams] == [("Birch State", ["Birch St"])]
    assert [record.kind for record in summary.records] == ["restated"]


def test_a_dry_run_reports_the_same_and_writes_nothing(league, write):
    path = write(CLEAN)
    planned = league.import_files(path, dry_run=True)
    assert not league.directory.exists()
    done = league.import_files(path)
    assert (counts(planned), planned.new_teams) == (counts(done), done.new_teams)


def test_only_finals_count_whatever_score_the_others_carry(league, write):
    rows = ["75,65,Final/OT", "2,0,Forfeit", "0,0,STATUS_CANCELED", "30,28,Halftime", "PPD,,", ",,"]
    text = "".join(f"2025-01-0{n},Alder,Birch St,{row}\n" for n, row in enumerate(rows, 4))
    assert counts(league.import_files(write(STATUS + text))) == (1, 0, 0, 5)
    assert games(league) == GAMES[:1]


def test_a_final_that_its_own_source_calls_off_stops_counting(league, write):
    def row(status):
        return write(f"{STATUS}2025-01-04,Alder,Birch St,75,65,{status}\n")

    assert league.import_files(row("cancelled")).events == 0
    for _ in range(2):
        league.import_files(row("final"))
        assert games(league) == GAMES[:1]
        assert league.import_files(row("cancelled")).removed == 1
        assert games(league) == []


def test_a_file_does_not_call_off_another_sources_final(league, write):
    league.send(FINAL | {"source": "espn"})
    league.import_files(write(f"{STATUS}2025-01-04,Alder,Birch St,0,0,postponed\n"))
    assert games(league) == GAMES[:1]


def test_the_same_score_days_apart_in_two_sources_is_pointed_out_once(league, write):
    league.send(FINAL | {"date": "2025-01-07"})
    (warning,) = league.import_files(write(CLEAN)).warnings
    assert "Alder and Birch St the same score, on 2025-01-04 and on 2025-01-07" in warning
    assert league.import_files(write(CLEAN)).warnings == []


def season_of_alder(source, meetings):
    """Alder hosts five others through January, and beats Birch 75-65 on some of its days."""
    others = [(day, f"Guest {day}", 80) for day in (1, 8, 15, 22, 29)]
    return [
        GameFinal(
            date=f"2025-01-{day:02}",
            home="Alder",
            away=away,
            home_score=score,
            away_score=65,
            source=source,
        )
        for day, away, score in others + [(day, "Birch", 75) for day in meetings]
    ]


def days_against_birch(league):
    return [game.date.day for game in league.games(team="Birch")]


@pytest.mark.parametrize("step", [1, -1])
def test_a_game_that_two_full_schedules_date_weeks_apart_counts_once(league, step):
    schedules = [season_of_alder("espn", [25]), season_of_alder("kaggle", [4])][::step]
    league.ingest(schedules[0])
    (warning,) = league.ingest(schedules[1]).warnings
    assert "It counts once, on 2025-01-25" in warning
    assert days_against_birch(league) == [25]
    assert [league.ingest(games).events for games in schedules] == [0, 0]
    league.add_game("Alder", "Birch", 75, 65, date="2025-01-04")
    assert [league.ingest(games).events for games in schedules] == [0, 0]
    assert days_against_birch(league) == [4, 25]


@pytest.mark.parametrize(
    ("trusted", "other"),
    [
        (season_of_alder("espn", [25]), season_of_alder("kaggle", [4, 25])),
        (season_of_alder("espn", [25])[2:], season_of_alder("kaggle", [4])),
        (season_of_alder("espn", [25])[::5], season_of_alder("kaggle", [4])),
        (season_of_alder("espn", [25])[1:], season_of_alder("kaggle", [4])),
    ],
    ids=["one lists both", "one is late and short", "one lists few games", "one starts later"],
)
def test_two_meetings_with_one_score_both_count_without_proof(league, trusted, other):
    league.ingest(trusted)
    league.ingest(other)
    assert days_against_birch(league) == [4, 25]


def test_game_ids_follow_a_moved_game_and_may_restart_each_season(league, write):
    header = "game_id,date,home,away,home_score,away_score\n"
    league.import_files(
        write(header + "1,2024-01-04,Alder,Cèdre,50,40\n1,2025-01-02,Alder,Birch St,75,65\n")
    )
    league.import_files(write(header + "1,2025-01-04,Alder,Birch St,75,65\n"))
    assert [game[0] for game in games(league)] == ["2024-01-04", "2025-01-04"]
    with pytest.raises(InputError, match="line 3: an earlier row gives the same game_id"):
        league.import_files(
            write(header + "2,2025-01-06,Alder,Yew,50,40\n2,2025-01-09,Oak,Elm,75,65\n")
        )


@pytest.mark.parametrize("together", [True, False])
def test_files_that_each_number_their_games_from_one_lose_none(league, write, together):
    header = "game_id,date,home,away,home_score,away_score\n"
    first = write(header + "1,2025-01-04,Alder,Yew,50,40\n", "week1.csv")
    second = write(header + "1,2025-01-11,Alder,Oak,75,65\n2,2025-01-12,Yew,Elm,7,6\n", "week2.csv")

    for files in [[first, second]] if together else [[first], [second]]:
        summary = league.import_files(*files)

    assert "week2.csv, line 2: an earlier table gave this game_id" in summary.warnings[0]
    assert [game[0] for game in games(league)] == ["2025-01-04", "2025-01-11", "2025-01-12"]
    assert league.import_files(first, second).events == 0


@pytest.mark.parametrize(
    "row",
    [
        "1,2025-01-09,Yew,ALDER,61,60",  # moved, with a new score
        "1,2025-01-04,Alder,Oak,61,60",  # the wrong opponent
        "1,2025-01-04,Alder U,Yew U,50,40",  # both teams spelt anew
    ],
)
def test_a_game_id_still_replaces_its_own_game(league, write, row):
    header = "game_id,date,home,away,home_score,away_score\n"
    league.import_files(write(header + "1,2025-01-04,Alder,Yew,50,40\n"))
    league.import_files(write(f"{header}{row}\n"))
    assert [(game.date.isoformat(), game.away_score) for game in league.games()] == [
        (row[2:12], int(row[-2:]))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "date,home,away,home_score,away_score\n2025-01-04,Oak,Yew,0,2\n2025-01-05,Oak,Elm,20,0\n",
        "date,winner,loser,score,site\n2025-01-04,Oak,Yew,1-0,H\n2025-01-05,Oak,Elm,20-0,H\n",
    ],
)
def test_a_forfeits_score_moves_no_rating(league, write, text):
    summary = league.import_files(write(text))
    assert counts(summary) == (1, 0, 0, 1)
    assert "line 2: a score of 2-0 or 1-0 is a forfeit" in summary.warnings[0]
    assert {row.team for row in league.ratings("elo")} == {"Oak", "Elm"}


def test_a_schedule_may_mark_the_site_on_the_opponents_name(league, write):
    rows = [
        "04,Oak,at\u00a0Yew,60,70",
        "05,Oak,vs. Elm,61,50",
        "06,Oak,@Ash,62,51",
        "07,Oak,Atlas,63,52",
    ]
    text = "".join(f"2025-01-{row}\n" for row in rows)
    league.import_files(write(f"date,team,opponent,team_score,opponent_score\n{text}"))
    assert [game[1:] for game in games(league)] == [
        ("Yew", "Oak", 70, 60, False),
        ("Oak", "Elm", 61, 50, False),
        ("Ash", "Oak", 51, 62, False),
        ("Oak", "Atlas", 63, 52, False),
    ]


def test_a_season_named_by_its_first_year_is_pointed_out_and_can_be_mended(league, write):
    path = write("date,season,home,away,home_score,away_score\n2024-11-12,2024,Oak,Yew,70,60\n")
    (warning,) = league.import_files(path).warnings
    assert "line 2: 2024-11-12 counts in the season that ends that year" in warning
    league.import_files(path, columns={"season": ""})
    assert [game.season for game in league.games()] == [2025]


def test_a_redelivered_event_does_not_undo_a_later_one(league, write):
    first, second = FINAL | {"id": "a", "home_score": 70}, FINAL | {"id": "b"}
    league.import_files(write("\n".join(map(json.dumps, [first, second, first]))))
    assert games(league) == GAMES[:1]


def test_a_folder_gives_its_games_but_not_the_other_leagues(league, write):
    write(CLEAN, "data/men.csv")
    write(HEADER + "2025-01-05,Oak,Elm,50,40\n", "data/women.csv")
    write("name,budget\nAlder,5\n", "data/budgets.csv")
    folder = write("Notes", "data/notes.md").parent
    summary = league.import_files(folder)
    assert games(league) == GAMES
    assert "women.csv: import it with --league women" in summary.warnings[0]
    assert "budgets.csv" in summary.warnings[1]


def test_an_exported_log_comes_back_whole(league, write, tmp_path):
    league.import_files(write(CLEAN))
    league.correct_game("Alder", "Birch St", 60, 70)
    exported = list(league.export_log())
    path = write(b"\n".join(exported), "log.jsonl")
    with buzzer.open(tmp_path / "twin") as twin:
        assert twin.import_files(path, dry_run=True).new == 3
        assert twin.import_files(path).new == 3
        assert twin.import_files(path).events == 0
        assert list(twin.export_log()) == exported
        assert twin.ratings() == league.ratings()


def test_a_log_cut_off_inside_an_import_says_so(league, write, tmp_path):
    league.import_files(write(CLEAN))
    path = write(b"\n".join(list(league.export_log())[:-1]), "log.jsonl")
    with buzzer.open(tmp_path / "twin") as twin:
        assert "may be cut off" in twin.import_files(path).warnings[0]
        assert twin.games() == []


def test_the_command_summarises_and_its_mending_command_works(cli, write):
    options = {"env": {"BUZZER_TRACK": "elo"}}
    path = write(CLEAN.replace("away,", "Guests,") + "2025-02-10,Alder,Cèdre,70,70\n")
    arguments = "import", path, "--league", "women", "--columns", "away=Guests"
    assert "line 5: a game cannot end in a tie" in cli.error(*arguments, **options)
    output = cli(*arguments, "--skip-bad", **options)
    assert "3 new, 0 unchanged, 0 corrected, 0 not played, 1 skipped. New teams: 3" in output

    path = write(HEADER + "2025-02-10,Birch State,Alder,50,60\n")
    notes = cli.run("import", path, "--league", "women").stderr
    cli(*shlex.split(notes[notes.index("buzzer teams merge") :])[1:])
    assert len(cli.json("teams", "--league", "women")) == 3
