"""Small leagues whose every number can be worked by hand."""

import datetime as dt

from buzzer.engine.matchups import matchups
from buzzer.engine.models import create_model
from buzzer.events.base import Fact
from buzzer.events.brackets import BracketSet, Entrant, Slot
from buzzer.events.context import CoachNamed, LeadersReported
from buzzer.events.days import day_of
from buzzer.events.games import GameFinal
from buzzer.events.history import History
from buzzer.events.layout import first_on
from buzzer.events.reports import from_events
from buzzer.events.rules import BOX

EVEN = {"fgm": 25, "fga": 60, "fg3m": 6, "fg3a": 20, "ftm": 14, "fta": 25}
EVEN |= {"oreb": 10, "dreb": 25, "tov": 6}
"""67 possessions: 60 - 10 + 6 + 0.44 * 25."""


def on(text):
    return dt.date.fromisoformat(text)


def game(date, home, away, margin, *, boxes=None, neutral=True, **fields):
    """`boxes` holds each side's differences from EVEN."""
    for side, box in zip(("home", "away"), boxes or (), strict=False):
        fields |= {f"{side}_{stat}": (EVEN | box)[stat] for stat in BOX}
    scores = {"home_score": 70 + margin, "away_score": 70}
    return GameFinal(date=date, home=home, away=away, neutral=neutral, **scores, **fields)


def equals(*teams, **fields):
    """Each pair splits two games on one day, by the same margin, so that all rate 50."""
    pairs = zip(teams[::2], teams[1::2], strict=True)
    return [
        game("2025-01-01", *pair, margin, game_id=f"{pair} {margin}", **fields)
        for pair in pairs
        for margin in (5, -5)
    ]


def bracket(season, **seeds):
    """Teams meet in the order given."""
    entrants = [Entrant(label=team, team=team, seed=seed) for team, seed in seeds.items()]
    waiting, slots = list(seeds), []
    while len(waiting) > 1:
        slots.append(Slot(name=f"slot {len(slots)}", top=waiting.pop(0), bottom=waiting.pop(0)))
        waiting.append(slots[-1].name)
    return BracketSet(season=season, entrants=entrants, slots=slots)


def tournament(season, teams="ABCDEFGH", rounds=3):
    """The first of each pair always wins."""
    games = []
    for number in range(rounds):
        pairs = zip(teams[::2], teams[1::2], strict=True)
        date = f"{season}-03-{20 + 2 * number}"
        games += [game(date, *pair, 3, stage="ncaa_tournament") for pair in pairs]
        teams = teams[::2]
    return games


def coached(season, teams="ABCDEFGH", coaches="abcdefgh"):
    pairs = zip(teams, coaches, strict=True)
    return [CoachNamed(season=season, team=team, coach=f"coach_{c}") for team, c in pairs]


def leaders(team, points, rebounds=None, assists=None):
    """One letter a game, daily from 1 January 2025. By default one player leads every game."""
    columns = [led or "x" * len(points) for led in (points, rebounds, assists)]
    return [
        LeadersReported(
            date=on("2025-01-01") + dt.timedelta(number),
            team=team,
            points=f"Player {led[0]}",
            rebounds=f"Player {led[1]}",
            assists=f"Player {led[2]}",
        )
        for number, led in enumerate(zip(*columns, strict=True))
    ]


class Played:
    """The model on some games and facts."""

    def __init__(self, events, league="men", **parameters):
        self.history, self.model = History(), create_model("golden", league, parameters)
        for fact in (event for event in events if isinstance(event, Fact)):
            self.history.learn(fact)
        finals = [event for event in events if not isinstance(event, Fact)]
        self.history.file(self.history.encode(from_events(finals)))
        self.history.settle()

    def fold(self, end=None):
        return self.model.fold(self.model.start(), self.history.games[:end], self.history)

    def table(self, column):
        values = getattr(self.model.table(self.fold().state, self.history), column)
        return dict(zip(self.history.teams.names, values.tolist(), strict=True))

    def explain(self, home, away, date="2025-03-20", *, neutral=True, city=None, line=None):
        """Factors and steps, each by name."""
        history, day = self.history, day_of(on(date))
        sides = ([history.teams.require(team)] for team in (home, away))
        matchup = matchups(history, *sides, neutral, day)
        matchup["city"] = history.words[city]
        if line is not None:
            matchup["market_margin"] = line
        state = self.fold(first_on(history.games, day)).state
        factors, steps = self.model.explain(state, matchup, history)
        assert steps[-1].probability == self.model.predict(state, matchup, history).probability[0]
        return {row.name: row for row in [*factors, *steps]}
