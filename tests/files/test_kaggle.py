import csv
import datetime as dt
import json
from collections import Counter, defaultdict

import pytest

import buzzer
from buzzer import InputError
from buzzer.events.games import GamesReported
from tests.files.samples import KAGGLE, games

MENS_GAMES = [
    ("2024-11-06", "Alder", "Birch St", 75, 65, False),
    ("2024-12-04", "Alder", "Cedar", 68, 70, False),
    ("2025-03-14", "Alder", "Birch St", 60, 61, True),
    ("2025-03-20", "Birch St", "Cedar", 50, 80, True),
    ("2025-03-24", "Alder", "Birch St", 66, 55, False),
]


@pytest.fixture
def folder(write, tmp_path):
    for name, text in KAGGLE.items():
        write(text, f"kaggle/{name}")
    return tmp_path / "kaggle"


def logged(league, kind):
    return [event for event in map(json.loads, league.export_log()) if event["type"] == kind]


def test_a_folder_gives_one_leagues_games_with_their_context(league, folder):
    summary = league.import_files(folder)
    assert games(league) == MENS_GAMES
    assert summary.warnings == []
    stages = ["regular", "regular", "conference_tournament", "ncaa_tournament", "other_postseason"]
    assert [game.stage for game in league.games()] == stages
    first = league.games()[0]
    assert (first.city, first.home_conference) == ("Akron, OH", "woods")
    coaches = [(event["coach"], event["known_from"]) for event in logged(league, "coach_named")]
    assert coaches == [("coach_a", "2024-11-04"), ("coach_b", "2025-01-04")]
    (boxes,) = [
        e["columns"] for e in logged(league, "games_reported") if "home_tov" in e["columns"]
    ]
    assert (boxes["home_tov"], boxes["away_tov"]) == ([14], [11])
    assert league.import_files(folder).events == 0


def test_the_women_get_theirs(store, folder):
    with buzzer.open(store, "women", track=["elo"]) as league:
        league.import_files(*folder.iterdir())
        assert games(league) == [("2024-11-07", "Birch St", "Alder", 90, 40, False)]


def test_the_other_leagues_file_is_refused(league, folder):
    with pytest.raises(InputError, match="add --league women"):
        league.import_files(folder / "WRegularSeasonCompactResults.csv")


def test_one_file_finds_its_companions_or_names_the_missing_one(league, folder):
    results = folder / "MRegularSeasonCompactResults.csv"
    league.import_files(results)
    assert games(league) == MENS_GAMES[:3]
    (folder / "MTeams.csv").unlink()
    with pytest.raises(InputError, match=r"needs Kaggle's MTeams\.csv"):
        league.import_files(results)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2025,9,1999,75,1102,65,H,0", "team 1999 is not in MTeams.csv"),
        ("2031,9,1101,75,1102,65,H,0", "season 2031 is not in MSeasons.csv"),
        ("2025,9,1101,60,1102,65,H,0", "the winner has the lower score"),
        ("2025,9,1101,75,1102,65,X,0", "WLoc is 'X'"),
    ],
)
def test_bad_rows_are_named(league, folder, row, cause):
    with (folder / "MRegularSeasonCompactResults.csv").open("a") as file:
        file.write(row + "\n")
    with pytest.raises(InputError, match=f"CompactResults.csv, line 5: {cause}"):
        league.import_files(folder)


def espn_version(cedar):
    """The same season under ESPN's names and ids, with one game dated a day later."""
    teams = {"Alder": ("Alder", "1"), "Birch St": ("Birch State", "2"), "Cedar": (cedar, "3")}
    rows = [
        (date.replace("11-06", "11-07"), *teams[home], *teams[away], *rest)
        for date, home, away, *rest in MENS_GAMES
    ]
    names = ["date", "home", "home_id", "away", "away_id", "home_score", "away_score", "neutral"]
    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    return GamesReported(source="espn", columns=columns)


@pytest.mark.parametrize("kaggle_first", [True, False])
def test_spellings_join_sources_and_the_rest_is_listed(league, folder, kaggle_first):
    steps = [lambda: league.import_files(folder), lambda: league.ingest([espn_version("UC Red")])]
    *_, last = [step() for step in (steps if kaggle_first else steps[::-1])]
    assert [(p.team, p.into, p.games) for p in last.unmatched] == [("UC Red", "Cedar", 2)]
    assert league.unmatched_teams() == last.unmatched

    league.merge_teams("UC Red", "Cedar")
    assert (len(league.games()), len(league.teams()), league.unmatched_teams()) == (5, 3, [])


def test_a_persons_merge_outlives_the_spellings(league, folder, write):
    league.import_files(folder)
    league.separate_team("birch state")
    league.import_files(write("date,home,away,hscore,ascore\n2025-01-04,Birch State,Alder,9,5\n"))
    league.merge_teams("Birch State", "Cedar")
    assert league.import_files(folder).events == 0
    assert games(league)[2][1] == "Cedar"


def season_of(source, name):
    days = range(1, 12, 2)
    columns = {
        "date": [dt.date(2025, 1, day) for day in days],
        "home": [name] * 6,
        "away": ["Alder", "Birch St"] * 3,
        "home_score": [70 + day for day in days],
        "away_score": [60] * 6,
    }
    return GamesReported(source=source, columns=columns)


def test_a_new_team_with_a_known_teams_games_is_that_team_until_separated(league):
    league.ingest([season_of("csv", "Cedar")])
    outcome = league.ingest([season_of("espn", "UC Red")])
    assert (outcome.new, outcome.new_teams, len(league.games())) == (0, [], 6)
    assert "UC Red was taken as Cedar" in outcome.warnings[0]

    league.separate_team("UC Red")
    assert league.ingest([season_of("espn", "UC Red")]).events == 0
    assert len(league.games()) == 12


def test_one_source_that_renames_a_team_is_only_reported(league):
    league.ingest([season_of("csv", "Cedar")])
    outcome = league.ingest([season_of("csv", "UC Red")])
    assert [team.name for team in outcome.new_teams] == ["UC Red"]
    assert [(pair.into, pair.games) for pair in outcome.unmatched] == [("Cedar", 6)]


@pytest.mark.parametrize("order", [1, -1])
def test_kaggles_womens_files_double_no_game_of_the_history(store, real_data, order):
    history = real_data / "history" / "women.csv"
    with buzzer.open(store, "women", track=["elo"]) as league:
        for path in [history, real_data / "kaggle" / "WRegularSeasonCompactResults.csv"][::order]:
            league.import_files(path)
        assert league.unmatched_teams() == []
        merged, sources = games(league), defaultdict(set)
        for game in league.games():
            result = frozenset([(game.home, game.home_score), (game.away, game.away_score)])
            sources[game.season, result].add(game.source)
    assert max(map(len, sources.values())) == 1
    with history.open(encoding="utf-8") as file:
        alone = [
            [*(row[n] for n in ("date", "home", "away", "home_score", "away_score"))]
            for row in csv.DictReader(file)
        ]

    def lookalikes(rows):
        """How often a team has the same score twice within a day."""
        seen = Counter()
        for date, home, away, ours, theirs, *_ in rows:
            day = dt.date.fromisoformat(date).toordinal()
            seen[day, home, int(ours), int(theirs)] += 1
            seen[day, away, int(theirs), int(ours)] += 1
        return sum(count - 1 + ((day + 1, *rest) in seen) for (day, *rest), count in seen.items())

    assert lookalikes(game for game in merged if game[0] > "2010-07") == lookalikes(alone)


@pytest.mark.parametrize("order", [1, -1])
def test_a_school_that_takes_anothers_place_in_a_conference_is_suggested(league, write, order):
    header = "date,home,away,home_score,away_score,home_conference,away_conference\n"
    seasons = [("2024", "Cedar"), ("2025", "UC Red")][::order]
    for year, name in seasons:
        rows = (
            f"{year}-01-04,Alder,{name},9,5,woods,woods\n{year}-01-06,Alder,Oak {year},9,5,woods,\n"
        )
        summary = league.import_files(write(header + rows))
    assert {team.name: team.near for team in summary.new_teams}[seasons[1][1]] == [seasons[0][1]]
