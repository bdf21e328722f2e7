"""Coordinates from a table, for cities that the gazetteer lacks or has wrong."""

from collections.abc import Sequence

from buzzer.events.places import CityLocated
from buzzer.sources.cells import Cells
from buzzer.sources.documents import Document
from buzzer.sources.fact_rows import decimals, facts
from buzzer.sources.reading import Reading, Settings

_COORDINATES = ("latitude", "longitude")


def recognises(document: Document) -> bool:
    table = document.table
    return table is not None and table.has("city", *_COORDINATES) and not table.has("date")


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    for table in (document.table for document in documents if document.table is not None):
        cells = Cells(table)
        columns = {"city": cells.name("city")} | {
            name: decimals(cells, name, cells.text(name, required=True)) for name in _COORDINATES
        }
        reading += facts(CityLocated, columns, cells, cells.good)
    return reading
