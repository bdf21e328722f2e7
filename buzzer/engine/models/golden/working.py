"""One game's factors and stages, put into words."""

from collections.abc import Callable
from math import isnan

import numpy as np

from buzzer.engine.explanation import Factor, known
from buzzer.engine.models.golden import health, market
from buzzer.engine.models.golden.distance import coordinates
from buzzer.engine.models.golden.factors import REBOUNDS, THREES, TURNOVERS, weights
from buzzer.engine.models.golden.parameters import FACTORS
from buzzer.engine.models.golden.seeds import PUBLISHED_THROUGH
from buzzer.engine.models.golden.stages import Stages

Note = tuple[str, bool]
"""What a stage read or lacked, and whether it is active."""

_TITLES = {
    "efficiency": "adjusted efficiency margin",
    "shooting": "own eFG",
    "shooting_allowed": "minus eFG allowed",
    "turnovers": "TOV, forced minus own",
    "rebounding": "ORB, own minus allowed",
    "free_throws": "FTR, own minus allowed",
    "schedule": "schedule strength",
}


def factors(game: Stages) -> list[Factor]:
    """The ten factors, the rating that they give, and what the style stage reads."""
    brought, sides = game.brought, game.sides[:, 0]
    shares = weights(game.parameters, game.seed_gap)[:, 0].tolist()
    columns = FACTORS, game.profiles.values[:, sides], shares, brought.z[..., 0].tolist()
    others = {
        "rating": game.ratings[:, 0],
        "tempo": brought.tempo[:, 0],
        "own ORB": brought.rates[REBOUNDS, :, 0],
        "own TOV": brought.rates[TURNOVERS, :, 0],
        "share of shots from three": brought.rates[THREES, :, 0],
    }
    return [
        Factor(_TITLES.get(name, name), known(home), known(away), weight, *z)
        for name, (home, away), weight, z in zip(*columns, strict=True)
    ] + [Factor(name, known(home), known(away)) for name, (home, away) in others.items()]


def _names(game: Stages) -> list[str]:
    return [game.history.teams.names[team] for team in game.sides[:, 0]]


def _log5(game: Stages) -> Note:
    seeded = not np.isnan(game.profiles.seeds).all()
    against = f"{len(game.profiles.population):,} teams of the {'field' if seeded else 'league'}"
    home, away = game.strengths[:, 0]
    return f"strengths {home:.3f} and {away:.3f}, with z-scores over {against}", True


def _style(game: Stages) -> Note:
    if isnan(game.style[0]):
        return "needs a box score of each team this season", False
    terms = [f"{name} {term[0]:+.3f}" for name, term in game.style_terms.items() if term[0]]
    return ", ".join(terms) or "no mismatch", True


def _location(game: Stages) -> Note:
    if not game.games["neutral"][0]:
        return f"home edge {game.location[0]:+.3f}", True
    venue, *campuses = game.places(0)
    if not venue:
        return "a neutral site whose city is not given", False
    for name, campus in zip(_names(game), campuses, strict=True):
        if not campus:
            return f"no home game of {name} names a city", False
    for city in (venue, *campuses):
        if np.isnan(coordinates(game.history, [city])).any():
            return f"no coordinates for {city}: import them in a places file", False
    home, away = game.distances[:, 0]
    return (
        f"{venue} is {home:,.0f} miles from {campuses[0]} and {away:,.0f} from {campuses[1]}",
        True,
    )


def _health(game: Stages) -> Note:
    found, notes = game.health, []
    if np.isnan(found.score).any():
        have = " and ".join(map(str, found.games))
        return f"needs game leaders from {health.GAMES_NEEDED} games a team, and has {have}", False
    for side, name in enumerate(_names(game)):
        by_category = zip(health.CATEGORIES, found.leader[side], found.absence[side], strict=True)
        doubts = [
            f"{category} leader {found.players[int(player)]} {status}"
            for category, player, absence in by_category
            if (status := health.player_status(absence))
        ]
        status = ", ".join([health.team_status(found.score[side]), *doubts])
        notes.append(f"{name} {found.score[side]:.2f} ({status})")
    return "guessed from game leaders: " + "; ".join(notes), True


def _seeds(game: Stages) -> Note:
    if isnan(game.seed_gap[0]):
        return "the two teams are not in a national bracket known by this day", False
    home, away = game.seeds[:, 0].astype(int)
    rates, pair = game.seed_rates, f"seed {home} against seed {away}"
    wins, games = rates.wins[home, away], rates.wins[home, away] + rates.wins[away, home]
    if isnan(game.seed_rate[0]):
        counted = rates.counted and home != away
        return f"no rate for {pair}" + (f" from {games} earlier games" if counted else ""), False
    source = f"published men's rate through {PUBLISHED_THROUGH}"
    if rates.counted:
        source = f"{wins} of {games} in earlier tournaments"
    return f"{pair} wins {game.seed_rate[0]:.1%} ({source})", True


def _market(game: Stages) -> Note:
    price, source = game.quotes.probability[0], game.quotes.source[0]
    if isnan(price):
        return "no line and no fresh price for a game on this day", False
    return f"{price:.1%} from {market.SOURCES[source]}", True


NOTES: dict[str, Callable[[Stages], Note]] = {
    "log5": _log5,
    "style": _style,
    "location": _location,
    "health": _health,
    "seeds": _seeds,
    "market": _market,
}
