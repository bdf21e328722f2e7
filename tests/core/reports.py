"""Short ways to write events and to look at a league."""

import json

from buzzer.snapshots.store import Store
from buzzer.streams.feed import lines_after
from buzzer.streams.processor import Processor

BOX = {"home_fg3m": 3, "home_fg3a": 20, "home_ftm": 15, "home_fta": 30} | {
    "away_fg3m": 12,
    "away_fg3a": 22,
    "away_ftm": 9,
    "away_fta": 10,
}


def final(day, home, away, home_score, away_score, **more):
    """`day` is a date, or a day of January 2025."""
    date = f"2025-01-{day:02}" if isinstance(day, int) else day
    scores = {"home_score": home_score, "away_score": away_score}
    return {"type": "game_final", "date": date, "home": home, "away": away} | scores | more


def table(league, model="elo"):
    return {row.team: row.rating for row in league.ratings(model, all=True)}


def scores(league):
    return [(g.date.day, g.home, g.away, g.home_score, g.away_score) for g in league.games()]


def mirror(records):
    """The tables as a subscriber would keep them, checking that the feed holds together."""
    tables = {}
    for seq, record in enumerate(records, 1):
        assert record.seq == seq
        for change in record.changes:
            ratings = tables.setdefault(change.model, {})
            assert ratings.pop(change.team, None) == change.before != change.after
            if change.after is not None:
                ratings[change.team] = change.after
    return tables


def tracking(*models):
    fields = {"type": "model_tracked", "model_version": 1, "parameters": {}}
    return [fields | {"model": model} for model in models]


def processed(messages, sizes=(1_000_000,), restart=False):
    """A store in memory after raw messages, fetched in turns of the given sizes."""
    store = Store(None, "men")
    processor = Processor(store)
    payloads = [m if isinstance(m, bytes) else json.dumps(m).encode() for m in messages]
    entries, turn = list(enumerate(payloads, 1)), 0
    while entries:
        size = sizes[turn % len(sizes)]
        (Processor(store) if restart and turn % 2 else processor).process(entries[:size])
        entries, turn = entries[size:], turn + 1
    return store


def stored_table(store, model="elo"):
    return dict(store.rows("SELECT team, rating FROM ratings WHERE model = ?", model))


def feed_lines(store):
    lines = []
    while more := lines_after(store, len(lines)):
        lines += more
    return lines
