import asyncio
import json
import threading

import pytest

import buzzer
from tests.core.reports import final


def test_a_game_record_says_what_moved(store):
    with buzzer.open(store, "women", track=["elo"]) as league:
        (record,) = league.send(final(5, "A", "B", 75, 65, neutral=True)).records
    assert (record.seq, record.league, record.kind, record.position) == (1, "women", "game", 2)
    moves = [(change.team, change.before, change.after) for change in record.changes]
    assert moves == [("A", None, 1532.0), ("B", None, 1468.0)]


def test_a_night_gives_game_records_in_whatever_order_it_finishes(league):
    league.send(final(5, "C", "D", 75, 65), final(5, "A", "C", 75, 65), final(5, "A", "B", 7, 6))
    league.send(final(4, "A", "B", 75, 65))
    league.void_game("C", "D")
    kinds = [(record.kind, record.cause) for record in league.feed()]
    assert kinds == [("game", None)] * 3 + [("restated", "late_game"), ("restated", "void")]


def test_an_import_gives_one_record(played):
    assert [(record.kind, record.cause) for record in played.feed()] == [("restated", "import")]


def test_a_long_feed_resumes_anywhere(store, generated):
    with buzzer.open(store, track=["elo"]) as league:
        league.send(*generated.finals())
        for after in (0, 499, 500, 501, 1000):
            assert [record.seq for record in league.feed(after, limit=2)] == [after + 1, after + 2]


def test_a_subscriber_waits_for_a_store_and_ends_when_closed(league, store):
    with league.subscribe() as records, buzzer.open(store) as writer:
        threading.Timer(0.05, writer.send, [final(5, "A", "B", 75, 65)]).start()
        assert next(records).game.home == "A"
        threading.Timer(0.05, records.close).start()
        assert list(records) == []


def test_an_async_subscriber_can_start_from_now(league):
    league.send(final(4, "A", "B", 75, 65))

    async def first_record():
        with league.subscribe(None) as records:
            asyncio.get_running_loop().call_later(0.05, league.send, final(5, "C", "D", 75, 65))
            async for record in records:
                return record

    assert asyncio.run(first_record()).seq == 2


def test_resuming_past_the_end_is_refused(league):
    with pytest.raises(buzzer.InputError, match="the feed ends at 0"):
        league.subscribe(7)


def test_a_game_from_another_terminal_reaches_a_follower(cli):
    with cli.start("feed", "--follow") as follower:
        try:
            cli("game", "add", "A", "B", 75, 65, "--date", "2025-01-05")
            record = json.loads(follower.stdout.readline())
        finally:
            follower.kill()
    assert (record["seq"], record["league"], record["kind"]) == (1, "men", "game")
    assert record["changes"][0].keys() == {"model", "team", "before", "after"}


def test_there_is_nothing_after_a_vast_sequence_number(league):
    league.add_game("A", "B", 70, 60, date="2025-01-05")
    assert league.feed(10**30) == []
