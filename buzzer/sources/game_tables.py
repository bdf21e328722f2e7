"""The games CSV."""

from collections.abc import Sequence

import polars as pl

from buzzer.events.games import NUMBER_FIELDS
from buzzer.events.reports import COLUMNS, REQUIRED
from buzzer.sources.cells import Cells
from buzzer.sources.documents import Document
from buzzer.sources.reading import Reading, Settings


def recognises(document: Document) -> bool:
    return document.table is not None


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    for table in (document.table for document in documents if document.table is not None):
        cells = Cells(table, settings.day_first)
        kinds = dict.fromkeys(NUMBER_FIELDS, cells.whole)
        kinds |= {"market_margin": cells.number, "date": cells.date, "neutral": cells.flag}
        games = pl.DataFrame(
            {
                name: kinds.get(name, cells.text)(name, required=name in REQUIRED)
                for name in COLUMNS
                if name in REQUIRED or table.has(name)
            }
        )
        reading.problems += cells.problems
        reading.add_games(
            "csv", games.filter(cells.good), table.name, table.lines.filter(cells.good)
        )
    return reading
