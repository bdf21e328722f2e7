"""The days that have games, and a day's forecasts with their reasons."""

from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

from buzzer.api.core import LeagueCore
from buzzer.api.dates import DateLike, as_date
from buzzer.events.days import date_of, day_of

if TYPE_CHECKING:
    from buzzer.engine.explanation import Step
    from buzzer.snapshots.planned import SlateGame


class CalendarVerbs(LeagueCore):
    def game_days(self) -> list[dt.date]:
        """Every day on which a game was played or is scheduled, in order."""
        import numpy as np

        from buzzer.snapshots.planned import plans_by_meeting

        with self._state() as state:
            played = np.unique(state.history.games["day"]).tolist()
            planned = [day for day, _ in plans_by_meeting(state.history)]
        return [date_of(day) for day in sorted({*played, *planned})]

    def explain_slate(
        self, date: DateLike, model: str | None = None
    ) -> list[tuple[SlateGame, list[Step]]]:
        """`slate`, with the steps to each forecast."""
        from buzzer.snapshots.planned import slate, slate_rows

        day = day_of(as_date(date))
        with self._state() as state:
            history, timeline = state.history, self._timeline(state, model)
            rows, before = slate_rows(history, day, None), timeline.state_before(day)
            return [
                (game, timeline.model.explain(before, rows[at : at + 1], history).steps)
                for at, game in enumerate(slate(timeline, day, None))
            ]
