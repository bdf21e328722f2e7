"""Dates as callers give them."""

import datetime as dt
from zoneinfo import ZoneInfo

from buzzer.events.errors import InputError

DateLike = dt.date | str


def as_date(value: DateLike) -> dt.date:
    if isinstance(value, dt.datetime):
        return value.date()
    if isinstance(value, dt.date):
        return value
    try:
        return dt.date.fromisoformat(value.strip())
    except ValueError as error:
        raise InputError(f"{value!r:.40} is not a date like 2025-04-07 ({error})"[:200]) from None


def today() -> dt.date:
    """Game days are US Eastern."""
    return dt.datetime.now(ZoneInfo("America/New_York")).date()
