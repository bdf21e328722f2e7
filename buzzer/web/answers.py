"""Finished response bodies, and the cache that keeps them until the store changes."""

import asyncio
import csv
import gzip
import hashlib
import io
from collections.abc import Awaitable, Callable, Hashable
from functools import cached_property
from typing import Any, Literal

import msgspec
from fastapi import Request, Response

from buzzer.api.exports import csv_rows
from buzzer.web.settings import CACHE_BYTES

Format = Literal["json", "csv"]

_WORTH_COMPRESSING = 1_000
_ENTRY_OVERHEAD = 2_000


class Answer:
    def __init__(self, body: bytes, media_type: str, status: int = 200) -> None:
        self.body, self.media_type, self.status = body, media_type, status
        self.etag = f'W/"{hashlib.sha256(body).hexdigest()[:24]}"'
        self.headers = {"etag": self.etag, "cache-control": "no-cache", "vary": "Accept-Encoding"}

    @cached_property
    def _compressed(self) -> bytes:
        return gzip.compress(self.body, 3)

    def to(self, request: Request) -> Response:
        if self.status == 200 and self.etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=self.headers)
        body, headers = self.body, self.headers
        if len(body) > _WORTH_COMPRESSING and "gzip" in request.headers.get("accept-encoding", ""):
            body, headers = self._compressed, headers | {"content-encoding": "gzip"}
        return Response(body, self.status, headers, self.media_type)


def data_answer(result: Any, form: Format = "json") -> Answer:
    if form == "json":
        return Answer(msgspec.json.encode(result), "application/json")
    text = io.StringIO()
    csv.writer(text).writerows(csv_rows(result if isinstance(result, list) else [result]))
    return Answer(text.getvalue().encode(), "text/csv")


class AnswerCache:
    """Requests for one key share one computation. The least recently used answers make room."""

    def __init__(self, revision: Callable[[], Hashable]) -> None:
        self._current_revision = revision
        self._revision: Hashable = None
        self._answers: dict[Hashable, Answer] = {}
        self._pending: dict[Hashable, asyncio.Future[Answer]] = {}
        self._bytes = 0

    async def get(self, key: Hashable, make: Callable[[], Awaitable[Answer]]) -> Answer:
        # The revision is read before the answer is made, so an answer is never older than it.
        if (revision := self._current_revision()) != self._revision:
            self._revision, self._answers, self._bytes = revision, {}, 0
        if answer := self._answers.pop(key, None):
            self._answers[key] = answer
            return answer
        if (revision, key) not in self._pending:
            self._pending[revision, key] = asyncio.ensure_future(self._fill(revision, key, make))
        return await asyncio.shield(self._pending[revision, key])

    async def _fill(
        self, revision: Hashable, key: Hashable, make: Callable[[], Awaitable[Answer]]
    ) -> Answer:
        try:
            answer = await make()
        finally:
            del self._pending[revision, key]
        if revision == self._revision:
            self._answers[key] = answer
            self._bytes += len(answer.body) + _ENTRY_OVERHEAD
            while self._bytes > CACHE_BYTES:
                oldest = self._answers.pop(next(iter(self._answers)))
                self._bytes -= len(oldest.body) + _ENTRY_OVERHEAD
        return answer
