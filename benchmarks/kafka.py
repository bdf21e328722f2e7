"""The rating worker beside Quix Streams and plain faust: one broker, the same games.

    python -m benchmarks.kafka [catch-up] [latency] [memory]

Quix Streams needs an environment of its own: name its interpreter in BUZZER_QUIX_PYTHON. Every
processor rates single events with elo and elastic, keeps its state durable, and publishes one
acknowledged record a game. The same confluent-kafka clients feed and time them all.
"""

import contextlib
import csv
import datetime as dt
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections import defaultdict
from pathlib import Path

import numpy as np
from confluent_kafka import Consumer, Producer, TopicPartition

from benchmarks.measure import data_folder, report
from buzzer.streams.kafka.cluster import Cluster
from buzzer.streams.kafka.settings import Settings
from buzzer.streams.kafka.topic import Topic
from tests.broker import running_broker

PEERS = Path(__file__).parent / "stream_peers"
TEXT_COLUMNS = {"date", "stage", "home", "away", "city", "home_conference", "away_conference"}
ROUNDS = 4
"""The processors take turns, so that a slow spell of the machine falls on all of them."""
COMMITS_A_ROUND = 3
LIVE_GAMES, LIVE_RATE = 1000, 20


def games(passes=1):
    """men.csv as single events, each pass sixteen years after the one before."""
    with (data_folder() / "history/men.csv").open(encoding="utf-8") as file:
        rows = [
            {
                name: text if name in TEXT_COLUMNS else json.loads(text)
                for name, text in row.items()
                if text
            }
            for row in csv.DictReader(file)
        ]
    for number in range(passes):
        for row in rows:
            date = dt.date.fromisoformat(row["date"]) + dt.timedelta(days=5844 * number)
            moved = {"date": str(date), "season": row["season"] + 16 * number}
            yield json.dumps({"type": "game_final", **row, **moved}, separators=",:").encode()


class Run:
    """A processor on fresh topics."""

    def __init__(self, address, system, commit_every=1):
        self.address, self.system, self.commit_every = address, system, commit_every
        self.prefix = f"bench-{uuid.uuid4().hex[:8]}"
        self.games, self.feed = (f"{self.prefix}.men.{name}" for name in ("games", "ratings"))
        self.client = {"bootstrap.servers": address, "socket.nagle.disable": True, "log_level": 2}

    def __enter__(self):
        self.cleanup = contextlib.ExitStack()
        folder = self.cleanup.enter_context(tempfile.TemporaryDirectory())
        self.cluster = self.cleanup.enter_context(
            contextlib.closing(Cluster(Settings.read(self.address)))
        )
        self.cleanup.callback(self.delete_topics)
        for name in (self.games, self.feed):
            Topic(self.cluster, name).create()
        peer = [self.address, self.prefix, folder]
        if self.system == "buzzer":
            command = [sys.executable, "-m", "buzzer", "worker", "ratings"]
            command += ["--kafka", self.address, "--store", folder]
        elif self.system == "quix":
            python = os.environ["BUZZER_QUIX_PYTHON"]
            command = [python, PEERS / "on_quix.py", *peer, str(self.commit_every)]
        else:
            command = [sys.executable, PEERS / "on_faust_tables.py", *peer]
        settings = {"BUZZER_KAFKA_PREFIX": self.prefix, "BUZZER_TRACK": "elo,elastic"}
        self.process = subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.PIPE)
        self.cleanup.callback(self.process.communicate)
        self.cleanup.callback(self.process.kill)
        reader = {"group.id": "timer", "enable.auto.commit": False, "fetch.wait.max.ms": 100}
        self.reader = Consumer(self.client | reader)
        self.cleanup.callback(self.reader.close)
        self.producer = Producer(self.client | {"linger.ms": 0, "enable.idempotence": True})
        while self.system == "buzzer" and not Topic(self.cluster, self.games).end():
            time.sleep(0.1)  # It starts the log with the tracked models.
        return self

    def __exit__(self, *_):
        self.cleanup.close()

    def delete_topics(self):
        names = self.cluster.ask(lambda admin: admin.list_topics())
        self.cluster.ask(lambda admin: admin.delete_topics([n for n in names if self.prefix in n]))

    def load(self, events):
        """Produce in a transaction, and give the call that releases them all at once."""
        producer = Producer(
            self.client | {"transactional.id": self.prefix, "queue.buffering.max.messages": 0}
        )
        producer.init_transactions()
        producer.begin_transaction()
        for event in events:
            producer.produce(self.games, event, key=b"men")
        producer.flush()
        return producer.commit_transaction

    def feed_end(self):
        return self.reader.get_watermark_offsets(TopicPartition(self.feed, 0))[1]

    def wait_for(self, end):
        while self.feed_end() < end:
            if self.process.poll() is not None:
                sys.exit(f"{self.system} stopped:\n{self.process.stderr.read().decode()}")
            time.sleep(0.02)

    def rate(self, events):
        """Seconds from releasing a backlog to its last record being visible to subscribers."""
        release = self.load(events)
        time.sleep(1)
        end = self.feed_end() + len(events)
        start = time.perf_counter()
        release()
        self.wait_for(end)
        return time.perf_counter() - start

    def last_elo(self):
        self.reader.assign([TopicPartition(self.feed, 0, self.feed_end() - 2)])
        changes = json.loads(self.reader.consume(2, timeout=2)[-1].value())["changes"]
        return {c["team"]: round(c["after"], 1) for c in changes if c["model"] == "elo"}

    def megabytes(self, field):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024


def catch_up(address):
    """Timed on running processors, after one commit's worth of games has warmed each up."""
    commits = 1 + ROUNDS * COMMITS_A_ROUND
    with contextlib.ExitStack() as running:
        runs, seconds, speeds = {}, defaultdict(float), {}
        for system, passes in (("buzzer", 4), ("quix", 4), ("faust tables", 1)):
            events = list(games(passes))
            step = len(events) // commits
            run = running.enter_context(Run(address, system, commit_every=step))
            run.rate(events[:step])
            runs[system] = run, events[step:], step * COMMITS_A_ROUND
        for turn in range(ROUNDS):
            for system, (run, events, size) in runs.items():
                seconds[system] += run.rate(events[turn * size : (turn + 1) * size])
        for system, (run, _, size) in runs.items():
            speeds[system] = ROUNDS * size / seconds[system]
            report(f"catch-up, {system}", f"{speeds[system]:,.0f} games/s, ends {run.last_elo()}")
    for peer, target in (("quix", 2), ("faust tables", 10)):
        ratio = speeds["buzzer"] / speeds[peer]
        report(f"catch-up, at least {target}x {peer}", f"{ratio:.1f}x", ratio >= target)


def live_delays(run, events):
    sent, seen = [], []

    def subscribe():
        while len(seen) < len(events):
            if run.reader.poll(1):
                seen.append(time.perf_counter())

    subscriber = threading.Thread(target=subscribe, daemon=True)
    subscriber.start()
    start = time.perf_counter()
    for number, event in enumerate(events):
        time.sleep(max(0, start + number / LIVE_RATE - time.perf_counter()))
        sent.append(time.perf_counter())
        run.producer.produce(run.games, event, key=b"men")
        run.producer.poll(0)
    subscriber.join()
    delays = 1000 * (np.array(seen) - sent)
    assert delays.min() > 0, "a record was matched with the wrong game"
    return delays


def latency(address):
    """Buzzer holds fifteen seasons first. Quix, committing every game, starts nearly empty."""
    events, size = list(games()), LIVE_GAMES // ROUNDS
    past, live = events[: -LIVE_GAMES - size], events[-LIVE_GAMES - size :]
    delays, p99 = defaultdict(list), {}
    with Run(address, "buzzer") as ours, Run(address, "quix") as theirs:
        for run, history in ((ours, past), (theirs, past[-200:])):
            run.rate(history)
            end = 0
            while end < (end := run.feed_end()):  # Transaction markers have offsets too.
                time.sleep(2)
            run.reader.assign([TopicPartition(run.feed, 0, end)])
        for start in range(0, len(live), size):
            for run in (ours, theirs):
                delays[run.system].append(live_delays(run, live[start : start + size]))
    for system, (_warm_up, *rounds) in delays.items():
        median, p99[system] = np.percentile(rounds, [50, 99])
        report(f"latency, {system}", f"median {median:.1f} ms, p99 {p99[system]:.1f} ms")
    ratio = p99["buzzer"] / p99["quix"]
    report("latency, p99 at most half of quix's", f"{ratio:.2f} of it", ratio <= 0.5)
    report("latency, p99 under 25 ms", f"{p99['buzzer']:.1f} ms", p99["buzzer"] < 25)


def memory(address):
    """Fifteen seasons, then the same games again and again, as a polling source repeats them."""
    events = list(games())
    with Run(address, "buzzer") as run:
        run.rate(events)
        first = run.megabytes("VmHWM")
        report("memory, fifteen seasons, under 500 MB", f"peak {first:.0f} MB", first < 500)
        last = json.loads(events[-1])
        for number in range(1, 1_000_000 // len(events) + 2):
            # Repeats give no records, so a new game at the end shows that they have been read.
            date = dt.date.fromisoformat(last["date"]) + dt.timedelta(days=2 * number)
            end = run.feed_end() + 1
            run.load([*events, json.dumps(last | {"date": str(date)}).encode()])()
            run.wait_for(end)
            peak = run.megabytes("VmHWM")
        events_read = (number + 1) * len(events)
        report(f"memory, flat over {events_read:,} events", f"{peak:.0f} MB", peak < 1.1 * first)


def main():
    subjects = {"catch-up": catch_up, "latency": latency, "memory": memory}
    with running_broker() as address:
        for name in sys.argv[1:] or subjects:
            subjects[name](address)


if __name__ == "__main__":
    main()
