"""Replays beside evalica, and sweeps beside riix. Needs the packages in peers.txt."""

import os
import tempfile
import tracemalloc

import evalica
import numpy as np
import pandas as pd
from riix.eval import grid_search
from riix.models.elo import Elo
from riix.utils.data_utils import MatchupDataset

import buzzer
from benchmarks.measure import best_of, data_folder, report, whole_process
from buzzer.engine.models import MODELS


def as_arrays(league):
    games = league.games()
    teams, numbers = np.unique([(game.home, game.away) for game in games], return_inverse=True)
    won = np.array([game.home_score > game.away_score for game in games])
    days = np.array([game.date.toordinal() for game in games])
    return len(teams), numbers.reshape(-1, 2), won, days - days[0]


def replays(league, teams, pairs, won):
    """Parameters differ from the live ones, so every game is folded; all seasons are scored.
    evalica gets its fastest input, with a ready index, and scores nothing."""
    home, away = np.ascontiguousarray(pairs.T)
    winners = np.where(won, int(evalica.Winner.X), int(evalica.Winner.Y)).astype(np.uint8)
    index = pd.Index(range(teams))
    peer = best_of(20, lambda: evalica.elo(home, away, winners, index=index, k=64))
    for model, target in [("elo", 10), ("elastic", 4)]:
        ours = best_of(100, lambda model=model: league.replay(model, home_edge=70).log_loss)
        figures = f"{ours * 1e3:.2f} ms; evalica.elo {peer * 1e3:.1f} ms; {peer / ours:.0f}x"
        report(f"{model} replay", f"{figures} (target {target}x)", peer / ours >= target)


def sweeps(league, teams, pairs, won, days):
    dataset = MatchupDataset.init_from_arrays(days, pairs, won.astype(float), list(range(teams)))
    sets, everything = [{"k": k} for k in range(10, 82)], np.ones(len(won), bool)
    cores = os.cpu_count()
    peer = best_of(1, lambda: grid_search(Elo, dataset, everything, sets, num_processes=cores))
    ours = best_of(5, lambda: league.sweep("elo", k=range(10, 82, 8), home_edge=range(0, 200, 25)))
    rates = [len(won) * len(sets) / seconds / 1e6 for seconds in (ours, peer)]
    figures = (
        f"{rates[0]:.0f} million games x sets a second; riix {rates[1]:.2f}; {peer / ours:.0f}x"
    )
    report("sweep of 72 sets", f"{figures} (target 100x)", peer / ours >= 100)

    peaks = []
    for count in (100, 10_000):
        tracemalloc.start()
        league.sweep("elo", k=range(100), home_edge=range(count // 100))
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    figures = f"{peaks[0]:.1f} MB for 100 sets, {peaks[1]:.1f} MB for 10,000"
    report("sweep's peak allocation", figures, peaks[1] < peaks[0] + 2)


def one_season(league):
    seasons = league.seasons()
    for model, change in [("elo", {"k": 40}), ("elastic", {"k_min": 30}), ("massey", {"cap": 30})]:
        options = {"model": model, "parameters": change}
        one, every = (
            best_of(5, lambda options=options | more: league.replay(**options))
            for more in ({"snapshot": f"season-{seasons[-1]}"}, {})
        )
        figures = f"{one * 1e3:.2f} ms; all {len(seasons)} seasons {every * 1e3:.2f} ms"
        # A call's fixed cost, about 0.1 ms, hides the proportion in the two quickest models.
        met = one < 2 * every / len(seasons) if model == "massey" else None
        report(f"{model}, one season from a snapshot", figures, met)


def commands(store):
    for model in MODELS:
        command = ("buzzer", "replay", "--model", model, "--store", store)
        seconds = min(whole_process(*command)[0] for _ in range(3))
        report(f"buzzer replay --model {model}", f"{seconds:.2f} s (target 1.5 s)", seconds < 1.5)


def main():
    with (
        tempfile.TemporaryDirectory() as store,
        buzzer.open(store, track=["elo", "elastic", "massey", "kalman"]) as league,
    ):
        league.import_files(data_folder() / "history" / "men.csv")
        teams, pairs, won, days = as_arrays(league)
        replays(league, teams, pairs, won)
        sweeps(league, teams, pairs, won, days)
        one_season(league)
        commands(store)


if __name__ == "__main__":
    main()
