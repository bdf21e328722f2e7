import datetime as dt
import socket
from contextlib import ExitStack
from itertools import islice

import msgspec

from buzzer.web import broadcast
from tests.web.serving import API, eventually, final

FEED = f"{API}/feed"
LISTENING = 'buzzer_subscribers{feed="ratings",league="men"}'


def nights(teams, count):
    first = dt.date(2025, 3, 20)
    return [
        final(teams[n % 5], teams[5 + n % 7], 70 + n % 20, date=str(first + dt.timedelta(n // 5)))
        for n in range(count)
    ]


def stored(league, after):
    return msgspec.json.decode(msgspec.json.encode(league.feed(after)))


def test_a_stream_starts_now_and_carries_writes_from_anywhere(web, played, teams):
    start, games = played.newest_seq(), nights(teams, 2)
    with web.events() as records:
        web.post_game(games[0])
        played.send(games[1])
        assert list(islice(records, 2)) == stored(played, start)


def test_a_stream_resumes_from_its_last_id_with_no_gap_or_repeat(web, played, teams):
    games = nights(teams, 90)
    played.send(*games[:80])
    with web.events(headers={"last-event-id": "3"}, after=0) as records:
        played.send(*games[80:])
        expected = stored(played, 3)
        assert list(islice(records, len(expected))) == expected


def test_the_feed_alone_mirrors_the_table(web, played, teams):
    played.send(*nights(teams, 5))
    played.void_game(teams[0], teams[5], date="2025-03-20")
    mirror = {}
    with web.events(after=0, model="elo") as records:
        for record in records:
            mirror |= {change["team"]: change["after"] for change in record["changes"]}
            if record["seq"] == played.newest_seq():
                break
    table = web.json(f"{API}/ratings", model="elo", all=True)
    assert mirror == {row["team"]: round(row["rating"], 1) for row in table}


def test_filters_keep_one_team_one_model_and_large_moves(web, played, teams):
    start = played.newest_seq()
    played.send(*nights(teams, 40))
    own = [
        (record["seq"], change, round(abs(change["after"] - change["before"]), 1))
        for record in stored(played, start)
        for change in record["changes"]
        if (change["team"], change["model"]) == (teams[0], "elo")
    ]
    size = sorted(move for _, _, move in own)[len(own) // 2]
    expected = [(seq, [change]) for seq, change, move in own if move >= size]
    assert 0 < len(expected) < len(own)
    with web.events(after=start, team=teams[0].lower(), model="ELO", min_move=size) as records:
        assert [(r["seq"], r["changes"]) for r in islice(records, len(expected))] == expected


def test_a_stream_that_could_never_work_is_refused(still):
    assert still.get(FEED, params={"after": 10**6}).status_code == 422
    assert still.get(FEED, headers={"last-event-id": "x"}).status_code == 422
    assert still.get(FEED, params={"team": "Nowhere"}).status_code == 404
    assert "choose from" in still.get(FEED, params={"model": "massey"}).json()["detail"]


def test_a_stream_of_an_empty_store_gets_its_first_game(serve):
    web = serve()
    with web.events(team="North") as records:
        web.post_game(final("North", "South"))
        assert next(records)["seq"] == 1


def test_a_quiet_stream_is_kept_alive_and_given_an_id_to_resume_from(played, serve):
    web, alive = serve(keep_alive_seconds=0.05), ": keep-alive"
    with web.stream("GET", FEED) as response:
        lines = list(islice(response.iter_lines(), 5))
    assert lines == [alive, alive, f"id: {played.newest_seq()}", "", alive]
    with web.stream("GET", FEED, params={"after": played.newest_seq()}) as response:
        assert list(islice(response.iter_lines(), 3)) == [alive] * 3


def test_subscribers_past_the_limit_are_refused_until_one_leaves(serve):
    web = serve(max_subscribers=2)
    with ExitStack() as streams:
        for _ in range(2):
            streams.enter_context(web.events())
        refused = web.get(FEED)
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        assert web.get(f"{API}/ratings").status_code == 200
    eventually(lambda: web.metric(LISTENING) == 0)
    with web.events():
        assert web.metric(LISTENING) == 1


def stalled_subscriber(web):
    """Connected, and not reading. Tests pad the records, to fill every socket buffer soon."""
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stalled.connect((web.base_url.host, web.base_url.port))
    stalled.sendall(f"GET {FEED}?after=0 HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return stalled


def test_a_subscriber_that_stops_reading_holds_up_nobody(serve, monkeypatch):
    text = broadcast.event_text
    padding = b":" + b" " * 300_000 + b"\n"
    monkeypatch.setattr(broadcast, "event_text", lambda record: padding + text(record))
    web, games = serve(), nights([f"Team {n}" for n in range(12)], 120)
    web.post_game(games[0])
    with stalled_subscriber(web) as stalled, web.events() as records:
        for seq, game in enumerate(games[1:], 2):
            web.post_game(game)
            assert next(records)["seq"] == seq
        hub = web.site.open["men"].broadcasts["ratings"]
        assert hub.subscribers == 2
        assert hub.records_sent < 2 * len(games) - 50

        stalled.settimeout(30)
        ids = []
        for line in stalled.makefile("rb"):
            ids += [int(line[4:])] if line.startswith(b"id: ") else []
            if ids[-1:] == [len(games)]:
                break
        assert ids == list(range(1, len(games) + 1))


def test_a_subscriber_that_never_reads_again_is_dropped(serve, monkeypatch):
    monkeypatch.setattr(broadcast, "event_text", lambda record: b":" * 300_000 + b"\n")
    web = serve(stall_seconds=0.5)
    web.post_game(nights([f"Team {n}" for n in range(12)], 120))
    with stalled_subscriber(web):
        eventually(lambda: web.metric('buzzer_records_sent_total{feed="ratings"'))
        eventually(lambda: web.metric(LISTENING) == 0)
