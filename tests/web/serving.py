"""A real server on a free loopback port, and a plain client for its event streams."""

import json
import queue
import threading
import time
from contextlib import contextmanager

import httpx

from buzzer.web.server import Server
from buzzer.web.settings import Settings

TOKEN = "a-token-for-tests"
WRITER = {"authorization": f"Bearer {TOKEN}"}
API = "/api/leagues/men"
PATIENCE = 90
"""Seconds: enough for a first run to compile the kernels on a busy machine."""


def final(home, away, home_score=80, away_score=60, date="2025-03-20", **more):
    scores = {"home_score": home_score, "away_score": away_score}
    return {"type": "game_final", "date": date, "home": home, "away": away} | scores | more


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Client(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=url, timeout=PATIENCE, trust_env=False)
        self.url = url

    def json(self, path, **params):
        response = self.get(path, params=params or None)
        assert response.status_code == 200, response.text
        return response.json()

    def post_game(self, event, league=API):
        response = self.post(f"{league}/games", json=event, headers=WRITER)
        assert response.status_code == 200, response.text
        return response.json()

    def problems(self):
        response = self.get("/healthz")
        found = [problem for league in response.json()["leagues"] for problem in league["problems"]]
        assert response.status_code == (503 if found else 200)
        return " ".join(found)

    def metric(self, name):
        lines = self.get("/metrics").text.splitlines()
        return next(float(line.rpartition(" ")[2]) for line in lines if line.startswith(name))

    @contextmanager
    def events(self, path=f"{API}/feed", headers=None, **params):
        """The records of a stream, each checked against its event's id."""
        with self.stream("GET", path, params=params, headers=headers) as response:
            assert response.status_code == 200, response.read()
            assert response.headers["content-type"].startswith("text/event-stream")
            yield _records(response.iter_lines())


def _records(lines):
    fields, deadline = {}, time.monotonic() + PATIENCE
    for line in lines:
        assert time.monotonic() < deadline, "the stream stayed silent"
        if line:
            name, _, fields[name] = line.partition(": ")
            continue
        if "data" not in fields:
            continue
        record = json.loads(fields["data"])
        assert int(fields["id"]) == record["seq"]
        yield record
        fields = {}


@contextmanager
def serving(store, **settings):
    """In this process, on a thread."""
    ready = queue.Queue()
    server = Server(Settings(store, **{"port": 0, "token": TOKEN} | settings), ready.put)
    thread = threading.Thread(target=server.serve_forever, daemon=True)
    thread.start()
    try:
        with Client(ready.get(timeout=PATIENCE)) as client:
            client.site = server.site
            yield client
    finally:
        server.should_exit = True
        thread.join(PATIENCE)
        assert not thread.is_alive()


@contextmanager
def serve_command(cli, *args, port=0, env=None, command=("serve",)):
    """As a user starts it."""
    env = {"BUZZER_TOKEN": TOKEN} | (env or {})
    with cli.start(*command, "--port", port, *args, env=env) as process:
        try:
            said = next((line for line in process.stderr if "http://" in line), "")
            assert said, "the server did not start"
            with Client(said[said.index("http://") :].split()[0]) as client:
                client.process = process
                yield client
        finally:
            process.kill()
