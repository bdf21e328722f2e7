"""A worker's place in its consumer group, and what the group says about the workers."""

import contextlib
import hashlib
import socket
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kafka import errors

from buzzer.events.errors import StoreError
from buzzer.streams.kafka.cluster import Cluster
from buzzer.streams.kafka.topic import Topic


class Member(NamedTuple):
    name: str
    """The same after a restart, which then needs no rebalance; different for a copied store."""
    pulse: Path
    """Touched every few seconds while the worker is in touch with Kafka."""


@contextlib.contextmanager
def member(job: str, stores: Sequence[Path]) -> Iterator[Member]:
    """Two members of one name would keep evicting each other, so the name is held under a lock."""
    files = [(str(path), path.stat().st_ino) for path in sorted(stores)]
    digest = hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    pulse = stores[0].with_name(f"{job}-{digest}.worker")
    # SQLite's lock works on every system, and ends with the process.
    with contextlib.closing(sqlite3.connect(pulse, timeout=2, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise StoreError(
                f"another {job} worker is using {pulse.parent}: give a standby its own --store"
            ) from None
        yield Member(f"{socket.gethostname()}-{digest}", pulse)


def progress(cluster: Cluster, job: str, topic: Topic) -> tuple[int, int]:
    """How many workers have joined for a topic, and the position they have published up to."""
    group = cluster.settings.group(job)

    def question(admin: Any) -> tuple[int, int]:
        try:
            described = admin.describe_groups([group])[group]
            offsets = admin.list_group_offsets(group)[group]
        except (errors.GroupIdNotFoundError, errors.CoordinatorNotAvailableError):
            return 0, 0
        workers = sum(
            topic.name in (joined["member_metadata"] or {}).get("topics", ())
            for joined in described["members"]
        )
        return workers, offsets[topic.partition].offset if topic.partition in offsets else 0

    return cluster.ask(question)
