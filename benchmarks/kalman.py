"""The dense models on fifteen seasons, and kalman's hardest night: the first of a season."""

import datetime as dt
import random
import tempfile
import time

import buzzer
from benchmarks.measure import best_of, data_folder, p99_ms, report
from buzzer.engine.models import create_model

FOLDS = [
    ("kalman", {}, 2),
    ("kalman", {"use_lines": True}, 2),
    ("massey", {}, 5),
    ("golden", {}, 5),
]


def folds(league):
    with league._state() as state:
        history = state.history.copy()

    def fold(name, values):
        history.cache.clear()
        model = create_model(name, "men", values)
        model.fold(model.start(), history.games, history)

    for name, values, target in FOLDS:
        seconds = best_of(3, lambda name=name, values=values: fold(name, values))
        what = f"{len(history.games):,} games, {' '.join([name, *values])}"
        report(what, f"{seconds:.2f} s (target {target} s)", seconds < target)


def opening_night(league):
    """Every final is rated from a new season's priors, and one in five brings a new team."""
    rng, teams = random.Random(0), [row.team for row in league.ratings()]
    date, seconds = dt.date(league.status().newest_game.year, 11, 3), []
    order = rng.sample(teams, 300)
    for number, (home, away) in enumerate(zip(order[::2], order[1::2], strict=True)):
        start = time.perf_counter()
        league.add_game(home, away if number % 5 else f"Guest {number}", 80, 71, date=date)
        seconds.append(time.perf_counter() - start)
    figures = f"p99 {p99_ms(seconds):.1f} ms, the first {1000 * seconds[0]:.0f} ms (target 25)"
    report("to the feed on opening night, with rosters", figures, p99_ms(seconds) < 25)


if __name__ == "__main__":
    files = [data_folder() / "history" / name for name in ("men.csv", "men_rosters.csv")]
    with tempfile.TemporaryDirectory() as scratch, buzzer.open(scratch) as league:
        league.import_files(*files)
        folds(league)
        opening_night(league)
