import asyncio
import json
import time

import pytest

import buzzer
from buzzer.events.log import SqliteLog
from buzzer.snapshots.store import Store
from buzzer.streams.kafka.feeds import key_of
from tests.broker import free_port
from tests.on_kafka.rig import MINIMAL, tables, until


def publish(rig, seqs):
    """Feed records as crashing workers leave them."""
    rig.log.create()
    rig.log.check()
    producer = rig.log.cluster.producer()
    for seq in seqs:
        record = {"seq": seq, "league": "men", "kind": "game", "position": seq, "changes": []}
        key = key_of(rig.log.identity()) if seq else None
        producer.send(rig.log.ratings.name, json.dumps(record).encode(), key=key).get()
    producer.close()


def test_writes_go_to_the_topic_and_any_store_reads_them(rig, cli):
    cli("game", "add", "Alder", "Birch", 70, 60, "--date", "2025-01-04", "--neutral")
    other = rig.open()
    other.correct_game("Alder", "Birch", 60, 70)
    assert [(r["team"], r["rating"]) for r in cli.json("ratings", "-m", "elo")] == [
        ("Birch", 1532),
        ("Alder", 1468),
    ]
    assert other.verify().ok
    assert SqliteLog(Store(other.path, "men")).end() == 0
    status = other.status().kafka
    assert (status.workers, status.worker_lag) == (0, rig.log.games.end())


def test_a_write_reports_its_own_events_and_not_another_producers(rig, events, monkeypatch):
    league, others = rig.open(), iter(events[1:])
    league.send(events[0])
    append = league._topics.append

    def among_others(payloads):
        for payload in payloads:
            rig.produce([next(others), b"a reject"])
            end = append([payload])
        rig.produce([next(others)])
        return end

    monkeypatch.setattr(league._topics, "append", among_others)
    sent = league.send(MINIMAL, MINIMAL | {"home": "Duke", "away": "Auburn"})
    assert (sent.new, sent.warnings) == (2, [])
    assert [record.game.home for record in sent.records] == ["Florida", "Duke"]
    again = league.send(MINIMAL)
    assert (again.new, again.unchanged, again.records) == (0, 1, [])
    assert [record.cause for record in league.promote("elo", k=20).records] == ["models"]


def test_a_write_says_which_of_its_events_were_rejected(rig):
    sent = rig.open().send(
        *(MINIMAL | {"game_id": str(n), "home_score": 70 + n} for n in range(33))
    )
    assert (sent.new, sent.unchanged) == (32, 0)
    (warning,) = sent.warnings
    assert "rejected" in warning


def test_reading_creates_no_topic_and_no_store(rig):
    assert rig.open().games() == []
    assert rig.log.games.id() is None
    assert not (rig.folder / "client").exists()


def test_a_store_that_follows_a_topic_can_be_read_but_not_written_around_it(rig, events):
    rig.open().send(*events[:5])
    around = rig.open(kafka="")
    assert len(around.games()) == 5
    for attempt in (lambda: around.send(events[5]), around.rebuild, around.verify):
        with pytest.raises(buzzer.StoreError, match="--kafka"):
            attempt()
    assert len(rig.open().games()) == 5


@pytest.mark.parametrize("start", ["no topic", "cut short", "opened by a worker"])
def test_an_embedded_store_moves_onto_kafka(rig, events, start):
    embedded = rig.open(kafka="")
    embedded.send(*events[:100])
    before = tables(embedded), [record.changes for record in embedded.feed()]
    with pytest.raises(buzzer.StoreError, match="buzzer log move"):
        rig.open().ratings()
    if start == "cut short":
        rig.log.create()
        rig.produce(list(embedded.export_log())[:40])
    elif start == "opened by a worker":
        rig.open("other", track=["massey"]).send()

    assert rig.open().move_log() == (62 if start == "cut short" else 102)
    assert rig.open().move_log() == 0
    for league in (rig.open(), rig.open("fresh")):
        assert (tables(league), [record.changes for record in league.feed()]) == before
        assert league.status().models == ["elastic", "elo"]
    with pytest.raises(buzzer.StoreError, match="follows a Kafka topic"):
        embedded.send(events[100])


def test_a_store_does_not_move_onto_another_log(rig, events):
    rig.open("other").send(events[0])
    (embedded := rig.open(kafka="")).send(events[1])
    with pytest.raises(buzzer.BrokerError, match="already holds another log"):
        rig.open().move_log()
    assert embedded.send(events[2]).new == 1


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"num_partitions": 3}, "has 3 partitions"),
        ({}, "--add-config retention.ms=-1"),
        ({"configs": {"retention.ms": "-1", "retention.bytes": "9999"}}, "retention.bytes=-1"),
        ({"configs": {"retention.ms": "-1", "cleanup.policy": "compact"}}, "policy=delete"),
    ],
)
def test_a_topic_that_would_lose_games_or_their_order_is_refused(rig, events, options, advice):
    topics = {rig.log.games.name: {"num_partitions": 1} | options}
    rig.admin(lambda admin: admin.create_topics(topics, wait_for_metadata=True))
    with pytest.raises(buzzer.BrokerError, match=advice):
        rig.open().send(events[0])
    assert rig.log.games.end() == 0


def test_subscribers_resume_from_a_number_and_drop_repeats_and_strangers(rig, cli):
    publish(rig, [1, 2, 3, 2, 3, 4, 0, 1, 5, 6])
    with cli.start("feed", "--follow", "--after", 2) as follower:
        seqs = [json.loads(follower.stdout.readline())["seq"] for _ in range(4)]
        follower.kill()
    assert seqs == [3, 4, 5, 6]

    with rig.open().subscribe(None) as records:
        publish(rig, [5, 6, 7])
        assert asyncio.run(anext(records)).seq == 7


def test_a_subscriber_is_told_when_its_records_were_trimmed_away(rig):
    publish(rig, range(1, 6))
    rig.admin(lambda admin: admin.delete_records({rig.log.ratings.partition: 3}))
    with rig.open().subscribe(1) as records, pytest.raises(buzzer.BrokerError, match="after 3"):
        until(records.next_ready, "a record")


def test_an_unreachable_broker_fails_a_command_within_ten_seconds(cli):
    address, start = f"127.0.0.1:{free_port()}", time.monotonic()
    message = cli.error("game", "add", "Alder", "Birch", 70, 60, "--kafka", address)
    assert f"Cannot reach Kafka at {address}" in message
    assert time.monotonic() - start < 10
