"""The bracket consumer on the embedded feed."""

import asyncio
import json
import random
import threading
import time

import buzzer
from buzzer.api.demo_tournament import demo_tournament
from tests.brackets.fields import final


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_burst_gives_one_record_stamped_with_its_last(rated, four):
    a, b, c, d = four
    first = rated.update_odds()
    last = rated.send(final(a, d), final(b, c)).records[-1]
    second = rated.update_odds()

    assert (
        (second.seq, second.position) == (last.seq, last.position) == (first.seq + 2, last.position)
    )
    assert rated.update_odds() is None
    assert rated.odds_feed() == [first, second]
    assert [odds.model for odds in second.brackets] == ["elastic", "elo"]
    assert second.brackets[1].teams == rated.bracket_odds(model="elo").teams
    assert [point.title[d] > 0 for point in rated.odds_history(model="elo")] == [True, False]


def test_a_new_bracket_a_walkover_and_an_outside_game_each_wake_it(rated, teams, write):
    assert rated.update_odds() is None
    rated.load_bracket(write("b.csv", "seed,team", enumerate(teams[:4], 1)))
    loaded = rated.update_odds()
    rated.advance_team(teams[3])
    advanced = rated.update_odds()
    rated.send(final(teams[50], teams[1]))
    moved = rated.update_odds()

    assert loaded.seq < advanced.seq < moved.seq
    assert loaded.brackets != advanced.brackets != moved.brackets


def test_a_finished_bracket_publishes_again_only_if_a_result_changes(rated, four, teams):
    a, b, c, d = four
    rated.send(final(a, d), final(b, c), final(a, b, 22))
    assert rated.update_odds().brackets[0].teams[0].team == a
    rated.send(final(teams[9], a, 10, month=11))
    assert rated.update_odds() is None

    rated.correct_game(a, b, 60, 70, date="2025-03-22")
    assert rated.update_odds().brackets[0].teams[0].team == b


def test_the_history_of_odds_outlives_a_rebuild(rated, four):
    record = rated.update_odds()
    rated.rebuild()
    assert rated.update_odds() is None
    assert rated.latest_odds() == record
    assert rated.verify().ok


def test_subscribers_get_what_a_worker_publishes(rated, four, store):
    async def first(subscription):
        return await anext(aiter(subscription))

    stop = threading.Event()
    with buzzer.open(store) as other, rated.subscribe_odds() as subscription:
        worker = threading.Thread(target=other.run_bracket_worker, args=[stop])
        worker.start()
        try:
            assert next(subscription).seq == rated.status().seq
            (record,) = rated.send(final(four[0], four[3])).records
            assert asyncio.run(first(subscription)).seq == record.seq
        finally:
            stop.set()
            worker.join()


def test_workers_killed_at_any_moment_publish_each_state_once_and_rightly(league, season, cli):
    tournament, chance = demo_tournament(season.strengths[2025], 2025), random.Random(0)
    league.ingest([season.games])
    league.send(tournament.bracket)
    expected = {league.status().seq: league.bracket_odds().teams}
    finals = [game for games in tournament.rounds for game in games]
    workers = [cli.start("worker", "brackets") for _ in range(2)]
    try:
        for number, game in enumerate(finals):
            (record,) = league.send(game).records
            if number % 16 == 0:
                time.sleep(chance.uniform(0, 0.05))
                with workers.pop(0) as killed:
                    killed.kill()
                workers.append(cli.start("worker", "brackets"))
            expected[record.seq] = league.bracket_odds().teams
            if number % 8 == 7 or game is finals[-1]:
                wait_for(lambda seq=record.seq: league.odds_feed(seq - 1))
    finally:
        for worker in workers:
            with worker:
                worker.kill()

    records = league.odds_feed()
    assert len({record.seq for record in records}) == len(records) >= 9
    for record in records:
        (odds,) = [odds for odds in record.brackets if odds.model == "kalman"]
        assert odds.teams == expected[record.seq]
    lines = cli("bracket", "feed", "--after", records[-2].seq).splitlines()
    assert [json.loads(line)["seq"] for line in lines] == [records[-1].seq]
