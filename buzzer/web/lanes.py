"""Blocking work on a league, kept off the event loop and out of other work's way."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException

from buzzer.api import League

Result = TypeVar("Result")


def too_many(what: str, limit: int) -> HTTPException:
    message = f"too many {what} at once (the limit is {limit:,}); try again shortly"
    return HTTPException(429, message, {"retry-after": "1"})


class Lane:
    """One League, the thread that works on it, and a bounded queue. A League does one thing at a
    time, so each kind of work has its own: a long replay never delays a table or a write."""

    def __init__(self, league: League, work: str, limit: int) -> None:
        self._league, self._work, self._limit = league, work, limit
        self._thread = ThreadPoolExecutor(1, f"buzzer {work}")
        self._waiting = 0

    async def run(self, work: Callable[[League], Result]) -> Result:
        if self._waiting >= self._limit:
            raise too_many(self._work, self._limit)
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(work, self._league))
        finally:
            self._waiting -= 1

    def warm_up(self, work: Callable[[League], object]) -> None:
        """Load games and kernels ahead of the first request, which reports any failure itself."""
        self._thread.submit(work, self._league)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._league.close()
