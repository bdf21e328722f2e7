import json
import sqlite3
from contextlib import closing

import pytest

import buzzer
from buzzer.engine.models import MODELS
from buzzer.engine.models.elo import Elo
from tests.core.reports import final, mirror, table


def ratings(rows):
    return {row.team: row.rating for row in rows}


def flip(league, number=100):
    game = league.games()[number]
    league.correct_game(game.home, game.away, game.away_score, game.home_score, date=game.date)


def merge_guests(league):
    league.merge_teams(*[row.team for row in league.ratings(all=True) if not row.conference][:2])


def damage(league, sql):
    with closing(sqlite3.connect(league.path)) as connection, connection:
        assert connection.execute(sql).rowcount


def count_folded(monkeypatch):
    fold, counts = Elo.replay, []

    def counted(model, state, stretch):
        counts.append(len(stretch.games))
        return fold(model, state, stretch)

    monkeypatch.setattr(Elo, "replay", counted)
    return counts


@pytest.mark.parametrize("name", MODELS)
def test_a_replay_from_any_snapshot_equals_one_from_the_start(past, name):
    whole = past.replay(name)
    past.track(name)
    for at, day in enumerate(["2022-11-20", "2023-08-01", "2025-01-15"]):
        past.create_snapshot(f"s{at}", as_of=day, models=[name])
    snapshots = past.snapshots()
    assert [each.name for each in snapshots] == ["season-2024", "season-2025", "s0", "s1", "s2"]
    for snapshot in snapshots:
        resumed = past.replay(name, snapshot=snapshot.name)
        assert resumed.forecasts() == [row for row in whole.forecasts() if row.date > snapshot.date]
        assert resumed.table(all=True) == whole.table(all=True)


def test_a_season_from_a_snapshot_folds_only_that_season(past, monkeypatch):
    past.create_snapshot("summer", as_of="2024-08-01")
    counts, season = count_folded(monkeypatch), len(past.games(season=2025))
    past.replay("elo", 2025)
    past.replay("elo", snapshot="season-2025", k=20)
    past.promote("elo", k=30)
    resumed = past.replay("elo", snapshot="summer", home_edge=20)
    assert counts == [season] * 3
    assert resumed.parameters["k"] == 64


def test_a_branch_changes_parameters_from_the_snapshot_on(past):
    past.create_snapshot("january", as_of="2025-01-15")
    branch = past.replay("elo", snapshot="january", k=5)
    assert branch.table() == past.replay("elo", since="2025-01-16", k=5).table()
    with pytest.raises(buzzer.InputError, match="2025-01-16 or later"):
        past.replay("elo", snapshot="january", since="2025-01-01")
    with pytest.raises(buzzer.NotFoundError, match=r"choose from .*massey"):
        past.replay("golden", snapshot="january")


@pytest.mark.parametrize(
    "mishap",
    [
        flip,
        merge_guests,
        lambda league: damage(
            league, "UPDATE named_snapshots SET value = 'x' WHERE part LIKE 's%'"
        ),
        lambda league: damage(league, "DELETE FROM named_snapshots WHERE part = 'state elo'"),
        lambda league: damage(league, "UPDATE snapshots SET state = zeroblob(900)"),
    ],
    ids=["correction", "merge", "corrupt state", "lost state", "corrupt season"],
)
def test_a_stale_or_corrupt_state_is_worked_out_again(past, mishap):
    past.create_snapshot("summer", as_of="2024-08-01")
    mishap(past)
    expected = [row for row in past.replay("elo").forecasts() if str(row.date) > "2024-08-01"]
    for name in ("summer", "season-2025"):
        assert past.replay("elo", snapshot=name).forecasts() == expected


def test_a_damaged_snapshot_is_refused_and_can_be_deleted(past):
    past.create_snapshot("mine")
    damage(past, "UPDATE named_snapshots SET value = replace(value, '64.0', '32.0')")
    assert past.snapshots()[-1].kind == "damaged"
    with pytest.raises(buzzer.StoreError, match="damaged"):
        past.replay("elo", snapshot="mine")
    past.delete_snapshot("mine")
    assert [each.kind for each in past.snapshots()] == ["season"] * 2


def test_as_published_against_as_known_now(past):
    teams, seen = list(table(past)), {}
    for step in [
        lambda: past.send(final("2025-04-01", *teams[:2], 80, 61)),
        lambda: past.send(final("2025-04-01", *teams[2:4], 70, 61)),
        lambda: flip(past),
        lambda: past.promote("elo", k=20),
        lambda: merge_guests(past),
        lambda: past.untrack("elastic"),
    ]:
        step()
        seen[past.status().seq] = {m: past.ratings(m, all=True) for m in past.status().models}
    feed = list(past.feed())
    for seq, tables in seen.items():
        for model, rows in tables.items():
            assert past.published_ratings(seq, model, all=True) == rows
            assert {r.team: round(r.rating, 1) for r in rows} == mirror(feed[:seq])[model]

    then = past.create_snapshot("then", published=3)
    assert (then.kind, str(then.date), then.seq) == ("published", "2025-04-01", 3)
    assert past.snapshot_ratings("then", "elo", all=True) == seen[3]["elo"]
    corrected = past.snapshot_ratings("then", "elo", now=True)
    assert ratings(corrected) == ratings(past.replay("elo", k=64).table())
    assert ratings(corrected) != ratings(past.snapshot_ratings("then", "elo"))
    with pytest.raises(buzzer.NotFoundError, match="choose from 1 to 7"):
        past.published_ratings(8)
    with pytest.raises(buzzer.NotFoundError, match="no table of 'elastic'"):
        past.published_ratings(7, "elastic")


def test_an_export_comes_back_even_after_a_correction_and_a_rebuild(past, tmp_path):
    made, file = past.create_snapshot("mine", as_of="2024-02-01"), tmp_path / "mine.json"
    saved = past.snapshot_ratings("mine", "massey")
    assert saved == past.ratings("massey", as_of="2024-02-01")
    past.export_snapshot("mine", file)
    flip(past)
    past.rebuild()
    with pytest.raises(buzzer.InputError, match="already a snapshot"):
        past.restore_snapshot(file)
    past.delete_snapshot("mine")
    file.write_text(json.dumps(json.loads(file.read_text()), indent=2), "utf-8-sig", newline="\r\n")
    live = table(past)
    assert past.restore_snapshot(file) == made
    assert (past.snapshot_ratings("mine", "massey"), table(past)) == (saved, live)


def test_it_restores_into_any_log_of_the_same_games_and_no_other(past, finals, tmp_path):
    past.export_snapshot("season-2025", file := tmp_path / "start.json")
    with buzzer.open(tmp_path / "twin", track=["elo"]) as twin:
        twin.ingest(finals[:500:-1])
        with pytest.raises(buzzer.InputError, match="other games"):
            twin.restore_snapshot(file)
        twin.ingest(finals)
        assert twin.restore_snapshot(file).name == "before-2025"
        resumed = twin.replay("massey", snapshot="before-2025")
        assert resumed.log_loss == pytest.approx(past.replay("massey", 2025).log_loss)
    with pytest.raises(buzzer.InputError, match="'men' league, not women"):
        buzzer.open(tmp_path / "twin", "women").restore_snapshot(file)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda good: good[: len(good) // 2],
        lambda good: good.replace(b'"k":64.0', b'"k":32.0'),
        lambda good: good.replace(b"snapshot-1", b"snapshot-9"),
        lambda _: b"",
        lambda _: b"\xff\x00\xfe",
        lambda _: b'{"more":' + b"[" * 100_000,
    ],
)
def test_a_corrupt_file_is_refused(past, tmp_path, spoil):
    past.export_snapshot("season-2024", file := tmp_path / "start.json")
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(buzzer.InputError, match="damaged"):
        past.restore_snapshot(file)
    assert len(past.snapshots()) == 2


@pytest.mark.parametrize("name", ["", "a/b", "season-2030", "x" * 65, "two\nlines"])
def test_names(past, name):
    with pytest.raises(buzzer.InputError, match="cannot name a snapshot"):
        past.create_snapshot(name)


def test_the_commands(past, cli):
    cli("snapshots", "create", "mine", "--as-of", "2024-02-01", "--model", "elo")
    cli("snapshots", "export", "mine", "mine.json")
    cli("snapshots", "restore", "mine.json", "--name", "copy")
    cli("snapshots", "delete", "mine")
    assert [row["name"] for row in cli.json("snapshots")][2:] == ["copy"]
    shown = {row["team"]: row["rating"] for row in cli.json("snapshots", "show", "copy")}
    assert shown == ratings(past.ratings("elo", as_of="2024-02-01"))
    assert past.ratings("elo")[0].team in cli("snapshots", "show", "--published", 1, "-m", "elo")
