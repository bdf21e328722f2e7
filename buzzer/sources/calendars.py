"""Dates as people spell them. Each distinct spelling is read once."""

import datetime as dt
import re

import polars as pl

from buzzer.events.days import eastern
from buzzer.events.errors import InputError
from buzzer.sources.tables import Table

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:n]: number for number, name in enumerate(_NAMES.split(), 1) for n in (3, 4, 9)}
_ISO = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)")
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_CLOCK = re.compile(
    r"[t\s,]+(at\s+)?\d\d?(:\d\d(:\d\d(\.\d+)?)?\s*([ap]\.?m?\.?)?|\s*[ap]m)(\s*e[sd]?t)?$"
)
_PARTS = re.compile(r"(\d{1,4})(?:st|nd|rd|th)?|([a-z]+)|[^\s,./-]")
_UTC_MIDNIGHT = r"^\d{4}-\d\d-\d\d[T ]00:00(:00(\.0+)?)? ?(Z|UTC|\+00:?00)$"
_EXCEL_ZERO = dt.date(1899, 12, 30)

Readings = tuple[dt.date | None, dt.date | None]
"""A spelling read day first, and month first."""


def game_days(cells: pl.Series, day_first: bool | None, table: Table) -> pl.Series:
    """Dates, or null. Without `day_first`, the spellings that read only one way set the order."""
    spellings = cells.drop_nulls().unique(maintain_order=True)
    plain = spellings.str.slice(0, 10) if _only_days(spellings) else spellings
    readings = dict(zip(spellings, map(_readings, plain), strict=True))
    if day_first is None:
        differing = {text: both for text, both in readings.items() if both[0] != both[1]}
        orders = {both[1] is None for both in differing.values() if None in both}
        if differing and len(orders) != 1:
            text = next(iter(differing))
            cause = f"{text} could be day-first or month-first"
            if orders:
                cause = "some dates can only be day-first, and others only month-first"
            line = table.lines[cells.index_of(text) or 0]
            raise InputError(
                f"{table.name}, line {line}: {cause}; say which with --day-first or --month-first"
            )
        day_first = True in orders
    days = {text: both[0 if day_first else 1] for text, both in readings.items()}
    return cells.replace_strict(days, default=None, return_dtype=pl.Date)


def moments(cells: pl.Series) -> pl.Series:
    """The cells that are times with a zone, and null for the rest."""
    spellings = cells.drop_nulls().unique()
    found = {} if _only_days(spellings) else {text: moment(text) for text in spellings}
    found = {text: time for text, time in found.items() if time}
    return cells.replace_strict(found, default=None, return_dtype=pl.Datetime(time_zone="UTC"))


def _only_days(spellings: pl.Series) -> bool:
    """Many programs write a plain date as midnight in UTC, which is 7 pm Eastern the day before.
    No real schedule tips off at that time only."""
    return len(spellings) > 3 and spellings.str.contains(_UTC_MIDNIGHT).all()


def moment(text: str) -> dt.datetime | None:
    """An ISO time that states its zone."""
    try:
        found = dt.datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text))
        return found.astimezone(dt.UTC) if found.tzinfo and found.year > 1 else None
    except (ValueError, OverflowError):
        return None


def _readings(text: str) -> Readings:
    if len(text) > 60:
        return None, None
    if iso := _ISO.fullmatch(text):
        return (_date(*iso.groups()),) * 2
    if zoned := moment(text):
        day: dt.date | None = eastern(zoned).date()
        return day, day
    text = _WEEKDAY.sub("", _CLOCK.sub("", text.lower())).strip()
    if re.fullmatch(r"\d{5}(\.\d+)?", text, re.ASCII):
        day = _EXCEL_ZERO + dt.timedelta(int(text[:5]))
        return day, day
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        text = "-".join(compact.groups())
    parts = _PARTS.findall(text)
    numbers = [number for number, _ in parts if number]
    months = [str(_MONTHS[word]) for _, word in parts if word in _MONTHS]
    if len(parts) != 3 or len(numbers) + len(months) != 3 or len(months) > 1:
        return None, None
    if len(numbers[0]) == 4:
        day = _date(numbers[0], (months or numbers[1:])[0], numbers[-1])
    elif months:
        day = _date(numbers[1], months[0], numbers[0])
    else:
        first, second, year = numbers
        return _date(year, second, first), _date(year, first, second)
    return day, day


def _date(year: str, month: str, day: str) -> dt.date | None:
    """Two-digit years run from 1950 to 2049."""
    if len(year) not in (2, 4):
        return None
    try:
        full = int(year) if len(year) == 4 else 1950 + (int(year) + 50) % 100
        return dt.date(full, int(month), int(day))
    except ValueError:
        return None
