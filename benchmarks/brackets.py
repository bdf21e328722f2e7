"""Bracket odds and pools, beside bracketology and bigdance, on the men's 2024 tournament.

python -m benchmarks.brackets [engine] [embedded] [kafka]
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextlib import ExitStack
from pathlib import Path

import bracketology
import numpy as np
from bigdance import cbb_brackets as peer
from bracketology.simulators import upset_prob

import buzzer
from benchmarks.measure import best_of, data_folder, p99_ms, report, whole_process
from buzzer.engine.brackets import entries
from buzzer.engine.brackets.exact import exact_wins
from buzzer.engine.brackets.pool import Pool, win_chance
from buzzer.engine.brackets.simulation import simulated_wins
from tests.broker import running_broker

SEASON, SELECTION = 2024, "2024-03-17"
RUNS = 100_000
POOL = 100
REGIONS = ("East", "West", "South", "Midwest")


def load_field(league, folder, size):
    """The best teams on Selection Sunday, with play-ins on the last lines."""
    lines = [(region, seed) for seed in range(1, 17) for region in REGIONS]
    lines += lines[64 - (size - 64) :]
    names = [row.team for row in league.ratings("elastic", as_of=SELECTION)]
    path = folder / "field.csv"
    with path.open("w", newline="") as file:
        rows = [(*line, name) for line, name in zip(lines, names, strict=False)]
        csv.writer(file).writerows([("region", "seed", "team"), *rows])
    league.load_bracket(path, season=SEASON, name=f"field{size}", date=SELECTION)


def view(league, model, name, method):
    with league._outlook(SEASON, model, name, SELECTION, method=method) as outlook:
        return outlook.tree, outlook.winners, outlook.path, outlook


def monte_carlo(league):
    """The peer does less: one fixed upset rate, no ratings, and no counting of rounds."""
    theirs, pick = bracketology.Bracket(2019), upset_prob(0.3)
    for what, model, method, target in [
        ("fixed probabilities", "elastic", "exact", 300),
        ("moving ratings (elastic)", "elastic", "simulated", 50),
        ("uncertain strengths (kalman)", "kalman", "simulated", 50),
        ("learning (golden)", "golden", "simulated", 50),
    ]:
        given = view(league, model, "field64", method)[:3]
        ours = best_of(15, lambda given=given: simulated_wins(*given, RUNS, 0)) / RUNS
        peer = best_of(15, lambda: [theirs.sim(pick) for _ in range(300)]) / 300
        figures = (
            f"{1e9 * ours:.0f} ns a run, bracketology {1e9 * peer:,.0f} ns: {peer / ours:.0f}x"
        )
        report(f"Monte Carlo, {what}, at least {target}x", figures, peer / ours >= target)
    peaks = []
    for runs in (RUNS, 10_000_000):
        tracemalloc.start()
        simulated_wins(*given, runs, 0)
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    figures = f"{peaks[0]:.2f} MB for {RUNS:,} runs, {peaks[1]:.2f} MB for 10,000,000"
    report("Memory independent of runs", figures, peaks[1] < 1.05 * peaks[0])


def exact(league):
    tree, winners, path, _ = view(league, "elastic", "field76", "exact")
    took = 1000 * best_of(200, lambda: tree.reach(exact_wins(tree, winners, path.chance)))
    whole = best_of(50, lambda: league.bracket_odds(SEASON, "elastic", name="field76"))
    figures = f"{took:.2f} ms; {1000 * whole:.1f} ms with forecasts and names, through the API"
    report("Exact odds for 76 teams, under 1 ms", figures, took < 1)


def pools(league):
    league.bracket_pool(SEASON, name="ncaa", size=POOL, runs=10_000)
    took = best_of(2, lambda: league.bracket_pool(SEASON, name="ncaa", size=POOL))
    report(f"A best entry for a pool of {POOL}, under 5 s", f"{took:.1f} s", took < 5)
    tree, winners, path, outlook = view(league, "elo", "field64", "exact")
    points = entries.points_by_result(tree, outlook.draw.seeds, [1, 2, 4, 8, 16, 32], "none")
    pool = Pool(
        tree, winners, path, entries.Scoring(points, np.arange(64)), POOL, path.chance, winners
    )
    entry = entries.favourites_entry(tree, path.chance, winners)
    ours = best_of(3, lambda: win_chance(pool.simulate(20_480, 0), entry)) / 20_480

    ratings = {row.team: row.rating for row in league.ratings("elo")}
    teams = [
        peer.Team(e.team, e.seed, e.region, ratings[e.team], "-") for e in outlook.draw.entrants
    ]
    theirs = peer.Pool(peer.Bracket(teams))
    for number in range(POOL):
        theirs.add_entry(f"entry {number}", peer.Bracket(teams))
    slow = best_of(2, lambda: theirs.simulate_pool(10)) / 10
    figures = f"{1e6 * ours:.1f} us a pool, bigdance {1e6 * slow:,.0f} us: {slow / ours:,.0f}x"
    report(f"Simulating a pool of {POOL}, at least 100x", figures, slow / ours >= 100)


def on_selection_sunday(league, scratch):
    """Fill the league up to the draw, and give the finals that followed it."""
    header, *rows = (data_folder() / "history" / "men.csv").read_text().splitlines()
    before = scratch / "before.csv"
    before.write_text("\n".join([header, *(row for row in rows if row[:10] <= SELECTION)]))
    league.import_files(before)
    league.load_bracket(data_folder() / "kaggle", season=SEASON)
    return [
        {"type": "game_final", "neutral": game["neutral"] == "true"}
        | {name: game[name] for name in ("date", "home", "away")}
        | {name: int(game[name]) for name in ("home_score", "away_score")}
        for game in csv.DictReader([header, *rows])
        if SELECTION < game["date"] < f"{SEASON}-07"
    ]


def latency(scratch, kafka=""):
    """From sending a final to a subscriber's having its odds under the three default models.

    Each worker is another process, and on Kafka has a store of its own. There a final goes straight
    to the topic, as any producer's does: `League.send` would also wait to rate it in its own store.
    """
    stores = {"brackets": scratch / "store"}
    if kafka:
        stores = {kind: scratch / kind for kind in ("brackets", "ratings")}
    times = []
    with buzzer.open(scratch / "store", kafka=kafka) as league, ExitStack() as running:
        finals = on_selection_sunday(league, scratch)
        for kind, store in stores.items():
            command = ["-m", "buzzer", "worker", kind, "--store", store, "--kafka", kafka]
            worker = subprocess.Popen([sys.executable, *command], stderr=subprocess.DEVNULL)
            running.callback(running.enter_context(worker).terminate)
        odds, seq = running.enter_context(league.subscribe_odds()), league.status().seq
        next(record for record in odds if record.seq >= seq)
        for final in finals:
            start = time.perf_counter()
            if kafka:
                league._topics.games.append([json.dumps(final).encode()])
            else:
                league.send(final)
            next(odds)
            times.append(time.perf_counter() - start)
            time.sleep(0.05)
    mode = "on Kafka" if kafka else "embedded"
    figures = f"median {1000 * np.median(times):.0f} ms, p99 {p99_ms(times):.0f} ms"
    report(f"A final to published odds, {mode}, p99 under 100 ms", figures, p99_ms(times) < 100)


def latency_on_kafka(scratch):
    with running_broker() as address:
        latency(scratch, address)


def engine(scratch):
    with buzzer.open(scratch / "store", kafka="") as league:
        on_selection_sunday(league, scratch)
        for model in ("elastic", "kalman"):
            command = ["buzzer", "bracket", "odds", "-m", model, "--store", league.directory]
            took = min(whole_process(*command)[0] for _ in range(3))
            report(f"buzzer bracket odds --model {model}, whole process", f"{took:.2f} s")
        for size in (64, 76):
            load_field(league, scratch, size)
        monte_carlo(league)
        exact(league)
        pools(league)


def main():
    subjects = {"engine": engine, "embedded": latency, "kafka": latency_on_kafka}
    for name in sys.argv[1:] or subjects:
        with tempfile.TemporaryDirectory() as scratch:
            subjects[name](Path(scratch))


if __name__ == "__main__":
    main()
