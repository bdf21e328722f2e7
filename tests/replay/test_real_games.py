import pytest

import buzzer


@pytest.fixture(scope="module")
def men(real_data, tmp_path_factory):
    with buzzer.open(tmp_path_factory.mktemp("men"), track=["elo"]) as league:
        league.import_files(real_data / "history" / "men.csv")
        yield league


def test_the_published_elo_grid(men):
    ks, edges = [16, 20, 24, 28, 32, 40, 48, 56, 64], [0, 50, 75, 100, 125, 150, 175, 200]
    sweep = men.sweep("elo", range(2023, 2026), k=ks, home_edge=edges)
    losses = {tuple(trial.parameters.values()): round(trial.log_loss, 4) for trial in sweep}
    assert (len(losses), losses[64, 150], losses[40, 75]) == (72, 0.5734, 0.5593)


def test_public_forecasts_against_the_line(men, real_data):
    file, line = real_data / "history" / "men_peer_forecasts.csv", "men_peer_forecasts:line"
    rows = men.compare("elastic", forecasts=file, against=line).rows
    rows = {row.name.rpartition(":")[2]: row for row in rows if row.sample == "all"}
    assert (rows["line"].games, round(rows["line"].mae, 3)) == (16_279, 8.810)
    behind = {"dokter": 0.126, "teamrankings": 0.140, "espn_bpi": 0.255, "massey": 0.362}
    assert {name: round(rows[name].mae_difference.mean, 3) for name in behind} == behind
