import pytest

from tests.on_kafka.rig import until


def title_odds(record, model="elo"):
    (odds,) = [bracket for bracket in record.brackets if bracket.model == model]
    return {team.team: team.title for team in odds.teams}


def test_odds_follow_the_feed_from_a_store_of_their_own_and_survive_a_kill(rig, tmp_path):
    league = rig.open()
    league.add_game("Alder", "Birch", 70, 60, date="2025-01-04", neutral=True)
    league.add_game("Cedar", "Dune", 70, 60, date="2025-01-04", neutral=True)
    bracket = tmp_path / "bracket.csv"
    bracket.write_text("region,seed,team\nA,1,Alder\nA,2,Birch\nB,1,Cedar\nB,2,Dune\n")
    league.load_bracket(bracket, season=2025)
    rig.worker("ratings")
    worker = rig.worker("brackets", job="brackets")

    with league.subscribe_odds() as published:

        def newest():
            seq = league.status().seq
            return until(lambda: (r := published.next_ready()) and r.seq == seq and r, "odds")

        # Alder and Cedar are at 1532, the others at 1468.
        favourite = 1 / (1 + 10 ** (-64 / 400))
        title = favourite * (favourite * 0.5 + (1 - favourite) * favourite)
        assert title_odds(newest())["Alder"] == pytest.approx(title)

        worker.kill()
        worker.wait()
        league.add_game("Birch", "Alder", 61, 60, date="2025-03-20", neutral=True)
        league.add_game("Cedar", "Dune", 61, 60, date="2025-03-20", neutral=True)
        worker = rig.worker("brackets", job="brackets")
        record = newest()
        assert {team for team, chance in title_odds(record).items() if chance} == {"Birch", "Cedar"}
        assert record.position == league.feed()[-1].position

    worker.stop()
    reader = rig.open("reader")
    assert reader.latest_odds() == record
    assert [point.seq for point in reader.odds_history(model="elo")] == [
        odds["seq"] for odds in rig.raw_feed(rig.log.odds)
    ]


def test_a_moved_store_waits_quietly_for_its_feed_to_be_published(rig, cli, tmp_path):
    with rig.open("moved", kafka="") as league:
        league.add_game("Alder", "Birch", 70, 60, date="2025-01-04")
        (tmp_path / "bracket.csv").write_text("region,seed,team\nA,1,Alder\nA,2,Birch\n")
        league.load_bracket(tmp_path / "bracket.csv", season=2025)
        odds = league.update_odds()
    cli("log", "move", "--store", league.directory)
    worker = rig.worker("moved", job="brackets").says("active")
    with rig.open("reader").subscribe_odds() as published:
        assert until(published.next_ready, "odds") == odds
    worker.stop()
    assert "Lost touch" not in worker.log()
