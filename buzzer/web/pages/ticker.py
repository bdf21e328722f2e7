"""The latest finals, newest first, with corrections marked."""

import datetime as dt
from typing import NamedTuple

from buzzer.api import League
from buzzer.api.results import FeedGame, Game

LENGTH = 12
_MARKS = {None: None, "correction": "Corrected", "void": "Voided", "late_game": "Late"}


class Tick(NamedTuple):
    game: FeedGame | Game
    mark: str | None
    seq: int | None


def ticker(league: League, as_of: dt.date | None) -> list[Tick]:
    """What the feed said last, back to the latest import; then the last games by date."""
    ticks = []
    if as_of is None:
        for record in reversed(league.feed(max(league.newest_seq() - 2 * LENGTH, 0))):
            if record.game:
                ticks.append(Tick(record.game, _MARKS.get(record.cause), record.seq))
            elif record.cause in ("import", "teams"):
                break
    ticks += [Tick(game, None, None) for game in reversed(league.games(until=as_of, last=LENGTH))]
    latest: dict[tuple[dt.date, frozenset[str]], Tick] = {}
    for tick in ticks:
        latest.setdefault((tick.game.date, frozenset((tick.game.home, tick.game.away))), tick)
    return list(latest.values())[:LENGTH]
