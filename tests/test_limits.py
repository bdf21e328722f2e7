"""Input past each kind of limit is refused by a process with little memory and little time."""

import gzip
import json
import resource

import pytest

HEADER = b"date,home,away,home_score,away_score\n"
ROW = b"2025-01-05,A,B,70,60\n"
FINAL = {"type": "game_final", "date": "2025-01-05", "away": "B", "home_score": 7, "away_score": 6}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (3_000_000_000, 3_000_000_000))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


FILES = {
    "bomb.csv.gz": (lambda: gzip.compress(ROW * 500_000) * 400, "256"),
    "rows.csv": (lambda: HEADER + ROW * 2_000_001, "2,000,000"),
    "columns.csv": (lambda: HEADER.strip() + b",x" * 100_000 + b"\n" + ROW, "500"),
    "name.csv": (lambda: HEADER + ROW.replace(b"A", b"A" * 5_000_000), "200"),
    "event.jsonl": (lambda: json.dumps(FINAL | {"home": "A" * 2_000_000}).encode(), "1,000,000"),
    "nested.json": (lambda: b"[" * 1_000_000 + b"]" * 1_000_000, "nest"),
    "field.csv": (
        lambda: b"region,seed,team\n" + b"".join(b"R%d,1,T%d\n" % (n, n) for n in range(50_000)),
        "256",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit_is_refused(cli, played, tmp_path, name):
    content, limit = FILES[name]
    (tmp_path / name).write_bytes(content())
    position = played.status().position
    command = ["bracket", "load", "--season", 2025] if name == "field.csv" else ["import"]
    message = cli.error(*command, name, preexec_fn=capped)
    assert limit in message
    assert len(message) < 2000
    assert played.status().position == position


def test_a_grid_past_the_limit_is_refused(cli, played):
    values = ",".join(map(str, range(400)))
    grid = ["--grid", f"k={values}", "--grid", f"home_edge={values}"]
    assert "100,000" in cli.error("sweep", "--model", "elo", *grid, preexec_fn=capped)


def test_too_many_teams_stop_a_dense_model_and_no_other(cli, tmp_path):
    rows = (f"2025-01-05,H{n},A{n},70,60\n".encode() for n in range(20_000))
    (tmp_path / "teams.csv").write_bytes(HEADER + b"".join(rows))
    cli("import", "teams.csv", preexec_fn=capped)
    assert len(cli.json("ratings", "--model", "elo")) == 40_000
    for model, limit in [("kalman", "1,500"), ("massey", "5,000"), ("golden", "5,000")]:
        assert limit in cli.error("ratings", "--model", model, preexec_fn=capped)


def test_too_many_simulations_are_refused(cli, played, tmp_path):
    teams = [row.team for row in played.ratings()[:4]]
    field = "".join(f"East,{seed},{team}\n" for seed, team in enumerate(teams, 1))
    (tmp_path / "field.csv").write_text(f"region,seed,team\n{field}")
    cli("bracket", "load", "field.csv", "--season", 2025)
    assert "100,000,000" in cli.error("bracket", "odds", "--runs", 10**12, preexec_fn=capped)
    assert "10,000" in cli.error("bracket", "pool", "--size", 10**9, preexec_fn=capped)
