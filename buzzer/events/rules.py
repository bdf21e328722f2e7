"""What makes a game impossible.

Each test reads numbers by field name, with NaN for a missing one, and uses only operators that
mean the same on floats and on arrays. So one rule checks an event and a whole column alike.
"""

from collections.abc import Callable, Mapping
from typing import Any

from buzzer.events.days import FIRST_DATE, LAST_DATE

Numbers = Mapping[str, Any]
SIDES = ("home", "away")
BOX = ("fgm", "fga", "fg3m", "fg3a", "ftm", "fta", "oreb", "dreb", "tov")
BOX_FIELDS = tuple(f"{side}_{stat}" for side in SIDES for stat in BOX)


def _at_most(part: str, whole: str, cause: str) -> tuple[Callable[[Numbers], Any], str]:
    return lambda n: n[part] > n[whole], f"{cause}: {part} is {{{part}}}, {whole} is {{{whole}}}"


RULES: list[tuple[Callable[[Numbers], Any], str]] = [
    (
        lambda n: n["home_score"] == n["away_score"],
        "a game cannot end in a tie ({home_score}-{away_score})",
    ),
    (
        lambda n: (n["year"] < FIRST_DATE.year) | (n["year"] > LAST_DATE.year),
        "{date} is not a possible game date",
    ),
    (
        lambda n: (n["season"] < n["year"]) | (n["season"] > n["year"] + 1),
        "{date} cannot be in season {season}: a season is named by the year it ends in",
    ),
    *(
        _at_most(f"{side}_{part}", f"{side}_{whole}", cause)
        for side in SIDES
        for part, whole, cause in [
            ("fgm", "fga", "more shots made than taken"),
            ("fg3m", "fg3a", "more threes made than taken"),
            ("ftm", "fta", "more free throws made than taken"),
            ("fg3m", "fgm", "more threes than field goals"),
            ("fg3a", "fga", "more three-point attempts than field goal attempts"),
        ]
    ),
]


def box_misses_final(n: Numbers) -> Any:
    """Real box scores often miss the final by a few points, so this only ever warns."""
    home, away = (
        abs(2 * n[f"{side}_fgm"] + n[f"{side}_fg3m"] + n[f"{side}_ftm"] - n[f"{side}_score"]) > 0
        for side in SIDES
    )
    return home | away
