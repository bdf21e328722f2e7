"""The model's state: what it keeps of the games so far, and how a game or a season changes it."""

from typing import Any, NamedTuple

import numpy as np

from buzzer.engine.arrays import Floats, Ints, padded
from buzzer.engine.boxes import has_box
from buzzer.engine.models.base import State
from buzzer.events.compiled import kernel, subroutine
from buzzer.events.errors import LimitError
from buzzer.events.layout import CONFERENCE_TOURNAMENT, FGA, FTA, OREB, TOV, Games
from buzzer.events.rules import BOX

MAX_TEAMS = 5000
"""In one season. Every final refits all of them."""

TRIP_SHARE = 0.44
"""Of free throws, those that end a possession."""
USUAL_TEMPO = 68.0
"""Possessions in 40 minutes, assumed for a game without a box score."""
COURT_EDGE = 4.5
"""Points per 100 possessions that are taken off a home team's margin."""
FORM_CAP = 20
CONFERENCE_TOURNAMENT_WEIGHT = 1.5
_CAMPUS_MEMORY = 5

GAMES, MARGINS, SQUARED_MARGINS, FORM_WEIGHT, FORM_SUM = range(5)
MARGIN, SCORING, TEMPO = range(3)
OWN, ALLOWED = range(2)
UNSAID, MEMBER, GUEST = range(3)


class Tally(NamedTuple):
    clock: Ints
    """The season, its first day and the newest day."""
    sides: Ints
    """The home and away team of each of this season's games."""
    observed: Floats
    """By game: MARGIN and both teams' SCORING per 100 possessions, and twice the TEMPO."""
    results: Floats
    """By team, this season's sums: GAMES ... FORM_SUM."""
    boxes: Floats
    """By team, this season's OWN and ALLOWED box score totals."""
    prior: Floats
    """By team, the adjusted margin that it starts the season with; NaN before its first."""
    last_season: Ints
    """By team, the last that it played in, or 0."""
    division: Ints
    """By team, what games last said: UNSAID, MEMBER of the top division, or GUEST."""
    campus: Ints
    """By team, the city of most recent home games as a word, and its lead over others."""
    tournaments: Ints
    """Every national tournament game so far, as rows of seeds.SEASON ... seeds.LOSER_SEED."""

    @classmethod
    def empty(cls) -> "Tally":
        return cls(
            clock=np.zeros(3, np.int32),
            sides=np.zeros((0, 2), np.int32),
            observed=np.zeros((0, 3)),
            results=np.zeros((0, 5)),
            boxes=np.zeros((0, 2, len(BOX))),
            prior=np.zeros(0),
            last_season=np.zeros(0, np.int32),
            division=np.zeros(0, np.int32),
            campus=np.zeros((0, 2), np.int32),
            tournaments=np.zeros((0, 6), np.int32),
        )

    @classmethod
    def of(cls, state: State, teams: int) -> "Tally":
        """A copy of a state with room for every team, which `add` may then change."""
        by_team = ("results", "boxes", "last_season", "division", "campus")
        grown = {name: padded(state[name], teams, 0) for name in by_team}
        return cls(**state | grown | {"prior": padded(state["prior"], teams, np.nan)})

    @property
    def season(self) -> int:
        return int(self.clock[0])

    @property
    def newest_day(self) -> int:
        return int(self.clock[2])

    def opening(self, season: int, day: int, prior: Floats) -> "Tally":
        """The start of a later season."""
        return self._replace(
            clock=np.array([season, day, self.newest_day], np.int32),
            sides=self.sides[:0],
            observed=self.observed[:0],
            results=np.zeros_like(self.results),
            boxes=np.zeros_like(self.boxes),
            prior=prior,
        )

    def add(self, games: Games, tournament_games: Ints, half_life: float) -> "Tally":
        """After one more day. The arrays by team are changed in place."""
        season, first_day, _ = self.clock.tolist()
        day = int(games["day"][0])
        # Growing the new game's weight, instead of shrinking all others, gives the same mean.
        weight = 2 ** min((day - first_day) / half_life, 900)
        sides, observed = _add(games, weight, self.results, self.boxes, self.division, self.campus)
        self.last_season[sides] = season
        if (teams := np.count_nonzero(self.results[:, GAMES])) > MAX_TEAMS:
            raise LimitError(
                f"golden rates at most {MAX_TEAMS:,} teams in a season, and {season} has {teams:,}"
                " or more: use elo or elastic"
            )
        return self._replace(
            clock=np.array([season, first_day, day], np.int32),
            sides=np.concatenate([self.sides, sides]),
            observed=np.concatenate([self.observed, observed]),
            tournaments=np.concatenate([self.tournaments, tournament_games]),
        )


@subroutine
def _possessions(game: Any) -> float:
    """The mean of both sides' FGA - OR + TO + 0.44 FTA, or NaN without a whole box score."""
    both = game.box[0].astype(np.int64) + game.box[1]
    possessions = (both[FGA] - both[OREB] + both[TOV] + TRIP_SHARE * both[FTA]) / 2
    return possessions if has_box(game) and possessions > 0 else np.nan


@subroutine
def _vote(campus: Ints, city: int) -> None:
    """A running majority, so that a home game in another city does not move the campus."""
    if campus[0] == city:
        campus[1] = min(campus[1] + 1, _CAMPUS_MEMORY)
    elif campus[1] > 0:
        campus[1] -= 1
    else:
        campus[0], campus[1] = city, 1


@kernel
def _add(
    games: Games, weight: float, results: Floats, boxes: Floats, division: Ints, campus: Ints
) -> tuple[Ints, Floats]:
    sides, observed = np.empty((len(games), 2), np.int32), np.empty((len(games), 3))
    for i, game in enumerate(games):
        margin = game.home_score - game.away_score
        length = 1 + max(game.overtimes, 0) / 8
        counted = _possessions(game)
        possessions = USUAL_TEMPO * length if np.isnan(counted) else counted
        observed[i, MARGIN] = 100 * margin / possessions - COURT_EDGE * (1 - game.neutral)
        observed[i, SCORING] = 100 * (game.home_score + game.away_score) / possessions
        observed[i, TEMPO] = 2 * counted / length
        stakes = CONFERENCE_TOURNAMENT_WEIGHT if game.stage == CONFERENCE_TOURNAMENT else 1.0
        for side, team in enumerate((game.home, game.away)):
            own = -margin if side else margin
            sides[i, side] = team
            results[team, GAMES] += 1
            results[team, MARGINS] += own
            results[team, SQUARED_MARGINS] += own * own
            results[team, FORM_WEIGHT] += weight * stakes
            results[team, FORM_SUM] += weight * stakes * max(-FORM_CAP, min(own, FORM_CAP))
            if not np.isnan(counted):
                for stat in range(boxes.shape[2]):
                    boxes[team, OWN, stat] += game.box[side, stat]
                    boxes[team, ALLOWED, stat] += game.box[1 - side, stat]
            if game.conference[side]:
                division[team] = MEMBER
            elif game.conference[1 - side]:
                division[team] = GUEST
        if game.city and not game.neutral:
            _vote(campus[game.home], game.city)
    return sides, observed
