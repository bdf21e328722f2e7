"""What a subscriber asked to be sent of each record."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from buzzer.api.results import FeedRecord, OddsRecord, RoundOdds, TeamOdds
from buzzer.web.broadcast import Filter, Frame, event_text

_ROUNDING = 1e-9


class Wanted(NamedTuple):
    """An empty set lets every team or model through."""

    teams: frozenset[str]
    models: frozenset[str]
    min_move: float

    def anything(self) -> bool:
        return not any(self)

    def team(self, name: str) -> bool:
        return not self.teams or name in self.teams

    def model(self, name: str) -> bool:
        return not self.models or name in self.models

    def move(self, before: float | None, after: float | None) -> bool:
        """Entering or leaving the table is a move of any size."""
        return before is None or after is None or abs(after - before) + _ROUNDING >= self.min_move


def ratings_filter(wanted: Wanted) -> Filter:
    return lambda frame: frame.text if wanted.anything() else _ratings_text(frame, wanted)


@lru_cache(maxsize=64)
def _ratings_text(frame: Frame, wanted: Wanted) -> bytes:
    """Cached, because many subscribers ask for the same."""
    record: FeedRecord = frame.record
    changes = [
        change
        for change in record.changes
        if wanted.team(change.team)
        and wanted.model(change.model)
        and wanted.move(change.before, change.after)
    ]
    # A team's own game is news even when it moves nothing.
    game = None if wanted.min_move else record.game
    played = game and (wanted.team(game.home) or wanted.team(game.away))
    return event_text(replace(record, changes=changes)) if changes or played else b""


def odds_filter(wanted: Wanted) -> Filter:
    """Moves count from what this subscriber was last sent, so small ones add up."""
    sent: dict[tuple[int, str, str, str], float] = {}

    def moved(odds: RoundOdds) -> Iterator[TeamOdds]:
        for team in odds.teams:
            key = odds.season, odds.name, odds.model, team.team
            if wanted.team(team.team) and wanted.move(sent.get(key), team.title):
                sent[key] = team.title
                yield team

    def text(frame: Frame) -> bytes:
        if wanted.anything():
            return frame.text
        record: OddsRecord = frame.record
        brackets = [
            replace(odds, teams=teams)
            for odds in record.brackets
            if wanted.model(odds.model) and (teams := list(moved(odds)))
        ]
        return event_text(replace(record, brackets=brackets)) if brackets else b""

    return text
