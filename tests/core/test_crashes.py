"""Real processes on one store: killed, crowded and out of disk."""

import random
import resource
import signal
import subprocess
import sys
import time

import polars as pl
import pytest

import buzzer
from buzzer.sources.generator import generate_league
from tests.core import oracle
from tests.core.reports import final, mirror, table

LIVE_WRITER = """
import sys, buzzer
from buzzer.sources.generator import generate_league
store, start, stop, step = sys.argv[1], *map(int, sys.argv[2:])
finals = generate_league(24, 3, guests=4, seed=7).finals()
with buzzer.open(store) as league:
    for number in range(start, stop, step):
        league.send(finals[number])
        print(number, flush=True)
"""
IMPORTER = """
import sys, buzzer
def say(work, done, total):
    print(work, flush=True)
buzzer.open(sys.argv[1], on_progress=say).import_files(sys.argv[2])
"""


def start(script, *args):
    command = [sys.executable, "-c", script, *map(str, args)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def rows(finals):
    return [event.model_dump() for event in finals]


def test_kill_9_during_live_updates_loses_and_doubles_nothing(league, store, generated):
    rng, finals, acknowledged = random.Random(3), generated.finals(), 0
    for _ in range(5):
        with start(LIVE_WRITER, store, acknowledged, len(finals), 1) as writer:
            first = writer.stdout.readline()
            time.sleep(rng.uniform(0, 0.08))
            writer.kill()
            acknowledged = int((first + writer.stdout.read()).split()[-1]) + 1
        counted = len(league.games())
        assert counted in (acknowledged, acknowledged + 1)
        assert table(league) == pytest.approx(oracle.elo(rows(finals[:counted])))
        assert len(league.feed()) == counted
    assert mirror(league.feed())["elo"] == {team: round(r, 1) for team, r in table(league).items()}
    assert league.verify().ok


def test_kill_9_during_an_import_leaves_all_of_it_or_none(league, store, tmp_path):
    rng, big = random.Random(4), generate_league(200, 6)
    pl.DataFrame(big.games.columns).write_csv(tmp_path / "games.csv")
    total, counts = len(big.games.columns["date"]), []
    for delay in sorted(rng.uniform(0, 0.4) ** 2 * 3 for _ in range(4)):
        with start(IMPORTER, store, tmp_path / "games.csv") as importer:
            while importer.stdout.readline() not in ("Rating\n", ""):
                pass
            time.sleep(delay if counts else 0)
            importer.kill()
        counts.append(len(league.games()))
    assert counts[0] == 0
    assert set(counts) <= {0, total}
    league.import_files(tmp_path / "games.csv")
    assert table(league) == pytest.approx(oracle.elo(rows(big.finals())))
    assert len(league.feed()) == 1


def test_several_processes_write_one_new_store_at_once(league, store, generated):
    writers = [
        start(LIVE_WRITER, store, first, 120, step) for first, step in [(0, 2), (1, 2), (0, 3)]
    ]
    for writer in writers:
        writer.communicate()
        assert writer.returncode == 0
    assert table(league) == pytest.approx(oracle.elo(rows(generated.finals()[:120])))
    assert len(league.feed()) == 120
    assert league.verify().ok


def test_a_disk_that_takes_no_more_gives_a_clear_error_and_an_intact_store(cli, played, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    before = played.ratings(), played.status().position
    played.close()
    pl.DataFrame(generate_league(200, 6, seed=1).games.columns).write_csv(tmp_path / "games.csv")
    message = cli.error("import", "games.csv", preexec_fn=limit_file_size)
    assert "disk may be full. Nothing was changed" in message
    assert (played.ratings(), played.status().position) == before
    assert played.verify().ok


def test_a_league_carries_on_after_its_disk_was_full(played, generated):
    before, database = played.ratings(), played._open()
    database.rows(f"PRAGMA max_page_count={database.value('PRAGMA page_count')}")
    with pytest.raises(buzzer.StoreError, match="The disk is full"):
        played.ingest([generate_league(50, 2, seed=1).games])
    assert played.ratings(as_of="2030-01-01")[0].rating == before[0].rating
    database.rows("PRAGMA max_page_count=1000000")
    game = final("2025-03-30", "A", "B", 75, 65)
    played.send(game)
    assert table(played) == pytest.approx(oracle.elo([*rows(generated.finals()), game]))
    assert played.verify().ok
