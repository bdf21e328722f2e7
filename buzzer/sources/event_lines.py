"""JSON lines of events: a producer's finals, or a whole log as `log export` writes it."""

from collections.abc import Sequence

from buzzer.events.base import Event
from buzzer.events.catalog import parse
from buzzer.events.control import BatchCommitted, MessageRejected, ModelTracked, ModelUntracked
from buzzer.events.errors import InputError
from buzzer.events.games import GamesReported
from buzzer.events.reports import from_table
from buzzer.sources.documents import Document
from buzzer.sources.reading import Problem, Reading, Settings

_ONLY_IN_LOGS = (BatchCommitted, MessageRejected, ModelTracked, ModelUntracked)


def recognises(document: Document) -> bool:
    return bool(document.events)


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    for document in documents:
        good: list[tuple[bytes, Event]] = []
        for number, line in document.events:
            try:
                event = parse(line)
                if isinstance(event, GamesReported):
                    from_table(event)
                good.append((line, event))
            except InputError as error:
                reading.problems.append(Problem(document.name, number, str(error)))
        if any(isinstance(event, _ONLY_IN_LOGS) for _, event in good):
            reading.log += [line for line, _ in good]
            committed = {event.commits for _, event in good if isinstance(event, BatchCommitted)}
            if staged := sum(event.batch not in committed for _, event in good if event.batch):
                reading.warnings.append(
                    f"{document.name} may be cut off: {staged:,} of its events belong to an import"
                    " that never ends, and do not count"
                )
        else:
            reading.events += _first_deliveries([event for _, event in good])
    return reading


def _first_deliveries(events: Sequence[Event]) -> list[Event]:
    """Without their ids, since an import judges by content what is news."""
    seen: set[str | None] = set()
    kept = []
    for event in events:
        if event.id is None or event.id not in seen:
            seen.add(event.id)
            kept.append(event.model_copy(update={"id": None}) if event.id else event)
    return kept
