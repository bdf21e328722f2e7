"""Keeps a small store of the current format. Run `python -m tests.formats.keep` once for each."""

import json
import lzma
import tempfile
from pathlib import Path

import msgspec

import buzzer
from buzzer.snapshots.migrations import MIGRATIONS
from buzzer.sources.generator import generate_league

FOLDER = Path(__file__).parent


def fill(league, scratch):
    """A little of everything that a store can hold."""
    finals = generate_league(8, 2, guests=1, seed=11).finals()
    league.ingest(finals[:-20])
    league.send(*finals[-20:])
    wrong, absent = finals[30], finals[150]
    league.correct_game(wrong.home, wrong.away, 50, 90, date=wrong.date)
    league.void_game(absent.home, absent.away, date=absent.date)
    league.add_game("Old Name", wrong.away, 70, 60, date="2024-10-01")
    league.merge_teams("Old Name", wrong.home)
    league.promote("elastic", sharpness=1.15)
    league.create_snapshot("kept")
    rows = "".join(f"East,{row.rank},{row.team}\n" for row in league.ratings()[:4])
    (scratch / "field.csv").write_text(f"region,seed,team\n{rows}")
    league.load_bracket(scratch / "field.csv", season=2025)
    league.update_odds()


def contents(league):
    return msgspec.to_builtins(
        {
            "games": league.games(),
            "ratings": {model: league.ratings(model) for model in league.status().models},
            "feed": league.feed(),
            "odds": league.odds_feed(),
            "snapshots": [snapshot.name for snapshot in league.snapshots() if snapshot.name],
            "events": len(list(league.export_log())),
        }
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        with buzzer.open(scratch) as league:
            fill(league, Path(scratch))
            expected = json.dumps(contents(league)).encode()
        for suffix, content in [("sqlite", league.path.read_bytes()), ("json", expected)]:
            with lzma.open(FOLDER / f"{len(MIGRATIONS)}.{suffix}.xz", "xb") as file:
                file.write(content)
