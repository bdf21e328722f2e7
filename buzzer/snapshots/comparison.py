"""Forecasters side by side on the same games."""

from collections.abc import Mapping

import msgspec
import numpy as np

from buzzer.engine.arrays import Flags
from buzzer.engine.baselines import from_margins, home_team
from buzzer.engine.models.base import Forecasts
from buzzer.engine.scoring import losses, paired, score
from buzzer.events.errors import InputError, NotFoundError
from buzzer.events.history import History
from buzzer.events.layout import Games
from buzzer.snapshots.replay import Scored

HOME_TEAM, LINE = "home", "line"


class Difference(msgspec.Struct, frozen=True):
    """A loss less another's on the same games, so below 0 is better, with its 95% interval."""

    mean: float
    low: float | None
    high: float | None


class Compared(Scored, frozen=True):
    name: str
    sample: str
    """`all`, or `with a line` when only some of the games have one."""
    against: str
    log_loss_difference: Difference
    brier_difference: Difference
    mae_difference: Difference


class Comparison(msgspec.Struct, frozen=True):
    rows: list[Compared]
    """Rows of one sample are scored on exactly the same games."""
    seasons: list[int]
    notes: list[str]


def compared(
    games: Games, history: History, forecasts: Mapping[str, Forecasts], against: str | None
) -> Comparison:
    """On the games that every forecaster covers; NaN is no forecast. The baselines are added."""
    shared = np.all([~np.isnan(column) for both in forecasts.values() for column in both], axis=0)
    if not shared.any():
        raise InputError("no scored game has a forecast from every forecaster")
    notes = []
    if not shared.all():
        notes.append(f"{shared.sum():,} of {len(games):,} games have a forecast from everyone.")
    everyone = {**forecasts, HOME_TEAM: home_team(games, history)}
    lined = shared & ~np.isnan(games["market_margin"])
    with_line = everyone | {LINE: from_margins(games["market_margin"])} if lined.any() else everyone
    against = against or next(iter(everyone))
    if against not in with_line:
        raise NotFoundError(
            f"cannot compare against {against!r:.60}; choose from {', '.join(with_line)}"
        )
    if lined.sum() in (0, shared.sum()):
        rows = _rows("all", games, shared, with_line, against)
    else:
        rows = [] if against == LINE else _rows("all", games, shared, everyone, against)
        rows += _rows("with a line", games, lined, with_line, against)
    return Comparison(rows, np.unique(games["season"][shared]).tolist(), notes)


def _rows(
    sample: str, games: Games, kept: Flags, forecasts: Mapping[str, Forecasts], against: str
) -> list[Compared]:
    actual, days = (games["home_score"] - games["away_score"])[kept], games["day"][kept]
    forecasts = {name: Forecasts(p[kept], m[kept]) for name, (p, m) in forecasts.items()}
    reference = losses(forecasts[against], actual)

    rows = []
    for name, own in forecasts.items():
        log_loss, brier, mae = (
            Difference(*paired(gaps, days)) for gaps in losses(own, actual) - reference
        )
        scores = score(own, actual)._asdict()
        rows.append(Compared(name, sample, against, log_loss, brier, mae, **scores))
    return rows
