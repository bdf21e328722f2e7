"""Finds one game that two sources date too far apart for their reports to be matched."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from buzzer.events.doubles import PROOF
from buzzer.events.games import GameVoided
from buzzer.events.history import History
from buzzer.events.layout import FINAL, Games

SUSPECT_WITHIN = 7
RECONCILED = "reconciled"
"""As a source it outranks files and services, and yields to a person."""

Listings = dict[tuple[int, int, int], list[tuple[int, int]]]
"""By source, season and team: the day and opponent of each game that the source reports."""


class Misdated(NamedTuple):
    """The same teams and score in one season, from two sources."""

    void: GameVoided
    """Of the less trusted source's game."""
    kept_day: int
    certain: bool


def misdated(history: History) -> list[Misdated]:
    """Those that are certain, or a few days apart."""
    if len(history.sources.texts) <= 2:
        return []
    if not len(pairs := _lookalikes(history.games)):
        return []
    ranks, listings, found = history.source_ranks(), _listings(history, pairs["home"].ravel()), []
    for pair in pairs:
        certain = _one_game(pair, listings)
        if certain or pair["day"][1] - pair["day"][0] <= SUSPECT_WITHIN:
            by_trust = pair[np.argsort(ranks[pair["source"]])]
            void = GameVoided(**history.naming(by_trust[1:]), source=RECONCILED)
            found.append(Misdated(void, int(by_trust["day"][0]), certain))
    return found


def _lookalikes(games: Games) -> Games:
    """Rows of two games, the earlier first."""
    home, away = (
        games[side].astype(np.int64) << 9 | games[f"{side}_score"] for side in ("home", "away")
    )
    keys = np.minimum(home, away) << 31 | np.maximum(home, away)
    order = np.argsort(keys, kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    pairs = games[np.stack([order[same], order[same + 1]], axis=1)]
    season, source = pairs["season"].T, pairs["source"].T
    return pairs.compress((season[0] == season[1]) & (source[0] != source[1]), axis=0)


def _listings(history: History, teams: Games) -> Listings:
    reports, team_of = history.ledger.reports, history.teams.grouping.team_of
    listings: Listings = defaultdict(list)
    home, away = team_of[reports["home"]], team_of[reports["away"]]
    for own, other in ((home, away), (away, home)):
        at = np.flatnonzero(np.isin(own, teams) & (reports["kind"] == FINAL))
        rows = reports[["source", "season", "day"]][at].tolist()
        for (source, season, day), team, opponent in zip(
            rows, own[at].tolist(), other[at].tolist(), strict=True
        ):
            listings[source, season, team].append((day, opponent))
    return listings


def _one_game(pair: Games, listings: Listings) -> bool:
    """Both sources follow the team through both days, list as many meetings with this opponent,
    and have none on the other's day. For two games, each would have had to miss one."""
    season, team, opponent = pair[["season", "home", "away"]][0].item()
    days, meetings = pair["day"].tolist(), set()
    for source, other_day in zip(pair["source"].tolist(), reversed(days), strict=True):
        listed = listings[source, season, team]
        met = [day for day, against in listed if against == opponent]
        follows = len(listed) >= PROOF and min(listed)[0] <= days[0] and max(listed)[0] >= days[1]
        if not follows or any(abs(day - other_day) <= 1 for day in met):
            return False
        meetings.add(len(met))
    return len(meetings) == 1
