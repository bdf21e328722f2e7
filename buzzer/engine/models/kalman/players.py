"""Roster listings as columns, each linked to the same player's listing before it."""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np

from buzzer.engine.arrays import Ints
from buzzer.engine.models.kalman.state import SEASONS_BACK, Records
from buzzer.events.compiled import kernel, subroutine
from buzzer.events.context import RosterListed
from buzzer.events.days import day_of
from buzzer.events.history import History

FRESHMAN = 0
_YEARS = {"fr": FRESHMAN, "so": 1, "jr": 2, "ju": 2, "sr": 3, "se": 3, "gr": 3}
_NOT_THE_NAME = re.compile(r"\b(?:jr|sr|ii|iii|iv)\b|[\W_]")

LISTING = np.dtype(
    [
        ("known", "i8"),
        ("rank", "i8"),  # of its roster, should two sources list a team: the highest counts
        ("season", "i8"),
        ("team", "i8"),
        ("name", "i8"),
        ("year", "i8"),  # FRESHMAN to 3, or -1
        ("height", "f8"),  # inches, or NaN
        ("games", "f8"),  # as shares of the team's games
        ("starts", "f8"),
    ]
)


@lru_cache(maxsize=1 << 16)
def _name_number(name: str) -> int:
    """The same for a name's spellings, whichever rosters have been read."""
    key = _NOT_THE_NAME.sub("", unicodedata.normalize("NFKD", name).casefold())
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), "little", signed=True)


def _read(history: History, season: int) -> Records:
    rows: list[tuple[Any, ...]] = []
    rosters = history.facts.of(RosterListed, f"{season}/")
    for number, roster in enumerate(rosters):
        team = history.teams.find(roster.team, roster.team_id)
        rank = number + len(rosters) * any(player.year for player in roster.players)
        shared = day_of(roster.known_on()), rank, season, team
        most = max([1, *(max(player.games or 0, player.starts or 0) for player in roster.players)])
        for player in roster.players:
            year = _YEARS.get((player.year or "")[:2].lower(), -1)
            totals = (player.games or 0) / most, (player.starts or 0) / most
            height = player.height_inches or np.nan
            rows.append((*shared, _name_number(player.name), year, height, *totals))
    return np.array(rows, LISTING)


def listings(history: History, season: int, day: int) -> Records:
    """What was known on a day about a season and those just before it, by name and season."""
    seasons = range(season - SEASONS_BACK, season + 1)
    for each in seasons:
        if (LISTING, each) not in history.cache:
            history.cache[LISTING, each] = _read(history, each)
    table = np.concatenate([history.cache[LISTING, each] for each in seasons])
    table = table.take(np.argsort(table["name"], kind="stable"))
    known = table.compress(table["known"] <= day)
    best = np.zeros((SEASONS_BACK + 1, len(history.teams)), np.int64)
    roster = season - known["season"], known["team"]
    np.maximum.at(best, roster, known["rank"])
    known = known.compress(known["rank"] == best[roster])
    # The season's own totals are its future. Blanking them here means that nothing can read them.
    known["games"][known["season"] == season] = known["starts"][known["season"] == season] = np.nan
    return known


@subroutine
def _may_have_moved(now: Any, then: Any) -> bool:
    """Whether two listings of a name at different teams look like one person."""
    if abs(now.height - then.height) > 2 or 0 <= now.year < then.year:
        return False
    return not (now.year == FRESHMAN and then.games > 0.4)


@kernel
def earlier_listings(table: Records) -> Ints:
    """For each listing the same player's latest earlier one, or -1.

    That is the name at the same team, or else a plausible namesake who has left another team.
    """
    earlier = np.full(len(table), -1)
    first = end = 0
    for i in range(len(table)):
        now = table[i]
        if i == end:
            first = i
            while end < len(table) and table[end].name == now.name:
                end += 1
        for j in range(i - 1, first - 1, -1):
            then = table[j]
            if then.season == now.season:
                continue
            if then.team == now.team:
                earlier[i] = j
                break
            if earlier[i] < 0 and _may_have_moved(now, then):
                earlier[i] = j
                for k in range(j + 1, end):
                    if table[k].season == now.season and table[k].team == then.team:
                        earlier[i] = -1
                        break
    return earlier
