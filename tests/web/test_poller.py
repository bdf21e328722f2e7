"""`serve --follow`, against a stand-in for ESPN."""

import pytest

import buzzer
from buzzer.api.dates import today
from tests.services import responses
from tests.services.standin import StandIn
from tests.web.serving import API, eventually, serve_command


@pytest.fixture(autouse=True)
def service(monkeypatch):
    server = StandIn()
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()


def test_one_command_polls_rates_and_serves(cli, service):
    service.games = [responses.Game(day=today(), hour=0)]
    with serve_command(cli, "--follow") as web:
        (game,) = eventually(lambda: web.json(f"{API}/games"))
        assert game["date"] == str(today())
        assert not web.problems()


def test_health_fails_and_pages_warn_while_the_source_does(played, serve, service):
    service.fail(404)
    web = serve(follow=True)
    assert "espn is stale" in eventually(lambda: web.problems())
    assert '<p class="notice">These ratings may be out of date' in web.get("/").text


def test_health_fails_once_the_poller_has_crashed(serve, monkeypatch):
    monkeypatch.setattr(buzzer.League, "follow", lambda *_, **__: 1 / 0)
    web = serve(follow=True)
    assert "the poller has stopped" in eventually(lambda: web.problems())
    assert web.metric('buzzer_worker_up{league="men",worker="poller"}') == 0


def test_a_league_that_cannot_be_followed_is_refused_at_the_start(cli):
    assert "women" in cli.error("serve", "--port", 0, "--follow", "--league", "juniors")
