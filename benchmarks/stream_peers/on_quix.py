"""Ratings on Quix Streams in exactly-once mode: on_quix.py ADDRESS PREFIX FOLDER COMMIT_EVERY.

Commits go by count alone, so that the last one ends on the last game without idling.
"""

import gc
import sys

from quixstreams import Application
from rules import NEW_TEAM, rate

address, prefix, folder, commit_every = sys.argv[1:]
live = commit_every == "1"
app = Application(
    broker_address=address,
    consumer_group=prefix,
    auto_offset_reset="earliest",
    processing_guarantee="exactly-once",
    commit_every=int(commit_every),
    commit_interval=50,
    state_dir=folder,
    loglevel="ERROR",
    producer_extra_config={
        "linger.ms": 0 if live else 20,
        "socket.nagle.disable": True,
        "retry.backoff.ms": 1,
    },
    consumer_extra_config={"fetch.queue.backoff.ms": 10, "socket.nagle.disable": True},
)


def on_game(game, state):
    home, away, changes = rate(
        game, state.get(game["home"], NEW_TEAM), state.get(game["away"], NEW_TEAM)
    )
    seq = state.get("\0seq", 0) + 1
    state.set(game["home"], home)
    state.set(game["away"], away)
    state.set("\0seq", seq)
    return {"seq": seq, "league": "men", "kind": "game", "changes": changes}


games = app.dataframe(app.topic(f"{prefix}.men.games"))
games.apply(on_game, stateful=True).to_topic(app.topic(f"{prefix}.men.ratings"))
gc.freeze()
gc.set_threshold(100_000)
app.run()
