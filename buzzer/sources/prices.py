"""Market prices from a table: of games, or of teams to win the title."""

import datetime as dt
from collections.abc import Sequence

import polars as pl

from buzzer.events.names import name_key
from buzzer.events.schedule import GamePriced, TitlePriced
from buzzer.sources.cells import Cells
from buzzer.sources.documents import Document
from buzzer.sources.fact_rows import decimals, facts
from buzzer.sources.reading import Reading, Settings

_HOME = ("home_price", "home_win_price")
_AWAY = ("away_price", "away_win_price")
_TITLE = "title_price"
_HUNDREDTHS = r"\s*[%¢]$"


def recognises(document: Document) -> bool:
    table = document.table
    return table is not None and bool(table.find(*_HOME, _TITLE)) and not table.has("home_score")


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    for table in (document.table for document in documents if document.table is not None):
        cells = Cells(table, settings.day_first)
        reading += _titles(cells) if table.has(_TITLE) else _games(cells)
    return reading


def _games(cells: Cells) -> Reading:
    date = cells.date("date", required=True)
    quoted_on = cells.date("quoted_on").fill_null(date)
    cells.refuse((quoted_on > date).fill_null(False), "quoted_on is after the game")
    home, away = (cells.name(side) for side in ("home", "away"))
    same = [bool(h) and name_key(h) == name_key(a or "") for h, a in zip(home, away, strict=True)]
    cells.refuse(pl.Series(same, dtype=pl.Boolean), "a team cannot play itself")

    price = _prices(cells, cells.table.find(*_HOME) or _HOME[0])
    other = _prices(cells, cells.table.find(*_AWAY) or _AWAY[0]).fill_null(1 - price)
    columns = {"date": date, "home": home, "away": away, "quoted_on": quoted_on}
    # Two prices need not sum to 1: the gap is the market's margin.
    columns["home_win_price"] = price / (price + other)
    return _open_markets(GamePriced, columns, cells, _open(price) & _open(other))


def _titles(cells: Cells) -> Reading:
    if cells.table.has("known_from"):
        known_from = cells.date("known_from", required=True)
    else:
        # A price from the evening already reflects that day's games.
        known_from = cells.date("date", required=True) + dt.timedelta(days=1)
    price = _prices(cells, _TITLE)
    columns = {"team": cells.name("team"), "price": price, "known_from": known_from}
    return _open_markets(TitlePriced, columns, cells, _open(price))


def _prices(cells: Cells, header: str) -> pl.Series:
    """0.62, $0.62, 62% or 62¢. A bare 62 or 1.6 could be odds, so it is refused."""
    text = cells.filled(header)
    number = decimals(cells, header, text.str.replace(_HUNDREDTHS, "").str.strip_prefix("$"))
    price = number / (1 + 99 * text.str.contains(_HUNDREDTHS).cast(pl.Int64))
    cells.refuse(
        (price.is_finite() & ~price.is_between(0, 1)).fill_null(False),
        lambda row: f"{header} is {text[row]!r:.60}: write a chance as 0.62 or 62%",
    )
    return price


def _open(price: pl.Series) -> pl.Series:
    """A settled market is priced 0 or 1, and is a result and no forecast."""
    return price.is_between(0, 1, closed="none").fill_null(False)


def _open_markets(
    kind: type[GamePriced | TitlePriced],
    columns: dict[str, pl.Series],
    cells: Cells,
    kept: pl.Series,
) -> Reading:
    reading = facts(kind, columns, cells, kept)
    if count := (cells.good & ~kept).sum():
        warning = f"{cells.table.name}: prices that are blank or settled (0 or 1) are left out"
        reading.warnings.append(f"{warning}: {count:,}")
    return reading
