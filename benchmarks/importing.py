"""Importing files, as whole processes: how the time grows, and what each kind of file costs."""

import tempfile
from itertools import count
from pathlib import Path

import polars as pl

from benchmarks.measure import data_folder, report, whole_process

COPIES = 10
YEARS_APART = 16
"""More than the file spans, and a multiple of 4 for the sake of 29 February."""


def lengthened(games):
    """The same teams and games, over ten times as many seasons."""
    shifts = [YEARS_APART * copy for copy in range(3 - COPIES, 3)]
    return pl.concat(
        games.with_columns(
            pl.col("date").str.to_date().dt.offset_by(f"{years}y"),
            pl.col("season").cast(pl.Int64) + years,
        )
        for years in shifts
    )


def main():
    data, numbers = data_folder(), count()
    men = data / "history" / "men.csv"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def imported(*arguments, store=None):
            store = store or scratch / f"store{next(numbers)}"
            return whole_process("buzzer", "import", *arguments, "--store", store)

        games = pl.read_csv(men, infer_schema=False)
        lengthened(games).write_csv(scratch / "long.csv")
        games.head(100).write_csv(scratch / "short.csv")
        games.write_parquet(scratch / "games.parquet")
        games.write_ndjson(scratch / "games.jsonl")

        imported(men, store=scratch / "kept")  # compiles the kernels
        once = min(imported(men) for _ in range(2))
        tenfold = imported(scratch / "long.csv")
        ratio = tenfold[0] / once[0]
        report(
            "ten times men.csv, at most 12 times as long",
            f"{ratio:.1f}x ({tenfold[0]:.1f} s, {tenfold[1]:.0f} MB against"
            f" {once[0]:.2f} s, {once[1]:.0f} MB)",
            ratio <= 12,
        )
        for what, (seconds, megabytes) in {
            "men.csv again, with nothing new": imported(men, store=scratch / "kept"),
            "its first 100 games": imported(scratch / "short.csv"),
            "the same games as parquet": imported(scratch / "games.parquet"),
            "the same games as JSON lines": imported(scratch / "games.jsonl"),
            "men_rosters.csv": imported(data / "history" / "men_rosters.csv"),
            "Kaggle's folder, women": imported(data / "kaggle", "--league", "women"),
        }.items():
            report(what, f"{seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
