"""Consumers and pollers that run beside the server, each on a thread and a League of its own."""

import logging
import threading
from collections.abc import Callable

from buzzer.api import BuzzerError, League

RETRY_SECONDS = 2
_STOP_SECONDS = 5

log = logging.getLogger(__name__)


Step = Callable[[League, "Worker"], object]


class Worker:
    """Repeats a step. An expected failure is reported and tried again; any other stops the worker,
    so that nothing is skipped. Either way the health check fails."""

    def __init__(self, name: str, league: League, step: Step, pause_seconds: float) -> None:
        self.name = name
        self.problem: str | None = None
        self.stop = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(league, step, pause_seconds), name=name, daemon=True
        )
        self._thread.start()

    def works(self, *_: object) -> None:
        """For a step that runs until `stop` is set to say that it is past any failure."""
        self.problem = None

    def _run(self, league: League, step: Step, pause: float) -> None:
        with league:
            while not self.stop.is_set():
                try:
                    step(league, self)
                    self.works()
                except BuzzerError as error:
                    if (problem := f"the {self.name} is failing: {error}") != self.problem:
                        log.error("%s: %s", league.name, problem)
                    self.problem = problem
                except Exception:
                    log.exception("%s: the %s has stopped", league.name, self.name)
                    self.problem = f"the {self.name} has stopped: see the server's log"
                    return
                self.stop.wait(max(pause, RETRY_SECONDS) if self.problem else pause)

    def close(self) -> None:
        """Every step is a transaction, so one that is still running can be left behind."""
        self.stop.set()
        self._thread.join(_STOP_SECONDS)
