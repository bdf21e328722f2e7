"""Dates as people spell them. Each distinct spelling is read once."""

import datetime as dt
import re
from zoneinfo import ZoneInfo

import polars as pl

from buzzer.events.errors import InputError
from buzzer.sources.tables import Table

_MONTHS = {
    spelling: number
    for number, name in enumerate(
        "january february march april may june july august september october november december".split(),  # noqa: E501, SIM905
        1,
    )
    for spelling in (name, name[:3], name[:4])
}
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_CLOCK = re.compile(
    r"[t\s,]+(at\s+)?\d\d?(:\d\d(:\d\d(\.\d+)?)?\s*([ap]\.?m?\.?)?|\s*[ap]m)(\s*e[sd]?t)?$"
)
_PARTS = re.compile(r"(\d{1,4})(?:st|nd|rd|th)?|([a-z]+)|[^\s,./-]")
_EXCEL_ZERO = dt.date(1899, 12, 30)

Readings = tuple[dt.date | None, dt.date | None]
"""A spelling read day first, and month first."""


def game_days(cells: pl.Series, day_first: bool | None, table: Table) -> pl.Series:
    """Dates, or null. Without `day_first`, the spellings that read only one way set the order."""
    readings = {text: _readings(text) for text in cells.drop_nulls().unique(maintain_order=True)}
    if day_first is None:
        orders = {bool(one) for one, other in readings.values() if bool(one) != bool(other)}
        doubtful = [
            text for text, (one, other) in readings.items() if one != other and one and other
        ]
        if len(orders) > 1 or (doubtful and not orders):
            text = (doubtful or [text for text, (one, other) in readings.items() if one != other])[
                0
            ]
            line = table.lines[cells.index_of(text) or 0]
            raise InputError(
                f"{table.name}, line {line}: "
                + (
                    "some dates are day-first and some month-first"
                    if orders
                    else f"{text} could be day-first or month-first"
                )
                + "; say which with --day-first or --month-first"
            )
        day_first = True in orders
    days = {text: both[0 if day_first else 1] for text, both in readings.items()}
    return cells.replace_strict(days, default=None, return_dtype=pl.Date)


def moment(text: str) -> dt.datetime | None:
    """An ISO time that states its zone."""
    try:
        found = dt.datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text))
        return found.astimezone(dt.UTC) if found.tzinfo else None
    except (ValueError, OverflowError):
        return None


def _readings(text: str) -> Readings:
    if len(text) > 60:
        return None, None
    if zoned := moment(text):
        day = zoned.astimezone(ZoneInfo("America/New_York")).date() if zoned.year > 1 else None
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
