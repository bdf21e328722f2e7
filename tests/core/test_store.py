import json
import sqlite3
from contextlib import closing

import pytest

import buzzer
from buzzer.events.log import SqliteLog
from buzzer.snapshots import migrations
from buzzer.snapshots.store import Store
from tests.core.reports import final, table


def tamper(league, sql):
    league.close()
    with closing(sqlite3.connect(league.path)) as connection, connection:
        connection.execute(sql)


def test_reading_creates_nothing(league, store):
    assert (league.ratings(), league.games(), league.feed(), league.teams()) == ([], [], [], [])
    assert league.status().games == 0
    assert league.verify().ok
    assert not store.exists()


def test_leagues_share_a_folder_and_nothing_else(league, store):
    league.send(final(5, "A", "B", 75, 65))
    with buzzer.open(store, "Women") as women:
        assert women.send(final(5, "C", "D", 75, 65)).records[0].seq == 1
    assert table(league).keys() == {"A", "B"}
    assert league.leagues() == ["men", "women"]


def test_a_league_name_cannot_leave_the_folder(store):
    with pytest.raises(buzzer.InputError, match="cannot name a league"):
        buzzer.open(store, "../men")


def test_a_log_keeps_the_models_that_it_was_created_with(store, monkeypatch):
    monkeypatch.setenv("BUZZER_TRACK", "elo")
    with buzzer.open(store) as league:
        league.send(final(5, "A", "B", 75, 65))
    monkeypatch.delenv("BUZZER_TRACK")
    with buzzer.open(store) as league:
        league.send(final(6, "A", "B", 75, 65))
        assert league.status().models == ["elo"]
        parameters = json.loads(next(league.export_log()))["parameters"]
        assert parameters == {"k": 64, "home_edge": 150, "points_per_margin": 28}
        assert league.default_model() == "elo"
        assert table(league, "elastic")["A"] > 1500


def test_events_cannot_be_changed(played):
    for sql in ("DELETE FROM log", "UPDATE log SET payload = ''"):
        with pytest.raises(sqlite3.IntegrityError, match="never changed"):
            tamper(played, sql)


def test_verify_finds_a_changed_rating_and_rebuild_mends_it(played):
    before = played.ratings("elo"), played.feed()
    tamper(played, "UPDATE ratings SET rating = rating + 1 WHERE model = 'elo'")
    found = played.verify()
    assert (found.ok, found.largest_gap) == (False, pytest.approx(1))
    played.rebuild()
    assert (played.ratings("elo"), played.feed()) == before
    assert played.verify().largest_gap == 0


def test_a_damaged_feed_is_never_handed_out_and_rebuild_mends_it(played):
    before = played.feed()
    tamper(played, "UPDATE feed SET records = substr(records, 1, length(records) - 9)")
    with pytest.raises(buzzer.StoreError, match="buzzer rebuild"):
        played.feed()
    assert not played.verify().ok
    played.rebuild()
    assert played.feed() == before


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE pieces SET value = zeroblob(length(value)) WHERE key = '3'",
        "DELETE FROM pieces WHERE key = '3'",
        "DELETE FROM pieces WHERE kind = 'teams'",
        "DELETE FROM pieces",
        "UPDATE snapshots SET state = x'00'",
        "DELETE FROM snapshots",
        "DELETE FROM progress",
        "DELETE FROM ratings",
        "DELETE FROM models",
    ],
)
def test_damaged_derived_state_is_rebuilt_from_the_log(played, damage):
    def look():
        return played.ratings("elo"), played.ratings("elo", as_of="2025-01-15"), played.games()

    before = look()
    tamper(played, damage)
    assert look() == before
    played.send(final("2025-03-30", "A", "B", 75, 65))
    assert played.verify().ok


def test_a_store_from_a_newer_release_is_refused_untouched(played):
    tamper(played, "PRAGMA user_version=99")
    before = played.path.read_bytes()
    with pytest.raises(buzzer.StoreError, match="format 99, from a newer Buzzer"):
        played.send(final(5, "A", "B", 75, 65))
    assert played.path.read_bytes() == before


def test_other_peoples_files_are_refused_untouched(league, store):
    store.mkdir()
    tamper(league, "CREATE TABLE recipes (name)")
    for content in (league.path.read_bytes(), b"not a database" * 100):
        league.path.write_bytes(content)
        with pytest.raises(buzzer.StoreError, match="not a Buzzer store"):
            league.send(final(5, "A", "B", 75, 65))
        assert league.path.read_bytes() == content


def test_a_migration_runs_once_and_a_failed_one_leaves_no_trace(played):
    before = played.ratings()
    played.close()

    def add_table(db):
        db.create_table("extra", {"a": int})

    def fail(db):
        raise RuntimeError

    migrations.MIGRATIONS.extend([add_table, fail])
    try:
        with pytest.raises(RuntimeError):
            played.ratings()
        migrations.MIGRATIONS.remove(fail)
        for _ in range(2):
            assert played.ratings() == before
            played.close()
    finally:
        migrations.MIGRATIONS.remove(add_table)


def test_an_exported_log_gives_the_same_league_even_with_rejects(played, tmp_path, cli):
    game = played.games()[40]
    played.correct_game(game.home, game.away, 50, 99, date=game.date)
    played.alias_team("Old Name", game.home)
    with closing(Store(played.path, "men")) as raw:
        pretty = json.dumps(final("2025-03-30", "A", "B", 75, 65), indent=1).encode()
        SqliteLog(raw).append([b"not\njson", pretty])
    cli("log", "export", "men.jsonl")
    for _ in range(2):
        cli("import", "men.jsonl", "--store", tmp_path / "copy")
        with buzzer.open(tmp_path / "copy") as copy:
            assert (copy.feed(), copy.games()) == (played.feed(), played.games())
            assert copy.ratings() == played.ratings()
            assert copy.rejects() == played.rejects() != []
    played.send(final("2025-03-30", "A", "B", 80, 65))
    assert played.import_files(tmp_path / "men.jsonl").events == 0
    assert played.games()[-1].home_score == 80


def test_a_backup_of_a_live_store_restores(played, tmp_path):
    played.backup(tmp_path / "backup")
    before = played.ratings(), played.feed()
    played.send(final("2025-03-30", "A", "B", 75, 65))
    with buzzer.open(tmp_path / "new") as restored:
        restored.restore(tmp_path / "backup")
        assert (restored.ratings(), restored.feed()) == before
        assert restored.verify().ok
    with pytest.raises(buzzer.InputError, match="already exists"):
        played.restore(tmp_path / "backup")
