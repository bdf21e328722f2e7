"""Finds the reader for each file."""

import re
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from buzzer.events.errors import InputError, LimitError
from buzzer.sources import game_tables
from buzzer.sources.documents import Document, open_documents
from buzzer.sources.headers import check_choice
from buzzer.sources.reading import Reading, Settings

READERS = [
    "event_lines",
    "services.sportsdataverse",
    "services.espn_files",
    "services.cbbd_files",
    "kaggle_draws",
    "kaggle",
    "cbbpy",
    "rosters",
    "prices",
    "place_tables",
]
"""Modules of this package. The first that recognises a document reads it, and a table
that none of them does may be someone's own table of games."""
SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".xlsx",
    ".xlsm",
    ".parquet",
    ".json",
    ".jsonl",
    ".ndjson",
    ".gz",
)
"""Of the files that are opened in a folder."""
MAX_FILES = 10_000
_LEAGUE_WORDS = {"men": {"men", "mens", "mbb"}, "women": {"women", "womens", "wbb"}}

Read = Callable[[Sequence[Document], Settings], Reading]


class Reader(Protocol):
    def recognises(self, document: Document) -> bool: ...

    def read(self, documents: Sequence[Document], settings: Settings) -> Reading:
        """Given all of its documents at once, since some only make sense together."""


def read_files(paths: Sequence[Path], settings: Settings) -> Reading:
    """What is named must be readable. What is merely in a folder or workbook may be passed over,
    with a warning, as long as something is read."""
    check_choice(settings.columns)
    reading = Reading()
    claimed: dict[Read, list[Document]] = {}
    passed_over: list[str] = []
    for path, named in _files(paths, settings.league, reading.warnings).items():
        documents = list(open_documents(path))
        readers = [_reader(document, settings) for document in documents]
        if named and not any(readers):
            raise InputError(_why_not(documents[0], settings) if documents else f"{path} is empty")
        for document, reader in zip(documents, readers, strict=True):
            if reader:
                claimed.setdefault(reader, []).append(document)
            else:
                passed_over.append(_why_not(document, settings))
    if not claimed:
        where = ", ".join(map(str, paths))
        raise InputError(f"nothing to import in {where}", reading.warnings + passed_over)
    reading.warnings += [f"passed over {cause}" for cause in passed_over]
    for reader, documents in claimed.items():
        reading += reader(documents, settings)
    return reading


def _reader(document: Document, settings: Settings) -> Read | None:
    table = document.table
    is_games = table is not None and not game_tables.lacking(table, settings.columns)
    if not (is_games and settings.columns):
        for name in READERS:
            module = cast(Reader, import_module(f"buzzer.sources.{name}"))
            if module.recognises(document):
                return module.read
    return game_tables.read if is_games else None


def _why_not(document: Document, settings: Settings) -> str:
    if document.table is None:
        return f"{document.name}: it holds no games, events or known service's response"
    return game_tables.why_not(document.table, settings.columns)


def _files(paths: Sequence[Path], league: str, warnings: list[str]) -> dict[Path, bool]:
    """Each file once, with whether it was named itself."""
    files: dict[Path, bool] = {}
    for path in paths:
        if path.is_dir():
            files |= {file: file in files for file in sorted(path.iterdir()) if _is_data(file)}
        else:
            files[path] = True
    if len(files) > MAX_FILES:
        raise LimitError(f"that is {len(files):,} files; the limit is {MAX_FILES:,} in one import")
    # Kaggle's table of other systems' ranks is of no use here, and has millions of rows.
    files = {path: named for path, named in files.items() if "MasseyOrdinals" not in path.name}
    leagues = {path: _league_named(path) for path in files}
    for path, its in leagues.items():
        if its and league in _LEAGUE_WORDS and its != league:
            if files[path] and league not in leagues.values():
                warnings.append(f"{path} goes into the {league} league, without --league {its}")
            else:
                warnings.append(f"passed over {path}: import it with --league {its}")
                del files[path]
    return files


def _is_data(path: Path) -> bool:
    aside = path.name.lower().startswith((".", "~$", "readme", "license"))
    return path.suffix.lower() in SUFFIXES and not aside and path.is_file()


def _league_named(path: Path) -> str | None:
    words = set(re.findall(r"[a-z]+", path.name.lower()))
    named = [league for league, its in _LEAGUE_WORDS.items() if words & its]
    return named[0] if len(named) == 1 else None
