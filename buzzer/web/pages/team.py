"""A team's page."""

from fastapi import APIRouter, Request, Response

from buzzer.api import League
from buzzer.api.results import TeamSeason
from buzzer.web.pages import wording
from buzzer.web.pages.charts import Chart, date_scale, number_scale
from buzzer.web.pages.layout import Content, Links, league_page
from buzzer.web.pages.rankings import ranked_rows
from buzzer.web.parameters import Model, Name, Season
from buzzer.web.site import Served

router = APIRouter()


def rating_chart(team: TeamSeason) -> Chart | None:
    """The rating after each game, in a band of one standard deviation if the model has one."""
    rated = [(game, game.rating) for game in team.games if game.rating is not None]
    if not rated:
        return None
    spans = [
        (game.date.toordinal(), rating - (game.uncertainty or 0), rating + (game.uncertainty or 0))
        for game, rating in rated
    ]
    chart = Chart(
        f"The rating of {team.team} after each game",
        date_scale(rated[0][0].date, rated[-1][0].date),
        number_scale(value for span in spans for value in span[1:]),
    )
    if any(game.uncertainty for game, _ in rated):
        chart.band(spans)
    chart.line([(game.date.toordinal(), rating) for game, rating in rated], "series-0")
    for game, rating in rated:
        result = "win" if game.points > game.opponent_points else "loss"
        text = (
            f"{wording.day(game.date)}: {game.points}-{game.opponent_points} {result} against"
            f" {game.opponent}; rating {wording.number(rating)}"
        )
        chart.dot(game.date.toordinal(), rating, result, text)
    return chart


@router.get("/{league}/team")
async def team_page(
    request: Request, served: Served, name: Name, model: Model = None, season: Season = None
) -> Response:
    links = Links.of(request, served.name)

    def content(league: League) -> Content:
        team = league.team(name, model=model, season=season)
        spans = league.season_spans(team.team)
        current = team.season == league.status().season
        ended = next(s.last_game for s in league.season_spans() if s.season == team.season)
        rows, _, _ = ranked_rows(league, model, None if current else ended)
        coming = league.slate(ended, model, team=team.team) if current else []
        return {
            "model": team.model,
            "team": team,
            "seasons": [span.season for span in reversed(spans)],
            "row": next((row for row in rows if row.rating.team == team.team), None),
            "ranks": {row.rating.team: row.rating.rank for row in rows},
            "wins": sum(game.points > game.opponent_points for game in team.games),
            "chart": rating_chart(team),
            "upcoming": [game for game in coming if game.status == "scheduled"],
            "team_link": links.teams(season=None if current else team.season),
        }

    return await league_page(request, served, "team", content)
