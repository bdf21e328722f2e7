"""Seasons as people name them."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from numbers import Integral

from buzzer.events.errors import InputError, NotFoundError

SeasonsLike = int | str | Iterable[int] | None
"""2025, range(2023, 2026) or "2019,2023-2025". None is every season."""

MOST_SEASONS = 2000


def spans(seasons: Iterable[int]) -> str:
    """Sorted seasons as text: 2019, 2023-2025."""
    runs = [[s for _, s in run] for _, run in groupby(enumerate(seasons), lambda e: e[1] - e[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def chosen_seasons(wanted: SeasonsLike, known: Sequence[int]) -> tuple[int, ...]:
    """Sorted. Every one must be among those known."""
    if wanted is None:
        return tuple(known)
    advice = f"choose from {spans(known)} (a season is named by the year it ends in)"
    named = _parsed(wanted) if isinstance(wanted, str) else wanted
    listed = list(islice(named, MOST_SEASONS)) if isinstance(named, Iterable) else [named]
    if not listed or not all(isinstance(season, Integral) for season in listed):
        raise InputError(f"{wanted!r:.60} does not name seasons; {advice}")
    seasons = sorted(set(map(int, listed)))
    if missing := [season for season in seasons if season not in known]:
        raise NotFoundError(f"there are no games in {spans(missing):.80}; {advice}")
    return tuple(seasons)


def _parsed(text: str) -> list[int]:
    """Empty unless the whole text is understood. 2024-25 could be one season or two."""
    seasons: list[int] = []
    for part in text.split(",")[:MOST_SEASONS]:
        found = re.fullmatch(r"\s*(\d{4})(?:\s*[-\N{EN DASH}]\s*(\d{4}))?\s*", part)
        if not found or (found[2] or found[1]) < found[1]:
            return []
        seasons += range(int(found[1]), int(found[2] or found[1]) + 1)
    return seasons
