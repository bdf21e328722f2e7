"""Golden Bracket: fifteen seasons, a live night, and what geocoding adds to an import."""

import tempfile
import time

import buzzer
from benchmarks.engine import live
from benchmarks.measure import best_of, data_folder, p99_ms, report
from buzzer.engine.models import create_model
from buzzer.events.history import History
from buzzer.events.layout import first_on
from buzzer.sources.places import cities_in, locate_new


def model_alone(history):
    games, model = history.games, create_model("golden", "men")
    seconds = best_of(2, lambda: model.fold(model.start(), games, history))
    report(f"golden, {len(games):,} games", f"{seconds:.2f} s (target 5)", seconds < 5)

    # A late, full night is the worst case, since each final refits the season so far.
    late = games["day"][-1500:].tolist()
    night = max(set(late), key=late.count)
    start, stop = first_on(games, night), first_on(games, night + 1)
    state, times = model.fold(model.start(), games[:start], history).state, []
    for end in range(start, stop):
        began = time.perf_counter()
        model.table_after(state, games[start : end + 1], history)
        times.append(time.perf_counter() - began)
    slowest = p99_ms(times[1:])
    report(
        f"golden's table, {stop - start} finals", f"p99 {slowest:.1f} ms (target 10)", slowest < 10
    )


if __name__ == "__main__":
    data = data_folder()
    with tempfile.TemporaryDirectory() as store, buzzer.open(store, track=["golden"]) as league:
        league.import_files(data / "history/men.csv", data / "kaggle/MTeamCoaches.csv")
        with league._state() as state:
            model_alone(state.history)
            cities = list(cities_in(state.history, []))
        seconds = best_of(2, lambda: locate_new(History(), cities))
        report(f"geocoding {len(cities)} cities", f"{seconds:.2f} s")
        final, correction = map(p99_ms, live(league))
        report(
            "to the feed, golden", f"p99 {final:.1f} ms a final, {correction:.1f} ms a correction"
        )
