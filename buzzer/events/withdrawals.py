"""A source may call off a game that it has already reported as final."""

from collections.abc import Sequence

from buzzer.events.base import Event
from buzzer.events.days import day_of
from buzzer.events.games import GamesReported, GameVoided
from buzzer.events.history import History
from buzzer.events.layout import first_on
from buzzer.events.names import name_key


def standing(
    history: History, voids: Sequence[GameVoided], finals: Sequence[Event]
) -> list[GameVoided]:
    """The voids that take back their own source's final, unless `finals` reports it again.

    Most called-off games never had a final, and one source must not void another's.
    """
    tables = [event.columns for event in finals if isinstance(event, GamesReported)]
    voids = [void for void in voids if _counts(history, void)]
    days = {void.date for void in voids}
    again = {
        (date, frozenset(map(name_key, pair)))
        for table in (tables if voids else ())
        for date, *pair in zip(table["date"], table["home"], table["away"], strict=True)
        if date in days
    }
    return [v for v in voids if (v.date, frozenset(map(name_key, (v.home, v.away)))) not in again]


def _counts(history: History, void: GameVoided) -> bool:
    games, day = history.games, day_of(void.date)
    pair = {history.teams.find(*ref) for ref in void.teams()}
    that_day = games[first_on(games, day) : first_on(games, day + 1)]
    return any(
        {home, away} == pair and history.sources.texts[source] == void.source
        for home, away, source in that_day[["home", "away", "source"]].tolist()
    )
