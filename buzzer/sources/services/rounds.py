"""Which services there are to poll, which days to ask them for, and in what order to tell the
league what they said."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from buzzer.events.base import Event
from buzzer.events.days import season_of
from buzzer.events.games import GameFinal, GamesReported, GameVoided
from buzzer.sources.services.cbbd import Cbbd
from buzzer.sources.services.espn import Espn
from buzzer.sources.services.polymarket import Polymarket
from buzzer.sources.services.source import Source

SOURCES: dict[str, type[Source]] = {kind.name: kind for kind in (Espn, Cbbd, Polymarket)}

REREAD_DAYS = 3
"""How far back corrections are looked for."""
REREAD_EVERY = dt.timedelta(minutes=30)
OFF_SEASON = range(5, 11)
DAY = dt.timedelta(days=1)


def span(first: dt.date, last: dt.date) -> list[dt.date]:
    return [first + step * DAY for step in range((last - first).days + 1)]


def season_opening(today: dt.date) -> dt.date:
    return min(dt.date(season_of(today) - 1, 11, 1), today)


def days_to_read(
    today: dt.date, read_through: dt.date, missing: Iterable[dt.date], *, reread: bool
) -> list[dt.date]:
    """Today and yesterday, whose late games end after midnight; then what was missed, newest
    first. A reread adds tomorrow, and the days whose results may have been corrected."""
    days = {today, today - DAY, *missing}
    back = REREAD_DAYS if reread else 1
    days.update(
        day for day in span(read_through - back * DAY, today) if day.month not in OFF_SEASON
    )
    if reread:
        days.update(span(today - back * DAY, today + DAY))
    return sorted(days, key=lambda day: (day > today, today - day))


class Sorted(NamedTuple):
    facts: list[Event]
    earlier: list[Event]
    tonight: list[Event]


def sort_events(events: Sequence[Event], tonight: dt.date) -> Sorted:
    """Tables become single finals, split into those before a day and the rest."""
    found = Sorted([], [], [])
    for event in events:
        games: Sequence[GameFinal | GameVoided] = ()
        if isinstance(event, GamesReported):
            games = [
                GameFinal(source=event.source, **dict(zip(event.columns, row, strict=True)))
                for row in zip(*event.columns.values(), strict=True)
            ]
        elif isinstance(event, GameVoided):
            games = [event]
        else:
            found.facts.append(event)
        for game in games:
            (found.earlier if game.date < tonight else found.tonight).append(game)
    return found
