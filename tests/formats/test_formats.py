"""A store of every format opens whole, takes more games, and equals a rebuild from its log."""

import json
import lzma

import pytest

from buzzer.snapshots.migrations import MIGRATIONS
from tests.core.reports import mirror, table
from tests.formats.keep import FOLDER, contents


def holds(found, kept):
    """Later releases may add fields, and other machines may round differently."""
    if isinstance(kept, dict):
        return all(holds(found[name], value) for name, value in kept.items())
    if isinstance(kept, list):
        return len(found) == len(kept) and all(map(holds, found, kept))
    return found == (pytest.approx(kept, abs=1e-6) if isinstance(kept, float) else kept)


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_kept_store_opens(league, store, version):
    database, kept = (
        lzma.decompress((FOLDER / f"{version}.{suffix}.xz").read_bytes())
        for suffix in ("sqlite", "json")
    )
    store.mkdir()
    league.path.write_bytes(database)
    found, kept = contents(league), json.loads(kept)
    assert [name for name in kept if not holds(found[name], kept[name])] == []
    assert len(league.bracket_odds(2025).teams) == 4

    home, away = (row.team for row in league.ratings()[:2])
    assert league.add_game(home, away, 80, 70, date="2025-03-20").new == 1
    assert mirror(league.feed())["elo"] == {team: round(r, 1) for team, r in table(league).items()}
    assert league.verify().differences == []
