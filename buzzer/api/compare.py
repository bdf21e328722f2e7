"""Models, parameter sets and outside forecasts, side by side."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from buzzer.api.archive import ArchiveCore
from buzzer.engine.seasons import SeasonsLike
from buzzer.events.days import day_of
from buzzer.events.errors import InputError, LimitError

if TYPE_CHECKING:
    from buzzer.engine.models.base import Forecasts
    from buzzer.events.history import History
    from buzzer.events.layout import Games
    from buzzer.snapshots.comparison import Comparison
    from buzzer.sources.forecasts import ForecastFile

MOST_CONTENDERS = 100
Contender = str | tuple[str, Mapping[str, Any]]
PathLike = str | os.PathLike[str]


class CompareVerbs(ArchiveCore):
    def compare(
        self,
        *models: Contender,
        seasons: SeasonsLike = None,
        frozen: bool = False,
        forecasts: PathLike | Sequence[PathLike] = (),
        columns: Sequence[str] = (),
        day_first: bool | None = None,
        against: str | None = None,
    ) -> Comparison:
        """Score models on the same games as a home-team baseline, the betting line and the files
        of `forecasts`, with paired intervals against the first model or the row named `against`.

        A model is "elo", "elo:k=40,home_edge=75" or ("elo", {"k": 40}); by default those tracked.
        """
        from buzzer.snapshots.comparison import HOME_TEAM, LINE, compared
        from buzzer.snapshots.replay import varied

        if len(models) > MOST_CONTENDERS:
            raise LimitError(f"compare takes up to {MOST_CONTENDERS} models; a sweep takes more")
        archive, default = self._archive()
        named = [_named(model) for model in models if model not in (HOME_TEAM, LINE)]
        named = named or [(name, {}) for name in dict.fromkeys([default.name, *archive.tracked])]
        contenders = {
            _label(name, values): varied(archive.live(name), values) for name, values in named
        }
        backtest, history = archive.backtest(seasons, frozen), archive.past.history
        games, notes = backtest.scored(), []
        outside: dict[str, Forecasts] = {}
        for path in [forecasts] if isinstance(forecasts, str | os.PathLike) else forecasts:
            from buzzer.sources.forecasts import read_forecasts

            file = read_forecasts(Path(path), columns, day_first)
            matched, unmatched = _matched(file, games, history)
            if matched.keys() & outside.keys():
                raise InputError(f"two forecast files are called {Path(path).stem}: rename one")
            outside |= matched
            notes += unmatched
        found: dict[str, Forecasts] = {}
        for label, model in contenders.items():
            self.on_progress("Replaying", len(found), len(contenders))
            found[label] = backtest.of_scored(backtest.forecasts(model))
        comparison = compared(games, history, found | outside, against)
        comparison.notes[:0] = notes
        return comparison


def _named(model: Contender) -> tuple[str, Mapping[str, Any]]:
    if not isinstance(model, str):
        return model[0].lower(), model[1]
    name, _, settings = model.partition(":")
    pairs = [[part.strip() for part in each.split("=")] for each in settings.split(",") if each]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError(f"{model!r:.80} is not a model such as elo or elo:k=40,home_edge=75")
    return name.strip().lower(), dict(pairs)


def _label(name: str, values: Mapping[str, Any]) -> str:
    return f"{name}:{','.join(f'{key}={value}' for key, value in values.items())}".rstrip(":")


def _matched(
    file: ForecastFile, games: Games, history: History
) -> tuple[dict[str, Forecasts], list[str]]:
    """A file's forecasts of these games, NaN where it has none; and notes on its other rows."""
    import numpy as np

    from buzzer.engine.baselines import from_margins

    numbers = {key: at for at, key in enumerate(games[["day", "home", "away"]].tolist())}
    team = cache(history.teams.find)
    columns = np.array([*file.margins.values(), *file.probabilities.values()], float)
    row_of, swapped = np.full(len(games), -1), np.zeros(len(games), np.bool_)
    unmatched = 0
    for row, (date, home, away) in enumerate(zip(file.dates, file.homes, file.aways, strict=True)):
        at = numbers.get((day_of(date), team(home), team(away)))
        if turned := at is None:
            at = numbers.get((day_of(date), team(away), team(home)))
        if at is None:
            unmatched += 1
            continue
        if (earlier := row_of[at]) >= 0 and not (
            turned == swapped[at] and np.array_equal(columns[:, earlier], columns[:, row], True)
        ):
            lines = f"lines {file.lines[earlier]} and {file.lines[row]}"
            raise InputError(f"{file.place}: {lines} give different forecasts of one game")
        row_of[at], swapped[at] = row, turned

    notes = []
    if unmatched:
        notes.append(
            f"{file.place}: {unmatched:,} of {len(file.dates):,} rows match no scored game."
        )
    if unknown := sorted(name for name in {*file.homes, *file.aways} if team(name) is None):
        notes.append(f"{file.place}: {len(unknown):,} unknown teams: {', '.join(unknown[:8])}.")
    if unmatched == len(file.dates):
        raise InputError(f"{file.place} has no forecast of a scored game", notes)
    found = {}
    for name, margins in file.margins.items():
        margin = np.where(row_of < 0, np.nan, np.array(margins, float)[row_of])
        found[name] = from_margins(np.where(swapped, -margin, margin))
        if name in file.probabilities:
            chance = np.array(file.probabilities[name], float)[row_of]
            found[name] = found[name]._replace(probability=np.where(swapped, 1 - chance, chance))
    return found, notes
