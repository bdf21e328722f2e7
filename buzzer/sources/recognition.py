"""Finds the reader for each file."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from buzzer.events.errors import InputError
from buzzer.sources.documents import Document, open_documents
from buzzer.sources.reading import Reading, Settings

READERS = [
    "event_lines",
    "services.sportsdataverse",
    "services.espn_files",
    "services.cbbd_files",
    "kaggle",
    "rosters",
    "prices",
    "place_tables",
    "game_tables",
]
"""Modules of this package. The first that recognises a document reads it."""


class Reader(Protocol):
    def recognises(self, document: Document) -> bool: ...

    def read(self, documents: Sequence[Document], settings: Settings) -> Reading:
        """Given all of its documents at once, since some only make sense together."""


def read_files(paths: Sequence[Path], settings: Settings) -> Reading:
    readers = [cast(Reader, import_module(f"buzzer.sources.{name}")) for name in READERS]
    claimed: dict[Reader, list[Document]] = {}
    for path in paths:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            for document in open_documents(file):
                reader = next((r for r in readers if r.recognises(document)), None)
                if reader is None:
                    raise InputError(f"{document.name} is not a kind of file that Buzzer reads")
                claimed.setdefault(reader, []).append(document)
    reading = Reading()
    for reader, documents in claimed.items():
        reading += reader.read(documents, settings)
    return reading
