"""Follows a feed topic on a thread, for callers that must not block."""

import contextlib
import queue
import threading

from buzzer.events.errors import UnreachableError
from buzzer.events.log import Entry
from buzzer.streams.kafka.feeds import FeedTopic
from buzzer.streams.kafka.log import KafkaLog


class Subscriber:
    def __init__(self, log: KafkaLog, topic: FeedTopic, after: int | None) -> None:
        """Starts after a seq, or with None at the topic's end. It owns `log`, and closes it."""
        self._log, self._topic = log, topic
        self._arrived: queue.Queue[list[Entry] | Exception] = queue.Queue(maxsize=2)
        self._stop = threading.Event()
        try:
            log.check()
            if after is None:
                after = topic.tail(log.identity()) if log.identity() and topic.id() else 0
        except BaseException:
            log.close()
            raise
        self.after = after
        self._thread = threading.Thread(target=self._run, name="buzzer-subscriber", daemon=True)
        self._thread.start()

    def poll(self) -> list[bytes]:
        """The records that have arrived, as JSON."""
        try:
            arrived = self._arrived.get_nowait()
        except queue.Empty:
            return []
        if isinstance(arrived, Exception):
            self._arrived.put(arrived)
            raise arrived
        return [line for _, line in arrived]

    def close(self) -> None:
        self._stop.set()

    def _run(self) -> None:
        try:
            while not self._log.identity() and not self._stop.wait(0.2):
                with contextlib.suppress(UnreachableError):
                    self._log.check()
            for records in self._topic.follow(self.after, self._log.identity(), self._stop):
                self._hand_over(records)
        except Exception as error:  # raised again by `poll`
            self._hand_over(error)
        finally:
            self._log.close()

    def _hand_over(self, item: list[Entry] | Exception) -> None:
        while not self._stop.is_set():
            with contextlib.suppress(queue.Full):
                return self._arrived.put(item, timeout=0.1)
