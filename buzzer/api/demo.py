"""A generated league, ready to be played through the real pipeline."""

from dataclasses import dataclass
from statistics import correlation, fmean

from buzzer.api import League
from buzzer.events.games import GameFinal, GamesReported
from buzzer.sources.generator import generate_league

SEASON = 2025
TEAMS = 96


@dataclass(frozen=True)
class DemoSeason:
    past: GamesReported
    """Earlier seasons, to import."""
    finals: list[GameFinal]
    """The newest season, to send one by one."""
    strengths: dict[str, float]
    """The truth behind that season."""

    def accuracy(self, league: League, model: str) -> tuple[float, float]:
        """A model's correlation with the true strengths, and its mean error in points."""
        rows = league.ratings(model)
        found, true = [row.margin for row in rows], [self.strengths[row.team] for row in rows]
        return correlation(found, true), fmean(abs(f - t) for f, t in zip(found, true, strict=True))


def demo_season(seed: int = 0) -> DemoSeason:
    generated = generate_league(TEAMS, 4, last_season=SEASON, seed=seed, guests=12)
    finals = generated.finals()
    past = sum(str(final.date) < f"{SEASON - 1}-07" for final in finals)
    columns = {name: values[:past] for name, values in generated.games.columns.items()}
    source = generated.games.source
    return DemoSeason(
        GamesReported(source=source, columns=columns), finals[past:], generated.strengths[SEASON]
    )
