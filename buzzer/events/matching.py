"""Game identity: which reports are one game, and what that game is. All compiled.

The ledger keeps each source's latest report of each game in a slot. Slots are found through two
chained hash tables, one by pair of teams and day and one by the source's game id. A table is
`heads` (by bucket) and `links` (by slot); both hold a slot plus one, so that 0 ends a chain.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from buzzer.events.compiled import kernel, subroutine
from buzzer.events.layout import FINAL, NO_TIPOFF, UNKNOWN, VOID, Games

BUCKETS = 1 << 20
BY_MEETING, BY_REF = 0, 1
REACH = 3
"""Reports further apart than this many days never bear on each other."""
MAX_REPORTS = 32
"""Of one pair on one day."""
REFUSED = -1
CROWDED = f"one pair of teams has more than {MAX_REPORTS} different reports on one day"
_PASSES = ((0, 0, 1), (0, 1, 1), (0, 0, 0), (1, 0, 1), (1, 0, 0), (1, 1, 1))
"""Of `_match`: whether one report is pinned, the days between them, and whether scores agree."""

Row = Any


class Book(NamedTuple):
    reports: Games
    heads: NDArray[np.int32]
    links: NDArray[np.int32]
    team_of: NDArray[np.int32]
    """By label."""


@subroutine
def _pair(team_of: NDArray[np.int32], row: Row) -> int:
    home, away = np.int64(team_of[row.home]), np.int64(team_of[row.away])
    return int(min(home, away) << 32 | max(home, away))


@subroutine
def _bucket(pair: int, day: int) -> int:
    return (((pair >> 32) * 1_000_003 + (pair & 0xFFFFFFFF)) * 7_919 + day * 104_729) % BUCKETS


@subroutine
def _chain(book: Book, table: int, bucket: int, slot: int) -> None:
    book.links[slot, table] = book.heads[bucket, table]
    book.heads[bucket, table] = slot + 1


@subroutine
def _unchain(book: Book, bucket: int, slot: int) -> None:
    following, at = book.links[slot, BY_MEETING], book.heads[bucket, BY_MEETING] - 1
    if at == slot:
        book.heads[bucket, BY_MEETING] = following
        return
    while book.links[at, BY_MEETING] - 1 != slot:
        at = book.links[at, BY_MEETING] - 1
    book.links[at, BY_MEETING] = following


@kernel
def index(book: Book, start: int, stop: int) -> None:
    """Enter slots into both hash tables."""
    for slot in range(start, stop):
        row = book.reports[slot]
        _chain(book, BY_MEETING, _bucket(_pair(book.team_of, row), row.day), slot)
        if row.ref:
            _chain(book, BY_REF, row.ref % BUCKETS, slot)


@subroutine
def _gather(book: Book, pair: int, day: int, found: list[int]) -> int:
    """Add the slots of one pair and day to `found`, and say how many there were."""
    before = len(found)
    slot = int(book.heads[_bucket(pair, day), BY_MEETING]) - 1
    while slot >= 0:
        if book.reports[slot].day == day and _pair(book.team_of, book.reports[slot]) == pair:
            found.append(slot)
        slot = int(book.links[slot, BY_MEETING]) - 1
    return len(found) - before


@subroutine
def _pinned(row: Row) -> bool:
    """A correction or void without a game id speaks of whichever game is on its very day."""
    return bool(row.kind != FINAL and row.ref == 0)


@subroutine
def _swap_sides(row: Row) -> None:
    row.home, row.away = row.away, row.home
    row.home_score, row.away_score = row.away_score, row.home_score
    row.conference[0], row.conference[1] = row.conference[1], row.conference[0]
    for stat in range(row.box.shape[1]):
        row.box[0, stat], row.box[1, stat] = row.box[1, stat], row.box[0, stat]
    if not np.isnan(row.market_margin):
        row.market_margin = 0.0 - row.market_margin


@subroutine
def _inherit(row: Row, older: Row, swapped: bool) -> None:
    """Fill what a report leaves out from another report of the same game."""
    for side in range(2):
        other = 1 - side if swapped else side
        if row.conference[side] == 0:
            row.conference[side] = older.conference[other]
        for stat in range(row.box.shape[1]):
            if row.box[side, stat] == UNKNOWN:
                row.box[side, stat] = older.box[other, stat]
    if row.home_score == UNKNOWN:
        row.home_score = older.away_score if swapped else older.home_score
        row.away_score = older.home_score if swapped else older.away_score
    if np.isnan(row.market_margin) and not np.isnan(older.market_margin):
        row.market_margin = 0.0 - older.market_margin if swapped else older.market_margin
    if row.stage == UNKNOWN:
        row.stage = older.stage
    if row.overtimes == UNKNOWN:
        row.overtimes = older.overtimes
    if row.tipoff == NO_TIPOFF and row.day == older.day:
        row.tipoff = older.tipoff
    if row.city == 0:
        row.city = older.city


@kernel
def slot_by_ref(book: Book, ref: int) -> int:
    slot = int(book.heads[ref % BUCKETS, BY_REF]) - 1
    while slot >= 0 and book.reports[slot].ref != ref:
        slot = int(book.links[slot, BY_REF]) - 1
    return slot


@subroutine
def _slot_of(book: Book, row: Row, same_day: list[int]) -> int:
    """The slot of the report that this one replaces, or -1."""
    if row.ref:
        return slot_by_ref(book, row.ref)
    for slot in same_day:
        old = book.reports[slot]
        alike = old.source == row.source and old.ref == 0 and _pinned(old) == _pinned(row)
        labels = (min(old.home, old.away), max(old.home, old.away))
        if alike and labels == (min(row.home, row.away), max(row.home, row.away)):
            return slot
    return -1


@subroutine
def _same_report(one: Games, other: Games) -> bool:
    """Whether two single rows agree in everything but their order of arrival."""
    order, one[0].order = one[0].order, other[0].order
    left, right = one.view(np.int64), other.view(np.int64)
    same = True
    for word in range(len(left)):
        same &= left[word] == right[word]
    one[0].order = order
    return same


@kernel
def file_reports(
    book: Book, count: int, rows: Games, slots: NDArray[np.int64], playing: NDArray[np.int32]
) -> tuple[int, int, int]:
    """File rows in order into the first `count` slots or new ones, noting each one's in `slots`.

    `playing` is empty, or holds the day on which each team last played with the newest game day
    at its end. Then filing stops before the first row that is not plain. A plain row is an exact
    repeat, or a new game that no other report bears on and that both its teams play last.

    Gives the number of rows filed, the new count, and the earliest day that a row changed.
    """
    near = [0]
    new = np.empty(1, rows.dtype)
    earliest = 1 << 30
    for i in range(len(rows)):
        new[0] = rows[i]
        row = new[0]
        pair = _pair(book.team_of, row)
        near.clear()
        crowd = _gather(book, pair, row.day, near)
        slot = _slot_of(book, row, near)
        moved = True
        if slot >= 0:
            old = book.reports[slot]
            if _pair(book.team_of, old) == pair:
                swapped = book.team_of[old.home] != book.team_of[row.home]
                _inherit(row, old, swapped)
                if swapped and row.neutral and old.neutral:
                    _swap_sides(row)
                moved = old.day != row.day
        repeat = slot >= 0 and _same_report(new, book.reports[slot : slot + 1])

        if len(playing):
            home, away = book.team_of[row.home], book.team_of[row.away]
            _gather(book, pair, row.day - 1, near)
            _gather(book, pair, row.day + 1, near)
            plain = repeat or (
                slot < 0
                and row.kind == FINAL
                and home != away
                and row.day >= playing[-1]
                and row.day > max(playing[home], playing[away])
            )
            for other in near:
                rival = book.reports[other]
                apart = rival.day != row.day and not _pinned(rival) and not _pinned(row)
                plain &= other == slot or (apart if rival.source == row.source else repeat)
            if not plain:
                return i, count, earliest
            if not repeat:
                playing[home] = playing[away] = playing[-1] = row.day

        if moved and crowd >= MAX_REPORTS:
            slots[i] = REFUSED
            continue
        if not (repeat and len(playing)):
            earliest = min(earliest, row.day)
        if slot < 0:
            slot, count = count, count + 1
            book.reports[slot] = row
            index(book, slot, count)
        else:
            if moved:
                old = book.reports[slot]
                earliest = min(earliest, old.day)
                _unchain(book, _bucket(_pair(book.team_of, old), old.day), slot)
                _chain(book, BY_MEETING, _bucket(pair, row.day), slot)
            book.reports[slot] = row
        slots[i] = slot
    return len(rows), count, earliest


@subroutine
def _same_score(team_of: NDArray[np.int32], one: Row, other: Row) -> bool:
    if team_of[one.home] == team_of[other.home]:
        return bool(one.home_score == other.home_score and one.away_score == other.away_score)
    return bool(one.home_score == other.away_score and one.away_score == other.home_score)


@subroutine
def _two_games(one: Row, other: Row, pins_count: bool) -> bool:
    """Whether a source has itself told these reports apart, by their days or their ids.

    With `pins_count`, so do corrections and voids: a game that was moved stays moved.
    """
    if pins_count and _pinned(one) and _pinned(other):
        return True
    if one.source != other.source or (not pins_count and (_pinned(one) or _pinned(other))):
        return False
    return bool(one.day != other.day or (one.ref != 0 and other.ref != 0))


@subroutine
def _match(book: Book, near: list[int]) -> NDArray[np.int64]:
    """Give the same number to the reports of one pair that are one game.

    Surest matches first: day and score; score a day apart; day. Corrections and voids come last,
    and find the game of their own day before a corrected score may match a report a day off.
    """
    game = np.arange(len(near))
    for pinned, days_apart, by_score in _PASSES:
        pins_count = bool(pinned and days_apart)
        for i in range(len(near)):
            for j in range(i):
                one, other = book.reports[near[i]], book.reports[near[j]]
                if (
                    game[i] == game[j]
                    or (_pinned(one) or _pinned(other)) != pinned
                    or abs(one.day - other.day) != days_apart
                    or (by_score and not _same_score(book.team_of, one, other))
                ):
                    continue
                mine, theirs, clash = game[i], game[j], False
                for a in range(len(near)):
                    for b in range(len(near) if game[a] == mine else 0):
                        if game[b] == theirs:
                            left, right = book.reports[near[a]], book.reports[near[b]]
                            clash |= _two_games(left, right, pins_count)
                for a in range(0 if clash else len(near)):
                    if game[a] == mine:
                        game[a] = theirs
    return game


@subroutine
def _trusted_first(book: Book, ranks: NDArray[np.int64], near: list[int], latest: bool) -> None:
    """Sort slots by their source's rank, then latest first or else regardless of arrival."""
    for i in range(1, len(near)):
        for j in range(i, 0, -1):
            one, other = book.reports[near[j]], book.reports[near[j - 1]]
            if (ranks[one.source], -one.order * latest, one.day, one.ref) >= (
                ranks[other.source],
                -other.order * latest,
                other.day,
                other.ref,
            ):
                break
            near[j], near[j - 1] = near[j - 1], near[j]


@kernel
def settle(book: Book, slots: NDArray[np.int64], ranks: NDArray[np.int64], games: Games) -> int:
    """Write the games whose most trusted report is in one of `slots`, and count them."""
    count = 0
    near = [0]
    team_of = book.team_of
    for slot in slots:
        games[count] = book.reports[slot]
        game = games[count]
        if game.kind == VOID or team_of[game.home] == team_of[game.away]:
            continue
        pair = _pair(team_of, game)
        near.clear()
        _gather(book, pair, game.day, near)
        for step in (-1, 1):
            for distance in range(1, REACH + 1):
                if not _gather(book, pair, game.day + step * distance, near):
                    break
        if len(near) > 1:
            _trusted_first(book, ranks, near, False)
            numbers = _match(book, near)
            mine = numbers[near.index(slot)]
            same = [near[i] for i in range(len(near)) if numbers[i] == mine]
            _trusted_first(book, ranks, same, True)
            if same[0] != slot:
                continue
            first = slot
            for other in same[1:]:
                row = book.reports[other]
                _inherit(game, row, team_of[row.home] != team_of[game.home])
                if row.neutral and other < first:
                    first = other
            # At a neutral site the sides stay as first reported, so a swap changes nothing.
            if game.neutral and team_of[book.reports[first].home] != team_of[game.home]:
                _swap_sides(game)
        game.home, game.away = team_of[game.home], team_of[game.away]
        count += 1
    return count
