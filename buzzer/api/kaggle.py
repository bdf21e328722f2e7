"""Kaggle's March Machine Learning Mania: a submission, and how one would have scored."""

from __future__ import annotations

import datetime as dt
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import msgspec

from buzzer.api.core import LeagueCore
from buzzer.api.dates import DateLike, as_date
from buzzer.api.newcomers import newcomers
from buzzer.engine.seasons import SeasonsLike, chosen_seasons
from buzzer.events.days import day_of, season_of, selection_sunday
from buzzer.events.errors import InputError

if TYPE_CHECKING:
    from buzzer.events.history import History
    from buzzer.sources.kaggle_contest import Contest

LEAGUES = ("men", "women")
SEASONS_SCORED = 5

Matchup = tuple[int, int, int]
"""A season and two of Kaggle's team ids."""


class KaggleScore(msgspec.Struct, frozen=True):
    season: int | None
    """None for all the seasons together."""
    league: str
    """men, women, or both, which is the figure that Kaggle ranks by."""
    games: int
    brier: float
    seeds_brier: float
    """Of a logistic curve on the seed gap, fitted on that league's earlier tournaments."""


class KaggleVerbs(LeagueCore):
    """These read the store's leagues `men` and `women`, whichever league is open."""

    def kaggle_submission(
        self,
        sample: str | os.PathLike[str],
        model: str | None = None,
        *,
        cutoff: DateLike | None = None,
    ) -> dict[str, float]:
        """For each ID of the sample, in order, the chance that the lower team id wins.

        `sample` lies among Kaggle's files, or is their folder. Each season is frozen after its
        Selection Sunday, or after `cutoff` if that falls in the season or before it.
        """
        from buzzer.sources.kaggle_contest import Contest, read_submission, sample_in

        path = sample_in(Path(sample).expanduser())
        rows, date = read_submission(path), None if cutoff is None else as_date(cutoff)
        if date and season_of(date) > max(rows["season"]):
            raise InputError(f"the cutoff {date} is after every season in {path.name}")
        chances = dict.fromkeys(rows["ID"].to_list(), 0.5)
        for (name,), its in rows.group_by("league", maintain_order=True):
            with self._league(name) as league:
                matchups = its.select("season", "low", "high").rows()
                found = league._frozen(Contest(path.parent, name), matchups, model, date)
            chances.update(zip(its["ID"].to_list(), found, strict=True))
        return chances

    def kaggle_score(
        self,
        folder: str | os.PathLike[str],
        model: str | None = None,
        *,
        seasons: SeasonsLike = None,
        submission: str | os.PathLike[str] | None = None,
    ) -> list[KaggleScore]:
        """Brier scores without play-in games, for a model frozen on each Selection Sunday or for
        a submission file. By default on the last five tournaments that can be scored."""
        import numpy as np

        from buzzer.engine.brackets.frozen import seed_chances
        from buzzer.sources.kaggle_contest import Contest, read_submission

        given = None if submission is None else read_submission(Path(submission).expanduser())
        errors: dict[tuple[int, str], list[tuple[float, float]]] = {}
        for name in LEAGUES:
            with self._league(name) as league:
                rows = None if given is None else given.filter(league=name)
                held = set(
                    league._history().games["season"].tolist() if rows is None else rows["season"]
                )
                if not held:
                    continue
                contest = Contest(Path(folder).expanduser(), name)
                played = contest.scored_games()
                possible = sorted(held & {game.season for game in played})
                wanted = (
                    chosen_seasons(seasons, possible) if seasons else possible[-SEASONS_SCORED:]
                )
                games = [game for game in played if game.season in wanted]
                matchups = [game[:3] for game in games]
                if rows is None:
                    chances = league._frozen(contest, matchups, model, None)
                else:
                    chances = _submitted(dict(rows.select("ID", "Pred").rows()), matchups)
            years, gaps = (
                np.array([(game.season, game.seed_gap) for game in played]).reshape(-1, 2).T
            )
            for season in sorted({game.season for game in games}):
                own = [p for game, p in zip(games, chances, strict=True) if game.season == season]
                seeds = seed_chances(gaps[years < season], gaps[years == season]).tolist()
                errors[season, name] = [
                    ((1 - p) ** 2, (1 - q) ** 2) for p, q in zip(own, seeds, strict=True)
                ]
        if not errors:
            raise InputError(f"{folder} has no tournament results for the seasons to be scored")
        return _scores(errors)

    @contextmanager
    def _league(self, name: str) -> Iterator[KaggleVerbs]:
        if name == self.name:
            yield self
        else:
            with KaggleVerbs(self.directory, name, kafka=self.kafka) as other:
                yield other

    def _frozen(
        self,
        contest: Contest,
        matchups: Sequence[Matchup],
        model: str | None,
        cutoff: dt.date | None,
    ) -> list[float]:
        """The first team's chances. Kaggle's draws fill in for brackets that the log lacks."""
        import numpy as np

        from buzzer.engine.brackets.frozen import pair_chances
        from buzzer.events.brackets import BracketSet
        from buzzer.snapshots.replay import varied
        from buzzer.snapshots.timeline import Timeline

        with self._state() as state:
            self._require_games(state)
            history, live = state.history.copy(), self._timeline(state, model).model
        rows = np.array(matchups, np.int64).reshape(-1, 3)
        seasons = np.unique(rows[:, 0]).tolist()
        if lacking := sorted(set(seasons) - set(history.games["season"].tolist())):
            raise InputError(f"the {self.name} league has no games of {lacking[0]}: import them")
        ids, places = np.unique(rows[:, 1:], return_inverse=True)
        if not contest.knows(ids.tolist(), history):
            history = _with_kaggles_names(history, contest)
        loaded = {bracket.tournament() for bracket in history.facts.of(BracketSet)}
        for bracket in contest.brackets(history, seasons):
            if bracket.tournament() not in loaded:
                history.learn(bracket)
        history.settle()
        pairs = np.array(contest.teams(ids.tolist(), history), np.int64)[places].reshape(-1, 2)

        timeline, chances = Timeline(varied(live, {}), history), np.empty(len(rows))
        for season in seasons:
            last = cutoff if cutoff and season_of(cutoff) <= season else selection_sunday(season)
            day, its = day_of(last) + 1, rows[:, 0] == season
            frozen = timeline.state_before(day)
            chances[its] = pair_chances(timeline.model, frozen, history, season, day, pairs[its])
        found: list[float] = chances.tolist()
        return found


def _with_kaggles_names(history: History, contest: Contest) -> History:
    """A copy that knows the spellings, and the aliases that Kaggle's games prove, but no more."""
    from buzzer.events.control import TeamAliased
    from buzzer.events.doubles import proven_aliases
    from buzzer.events.preview import preview

    events = contest.events()
    imported = preview(history, events).after
    spellings = [
        event
        for event in events
        if isinstance(event, TeamAliased) and history.teams.find(event.team) is not None
    ]
    proven = proven_aliases(imported, newcomers(history, imported))
    return preview(history, [*spellings, *proven]).after


def _submitted(forecasts: Mapping[str, float | None], games: Sequence[Matchup]) -> list[float]:
    """The chance that a submission gave each game's first team."""
    chances, missing = [], []
    for season, first, second in games:
        name = f"{season}_{min(first, second)}_{max(first, second)}"
        if (chance := forecasts.get(name)) is None:
            missing.append(name)
        else:
            chances.append(chance if first < second else 1 - chance)
    if missing:
        raise InputError("the submission has no forecast for these games:", missing)
    return chances


def _scores(errors: Mapping[tuple[int, str], list[tuple[float, float]]]) -> list[KaggleScore]:
    """From squared errors by season and league: each of those, and their totals."""
    seasons = sorted({season for season, _ in errors})
    leagues = [name for name in LEAGUES if any(league == name for _, league in errors)]
    scores = []
    for season in [*seasons, None] if len(seasons) > 1 else seasons:
        for name in [*leagues, "both"] if len(leagues) > 1 else leagues:
            games = [
                game
                for (year, league), its in errors.items()
                if season in (None, year) and name in ("both", league)
                for game in its
            ]
            if games:
                own, seeds = zip(*games, strict=True)
                scores.append(KaggleScore(season, name, len(games), fmean(own), fmean(seeds)))
    return scores
