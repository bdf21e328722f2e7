"""Input past a stated limit is refused before it is unpacked or laid out."""

import gzip
import io
import zipfile

import polars as pl
import pytest

from buzzer import InputError, LimitError
from buzzer.sources import tables
from tests.files.samples import CLEAN, HEADER, ROWS, sheet, workbook


def parquet(frame, **options):
    packed = io.BytesIO()
    frame.write_parquet(packed, **options)
    return packed.getvalue()


def shared_cells(count):
    return "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>1</v></c></row>' for n in range(1, count))


PAST_A_LIMIT = {
    "rows": lambda: HEADER + "\n" * 2_000_001 + "x",
    "columns": lambda: "a," * 600 + "\n" + "1," * 600,
    "nested": lambda: "[" * 100_000,
    "gzip": lambda: gzip.compress(bytes(10**6)) * 257,
    "json columns": lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(600)),
    "far cell": lambda: workbook(
        {"S": sheet(ROWS) + '<row r="1048576"><c r="SF1048576"><v>1</v></c></row>'}
    ),
    "shared text": lambda: workbook({"S": shared_cells(1000)}, shared=["a", "b" * 10**6]),
    "parquet rows": lambda: parquet(pl.select(a=pl.repeat(1, 2_000_001))),
    "parquet dictionary": lambda: parquet(
        pl.DataFrame({"a": ["b" * 10**5]}).cast(pl.Categorical)[[0] * 6000], statistics=False
    ),
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_a_small_file_cannot_claim_a_vast_table(league, write, kind):
    with pytest.raises(LimitError):
        league.import_files(write(PAST_A_LIMIT[kind]()))


def test_a_huge_file_is_refused_unread(league, write):
    path = write(CLEAN)
    with path.open("r+b") as file:
        file.truncate(300_000_000)
    with pytest.raises(LimitError, match="256 MB"):
        league.import_files(path)


@pytest.mark.parametrize(
    "packed",
    [
        workbook({"S": sheet(ROWS)}, padding=bytes(2 * 10**6)),
        parquet(pl.DataFrame({"a": [bytes(2 * 10**6)]}), statistics=False),
    ],
    ids=["xlsx", "parquet"],
)
def test_unpacked_size_is_limited(league, write, monkeypatch, packed):
    monkeypatch.setattr(tables, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(LimitError, match="unpacks to more than"):
        league.import_files(write(packed))


def test_an_archive_that_understates_its_size_is_refused(league, write):
    packed = workbook({"S": sheet(ROWS)}, padding=bytes(10**6))
    size = zipfile.ZipFile(io.BytesIO(packed)).getinfo("padding").file_size.to_bytes(4, "little")
    with pytest.raises(InputError, match="damaged workbook"):
        league.import_files(write(packed.replace(size, (10).to_bytes(4, "little"))))
