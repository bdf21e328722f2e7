"""Parquet files. They pack tightly, so their footer is read for sizes before any data is."""

import io
from typing import Any

import polars as pl

from buzzer.events.errors import InputError
from buzzer.sources.tables import Table, check_size, check_unpacked

MAX_FOOTER_BYTES = 5_000_000
# Field numbers in the format's FileMetaData, RowGroup, ColumnChunk and ColumnMetaData.
_ROW_GROUPS, _CHUNKS, _ROWS, _CHUNK, _VALUES, _UNPACKED_BYTES = 4, 1, 3, 3, 5, 6


def read_parquet(name: str, data: bytes) -> Table:
    try:
        _measure(name, data)
        frame = pl.read_parquet(data)
        text = pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String)
        # A dictionary stores once a text that every row may use.
        sizes = frame.select(text.str.len_bytes().cast(pl.Int64).sum())
        check_unpacked(name, sum(sum(row) for row in sizes.rows()))
        frame = frame.with_columns(text.str.strip_chars().replace("", None))
    except InputError:
        raise
    except (
        *(pl.exceptions.PolarsError, pl.exceptions.PanicException),
        *(LookupError, OSError, RecursionError, TypeError, ValueError),
    ):
        raise InputError(f"{name} is a damaged or cut-off parquet file") from None
    return Table(name, frame, pl.int_range(1, len(frame) + 1, eager=True))


def _measure(name: str, data: bytes) -> None:
    length = int.from_bytes(data[-8:-4], "little")
    if not data.endswith(b"PAR1") or length > min(len(data), MAX_FOOTER_BYTES):
        raise ValueError
    groups = _Footer(data[-8 - length : -8]).struct().get(_ROW_GROUPS, [])
    chunks = [chunk[_CHUNK] for group in groups for chunk in group[_CHUNKS]]
    width = max((len(group[_CHUNKS]) for group in groups), default=0)
    check_size(name, sum(abs(group[_ROWS]) for group in groups), width)
    check_unpacked(
        name, sum(max(chunk[_UNPACKED_BYTES], 4 * abs(chunk[_VALUES])) for chunk in chunks)
    )


class _Footer(io.BytesIO):
    """Thrift's compact protocol, as far as a footer uses it. polars does not show these sizes."""

    def struct(self) -> dict[int, Any]:
        fields, number = {}, 0
        while head := self.read(1)[0]:
            number = number + (head >> 4) if head >> 4 else self._value(4)
            fields[number] = head & 15 == 1 if head & 15 in (1, 2) else self._value(head & 15)
        return fields

    def _value(self, kind: int) -> Any:
        match kind:
            case 1 | 2 | 3:
                return self.read(1)[0]
            case 4 | 5 | 6:
                zigzag = self._unsigned()
                return zigzag >> 1 ^ -(zigzag & 1)
            case 7 | 8:
                return self.read(8 if kind == 7 else min(self._unsigned(), MAX_FOOTER_BYTES))
            case 9 | 10:
                head = self.read(1)[0]
                count = self._unsigned() if head >> 4 == 15 else head >> 4
                return [self._value(head & 15) for _ in range(min(count, MAX_FOOTER_BYTES))]
            case 12:
                return self.struct()
        raise ValueError

    def _unsigned(self) -> int:
        number = 0
        for shift in range(0, 70, 7):
            byte = self.read(1)[0]
            number |= (byte & 127) << shift
            if byte < 128:
                return number
        raise ValueError
