import json
import shutil
import subprocess
import threading

import msgspec
import pytest
from kafka import KafkaProducer

from buzzer.events.log import SqliteLog
from buzzer.snapshots.store import Store
from buzzer.streams.kafka.fetches import Fetch
from buzzer.streams.kafka.jobs import RatingJob
from buzzer.streams.processor import Processor
from tests.on_kafka.rig import MINIMAL, tables, until


def test_real_games_give_the_same_tables_and_feed_as_the_embedded_log(rig, cli, real_data):
    # Were the import to open the log as well, every position would be later than the clean run's.
    rig.worker().says("active")
    games = real_data / "history/men.csv"
    cli("import", games)
    cli("game", "add", "Duke", "Houston", 70, 67, "--date", "2025-04-09")
    clean = rig.open("clean", kafka="")
    clean.import_files(games)
    clean.add_game("Duke", "Houston", 70, 67, date="2025-04-09")
    rig.assert_equal_to(clean)
    assert rig.raw_feed() == json.loads(msgspec.json.encode(clean.feed()))


@pytest.mark.skipif(not shutil.which("kcat"), reason="kcat is not installed")
def test_an_event_from_kcat_is_rated_even_if_it_comes_before_any_worker(rig):
    rig.log.create()
    kcat = ["kcat", "-P", "-b", rig.address, "-t", rig.log.games.name]
    subprocess.run(kcat, input=json.dumps(MINIMAL), text=True, check=True)
    rig.worker()
    # An even game at a neutral site moves each side by half of k, which is 64.
    moves = {"model": "elo", "team": "Florida", "before": None, "after": 1532}
    until(lambda: any(moves in record["changes"] for record in rig.raw_feed()), "the game")


def test_bad_messages_become_rejects_and_any_codec_is_read(rig, cli, events):
    worker = rig.worker().says("active")
    tie = json.dumps(MINIMAL | {"away_score": 65}).encode()
    huge = json.dumps(MINIMAL | {"city": "x" * 3_000_000}).encode()
    bad = [b"\xff\xfe", b"", b"[" * 100_000, events[0] + events[1], tie, huge]
    rig.produce(bad)
    for number, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        producer = KafkaProducer(bootstrap_servers=rig.address, compression_type=codec)
        producer.send(rig.log.games.name, key=b"a tombstone").get()
        producer.send(rig.log.games.name, events[number] + b" " * 1000).get()
        producer.close()
    rig.assert_equal_to(clean := rig.clean_run(events[:4]))
    assert tables(rig.open()) == tables(clean)

    status = cli.json("status", "--store", worker.store)
    assert (status["rejects"], status["lag"], status["kafka"]["workers"]) == (len(bad) + 4, 0, 1)
    assert status["last_event_at"]
    causes = " ".join(reject["cause"] for reject in status["recent_rejects"])
    assert "tie" in causes
    assert "the limit is 1,000,000" in causes


def test_a_worker_stops_cleanly_resumes_and_rebuilds_without_publishing_again(rig, events):
    for store, stop in [("worker", 100), ("worker", 200), ("empty", 300)]:
        worker = rig.worker(store).says("active")
        rig.produce(events[stop - 100 : stop])
        rig.assert_equal_to(rig.clean_run(events[:stop]), store)
        worker.stop()
    assert [record["seq"] for record in rig.raw_feed()] == list(range(1, 301))
    assert rig.open().status().kafka.workers == 0
    assert list(rig.folder.glob("*-data")) == []


def test_leagues_spread_over_workers_and_one_store_takes_one_worker(rig):
    workers = [rig.worker(store, "--also", "women") for store in ("one", "two")]
    for worker in workers:
        worker.says("standing by")
    rig.worker("one", "--also", "women").says("give a standby its own --store")
    for league in ("men", "women"):
        rig.open(league=league).send(MINIMAL)
        with rig.open(league=league).subscribe() as records:
            assert next(records).league == league
    held = [
        [rig.open(store, league, kafka="").status().games for league in ("men", "women")]
        for store in ("one", "two")
    ]
    assert sorted(held) == [[0, 1], [1, 0]]


def test_a_fetch_that_does_not_follow_on_from_the_store_is_not_taken(rig, events):
    job = RatingJob(rig.log, Processor(Store(None, "men")), [])
    job._opened = True
    assert job.take(Fetch(job.source, 0, [(1, events[0]), (3, events[1])]))
    assert not job.take(Fetch(job.source, 4, [(5, events[3])]))
    assert job.take(Fetch(job.source, 1, [(3, events[1]), (4, events[2])]))
    assert job.store.progress().games == 3


def test_the_embedded_worker_rates_what_reaches_the_log(league, events):
    league.send(events[0])
    stop, store = threading.Event(), Store(league.path, "men")
    worker = threading.Thread(target=league.run_rating_worker, args=[stop])
    worker.start()
    try:
        SqliteLog(store).append(events[1:3])
        until(lambda: store.progress().games == 3, "the worker")
    finally:
        stop.set()
        worker.join()
