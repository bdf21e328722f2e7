"""Ratings in a plain faust Table: on_faust_tables.py ADDRESS PREFIX FOLDER.

It runs at least once, faust's faster mode, with large fetches and producer batches.
"""

import asyncio
import gc
import sys

import aiokafka
import faust
from rules import NEW_TEAM, rate

address, prefix, folder = sys.argv[1:]


class CommittedOnly(aiokafka.AIOKafkaConsumer):
    """The benchmark releases its backlog by committing a transaction."""

    def __init__(self, **options):
        super().__init__(**options | {"isolation_level": "read_committed"})


async def main():
    aiokafka.AIOKafkaConsumer = CommittedOnly
    app = faust.App(
        prefix,
        broker=f"kafka://{address}",
        datadir=folder,
        web_enabled=False,
        topic_partitions=1,
        topic_disable_leader=True,
        broker_max_poll_records=10_000,
        consumer_max_fetch_size=4 * 1024 * 1024,
        stream_buffer_maxsize=500_000,
        producer_max_batch_size=262_144,
        producer_linger=0.02,
    )
    table = app.Table("teams", partitions=1)
    feed = app.topic(f"{prefix}.men.ratings")

    @app.agent(app.topic(f"{prefix}.men.games", key_type=bytes))
    async def on_games(games):
        async for game in games:
            home, away, changes = rate(
                game, table.get(game["home"], NEW_TEAM), table.get(game["away"], NEW_TEAM)
            )
            table[game["home"]], table[game["away"]] = home, away
            seq = table["\0seq"] = table.get("\0seq", 0) + 1
            await feed.send(value={"seq": seq, "league": "men", "kind": "game", "changes": changes})

    await app.start()
    gc.freeze()
    gc.set_threshold(100_000)
    await app.wait_until_stopped()


asyncio.run(main())
