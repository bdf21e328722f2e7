"""Every verb through every interface, on generated leagues of 1, 15 and 150 seasons.

Prints a Markdown table of milliseconds. Python and HTTP times are the best of a few calls in a
process that has the league loaded, with nothing from the server's cache of answers. Command times
are of one whole process. `--cpu` counts processor time instead, for a busy machine; HTTP is then
left out, because its work is in another process. "refused" is a request past the server's limits.
"""

import argparse
import csv
import datetime as dt
import os
import shutil
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

import polars as pl

import buzzer
from benchmarks.measure import report, whole_process
from benchmarks.web import API, TOKEN, server
from buzzer.api.demo_tournament import demo_tournament
from buzzer.sources.generator import generate_league
from tests.broker import running_broker

TEAMS, GUESTS, SEASON = 360, 100, 2100
"""The last season is far enough ahead for 150 to come before it."""
RECENT = f"{SEASON - 2}-{SEASON}"
CALLS, PATIENCE = 3, 0.3
"""A call is repeated until it has taken this many seconds in all."""
PARTS = ("python", "command", "http", "kafka", "cold")


class Verb(NamedTuple):
    python: Callable
    """Of a league and a number that is new on each call."""
    command: str
    """Split at spaces, and then formatted with the fields of `Site` and that number."""
    http: str = ""
    kafka: bool = False


class Site:
    """A generated league as files, and the names that the verbs need."""

    def __init__(self, folder, seasons):
        league = generate_league(TEAMS, seasons, last_season=SEASON, guests=GUESTS)
        self.folder, self.seasons, self.calls = folder, seasons, 0
        self.games, self.bracket = folder / "games.csv", folder / "bracket.csv"
        self.name = f"scale-{uuid.uuid4().hex[:8]}"
        self.recent = RECENT if seasons > 2 else str(SEASON)
        folder.mkdir()
        games = pl.DataFrame(league.games.columns)
        games.write_csv(self.games)
        field = demo_tournament(league.strengths[SEASON], SEASON).field
        with self.bracket.open("w") as file:
            rows = [(team.region, team.seed, team.team) for team in field]
            csv.writer(file).writerows([("region", "seed", "team"), *rows])
        self.first, self.last = games.row(GUESTS, named=True), games.row(-1, named=True)
        self.home, self.away = self.last["home"], self.last["away"]
        self.guests = games["away"][:GUESTS].to_list()

    def fresh(self):
        """Values that make each write news."""
        self.calls += 1
        return argparse.Namespace(
            **vars(self),
            day=dt.date(SEASON, 4, 20) + dt.timedelta(self.calls),
            past=dt.date(SEASON, 3, 1) - dt.timedelta(self.calls % 90),
            score=100 + self.calls % 90,
            guest=self.guests[2 * self.calls % GUESTS],
            twin=self.guests[(2 * self.calls + 1) % GUESTS],
        )


def reads():
    def sweep(league, at):
        league.sweep("elo", seasons=at.recent, k=range(10, 60), home_edge=[50, 100])

    pair = "home={home}&away={away}"
    return {
        "ratings": Verb(lambda x, at: x.ratings(), "ratings", "/ratings?", True),
        "ratings as of": Verb(
            lambda x, at: x.ratings(as_of=at.past),
            "ratings --as-of {past}",
            "/ratings?as_of={past}",
        ),
        "predict": Verb(
            lambda x, at: x.predict(at.home, at.away),
            "predict {home} {away}",
            f"/predict?{pair}",
            True,
        ),
        "explain": Verb(
            lambda x, at: x.explain(at.home, at.away),
            "predict {home} {away} --explain",
            f"/explain?{pair}",
        ),
        "team": Verb(lambda x, at: x.team(at.home), "team {home}", "/teams/{home}?"),
        "a season's games": Verb(
            lambda x, at: x.games(season=SEASON), f"games --season {SEASON} --format csv", "/games?"
        ),
        "teams": Verb(lambda x, at: x.teams(), "teams", "/teams?"),
        "feed": Verb(lambda x, at: x.feed(), "feed", kafka=True),
        "slate": Verb(lambda x, at: x.slate(at.past), "slate --date {past}", "/slate?date={past}"),
        "replay 3 seasons": Verb(
            lambda x, at: x.replay(seasons=at.recent, home_city=1 + at.calls / 1000).log_loss,
            "replay --seasons {recent}",
            "/replay?set=home_city=1.{calls}",
        ),
        "sweep 100 sets": Verb(
            sweep, "sweep --model elo --seasons {recent} --grid k=10:59:1 --grid home_edge=50,100"
        ),
        "compare": Verb(lambda x, at: x.compare(seasons=at.recent), "compare --seasons {recent}"),
        "bracket odds": Verb(
            lambda x, at: x.bracket_odds(seed=at.calls), "bracket odds", "/odds?runs=100{calls:03}"
        ),
        "pool": Verb(lambda x, at: x.bracket_pool(), "bracket pool"),
        "export": Verb(lambda x, at: sum(map(len, x.export_log())), "log export"),
        "verify": Verb(lambda x, at: x.verify(), "verify"),
    }


def writes():
    def correction(game):
        def correct(league, at):
            row = getattr(at, game)
            league.correct_game(row["home"], row["away"], at.score, 50, date=row["date"])

        words = f"{{{game}[home]}} {{{game}[away]}} {{score}} 50 --date {{{game}[date]}}"
        return Verb(correct, f"game correct {words}", kafka=game == "last")

    return {
        "snapshot": Verb(
            lambda x, at: x.create_snapshot(f"s{at.calls}"), "snapshots create s{calls}"
        ),
        "add": Verb(
            lambda x, at: x.add_game(at.home, at.away, 70, 60, date=at.day),
            "game add {home} {away} 70 60 --date {day}",
            kafka=True,
        ),
        "correct a recent game": correction("last"),
        "correct the first season": correction("first"),
        "merge": Verb(lambda x, at: x.merge_teams(at.guest, at.twin), "teams merge {guest} {twin}"),
    }


VERBS = reads() | writes()
PAGES = {
    "rankings page": "/men/rankings?",
    "team page": "/men/team?name={home}",
    "slate page": "/men/slate?date={past}",
    "matchup page": "/men/matchup?home={home}&away={away}",
    "bracket page": "/men/bracket?",
    "lab page": "/men/lab?model=elo&set.k=30.{calls}",
}


class Timings:
    def __init__(self, cpu):
        self.cpu, self.clock = cpu, time.process_time if cpu else time.perf_counter
        self.seconds = defaultdict(lambda: defaultdict(list))
        """By interface, then verb: one figure for each size."""

    def call(self, work, site, calls=CALLS):
        times = []
        while len(times) < calls and sum(times) < PATIENCE:
            at, start = site.fresh(), self.clock()
            work(at)
            times.append(self.clock() - start)
        return min(times)

    def command(self, words, site, *options, env=None):
        at = vars(site.fresh())
        before = os.times()
        arguments = [word.format(**at) for word in words.split()]
        seconds, _ = whole_process("buzzer", *arguments, *options, env=env)
        return sum(os.times()[2:4]) - sum(before[2:4]) if self.cpu else seconds

    def python(self, site, store, kafka=""):
        """On Kafka it goes on with the league that `commands` has imported."""
        row = self.seconds["Python on Kafka" if kafka else "Python"]
        with buzzer.open(store, site.name if kafka else "men", kafka=kafka) as league:
            if kafka:
                VERBS["add"].python(league, site.fresh())  # Loads the league, and connects.
            else:
                row["import"].append(self.call(lambda at: league.import_files(at.games), site, 1))
                league.load_bracket(site.bracket, season=SEASON)
            for what, verb in VERBS.items():
                if verb.kafka or not kafka:
                    row[what].append(self.call(lambda at, v=verb: v.python(league, at), site))

    def commands(self, site, store, kafka=""):
        row = self.seconds["Command on Kafka" if kafka else "Command"]
        options = ["--store", store]
        if kafka:
            options += ["--kafka", kafka, "--league", site.name]
        row["import"].append(self.command("import {games}", site, *options))
        self.command(f"bracket load {{bracket}} --season {SEASON}", site, *options)
        for what, verb in VERBS.items():
            if verb.kafka or not kafka:
                row[what].append(self.command(verb.command, site, *options))

    def http(self, site, store):
        with server("buzzer", "serve", "--store", store, ready=f"{API}/teams") as web:

            def get(path):
                unseen = path + "&unseen={calls}"
                return lambda at: web.get(unseen.format(**vars(at)))

            def add(at):
                game = {"type": "game_final", "date": str(at.day), "home": at.home, "away": at.away}
                return web.post(
                    f"{API}/games",
                    json=game | {"home_score": 70, "away_score": 60},
                    headers={"Authorization": f"Bearer {TOKEN}"},
                )

            requests = {what: get(API + verb.http) for what, verb in VERBS.items() if verb.http}
            requests |= {what: get(path) for what, path in PAGES.items()} | {"add": add}
            for what, request in requests.items():
                first = request(site.fresh())
                if first.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                    self.seconds["HTTP"][what].append(None)
                    continue
                first.raise_for_status()
                seconds = self.call(lambda at, r=request: r(at).raise_for_status(), site)
                self.seconds["HTTP"][what].append(seconds)

    def cold(self, site, scratch):
        """Each with an empty cache of kernels, and then again with what that compiled."""
        for what, words in {
            "import": "import {games} --store {folder}/{calls}",
            "demo": "demo",
        }.items():
            env = {"NUMBA_CACHE_DIR": str(scratch / what)}
            first, second = (self.command(words, site, env=env) for _ in range(2))
            figures = f"{first:.1f} s, and {second:.1f} s the next time"
            report(f"a first {what}, compiling its kernels, within a minute", figures, first < 60)

    def show(self, sizes):
        print(f"\nMilliseconds with {' / '.join(map(str, sizes))} seasons of {TEAMS} teams\n")
        print("| | " + " | ".join(self.seconds) + " |\n|---" + "|--:" * len(self.seconds) + "|")
        for what in ("import", *VERBS, *PAGES):
            cells = [" / ".join(map(_ms, row.get(what, ()))) for row in self.seconds.values()]
            if any(cells):
                print(f"| {what} | " + " | ".join(cells) + " |")


def _ms(seconds):
    if seconds is None:
        return "refused"
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seasons", type=int, nargs="+", default=[1, 15, 150])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--cpu", action="store_true")
    options = parser.parse_args()
    timings, parts = Timings(options.cpu), options.parts
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        warm_up = Site(scratch / "warm-up", 2)
        Timings(options.cpu).python(warm_up, warm_up.folder / "python")
        kafka = stack.enter_context(running_broker()) if "kafka" in parts else ""
        if kafka:
            Timings(options.cpu).commands(warm_up, warm_up.folder / "kafka", kafka)
        for seasons in options.seasons:
            site = Site(scratch / str(seasons), seasons)
            if "python" in parts or "http" in parts:
                timings.python(site, site.folder / "python")
            if "http" in parts and not options.cpu:
                timings.http(site, site.folder / "python")
            if "command" in parts:
                timings.commands(site, site.folder / "command")
            if kafka:
                timings.commands(site, site.folder / "kafka", kafka)
                timings.python(site, site.folder / "kafka", kafka)
            shutil.rmtree(site.folder)
        timings.show(options.seasons)
        if "cold" in parts:
            timings.cold(warm_up, scratch)


if __name__ == "__main__":
    main()
