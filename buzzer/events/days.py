"""Game days and seasons. In arrays a day is the number of days since 1970-01-01."""

import datetime as dt
from zoneinfo import ZoneInfo

EASTERN = "America/New_York"
EPOCH = dt.date(1970, 1, 1).toordinal()
FIRST_DATE = dt.date(1890, 1, 1)
LAST_DATE = dt.date(2999, 12, 31)
BEFORE_ALL = FIRST_DATE.toordinal() - EPOCH - 1000
AFTER_ALL = LAST_DATE.toordinal() - EPOCH + 1000
_EARLY_TOURNAMENTS = frozenset({1985, 1986, 1987, 1991, 1996, 1997, 1998, 1999, 2002})


def day_of(date: dt.date) -> int:
    return date.toordinal() - EPOCH


def date_of(day: int) -> dt.date:
    return dt.date.fromordinal(int(day) + EPOCH)


def eastern(moment: dt.datetime) -> dt.datetime:
    """Game days are US Eastern."""
    return moment.astimezone(ZoneInfo(EASTERN))


def season_of(date: dt.date) -> int:
    """A season is named by the year it ends in and starts on 1 July."""
    return date.year + (date.month >= 7)


def season_start(season: int) -> dt.date:
    return dt.date(season - 1, 7, 1)


def selection_sunday(season: int) -> dt.date:
    """The Sunday that falls on 11-17 March, but for a few tournaments that were a week earlier."""
    earliest = dt.date(season, 3, 4 if season in _EARLY_TOURNAMENTS else 11)
    return earliest + dt.timedelta(days=6 - earliest.weekday())
