"""A day's games with their forecasts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from buzzer.api.core import LeagueCore
from buzzer.api.dates import DateLike, as_date, today
from buzzer.events.days import day_of

if TYPE_CHECKING:
    from buzzer.snapshots.planned import SlateGame


class SlateVerbs(LeagueCore):
    def slate(
        self, date: DateLike | None = None, model: str | None = None, *, team: str | None = None
    ) -> list[SlateGame]:
        """A day's games in order of tip-off, by default today's; with `team`, all of its games
        from that day on. A forecast uses only the days before its game, even once it is final."""
        from buzzer.snapshots.planned import slate

        first = day_of(today() if date is None else as_date(date))
        with self._state() as state:
            wanted = None if team is None else state.history.teams.require(team)
            return slate(self._timeline(state, model), first, wanted)
