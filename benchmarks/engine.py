"""Importing, reading the table, and a final's way to the feed, beside sqlite-utils."""

import datetime as dt
import random
import tempfile
import time
from pathlib import Path

import polars as pl

import buzzer
from benchmarks.measure import data_folder, p99_ms, report, whole_process
from buzzer.engine.models import DEFAULT_TRACKED

NIGHTS, GAMES_A_NIGHT = 4, 150


def imports(folder, games):
    peer = whole_process("sqlite_utils", "insert", folder / "peer.db", "games", games, "--csv")[0]
    for track, target in [(("elo", "elastic"), 3), (DEFAULT_TRACKED, 2)]:
        env = {"BUZZER_TRACK": ",".join(track)}
        seconds, megabytes = min(
            whole_process("buzzer", "import", games, "--store", folder / f"{target}-{n}", env=env)
            for n in range(3)
        )
        figures = f"{seconds:.2f} s, {megabytes:.0f} MB; sqlite-utils insert {peer:.2f} s"
        met = peer / seconds >= target and megabytes < 600
        report(
            f"import, {'+'.join(track)}",
            f"{figures}; {peer / seconds:.1f}x (target {target}x)",
            met,
        )

    ours, theirs = (
        min(whole_process(*command)[0] for _ in range(10))
        for command in [
            ("buzzer", "ratings", "--store", folder / "2-0"),
            ("sqlite_utils", "tables", folder / "peer.db"),
        ]
    )
    figures = f"{ours * 1000:.0f} ms; sqlite-utils tables {theirs * 1000:.0f} ms"
    report(
        "buzzer ratings",
        f"{figures}; {ours / theirs:.2f} of its time (target 2)",
        ours <= 2 * theirs,
    )


def timed(work, *args, **options):
    start = time.perf_counter()
    assert work(*args, **options).records
    return time.perf_counter() - start


def live(league):
    """Seconds for each final of some full nights in random order, and for each correction."""
    rng, teams = random.Random(0), [row.team for row in league.ratings()]
    finals, corrections, last_night = [], [], []
    for _ in range(NIGHTS):
        date = league.status().newest_game + dt.timedelta(1)
        order = rng.sample(teams, 2 * GAMES_A_NIGHT)
        night = list(zip(order[::2], order[1::2], strict=True))
        league.games(last=1)  # the store is open and loaded, as in a running process
        for home, away in night:
            score = rng.randrange(50, 100, 2)
            finals.append(timed(league.add_game, home, away, score, 71, date=date))
        for home, away in last_night[:50]:
            yesterday = date - dt.timedelta(1)
            corrections.append(timed(league.correct_game, home, away, 61, 60, date=yesterday))
        last_night = night
    return finals, corrections


def latencies(folder, games):
    frame = pl.read_csv(games, infer_schema=False)
    frame.filter(pl.col("season") == frame["season"].max()).write_csv(folder / "one.csv")
    for track, target in [(("elo", "elastic"), 10), (DEFAULT_TRACKED, 25)]:
        for size, file in [("one season", folder / "one.csv"), ("fifteen seasons", games)]:
            with buzzer.open(folder / f"{size} {target}", track=track) as league:
                league.import_files(file)
                final, correction = map(p99_ms, live(league))
            report(
                f"to the feed, {'+'.join(track)}, {size}",
                f"p99 {final:.1f} ms a final, {correction:.1f} ms a correction (target {target})",
                max(final, correction) < target,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        imports(Path(scratch), data_folder() / "history" / "men.csv")
        latencies(Path(scratch), data_folder() / "history" / "men.csv")
