import datetime as dt
import threading
from contextlib import closing
from email.utils import format_datetime

import pytest

from buzzer import SourceError
from buzzer.sources.services import http
from buzzer.sources.services.settings import ServiceSettings


class Waits(threading.Event):
    """Notes each wait and does not sit through it."""

    def __init__(self):
        super().__init__()
        self.seconds = []

    def wait(self, timeout=None):
        self.seconds.append(timeout)


@pytest.fixture
def waits():
    return Waits()


@pytest.fixture
def get(service, waits):
    def get(**given):
        settings = ServiceSettings.of("men", {"http_backoff": 0.5} | given)
        with closing(http.Client(settings.espn_url, settings, waits)) as client:
            return client.json("/men/scoreboard", dict, dates="20260120")

    return get


@pytest.mark.parametrize("fault", [408, 429, 500, 503, "truncated", "garbled", "hang"])
def test_a_passing_fault_is_tried_again(service, get, fault):
    service.fail(fault, times=1)
    assert get(http_timeout=0.5)["events"] == []
    assert len(service.requests) == 2


def test_tries_are_bounded_and_draw_apart(service, get, waits):
    service.fail(500)
    with pytest.raises(SourceError, match=r"scoreboard\?dates=20260120: answered 500"):
        get()
    assert waits.seconds == [0.5, 1, 2]


@pytest.mark.parametrize("status", [400, 403, 404])
def test_a_refusal_is_not_tried_again(service, get, status):
    service.fail(status)
    with pytest.raises(SourceError, match=str(status)):
        get()
    assert len(service.requests) == 1


def test_retry_after_is_respected_as_seconds_or_a_date(service, get, waits):
    later = dt.datetime.now(dt.UTC) + dt.timedelta(seconds=25)
    for value in (7, format_datetime(later, usegmt=True), "soon"):
        service.fail((429, {"Retry-After": value}), times=1)
    get()
    assert waits.seconds == [7, pytest.approx(20, abs=5), 2]


def test_a_body_that_only_trickles_is_given_up(service, get):
    service.fail("trickle")
    with pytest.raises(SourceError, match="timed out"):
        get(http_timeout=0.1, http_tries=1)


def test_the_size_cap_counts_bytes_after_decompression(service, get):
    service.fail(b" " * (http.MAX_JSON_BYTES + 1))
    with pytest.raises(SourceError, match="larger than the limit of 32 MB"):
        get()
    assert len(service.requests) == 1


def test_a_loop_of_redirects_ends(service, get):
    service.fail((302, {"Location": f"{service.url}/espn/again"}))
    with pytest.raises(SourceError, match="redirects"):
        get(http_tries=1)


def test_the_user_agent_is_honest_and_a_password_stays_out_of_errors(service, get):
    service.fail(403)
    with pytest.raises(SourceError) as error:
        get(espn_url=service.url.replace("//", "//me:secret@"), contact_url="https://example.org")
    assert "secret" not in str(error.value)
    agent = service.requests[0][2]["User-Agent"]
    assert agent.startswith("buzzer/")
    assert agent.endswith(" (+https://example.org)")
