"""Moves an embedded log onto Kafka."""

from collections.abc import Callable, Iterator

from buzzer.events.catalog import parse, stamped
from buzzer.events.control import ModelTracked, ModelUntracked
from buzzer.events.errors import BrokerError, InputError
from buzzer.events.log import SqliteLog
from buzzer.snapshots.store import Store
from buzzer.streams.kafka.log import KafkaLog


def move(store: Store, log: KafkaLog, on_position: Callable[[int], None]) -> int:
    """Copy the store's log to the topic and make the store follow it. Gives the events copied.

    The write lock is held throughout, so no event is left behind. If this is cut short the store
    stays embedded, and a second run carries on after what the topic already has.
    """
    own = SqliteLog(store)
    with store.transaction():
        if store.follows():
            log.bind(store)
            return 0
        if not own.end():
            raise InputError(f"{store.path} has no events to move")
        log.create()
        log.check()
        copied, preset = _already_there(own, log)
        if not copied and preset:
            log.append([stamped(ModelUntracked(model=model)) for model in sorted(preset)])
        for entries in own.read(copied):
            log.append([payload for _, payload in entries])
            on_position(entries[-1][0])
        # With anything else in the topic the positions differ, and the tables are made again.
        if log.end() != own.end():
            store.clear_derived()
        store.follow(log.identity())
    return own.end() - copied


def _already_there(own: SqliteLog, log: KafkaLog) -> tuple[int, set[str]]:
    """How far an earlier run came, and the models that a worker opened the empty topic with."""
    ours: Iterator[tuple[int, bytes]] = (entry for entries in own.read(0) for entry in entries)
    copied, preset, expected = 0, set(), next(ours, None)
    for entries in log.read(0):
        for _, payload in entries:
            if expected and payload == expected[1]:
                copied, expected = expected[0], next(ours, None)
            elif not copied:
                preset.add(_model_named(payload, log))
    return copied, preset


def _model_named(payload: bytes, log: KafkaLog) -> str:
    try:
        event = parse(payload)
    except InputError:
        event = None
    if not isinstance(event, ModelTracked | ModelUntracked):
        raise BrokerError(
            f"The topic {log.games.name} already holds another log. To add this store's events to"
            " it, run `buzzer log export FILE`, then `buzzer import FILE --kafka HOST:PORT` with a"
            " new --store"
        )
    return event.model
