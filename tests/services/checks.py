"""Ways to fill a league from saved responses and to look inside it."""

import json

import pytest

from tests.services import responses


def saved(folder, name, response):
    path = folder / f"{name}.json"
    path.write_text(json.dumps(response))
    return path


def import_clean(league, folder, games):
    """One scoreboard and every final's summary, with no fault and no poller."""
    summaries = [saved(folder, g.id, responses.summary(g)) for g in games if g.status == "FINAL"]
    return league.import_files(saved(folder, "board", responses.scoreboard(games)), *summaries)


def season_files(folder, games, season=2026, form="parquet", sport="men"):
    paths = []
    for name, frame in responses.season_frames(season, games, sport).items():
        paths.append(folder / f"{name}.{form}")
        getattr(frame, f"write_{form}")(paths[-1])
    return paths


def results(league):
    return [(g.date, g.home, g.away, g.home_score, g.away_score) for g in league.games()]


def expected_results(games):
    finals = sorted((g for g in games if g.status == "FINAL"), key=lambda g: g.start)
    return sorted((g.day, g.home.name, g.away.name, *g.score) for g in finals)


def boxes(league):
    return league._history().games["box"].tolist()


def expected_box(game):
    return [list(stats.values()) for *_, stats in game.sides()]


def facts(league, kind):
    return league._history().facts.of(kind)


def kinds(records):
    return [(record.kind, record.cause) for record in records]


def assert_same_ratings(league, other):
    for model in league.status().models:
        mine, theirs = (
            {row.team: row.rating for row in one.ratings(model, all=True)}
            for one in (league, other)
        )
        assert mine
        assert mine == pytest.approx(theirs, abs=1e-7)
