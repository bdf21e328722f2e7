"""The generated league's own tournament: 68 teams, seeded by an imperfect committee."""

import datetime as dt
import random
from dataclasses import dataclass

from buzzer.events.brackets import BracketSet
from buzzer.events.games import GameFinal
from buzzer.sources.seeding import Seeded, seeded_draw

REGIONS = ("East", "West", "South", "Midwest")
PLAY_INS = {("East", 16), ("South", 16), ("West", 11), ("Midwest", 11)}
DAYS_AFTER_SELECTION = (2, 4, 6, 11, 13, 20, 22)
COMMITTEE_ERROR = 2.0
GAME_NOISE = 10.5
"""Standard deviations, in points."""


@dataclass(frozen=True)
class DemoTournament:
    field: list[Seeded]
    bracket: BracketSet
    rounds: list[list[GameFinal]]
    """The finals of each round, from the play-in games on."""


def demo_tournament(strengths: dict[str, float], season: int, seed: int = 0) -> DemoTournament:
    """`strengths` are the true ones, of at least 68 teams."""
    chance = random.Random(seed)
    ranked = sorted(strengths, key=lambda team: chance.gauss(strengths[team], COMMITTEE_ERROR))
    field = [
        Seeded(region, line, ranked.pop())
        for line in range(1, 17)
        for region in (REGIONS if line % 2 else REGIONS[::-1])
        for _ in range(1 + ((region, line) in PLAY_INS))
    ]
    field.sort(key=lambda team: REGIONS.index(team.region or ""))
    entrants, slots = seeded_draw(field)
    bracket = BracketSet(season=season, entrants=tuple(entrants), slots=tuple(slots))

    holder = {entrant.label: entrant.team for entrant in entrants}
    rounds: list[list[GameFinal]] = [[] for _ in DAYS_AFTER_SELECTION]
    for slot in slots:
        home, away = holder[slot.top], holder[slot.bottom]
        margin = round(chance.gauss(strengths[home] - strengths[away], GAME_NOISE))
        margin, low = margin or chance.choice((-1, 1)), chance.randint(55, 72)
        holder[slot.name] = home if margin > 0 else away
        number = int(slot.name[1])
        final = {
            "date": bracket.takes_effect + dt.timedelta(days=DAYS_AFTER_SELECTION[number]),
            "home": home,
            "away": away,
            "home_score": low + max(margin, 0),
            "away_score": low + max(-margin, 0),
            "neutral": True,
            "stage": "ncaa_tournament",
        }
        rounds[number].append(GameFinal.model_validate(final))
    return DemoTournament(field, bracket, rounds)
