import pytest

import buzzer
from tests.services.responses import at
from tests.services.standin import StandIn


@pytest.fixture(autouse=True)
def service(monkeypatch):
    """Every service's address points at this stand-in, in every test and child process."""
    server = StandIn()
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()


@pytest.fixture
def poll(league):
    """Polls one source once, by default at 23:00 on the invented today."""

    def once(source="espn", now=None, **options):
        (found,) = league.follow([source], once=True, clock=lambda: now or at(), **options)
        return found

    return once


@pytest.fixture
def other(tmp_path):
    """A second empty league, to compare with."""
    with buzzer.open(tmp_path / "other") as opened:
        yield opened
