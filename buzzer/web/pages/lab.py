"""The Lab: history replayed with other parameters, beside the live model."""

import math
import shlex
from functools import lru_cache
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from buzzer.api import League
from buzzer.api.results import ParameterInfo, Replay
from buzzer.web.pages import wording
from buzzer.web.pages.charts import Chart, number_scale
from buzzer.web.pages.layout import Content, league_page
from buzzer.web.parameters import Model, OptionalName
from buzzer.web.replays import DEFAULT_SEASONS, bounded_replay
from buzzer.web.site import Served, site_of

router = APIRouter()

TOP = 25
_PREFIX = "set."
_SLIDER_STEPS = 100


class Score(NamedTuple):
    name: str
    field: str
    places: int
    scale: float = 1
    """Negative where higher is better."""


SCORES = (
    Score("Log loss", "log_loss", 4),
    Score("Brier", "brier", 4),
    Score("Accuracy, %", "accuracy", 2, -100),
    Score("Margin error", "mae", 2),
    Score("Calibration error", "calibration_error", 4),
)


class Knob(NamedTuple):
    about: ParameterInfo
    live: str
    value: str
    step: float | None
    """Of its slider, if it can have one."""


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def _knob(about: ParameterInfo, replayed: object) -> Knob:
    step = None
    if about.kind in ("float", "int") and about.low is not None and about.high is not None:
        step = 10.0 ** math.floor(math.log10((about.high - about.low) / _SLIDER_STEPS or 1))
        step = 1 if about.kind == "int" else step
    return Knob(about, _text(about.value), _text(replayed), step)


@lru_cache(maxsize=2)
def _live_replay(
    league: League, _position: int, model: str | None, seasons: str | None, limit: int
) -> Replay:
    """Kept until the log moves, so that moving a slider costs one replay and not two."""
    return bounded_replay(league, model, seasons, {}, limit)


def calibration_chart(live: Replay, replay: Replay) -> Chart:
    scale = number_scale([0, 1], "{:.0%}".format)
    chart = Chart("How often the home side won, against its forecast chance", scale, scale)
    chart.line([(0, 0), (1, 1)], "ideal")
    for name, style, run in (("Live", "series-1", live), ("Replay", "series-0", replay)):
        deciles = run.calibration()
        chart.line([(decile.forecast, decile.observed) for decile in deciles], style)
        for decile in deciles:
            forecast, won = (wording.percent(p, 1) for p in (decile.forecast, decile.observed))
            text = f"{name}: forecast {forecast}, won {won} of {decile.games:,} games"
            chart.dot(decile.forecast, decile.observed, style, text)
    return chart


@router.get("/{league}/lab")
async def lab_page(
    request: Request, served: Served, model: Model = None, seasons: OptionalName = None
) -> Response:
    """`set.NAME=VALUE` moves a parameter."""
    limit = site_of(request).settings.max_replay_games
    moved = {
        name.removeprefix(_PREFIX): value
        for name, value in request.query_params.items()
        if name.startswith(_PREFIX) and value
    }

    def content(league: League) -> Content:
        live = _live_replay(league, league.status().position, model, seasons, limit)
        replay = bounded_replay(league, model, seasons, moved, limit) if moved else live
        about = next(found for found in league.models() if found.name == live.model)
        years = league.seasons()
        spans = {f"{years[-n:][0]}-{years[-1]}" for n in (DEFAULT_SEASONS, 5, 10, len(years))}
        choices = [*sorted(spans, reverse=True), *map(str, reversed(years))]
        chosen = seasons or f"{live.seasons[0]}-{live.seasons[-1]}"
        settings = [
            w for name in moved for w in ("--set", f"{name}={_text(replay.parameters[name])}")
        ]
        return {
            "model": live.model,
            "about": about,
            "knobs": [_knob(each, replay.parameters[each.name]) for each in about.parameters],
            "moved": moved,
            "promotion": shlex.join(["buzzer", "models", "promote", live.model, *settings]),
            "season_choices": dict.fromkeys([*choices, chosen]),
            "seasons": chosen,
            "asked": seasons,
            "live": live,
            "replay": replay,
            "scores": SCORES,
            "chart": calibration_chart(live, replay),
            "top": replay.table()[:TOP],
        }

    return await league_page(request, served, "lab", content, served.replays)
