"""One league on a real broker, with workers as processes, and a clean run to compare with."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
import uuid
from unittest.mock import patch

import msgspec

import buzzer
from buzzer.events.catalog import stamped
from buzzer.streams.kafka.log import KafkaLog
from buzzer.streams.kafka.settings import Settings

MINIMAL = {
    "type": "game_final",
    "date": "2025-04-07",
    "home": "Florida",
    "away": "Houston",
    "home_score": 65,
    "away_score": 63,
    "neutral": True,
}
MODELS = ("elo", "elastic")
PATIENCE = 180  # A first run compiles the kernels.


def finals(generated):
    return [stamped(final) for final in generated.finals()]


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


def tables(league):
    return {model: league.ratings(model, all=True) for model in MODELS}


def without_position(record):
    """Repeats and transaction markers take up offsets in a topic, and so shift positions."""
    return {name: value for name, value in record.items() if name != "position"}


class Worker(subprocess.Popen):
    def __init__(self, rig, store, job, options):
        self.store, self.log_file = store, rig.folder / f"{uuid.uuid4().hex}.log"
        command = [sys.executable, "-m", "buzzer", "worker", job, "--store", store, *options]
        with self.log_file.open("w") as log:
            super().__init__(command, cwd=rig.folder, stderr=log)

    def log(self):
        return self.log_file.read_text()

    def says(self, text):
        until(lambda: text in self.log() or self.poll() is not None, repr(text))
        assert text in self.log(), self.log()
        return self

    def stop(self):
        self.terminate()
        assert self.wait(30) == 0, self.log()
        assert "Traceback" not in self.log(), self.log()


class Rig(contextlib.ExitStack):
    def __init__(self, address, folder, **env):
        super().__init__()
        self.address, self.folder = address, folder
        self.env = {
            "BUZZER_KAFKA": address,
            "BUZZER_KAFKA_PREFIX": f"test-{uuid.uuid4().hex[:8]}",
            "BUZZER_TRACK": ",".join(MODELS),
            **env,
        }
        self.log = KafkaLog(Settings.read(address, self.env), "men")
        self.callback(self.log.close)
        self.enter_context(patch.dict(os.environ, self.env))

    def open(self, store="client", league="men", **options):
        return self.enter_context(buzzer.open(self.folder / store, league, **options))

    def worker(self, store="worker", *options, job="ratings"):
        worker = Worker(self, self.folder / store, job, options)
        self.callback(worker.wait)
        self.callback(worker.kill)
        return worker

    def admin(self, question):
        return self.log.cluster.ask(question)

    def recreate(self, topic):
        old = topic.id()
        self.admin(lambda admin: admin.delete_topics([topic.name]))
        until(lambda: topic.id() != old, "the topic to go")
        topic.close()
        topic.create()

    def produce(self, payloads):
        """Like a careful producer, it sends again until the broker acknowledges."""
        while True:
            with contextlib.suppress(buzzer.UnreachableError):
                return self.log.append(payloads)

    @contextlib.contextmanager
    def under_load(self, payloads, step=2):
        """Trickles payloads in while the block runs, and sends the rest when it ends."""
        hurry = threading.Event()

        def trickle():
            at = 0
            while at < len(payloads) and not hurry.wait(0.05):
                self.produce(payloads[at : at + step])
                at += step
            self.produce(payloads[at:])

        producer = threading.Thread(target=trickle, daemon=True)
        producer.start()
        yield
        hurry.set()
        producer.join(PATIENCE)

    def raw_feed(self, topic=None):
        topic = topic or self.log.ratings
        return [json.loads(r.value) for fetch in topic.read(0, topic.end()) for r in fetch]

    def feed_moves(self):
        def end():
            with contextlib.suppress(buzzer.UnreachableError):
                return self.log.ratings.end() + 1
            return 0

        before = until(end, "the broker")
        until(lambda: end() > before, "the feed to move")

    def clean_run(self, payloads):
        """An embedded league that is sent each payload once."""
        league = self.open(uuid.uuid4().hex, kafka="")
        league.send(*payloads)
        return league

    def assert_equal_to(self, clean, store="worker"):
        """Waits for the feed. Repeats must be identical, and first appearances gapless."""
        expected = [json.loads(msgspec.json.encode(record)) for record in clean.feed()]
        self.log.check()
        until(lambda: self.log.ratings.tail(self.log.identity()) >= len(expected), "the feed")
        first = {}
        for record in (raw := self.raw_feed()):
            assert first.setdefault(record["seq"], record) == record
        assert list(first) == list(range(1, len(expected) + 1))
        assert list(map(without_position, first.values())) == list(map(without_position, expected))
        assert tables(self.open(store, kafka="")) == tables(clean)
        return f"{len(expected):,} records, {len(raw) - len(expected):,} repeats"
