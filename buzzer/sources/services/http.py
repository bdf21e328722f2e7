"""Requests that always end: in a whole, readable body, or in an error that says why not."""

import datetime as dt
import threading
import time
from collections.abc import Callable, Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec
import tenacity

from buzzer.events.errors import SourceError
from buzzer.sources.services.settings import ServiceSettings
from buzzer.version import VERSION

MAX_JSON_BYTES = 32_000_000
MAX_FILE_BYTES = 128_000_000
LONGEST_WAIT = 30
"""Seconds. A longer Retry-After is not slept through, but passed on in the error."""
LONGEST_HOLD = 86_400
TIMEOUTS_PER_JSON, TIMEOUTS_PER_FILE = 4, 40
"""A body that only trickles in is given up after this many time-outs."""

Body = TypeVar("Body")


class PassingError(SourceError):
    """A failure that another try may not meet."""


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Client:
    """For one service. Safe to share between threads."""

    def __init__(
        self,
        base_url: str,
        settings: ServiceSettings,
        stop: threading.Event | None = None,
        *,
        key: str | None = None,
    ) -> None:
        """A service with a key has a quota, so its 429 is final."""
        self._base_url = base_url.rstrip("/")
        self._settings = settings
        self._stop = stop or threading.Event()
        self._metered = key is not None
        contact = f" (+{settings.contact_url})" if settings.contact_url else ""
        headers = {"User-Agent": f"buzzer/{VERSION}{contact}"}
        self._http = httpx.Client(
            headers=headers | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=settings.http_timeout,
            follow_redirects=True,
            max_redirects=5,
        )

    def close(self) -> None:
        self._http.close()

    def json(self, path: str, shape: type[Body], **query: Any) -> Body:
        def decode(reply: Reply) -> Body:
            try:
                return msgspec.json.decode(reply.body, type=shape, strict=False)
            except msgspec.ValidationError as error:
                raise SourceError(f"the format has changed: {error}") from None
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                raise PassingError(f"the response is cut off or is not JSON ({error})") from None

        return self._get(path, query, {}, decode, MAX_JSON_BYTES, TIMEOUTS_PER_JSON)

    def file(self, path: str, headers: Mapping[str, str], take: Callable[[Reply], Body]) -> Body:
        """`take` may raise a PassingError to have the file sent again."""
        return self._get(path, {}, headers, take, MAX_FILE_BYTES, TIMEOUTS_PER_FILE)

    def _get(
        self,
        path: str,
        query: Mapping[str, Any],
        headers: Mapping[str, str],
        take: Callable[[Reply], Body],
        most_bytes: int,
        timeouts: int,
    ) -> Body:
        backoff = tenacity.wait_exponential(self._settings.http_backoff, LONGEST_WAIT)

        def wait(state: Any) -> float:
            return float(max(backoff(state), state.outcome.exception().retry_after))

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, PassingError) and error.retry_after <= LONGEST_WAIT
            ),
            stop=tenacity.stop_after_attempt(self._settings.http_tries),
            wait=wait,
            sleep=tenacity.sleep_using_event(self._stop),
            reraise=True,
        )
        try:
            request = self._http.build_request(
                "GET", self._base_url + path, params=query, headers=headers
            )
        except httpx.InvalidURL as error:
            raise SourceError(f"the service's address cannot be used: {error}") from None
        try:
            return retrying(lambda: take(self._send(request, most_bytes, timeouts)))
        except SourceError as error:
            shown = request.url.copy_with(userinfo=b"")
            raise SourceError(f"{shown}: {error}", error.status, error.retry_after) from None

    def _send(self, request: httpx.Request, most_bytes: int, timeouts: int) -> Reply:
        deadline = time.monotonic() + timeouts * self._settings.http_timeout
        if self._stop.is_set():
            raise SourceError("stopped")
        try:
            response = self._http.send(request, stream=True)
            try:
                self._check(response)
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > most_bytes:
                        raise SourceError(f"larger than the limit of {most_bytes // 10**6} MB")
                    if time.monotonic() > deadline or self._stop.is_set():
                        raise PassingError("timed out")
            finally:
                response.close()
        except httpx.TimeoutException:
            raise PassingError("timed out") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise PassingError(str(error) or type(error).__name__) from None
        return Reply(response.status_code, response.headers, bytes(body))

    def _check(self, response: httpx.Response) -> None:
        status = response.status_code
        if status in (200, 304):
            return
        answer = f"answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
        wait = _seconds(response.headers.get("Retry-After", ""))
        if status == 429 and self._metered:
            raise SourceError(f"{answer}: the key's quota is spent", status, wait or LONGEST_HOLD)
        passing = status in (408, 429) or status >= 500
        raise (PassingError if passing else SourceError)(answer, status, wait)


def _seconds(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    try:
        if retry_after.replace(".", "", 1).isdigit():
            wait = float(retry_after)
        else:
            moment = parsedate_to_datetime(retry_after)
            wait = moment.replace(tzinfo=moment.tzinfo or dt.UTC).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0
    return min(max(wait, 0), LONGEST_HOLD)
