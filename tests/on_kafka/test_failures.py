"""Whatever fails, ratings equal a clean run and the feed has no gap."""

import contextlib
import time

import pytest
from kafka import KafkaProducer, TopicPartition

import buzzer
from buzzer.events.batches import batch_payloads
from tests.on_kafka import drills
from tests.on_kafka.rig import Rig, tables, until


def test_a_killed_worker_loses_and_doubles_nothing(rig, events):
    drills.kill_the_worker(rig, events, kills=3)


def test_a_standby_takes_over_from_a_frozen_worker_that_then_wakes(rig, events):
    drills.freeze_the_worker(rig, events)


def test_a_worker_and_a_subscriber_wait_out_a_broker_restart(own_cluster, tmp_path, events):
    cluster = own_cluster()
    with Rig(cluster.address, tmp_path) as rig, rig.open().subscribe() as subscription:
        _, log = drills.lose_the_leader(rig, cluster, events)
        assert [next(subscription).seq for _ in events] == list(range(1, len(events) + 1))
        assert 1 <= log.count("Waiting for it") == log.count("Kafka is back") <= 3

        league = rig.open()
        league.ratings()
        worker = rig.worker().says("active")
        cluster.kill()
        start = time.monotonic()
        with pytest.raises(buzzer.UnreachableError, match=cluster.address):
            league.add_game("Alder", "Birch", 70, 60)
        assert time.monotonic() - start < 10
        worker.stop()


def test_an_aborted_transaction_is_never_rated(rig, events):
    rig.worker().says("active")
    producer = KafkaProducer(bootstrap_servers=rig.address, transactional_id=rig.log.games.name)
    with contextlib.closing(producer):
        producer.init_transactions()
        for games, end in [
            (events[:10], producer.commit_transaction),
            (events[500:510], producer.abort_transaction),
            (events[10:20], producer.commit_transaction),
            (events[600:610], producer.abort_transaction),
        ]:
            producer.begin_transaction()
            for game in games:
                producer.send(rig.log.games.name, game)
            producer.flush()
            end()
    clean = rig.clean_run(events[:20])
    rig.assert_equal_to(clean)
    client = rig.open()
    assert tables(client) == tables(clean)
    assert client.status().lag == 0
    until(lambda: client.status().kafka.worker_lag == 0, "no lag")


def test_an_import_killed_before_its_marker_never_counts_and_can_be_run_again(rig, generated):
    rig.worker().says("active")
    rig.produce(batch_payloads([generated.games])[:-1])
    assert rig.open().games() == []
    assert rig.open().status().open_batches == 1

    rig.open().ingest([generated.games])
    clean = rig.open("clean", kafka="")
    clean.ingest([generated.games])
    rig.assert_equal_to(clean)


def test_a_deleted_feed_topic_is_published_again(rig, events):
    rig.worker().says("active")
    rig.produce(events[:50])
    rig.assert_equal_to(clean := rig.clean_run(events[:50]))
    rig.recreate(rig.log.ratings)
    rig.assert_equal_to(clean)


def test_a_recreated_topic_is_refused_with_the_way_out(rig, cli, events):
    worker = rig.worker().says("active")
    rig.produce(events[:20])
    rig.assert_equal_to(clean := rig.clean_run(events[:20]))
    rig.recreate(rig.log.games)
    rig.produce(events[100:200])

    assert worker.wait(60) == 1
    for message in (worker.log(), cli.error("ratings", "--store", worker.store)):
        assert "use a new --store" in message
        assert "Traceback" not in message
    assert tables(rig.open("worker", kafka="")) == tables(clean)
    # The old feed must not pass for the new log's.
    rig.worker("new").says("If it holds the old one, delete it")


def test_a_trimmed_topic_is_refused_with_the_way_out(rig, cli, events):
    rig.open().send(*events[:20])
    rig.admin(lambda admin: admin.delete_records({TopicPartition(rig.log.games.name, 0): 5}))
    assert rig.worker().says("its first 5 messages are gone").wait(30) == 1
    assert "buzzer import games.csv" in cli.error("ratings")
