"""What the poller asks of a service."""

import datetime as dt
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ClassVar

from buzzer.events.errors import SourceError
from buzzer.events.history import History
from buzzer.sources.reading import Reading
from buzzer.sources.services.http import Client
from buzzer.sources.services.settings import ServiceSettings

MOST_FAILURES = 3
"""After this many failed requests the service is taken to be down until the next poll."""


@dataclass
class Errand:
    """One poll of one service: what is wanted, and what went wrong."""

    days: list[dt.date]
    """Eastern game days, the most urgent first."""
    now: dt.datetime
    history: History
    """A copy of the league's."""
    on_progress: Callable[[str, float, float | None], None] = lambda *_: None
    errors: list[SourceError] = field(default_factory=list)
    missed: set[dt.date] = field(default_factory=set)
    """Days that must be read again."""

    @property
    def given_up(self) -> bool:
        return len(self.errors) >= MOST_FAILURES or any(e.retry_after for e in self.errors)

    @contextmanager
    def attempt(self, *days: dt.date) -> Iterator[None]:
        """A failure inside is noted against these days, and the poll goes on."""
        try:
            yield
        except SourceError as error:
            self.errors.append(error)
            self.missed.update(days)


class Source:
    """A service to poll. To add one, subclass this and list it in `SOURCES`."""

    name: ClassVar[str]
    rest: ClassVar[float] = 0
    """The least seconds between successful polls."""
    by_day: ClassVar[bool] = True
    """Whether past days can be read, and so can be missed."""
    client: Client

    def __init__(self, settings: ServiceSettings, stop: threading.Event) -> None:
        """Raises an InputError if the settings do not suit the service. Sends no request."""
        raise NotImplementedError

    def poll(self, errand: Errand) -> Reading:
        """Everything that the service says of the errand's days, whether or not it is news."""
        raise NotImplementedError
