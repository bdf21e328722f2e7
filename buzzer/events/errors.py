"""Every failure that Buzzer expects, under one root."""

from collections.abc import Sequence

PROBLEMS_SHOWN = 20


class BuzzerError(Exception):
    """A failure whose message is meant for the user, without a traceback."""


class InputError(BuzzerError, ValueError):
    """Input that cannot be used. `problems` names each place and cause."""

    def __init__(self, message: str, problems: Sequence[str] = ()) -> None:
        self.problems = list(problems)
        shown = self.problems[:PROBLEMS_SHOWN]
        if len(self.problems) > PROBLEMS_SHOWN:
            shown.append(f"... and {len(self.problems) - PROBLEMS_SHOWN:,} more")
        super().__init__("\n  ".join([message, *shown]))


class NotFoundError(InputError):
    """A team, game, model or other name that the league does not know."""


class LimitError(InputError):
    """Input past one of the stated limits."""


class StoreError(BuzzerError):
    """The store cannot be read or written."""


class SourceError(BuzzerError):
    """An outside service failed, or sent what cannot be read."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        """Of the HTTP response, if there was one."""
        self.retry_after = retry_after
        """Seconds for which the service asked to be left alone."""


class BrokerError(BuzzerError):
    """Kafka refuses us, or a topic is unfit for use. Waiting will not help."""


class UnreachableError(BrokerError):
    """Kafka does not answer. Commands give up; workers and subscribers wait."""
