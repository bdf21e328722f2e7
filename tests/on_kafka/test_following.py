"""`fetch` and the poller, from stand-in services to a real broker."""

from tests.on_kafka.rig import Rig
from tests.services.checks import expected_results, kinds, results
from tests.services.conftest import service  # noqa: F401
from tests.services.responses import TODAY, ago, at, season_games


def poll(league, day=TODAY):
    (found,) = league.follow(["espn"], once=True, clock=lambda: at(day))
    return found


def test_fetched_and_polled_games_reach_a_worker_and_count_once(rig, service):  # noqa: F811
    service.games = season_games(6)
    service.publish(2026, [game for game in service.games if game.day < TODAY])
    rig.worker().says("active")
    league, clean = rig.open(), rig.open("clean", kafka="")
    for each in (league, clean):
        each.fetch(2026)
        assert kinds(poll(each).records) == [("game", None)] * 3

    service.games[-1].score = (101, 99)
    for each in (league, clean):
        assert kinds(poll(each).records) == [("restated", "correction")]

    # A second poller knows what the first has sent from the topic alone.
    assert poll(rig.open("second poller")).events == 0
    rig.assert_equal_to(clean)
    assert sorted(results(rig.open("reader"))) == expected_results(service.games)


def test_days_that_pass_while_the_broker_is_away_are_read_later(own_cluster, tmp_path, service):  # noqa: F811
    cluster, games = own_cluster(), season_games(10)
    with Rig(cluster.address, tmp_path) as rig:
        league = rig.open()
        service.games = games[:3]
        assert poll(league, ago(9)).new == 3

        service.games = games
        cluster.kill()
        assert "Cannot reach Kafka" in poll(league, ago(1)).health.error
        cluster.start()
        assert not poll(league).health.error
        assert sorted(results(league)) == expected_results(games)
