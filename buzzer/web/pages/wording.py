"""Numbers, dates and names as the pages write them."""

import datetime as dt
from zoneinfo import ZoneInfo

MINUS, DASH = "\N{MINUS SIGN}", "\N{EN DASH}"
_ACRONYM_LETTERS = 4
_CONFERENCES = {
    "a_sun": "ASUN",
    "a_ten": "Atlantic 10",
    "aec": "America East",
    "big_twelve": "Big 12",
    "ind": "Independent",
    "ivy": "Ivy",
    "pac_ten": "Pac-10",
    "pac_twelve": "Pac-12",
}
"""Those whose code does not spell the name that fans know."""


def number(value: float | None, places: int = 1) -> str:
    return "" if value is None else f"{value:z.{places}f}".replace("-", MINUS)


def signed(value: float | None, places: int = 1) -> str:
    text = number(value, places)
    return f"+{text}" if value is not None and round(value, places) > 0 else text


def percent(chance: float | None, places: int = 0) -> str:
    """Never rounds a possibility to 0% or 100%."""
    if chance is None:
        return ""
    if chance in (0, 1):
        return f"{chance:.0%}"
    step = 10.0**-places
    if 100 * chance < step:
        return f"<{step:.{places}f}%"
    return f">{100 - step:.{places}f}%" if 100 * chance > 100 - step else f"{chance:.{places}%}"


def day(date: dt.date) -> str:
    return f"{date:%b} {date.day}"


def full_day(date: dt.date) -> str:
    return f"{day(date)}, {date.year}"


def tipoff(moment: dt.datetime) -> str:
    return f"{moment.astimezone(ZoneInfo('America/New_York')):%I:%M %p} ET".lstrip("0")


def season(year: int) -> str:
    return f"{year - 1}{DASH}{year % 100:02}"


def conference(name: str | None) -> str:
    """Sources give codes such as acc and big_ten. Any other name is shown as it is."""
    if not name or not name.islower():
        return name or ""
    if name in _CONFERENCES:
        return _CONFERENCES[name]
    if len(name) <= _ACRONYM_LETTERS:
        return name.upper()
    return name.replace("_", " ").title()


def heat(chance: float) -> int:
    """One of ten shades, with more of them for small chances."""
    return round(9 * float(chance**0.6))


FILTERS = (number, signed, percent, day, full_day, tipoff, season, conference, heat)
