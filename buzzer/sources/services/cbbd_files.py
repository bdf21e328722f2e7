"""Saved CollegeBasketballData responses: /games, /games/teams, /lines and /teams."""

from collections.abc import Sequence

from buzzer.events.errors import InputError
from buzzer.sources.documents import Document
from buzzer.sources.reading import Reading, Settings
from buzzer.sources.services import cbbd_format
from buzzer.sources.services.cbbd_format import Game, Lines, Team, TeamBox
from buzzer.sources.services.results import read_listings
from buzzer.sources.services.saved import for_league, shaped

CUT_OFF_AT = 3000
_MARKS = {
    "boxes": {"gameId", "teamStats"},
    "lines": {"gameId", "lines"},
    "games": {"homeTeamId", "startDate"},
    "teams": {"school", "sourceId"},
}


def _kind(document: Document) -> str | None:
    rows = document.json
    if not (isinstance(rows, list) and rows and isinstance(rows[0], dict)):
        return None
    return next((kind for kind, keys in _MARKS.items() if keys <= rows[0].keys()), None)


def recognises(document: Document) -> bool:
    return _kind(document) is not None


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    files: dict[str | None, list[Document]] = {kind: [] for kind in _MARKS}
    for document in for_league(documents, lambda _: "men", settings.league, reading):
        files[_kind(document)].append(document)
        if len(document.json) == CUT_OFF_AT:
            reading.warnings.append(
                f"{document.name} has {CUT_OFF_AT:,} rows, which is where CBBD cuts a list off:"
                " ask for the rest with startDateRange"
            )
    if (details := files["boxes"] + files["lines"]) and not files["games"]:
        raise InputError(
            f"{details[0].name} needs the matching /games response: import both at once"
        )

    boxes = [row for document in files["boxes"] for row in shaped(document, list[TeamBox])]
    lines = [row for document in files["lines"] for row in shaped(document, list[Lines])]
    teams = [row for document in files["teams"] for row in shaped(document, list[Team])]
    listed, history = [], settings.history()
    for document in files["games"]:
        listed += cbbd_format.listings(shaped(document, list[Game]), boxes, lines, document.name)
    reading.events += cbbd_format.espn_links(teams, listed, history.teams)
    reading += read_listings("cbbd", listed, history)
    return reading
