"""The server and its pages in Kafka mode."""

import json
from itertools import islice

import msgspec
from playwright.sync_api import expect

from tests.on_kafka.rig import Rig
from tests.web.browsing import chromium, expect_table, page, ticker_seqs, visit  # noqa: F401
from tests.web.serving import API, WRITER, eventually, final, serve_command, serving


def test_pages_follow_the_topic_across_a_restart(page, rig, cli, generated, tmp_path):  # noqa: F811
    league = rig.open()
    league.ingest([generated.games])
    teams = [row.team for row in league.ratings()]
    field = "".join(f"All,{seed},{team}\n" for seed, team in enumerate(teams[:8], 1))
    (tmp_path / "field.csv").write_text(f"region,seed,team\n{field}")
    league.load_bracket(tmp_path / "field.csv", season=2025)
    start = league.newest_seq()
    games = [final(teams[7 - n], teams[n], 70 + n, neutral=True) for n in range(4)]

    with serve_command(cli) as web:
        visit(page, f"{web.url}/men/bracket")
        web.post_game(games[0])
        expect(page.locator(".won .name")).to_have_text([teams[7]])
        with web.events(f"{API}/odds/feed", after=start, team=teams[0]) as odds:
            assert next(odds)["brackets"][0]["teams"][0]["title"] == 0
        visit(page, web.url)
        rig.produce([json.dumps(games[1]).encode()])
        expect(page.locator("#ticker li[data-seq]")).to_have_count(2)
        expect_table(page, league)
    expect(page.locator("#connection")).to_have_text("Reconnecting")
    rig.produce([json.dumps(games[2]).encode()])

    with serve_command(cli, port=web.base_url.port) as web, web.events(after=start) as records:
        web.post_game(games[3])
        expect(page.locator("#ticker li[data-seq]")).to_have_count(4)
        expected = msgspec.json.decode(msgspec.json.encode(league.feed(start)))
        assert list(islice(records, 4)) == expected
        assert not web.problems()
    assert ticker_seqs(page) == list(range(start + 4, start, -1))
    expect_table(page, league)
    assert len(page.loads) == 2


def test_the_commands_that_pages_suggest_write_to_the_topic(rig, store, events):
    with serving(store, kafka=rig.address) as web:
        empty = web.get("/").text
        assert "buzzer import games.csv --kafka HOST:PORT" in empty
        assert "--store" not in empty
        assert rig.address not in empty
        rig.open().send(*events[:40])
        eventually(lambda: len(web.json(f"{API}/games")) == 40)
        assert "--kafka HOST:PORT" in web.get("/men/bracket").text
        assert "k=20 --kafka HOST:PORT" in web.get("/men/lab?model=elo&set.k=20").text


def test_reads_outlive_the_broker_while_writes_and_health_fail(own_cluster, tmp_path, store):
    cluster = own_cluster()
    with Rig(cluster.address, tmp_path), serving(store, kafka=cluster.address) as web:
        web.post_game(final("North", "South"))
        table = web.json(f"{API}/ratings")
        cluster.kill()
        refused = web.post(f"{API}/games", json=final("East", "West"), headers=WRITER)
        assert refused.status_code == 503
        assert "Kafka follower is failing" in eventually(web.problems)
        assert web.json(f"{API}/ratings", all=True) == table

        cluster.start()
        eventually(lambda: not web.problems())
        web.post_game(final("East", "West"))
        assert len(web.json(f"{API}/games")) == 2
