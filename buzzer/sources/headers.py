"""The names that people give to the columns of a table of games."""

import difflib
from collections.abc import Iterable, Mapping

from buzzer.events.errors import InputError
from buzzer.sources.tables import Table, header_key

_SIDES = {
    "home": "home host h home/neutral",
    "away": "away visitor visiting visitors road guest vis a v visitor/neutral",
    "winner": "winner winning win w",
    "loser": "loser losing lose l",
    "team": "team school tm",
    "opponent": "opponent opp",
}
_DETAILS = {
    "score": "score points pts teamscore teampoints finalscore final",
    "id": "id teamid",
    "conference": "conference conf",
    "fgm": "fgm fg",
    "fga": "fga",
    "fg3m": "fg3m fgm3 3pm fg3 3p",
    "fg3a": "fg3a fga3 3pa",
    "ftm": "ftm ft",
    "fta": "fta",
    "oreb": "oreb orb or",
    "dreb": "dreb drb dr",
    "tov": "tov to turnovers",
}
_GAME = {
    "date": "date game_date game_day start_date date_time start_time played_on day",
    "season": "season",
    "stage": "stage",
    "neutral": "neutral neutral_site is_neutral neutral_court is_neutral_site neutral_game",
    "site": "site home_away h/a h/a/n winner_location winner_site wloc loc location venue",
    "status": "status game_status status_name completed",
    "overtimes": "overtimes overtime ot ots num_ot num_ots",
    "city": "city",
    "tipoff": "tipoff",
    "game_id": "game_id",
    "market_margin": "market_margin",
    "home_spread": "home_spread home_point_spread",
    "score": "score final_score final result",
}
DETAILS = tuple(_DETAILS)


def _usual() -> dict[str, list[str]]:
    usual = {field: names.split() for field, names in _GAME.items()}
    for side, spellings in _SIDES.items():
        words = spellings.split()
        usual[side] = [
            word + end
            for word in words
            for end in ("team", "", "teamname", "name", "school")
            if len(word + end) > 1
        ]
        usual[side] += [f"team{word}" for word in words]
        for detail, names in _DETAILS.items():
            pairs = [(word, name) for word in words for name in names.split()]
            usual[f"{side}_{detail}"] = [a + b for a, b in pairs] + [b + a for a, b in pairs]
    usual["team_score"] += ["points_for", "pts", "points", "score", "pf"]
    usual["opponent_score"] += ["points_against", "pa"]
    return usual


USUAL = _usual()
"""For each field, its headers with the likeliest first."""


def match_headers(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The header of each field that the table has. `chosen` overrules, and "" there means none."""
    found = {field: table.find(header) for field, header in check_choice(chosen).items() if header}
    taken = set(found.values())
    for field, names in USUAL.items():
        if not found.get(field) and chosen.get(field) != "":
            found[field] = next((h for h in map(table.find, names) if h and h not in taken), None)
    for field, header in found.items():
        if header and field not in chosen and header_key(header) in table.repeated - _BARE_SCORES:
            raise InputError(f"{table.name} has two columns called {header}: rename or remove one")
    headers = {field: header for field, header in found.items() if header}
    return _scores_by_position(table, headers) | headers


def check_choice(chosen: Mapping[str, str]) -> Mapping[str, str]:
    for field in chosen:
        if field not in USUAL:
            near = difflib.get_close_matches(field.lower(), USUAL, 1)
            raise InputError(
                f"--columns: a game has no field called {field!r:.60}."
                + (f" Did you mean {near[0]}?" if near else "")
                + " Write FIELD=HEADER, as in home=Host"
            )
    return chosen


def unread(table: Table, read: Iterable[str]) -> list[str]:
    used = set(read)
    return [h for h in table.frame.columns if h not in used and not h.startswith("Unnamed")]


_BARE_SCORES = frozenset({"score", "points", "pts"})


def _scores_by_position(table: Table, headers: Mapping[str, str]) -> dict[str, str]:
    """In `Visitor, PTS, Home, PTS` each score follows its team."""
    following = dict(zip(table.frame.columns, table.frame.columns[1:], strict=False))
    scores = {
        f"{side}_score": following[header]
        for side in _SIDES
        if (header := headers.get(side)) in following
        and header_key(following[header]).rstrip("12") in _BARE_SCORES
    }
    return scores if len(scores) > 1 else {}
