"""ESPN's statuses, times and stages, which the services that copy ESPN share."""

import datetime as dt

from buzzer.events.errors import InputError
from buzzer.events.games import Stage
from buzzer.sources.calendars import moment
from buzzer.sources.services.listing import Status, stage_of

PRESEASON, POSTSEASON, NCAA_TOURNAMENT = 1, 3, 22
LEADERS = ("points", "rebounds", "assists")
_STATUSES = {
    "STATUS_FINAL": Status.FINAL,
    "STATUS_SCHEDULED": Status.SCHEDULED,
    "STATUS_TBD": Status.SCHEDULED,
    "STATUS_FORFEIT": Status.WALKOVER,
    "STATUS_UNCONTESTED": Status.WALKOVER,
    **dict.fromkeys(
        ["STATUS_POSTPONED", "STATUS_CANCELED", "STATUS_SUSPENDED", "STATUS_ABANDONED"],
        Status.CALLED_OFF,
    ),
    **dict.fromkeys(
        ["STATUS_IN_PROGRESS", "STATUS_HALFTIME", "STATUS_END_PERIOD", "STATUS_DELAYED"],
        Status.UNDER_WAY,
    ),
}


def status_of(name: str, state: str | None) -> Status:
    """An unknown status is harmless before the end of a game. After it, it may hide a final."""
    found = _STATUSES.get(name) or {"pre": Status.SCHEDULED, "in": Status.UNDER_WAY}.get(str(state))
    if found is None:
        raise InputError(f"unknown status {name!r:.60}")
    return found


def start_of(text: str) -> dt.datetime:
    start = moment(text)
    if start is None or not 1890 < start.year < 2999:
        raise InputError(f"{text!r:.60} is not a time like 2026-03-20T17:35Z")
    return start


def espn_stage(
    date: dt.date,
    season_type: int | None,
    tournament: int | None,
    kind: str | None,
    conference_game: bool | None,
) -> Stage | None:
    """A tournament's id alone proves nothing: charity weeks have one too."""
    if season_type is None:
        return None
    return stage_of(
        date,
        postseason=season_type == POSTSEASON,
        national=tournament == NCAA_TOURNAMENT,
        knockout=kind != "STD" if kind else tournament is not None,
        one_conference=conference_game is not False,
    )


def sport_in(text: str) -> str | None:
    """From a league's slug, or any uid."""
    marks = {"women": ("womens-college", "~l:54"), "men": ("mens-college", "~l:41")}
    return next((sport for sport, signs in marks.items() if any(s in text for s in signs)), None)


def overtimes_in(periods: int | None, regulation: int | None) -> int | None:
    extra = periods - regulation if periods and regulation else -1
    return extra if 0 <= extra <= 20 else None
