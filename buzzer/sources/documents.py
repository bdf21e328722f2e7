"""Opens a file as tables or JSON, going by its contents and within the limits on size."""

import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import charset_normalizer

from buzzer.events.errors import InputError, LimitError
from buzzer.sources.delimited import read_delimited
from buzzer.sources.json_files import Lines, read_json
from buzzer.sources.parquet import read_parquet
from buzzer.sources.tables import Table

MAX_FILE_BYTES = 256_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first that fits is taken: tables hold too little prose to judge by how the text looks."""
_JSON_START = re.compile(r"""((#|//|```).*\n){0,9}\s*(\{\s*["}]|\[\s*[\[\]{])""")


@dataclass(frozen=True)
class Document:
    """One file, or one sheet of a workbook."""

    name: str
    path: Path
    table: Table | None = None
    json: Any = None
    """The file's one JSON value."""
    events: Lines = field(default_factory=list)
    """The numbered lines of a file of events."""


def read_table(path: Path) -> Table:
    """The first table in a file."""
    for document in open_documents(path):
        if document.table is not None:
            return document.table
    raise InputError(f"{path} holds no table")


def open_documents(path: Path) -> Iterator[Document]:
    name, data = str(path), _read(path)
    if data.startswith(b"PAR1"):
        yield Document(name, path, read_parquet(name, data))
    elif data.startswith(b"PK\3\4"):
        from buzzer.sources.workbooks import read_sheets

        for table in read_sheets(name, data):
            yield Document(table.name, path, table)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or locked workbook: save it as .xlsx or CSV")
    elif _JSON_START.match(text := _decode(name, data)):
        yield Document(name, path, *read_json(name, text))
    else:
        yield Document(name, path, read_delimited(name, text))


def _read(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1) if size <= MAX_FILE_BYTES else b""
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', '') or error}") from None
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise LimitError(f"{path} holds more than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return data


def _decode(name: str, data: bytes) -> str:
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252, Excel or parquet")
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    return text.replace("\r\n", "\n").replace("\r", "\n")
