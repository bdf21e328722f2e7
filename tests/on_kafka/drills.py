"""Failures under load. The tests run them small, and the soak script runs them large."""

import random
import signal
import subprocess
import sys
import time

import polars

from tests.on_kafka.rig import until


def kill_the_worker(rig, payloads, kills, seed=0):
    """Most kills come just after the feed has moved; every fifth at any point of start-up."""
    chance = random.Random(seed)
    worker = rig.worker().says("active")
    with rig.under_load(payloads, step=max(len(payloads) // (kills * 200), 1)):
        for kill in range(1, kills + 1):
            if kill % 5:
                rig.feed_moves()
            time.sleep(chance.uniform(0, 0.2 if kill % 5 else 3))
            assert worker.poll() is None, worker.log()
            worker.kill()
            worker.wait()
            worker = rig.worker()
    return rig.assert_equal_to(rig.clean_run(payloads))


def lose_the_leader(rig, cluster, payloads):
    """With one node, this is a restart of the broker."""
    worker = rig.worker().says("active")
    with rig.under_load(payloads, step=max(len(payloads) // 1000, 1)):
        for topic in (rig.log.games, rig.log.ratings)[: len(cluster.ports)]:
            rig.feed_moves()
            (described,) = rig.admin(lambda admin, name=topic.name: admin.describe_topics([name]))
            cluster.kill(described["partitions"][0]["leader_id"])
            if len(cluster.ports) > 1:
                time.sleep(1)  # Whatever was in flight has landed: more needs a new leader.
                rig.feed_moves()
            else:
                worker.says("Waiting for it")
            cluster.start()
    outcome = rig.assert_equal_to(rig.clean_run(payloads))
    worker.stop()
    return outcome, worker.log()


def freeze_the_worker(rig, payloads):
    first = rig.worker("first").says("active")
    rig.worker("standby").says("standing by")
    with rig.under_load(payloads, step=max(len(payloads) // 1000, 1)):
        rig.feed_moves()
        first.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        rig.feed_moves()
        first.send_signal(signal.SIGCONT)
        time.sleep(2)
    assert first.poll() is None, first.log()
    first.stop()
    clean = rig.clean_run(payloads)
    newest = clean.status().seq
    standby = rig.open("standby", kafka="")
    until(lambda: standby.status().seq >= newest, "the standby to catch up")
    return rig.assert_equal_to(clean, "standby")


def kill_the_importer(rig, generated):
    """The kill follows the import's first message, and so nearly always beats its marker."""
    games = rig.folder / "games.csv"
    polars.DataFrame(generated.games.columns).write_csv(games)
    rig.worker().says("active")
    command = [sys.executable, "-m", "buzzer", "import", games, "--store", rig.folder / "importer"]
    opened = rig.log.games.end()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as importer:
        while rig.log.games.end() == opened:
            assert importer.poll() is None
        importer.kill()
    counted = len(rig.open().games())
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    clean = rig.open("clean", kafka="")
    clean.import_files(games)
    assert counted in (0, len(clean.games()))
    return f"{counted:,} games counted before the rerun; {rig.assert_equal_to(clean)}"
