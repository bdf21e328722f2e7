"""A season from sportsdataverse, and a night of polls against a server on loopback.

The baseline for reading is the least that any importer does: start Python and load the same three
files with polars.
"""

import datetime as dt
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

import buzzer
from benchmarks.measure import best_of, data_folder, report, whole_process
from tests.services.responses import Game, School, at
from tests.services.standin import StandIn

TONIGHT = dt.date(2026, 11, 20)
GAMES_TONIGHT = 150


def importing(files, store):
    command = ["buzzer", "import", *files, "--league", "women", "--store", store]

    def fresh():
        shutil.rmtree(store, ignore_errors=True)
        return whole_process(*command)

    seconds, megabytes = min(fresh() for _ in range(4))
    load = "import sys, polars; [polars.read_parquet(file) for file in sys.argv[1:]]"
    floor = best_of(3, lambda: subprocess.run([sys.executable, "-c", load, *files], check=True))
    figures = f"{seconds:.2f} s, {megabytes:.0f} MB; {seconds / floor:.1f} times loading the files"
    report("buzzer import of a season, under 3 s", figures, seconds < 3)
    report("the same again", f"{whole_process(*command)[0]:.2f} s")


def fetching(service, files, league):
    service.files = {file.name: file.read_bytes() for file in files}
    start = time.perf_counter()
    events = league.fetch(2026).events
    figures = f"{events} events in {time.perf_counter() - start:.2f} s"
    report("fetch of a season already held, no event", figures, events == 0)


def following(service, schedule, league):
    hosts = pl.read_parquet(schedule).select("home_id", "home_location", "home_conference_id")
    schools = [School(*row) for row in hosts.drop_nulls().unique().sort("home_id").rows()]
    service.games = [
        Game(*schools[2 * n : 2 * n + 2], day=TONIGHT, status="SCHEDULED", line=2.5)
        for n in range(GAMES_TONIGHT)
    ]

    def poll():
        return league.follow(once=True, clock=lambda: at(TONIGHT))

    def finish(games):
        for game in games:
            game.status = "FINAL"
        return best_of(1, poll)

    poll()
    finish(service.games[:1])
    one = min(finish([game]) for game in service.games[1:4])
    report("a poll that brings one final", f"{1000 * one:.0f} ms")
    rest = service.games[4:]
    report(f"a poll that brings {len(rest)} finals", f"{finish(rest):.2f} s")
    report(f"a poll of {GAMES_TONIGHT} games with no news", f"{1000 * best_of(3, poll):.0f} ms")
    report("slate of that night", f"{1000 * best_of(3, lambda: league.slate(TONIGHT)):.1f} ms")


def main():
    files = sorted((data_folder() / "sportsdataverse").glob("*2026.parquet"))
    service = StandIn()
    os.environ.update(service.environment())
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "store"
        importing(files, store)
        with buzzer.open(store, "women") as league:
            fetching(service, files, league)
            following(service, files[-1], league)
    service.close()


if __name__ == "__main__":
    main()
