import asyncio
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi import Response

import buzzer
from buzzer.web.guards import HostGuard
from buzzer.web.settings import MAX_WAITING_REPLAYS, Settings
from tests.web.serving import API, PATIENCE, eventually, final, serve_command


def test_the_command_serves_loopback_with_writes_off_and_stops_cleanly(cli, played):
    with serve_command(cli, env={"BUZZER_TOKEN": ""}) as web:
        assert web.base_url.host == "127.0.0.1"
        assert web.json(f"{API}/ratings") == cli.json("ratings")
        assert web.post(f"{API}/games", json=final("North", "South")).status_code == 403
        assert "already in use" in cli.error("serve", "--port", web.base_url.port)
        with web.events() as records:
            web.process.send_signal(signal.SIGINT)
            assert list(records) == []
        assert web.process.wait(PATIENCE) == 0
        assert "Traceback" not in web.process.stderr.read()


def test_only_known_host_names_are_answered(serve):
    web = serve(allowed_hosts=("Ratings.example",))
    known = ["localhost", "LOCALHOST:80", "[::1]:8000", "ratings.example:443"]
    unknown = ["other.example", "localhost.other.example", "localhost@other.example", "192.0.2.1"]
    for path in ("/", f"{API}/ratings", "/metrics", "/_static/base.css"):
        statuses = [web.get(path, headers={"host": host}).status_code for host in known + unknown]
        assert statuses == [200] * len(known) + [400] * len(unknown)


def test_off_loopback_numeric_addresses_are_answered_too(store):
    async def status(host):
        transport = httpx.ASGITransport(HostGuard(Response(), Settings(store, host="0.0.0.0")))
        async with httpx.AsyncClient(transport=transport) as client:
            return (await client.get("http://localhost/", headers={"host": host})).status_code

    assert [asyncio.run(status(host)) for host in ("192.0.2.1:80", "other.example")] == [200, 400]


def test_other_sites_may_read_only_when_allowed(still, serve):
    origin, allowed = {"origin": "https://pool.example"}, "access-control-allow-origin"
    assert allowed not in still.get(f"{API}/ratings", headers=origin).headers
    web = serve(allowed_origins=("https://pool.example",))
    assert web.get(f"{API}/ratings", headers=origin).headers[allowed] == origin["origin"]


def test_a_replay_of_too_many_games_is_refused(played, serve):
    web = serve(max_replay_games=100)
    assert web.get(f"{API}/replay").status_code == web.get("/men/lab").status_code == 413


def test_replays_queue_only_so_far_and_hold_up_nothing_else(web, teams, monkeypatch):
    release, replay = threading.Event(), buzzer.League.replay

    def slow_replay(*args, **options):
        release.wait(PATIENCE)
        return replay(*args, **options)

    monkeypatch.setattr(buzzer.League, "replay", slow_replay)
    with ThreadPoolExecutor(MAX_WAITING_REPLAYS + 1) as pool:
        asked = [
            pool.submit(web.get, f"{API}/replay?model=elo&set=k={10 + n}")
            for n in range(MAX_WAITING_REPLAYS + 1)
        ]
        eventually(lambda: any(future.done() for future in asked))
        web.post_game(final(*teams[:2]))
        assert web.get("/").status_code == 200
        release.set()
    statuses = sorted(future.result().status_code for future in asked)
    assert statuses == [200] * MAX_WAITING_REPLAYS + [429]


def test_health_fails_when_no_event_has_come_for_too_long(played, serve):
    assert not serve(stale_after_hours=1).problems()
    web = serve(stale_after_hours=0.1 / 3600)
    assert "stale" in eventually(lambda: web.problems())
    assert web.metric('buzzer_healthy{league="men"}') == 0


def test_metrics_count_games_and_requests_by_route(web, played, teams):
    web.post_game(final(*teams[:2]))
    for team in teams[:3]:
        web.get(f"{API}/teams/{team}")
    assert web.metric('buzzer_games{league="men"}') == len(played.games())
    assert web.metric('buzzer_feed_seq{league="men"}') == len(played.feed())
    assert web.metric('buzzer_http_requests_total{route="team",status="200"}') == 3


@pytest.mark.parametrize("path", ["/", f"{API}/ratings", "/nothing"])
def test_every_response_forbids_content_from_elsewhere(still, path):
    headers = still.get(path).headers
    assert headers["content-security-policy"].startswith("default-src 'self';")
    assert headers["x-content-type-options"] == "nosniff"


def test_the_demo_plays_to_a_champion_and_leaves_nothing_behind(cli, store, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    command = ("demo", "--serve", "--speed", 1000)
    with serve_command(cli, command=command, env={"TMPDIR": str(scratch)}) as web:
        news = next(line for line in web.process.stderr if "wins the title" in line)
        (bracket,) = web.json(f"{API}/brackets")
        assert (bracket["teams"], bracket["games_left"]) == (68, 0)
        assert news.startswith(bracket["champion"])
        assert "Champion" in web.get("/men/bracket").text
        web.process.terminate()
        assert web.process.wait(PATIENCE) == 0
    assert not store.exists()
    assert not list(scratch.iterdir())


def test_a_stray_copy_in_the_store_is_no_league_and_a_damaged_one_fails_alone(played, serve, store):
    for name in ("men copy.sqlite", "Old.sqlite", "women.sqlite"):
        (store / name).write_bytes(b"not a database" * 100)
    web = serve()
    assert web.json("/api/leagues") == ["men", "women"]
    assert web.json(f"{API}/ratings")
    assert web.get("/api/leagues/women/ratings").status_code == 503
    assert "women.sqlite" in web.problems()
