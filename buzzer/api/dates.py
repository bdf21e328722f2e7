"""Dates as callers give them."""

import datetime as dt

from buzzer.events.days import eastern as eastern
from buzzer.events.errors import InputError

DateLike = dt.date | str


def as_date(value: DateLike) -> dt.date:
    """A time with a zone gives its game day, which is US Eastern."""
    if isinstance(value, dt.datetime):
        return (eastern(value) if value.tzinfo else value).date()
    if isinstance(value, dt.date):
        return value
    try:
        return dt.date.fromisoformat(str(value).strip())
    except ValueError as error:
        raise InputError(f"{value!r:.40} is not a date like 2025-04-07 ({error})"[:200]) from None


def today() -> dt.date:
    return eastern(dt.datetime.now(dt.UTC)).date()
