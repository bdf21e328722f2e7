"""The server: ratings beside Datasette, 1,000 subscribers, and the Lab. Needs wrk on PATH."""

import asyncio
import csv
import os
import re
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import sqlite_utils

import buzzer
from benchmarks.measure import data_folder, p99_ms, report

API = "/api/leagues/men"
TOKEN = "benchmark"
SUBSCRIBERS, STALLED = 1_000, 20
NIGHT = "2025-02-01"
"""A Saturday of 145 games, late enough that each one moves many teams."""
POSTS_A_SECOND = 5
LOAD_SECONDS = 4
NEVER_THE_SAME = """
n = 0
request = function() n = n + 1; return wrk.format(nil, wrk.path .. "?n=" .. n) end
"""


@contextmanager
def server(*command, ready):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [sys.executable, "-m", *map(str, command), "--port", str(port)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"BUZZER_TOKEN": TOKEN},
    )
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as web:
            while process.poll() is None:
                try:
                    web.get(ready).raise_for_status()
                    break
                except httpx.ConnectError:
                    time.sleep(0.1)
            else:
                sys.exit(f"{command[0]} did not start")
            yield web
    finally:
        process.terminate()
        process.wait()


def requests_a_second(web, path, *options):
    command = ["wrk", "-t1", "-c8", f"-d{LOAD_SECONDS}s", *options, str(web.base_url.join(path))]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in output, output
    return float(re.search(r"Requests/sec:\s+([\d.]+)", output)[1])


def ratings(web, folder):
    rows = web.get(f"{API}/ratings").json()
    sqlite_utils.Database(folder / "peer.db")["ratings"].insert_all(rows, pk="rank")
    # Datasette at its quickest: an immutable file, and no counts or facets.
    path = "/peer/ratings.json?_shape=array&_size=max&_nocount=1&_nofacet=1"
    with server("datasette", "serve", "--immutable", folder / "peer.db", ready=path) as peer:
        assert peer.get(path).json() == rows
        theirs = requests_a_second(peer, path)
    (folder / "fresh.lua").write_text(NEVER_THE_SAME)
    for what, options in [("", []), (", never from the cache", ["-s", folder / "fresh.lua"])]:
        ours = requests_a_second(web, f"{API}/ratings", *options)
        figures = f"{ours:,.0f} requests/s, {ours / theirs:.1f} times Datasette's {theirs:,.0f}"
        report(f"ratings of {len(rows)} teams{what}", figures, None if what else ours >= 2 * theirs)


def seconds(web, path):
    start = time.perf_counter()
    web.get(path).raise_for_status()
    return time.perf_counter() - start


def lab(web):
    for model in web.get(f"{API}/models").json():
        if model["tracked"]:
            knob = next(p for p in model["parameters"] if p["kind"] == "float" and p["value"])
            page = f"/men/lab?model={model['name']}&seasons=2011-2025&set.{knob['name']}="
            quick = model["name"] in ("elo", "elastic")
            values = [knob["value"] * (1 - n / 1000) for n in range(31 if quick else 4)]
            times = [1000 * seconds(web, f"{page}{value}") for value in values][1:]
            figures = f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"
            met = max(times) < 100 if quick else None
            report(f"Lab page, {model['name']}, 15 seasons", figures, met)


class Subscriber(asyncio.Protocol):
    """Notes when the last byte of each record arrives."""

    def __init__(self):
        self.arrivals, self._rest = [], b""

    def connection_made(self, transport):
        transport.write(f"GET {API}/feed HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())

    def data_received(self, data):
        *events, self._rest = (self._rest + data).split(b"\n\n")
        now = time.perf_counter()
        self.arrivals += [(int(re.search(rb"id: (\d+)", event)[1]), now) for event in events]


def metric(web, name):
    return float(re.search(rf"^{name}\S* (\S+)$", web.get("/metrics").text, re.M)[1])


async def subscribers(web, finals):
    loop, address = asyncio.get_running_loop(), (web.base_url.host, web.base_url.port)
    links = [
        await loop.create_connection(Subscriber, *address) for _ in range(SUBSCRIBERS + STALLED)
    ]
    for transport, _ in links[SUBSCRIBERS:]:
        transport.pause_reading()
    while metric(web, 'buzzer_subscribers{feed="ratings"') < len(links):
        await asyncio.sleep(0.1)

    def post(final):
        start = time.perf_counter()
        response = web.post(
            f"{API}/games", json=final, headers={"authorization": f"Bearer {TOKEN}"}
        )
        return response.json()["records"][0]["seq"], start, len(response.content)

    posts, memory, cpu = [], [], metric(web, "process_cpu_seconds_total")
    for number, final in enumerate(finals, 1):
        pace = asyncio.sleep(1 / POSTS_A_SECOND)
        posts.append((await asyncio.gather(asyncio.to_thread(post, final), pace))[0])
        if number in (len(finals) // 3, len(finals)):
            memory.append(
                await asyncio.to_thread(metric, web, "process_resident_memory_bytes") / 1e6
            )
    await asyncio.sleep(1)
    cpu = metric(web, "process_cpu_seconds_total") - cpu
    for transport, _ in links:
        transport.abort()

    posted = {seq: start for seq, start, _ in posts}
    heard = [subscriber.arrivals for _, subscriber in links[:SUBSCRIBERS]]
    whole = sum([seq for seq, _ in arrivals] == list(posted) for arrivals in heard)
    delays = [at - posted[seq] for arrivals in heard for seq, at in arrivals]
    size = statistics.mean(size for _, _, size in posts) / 1000
    report(
        f"{SUBSCRIBERS:,} subscribers, {STALLED} stalled, {len(posts)} finals of {size:.1f} kB",
        f"{whole:,} got every record; from the post, median"
        f" {1000 * statistics.median(delays):.0f} ms and p99 {p99_ms(delays):.0f} ms",
        whole == SUBSCRIBERS and p99_ms(delays) < 250,
    )
    report("server CPU to rate one final and send it to all", f"{1000 * cpu / len(posts):.0f} ms")
    figures = f"{memory[0]:.0f} MB after a third of the finals, {memory[1]:.0f} MB after all"
    report("server memory", figures, memory[1] < 1.05 * memory[0])


def store_before_the_night(folder):
    """The store, and the night's finals."""
    with (data_folder() / "history" / "men.csv").open(newline="") as source:
        rows = list(csv.DictReader(source))
    with (folder / "earlier.csv").open("w", newline="") as earlier:
        writer = csv.DictWriter(earlier, rows[0])
        writer.writeheader()
        writer.writerows(row for row in rows if row["date"] < NIGHT)
    with buzzer.open(folder / "store") as league:
        league.import_files(folder / "earlier.csv")
    return folder / "store", [
        {"type": "game_final", "neutral": row["neutral"] == "true"}
        | {name: row[name] for name in ("date", "home", "away")}
        | {name: int(row[name]) for name in ("home_score", "away_score")}
        for row in rows
        if row["date"] == NIGHT
    ]


def main():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 4 * SUBSCRIBERS), most_files))
    with tempfile.TemporaryDirectory() as scratch:
        store, finals = store_before_the_night(Path(scratch))
        with server("buzzer", "serve", "--store", store, ready="/") as web:
            ratings(web, Path(scratch))
            lab(web)
            asyncio.run(subscribers(web, finals))
            report("rankings page after a final", f"{1000 * seconds(web, '/'):.0f} ms")


if __name__ == "__main__":
    main()
