"""Opens a file as tables or JSON, going by its contents and within the limits on size."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import charset_normalizer
import msgspec
import polars as pl

from buzzer.events.errors import InputError, LimitError
from buzzer.sources.delimited import read_delimited
from buzzer.sources.tables import Table

MAX_FILE_BYTES = 256_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass(frozen=True)
class Document:
    """One file, or one sheet of a workbook."""

    name: str
    path: Path
    table: Table | None = None
    json: Any = None
    """The file's one JSON value."""
    json_lines: list[tuple[int, bytes]] = field(default_factory=list)
    """The numbered lines of a file that has a JSON object on each."""


def read_table(path: Path) -> Table:
    """The first table in a file."""
    for document in open_documents(path):
        if document.table is not None:
            return document.table
    raise InputError(f"{path} holds no table")


def open_documents(path: Path) -> Iterator[Document]:
    name, data = str(path), _read(path)
    if data.startswith(b"PAR1"):
        frame = pl.read_parquet(data)
        yield Document(name, path, Table(name, frame, pl.int_range(1, len(frame) + 1, eager=True)))
        return
    text = _decode(name, data)
    if text.lstrip()[:1] in ("{", "["):
        lines = [(n, line) for n, line in enumerate(text.encode().split(b"\n"), 1) if line.strip()]
        try:
            yield Document(name, path, json=msgspec.json.decode(text))
        except msgspec.DecodeError:
            yield Document(name, path, json_lines=lines)
    else:
        yield Document(name, path, read_delimited(name, text))


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            data = file.read(MAX_FILE_BYTES + 1) if size <= MAX_FILE_BYTES else b""
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise LimitError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return data


def _decode(name: str, data: bytes) -> str:
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252, Excel or parquet")
    if not text or text.isspace():
        raise InputError(f"{name} is empty")
    return text.replace("\r\n", "\n").replace("\r", "\n")
