"""Walk-forward tuning: each held-out season is forecast with parameters chosen before it."""

from typing import Any

import msgspec
import numpy as np

from buzzer.engine.backtest import Backtest
from buzzer.engine.models.base import Forecasts, Model
from buzzer.engine.scoring import LOSSES, Margins, losses, paired, score
from buzzer.engine.search import Chooser, OnWork
from buzzer.engine.seasons import spans
from buzzer.events.errors import InputError
from buzzer.snapshots.comparison import Difference
from buzzer.snapshots.replay import Archive, Decile, deciles, varied

USUAL_HOLDOUT = 3


class Step(msgspec.Struct, frozen=True):
    """One held-out season."""

    season: int
    chosen_on: list[int]
    parameters: dict[str, Any]
    games: int
    score: float
    live_score: float


class HeldOut(msgspec.Struct, frozen=True):
    """The steps together. No game here had a part in choosing the parameters that forecast it."""

    seasons: list[int]
    games: int
    score: float
    live_score: float
    difference: Difference
    steps: list[Step]
    calibration: list[Decile]


class InSample(msgspec.Struct, frozen=True):
    """On the very games that chose the parameters, so the score flatters them."""

    seasons: list[int]
    games: int
    score: float
    live_score: float
    calibration: list[Decile]


class Point(msgspec.Struct, frozen=True):
    parameters: dict[str, Any]
    in_sample_score: float


class Tuning(msgspec.Struct, frozen=True):
    model: str
    metric: str
    method: str
    parameters: dict[str, Any]
    """The ones to promote: chosen on every season."""
    held_out: HeldOut | None
    in_sample: InSample
    warnings: list[str]
    surface: list[Point]
    """Every set that was tried for `parameters`."""


def walk_forward(
    archive: Archive,
    whole: Backtest,
    model: Model[Any],
    metric: str,
    chooser: Chooser,
    holdout: int | None,
    on_work: OnWork,
) -> Tuning:
    seasons = whole.seasons
    count = min(USUAL_HOLDOUT, len(seasons) // 2) if holdout is None else holdout
    if not 0 <= count < len(seasons) or (holdout is None and not count):
        raise InputError(
            f"tuning chooses on earlier seasons and reports on later ones, and {spans(seasons)}"
            f" leaves room to hold out {len(seasons) - 1} at most. Name more seasons, or use"
            " --holdout 0 for a score that is not held out"
        )
    ends = range(len(seasons) - count, len(seasons) + 1)
    windows = [archive.backtest(seasons[:end], whole.frozen) for end in ends]
    *earlier, final = chooser.choose(windows, on_work)
    live = whole.forecasts(varied(archive.live(model.name), {}))

    def side_by_side(forecasts: Forecasts, actual: Margins) -> tuple[int, float, float]:
        own, other = score(forecasts, actual), score(live, actual)
        return own.games, getattr(own, metric), getattr(other, metric)

    held_out, steps, walked = None, [], Forecasts(*np.array(live))
    for end, choice in zip(ends, earlier, strict=False):
        within = whole.games["season"] == seasons[end]
        for column, own in zip(walked, whole.forecasts(model.changed(choice.values)), strict=True):
            column[within] = own[within]
        scores = side_by_side(walked, whole.actual * within)
        steps.append(Step(seasons[end], seasons[:end], choice.values, *scores))
    if steps:
        actual = whole.actual * (whole.games["season"] >= steps[0].season)
        gaps = (losses(walked, actual) - losses(live, actual))[:, actual != 0]
        days = whole.games["day"][actual != 0]
        found = {loss: Difference(*paired(gaps[at], days)) for at, loss in enumerate(LOSSES)}
        difference = found[metric]
        final.warnings.extend(
            f"on the held-out games, {loss} is {gap.mean:.3g} worse than with the live parameters"
            for loss, gap in found.items()
            if (gap.low or 0) > 0
        )
        scores = side_by_side(walked, actual)
        held_out = HeldOut(seasons[-count:], *scores, difference, steps, deciles(walked, actual))

    tuned = whole.forecasts(model.changed(final.values))
    return Tuning(
        model.name,
        metric,
        chooser.method,
        final.values,
        held_out,
        InSample(list(seasons), *side_by_side(tuned, whole.actual), deciles(tuned, whole.actual)),
        final.warnings,
        [Point(*each) for each in final.tried],
    )
