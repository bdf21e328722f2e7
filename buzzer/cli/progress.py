"""A progress bar on a terminal's stderr. It gives way to any output."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from buzzer.api.core import OnProgress

_showing = ExitStack()
_bars: dict[str, Any] = {}


def clear_progress() -> None:
    _showing.close()
    _bars.clear()


def _show(work: str, done: float, total: float | None) -> None:
    if not sys.stderr.isatty():
        return
    if work not in _bars:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        clear_progress()
        bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        _bars[work] = _showing.enter_context(bar), bar.add_task(escape(work), total=total)
    bar, task = _bars[work]
    bar.update(task, completed=done, total=total)
    if total is not None and done >= total:
        clear_progress()


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    try:
        yield _show
    finally:
        clear_progress()
