"""Seeded damage to good responses: a reader gives valid events or a BuzzerError, nothing else."""

import copy
import json
import random
from pathlib import Path

import polars as pl
import pytest

from buzzer import BuzzerError
from buzzer.events.catalog import parse, stamped
from buzzer.events.games import GamesReported
from buzzer.events.history import History
from buzzer.events.reports import from_table
from buzzer.sources.documents import Document
from buzzer.sources.reading import Settings
from buzzer.sources.services import cbbd_files, espn_files, sportsdataverse
from buzzer.sources.services.rounds import sort_events
from buzzer.sources.tables import Table
from tests.services import responses
from tests.services.responses import CEDAR, DOGWOOD, ELM, FIR, TODAY, Game, at

ODD = [
    *(None, True, 0, -1, 1.5, 10**30, 1e308, [], {}, [None], [[]], {"id": None}),
    *("", " ", "-", "\0", "x" * 300, "\N{SUPERSCRIPT TWO}", "9" * 5000, "nan", "7-", "11", "home"),
    *("0001-01-01T00:00Z", "9999-12-31T23:59Z", "2026-01-20", "STATUS_FORFEIT", "final", "[1]"),
]
GAMES = [
    Game(line=2.5),
    Game(CEDAR, DOGWOOD, status="SCHEDULED", line=-1.5),
    Game(ELM, FIR, (2, 0), status="CANCELED", ncaa=True),
]
EMPTY = History()
SETTINGS = Settings(history=lambda: EMPTY)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged(response, chance):
    response = copy.deepcopy(response)
    for _ in range(chance.randint(1, 3)):
        if found := list(places(response)):
            holder, key = chance.choice(found)
            if chance.random() < 0.25:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(chance.choice(ODD))
    return response


def check(reader, documents):
    try:
        mine = [document for document in documents if reader.recognises(document)]
        events = reader.read(mine, SETTINGS).events if mine else []
    except BuzzerError:
        return 0
    sort_events(events, TODAY)
    for event in events:
        if isinstance(event, GamesReported):
            from_table(event)
        else:
            parse(stamped(event))
    return bool(events)


@pytest.mark.parametrize(
    ("reader", "good"),
    [
        (espn_files, [responses.scoreboard(GAMES)]),
        (espn_files, [responses.summary(GAMES[0])]),
        (
            cbbd_files,
            [getattr(responses, f"cbbd_{p}")(GAMES) for p in ("games", "boxes", "lines", "teams")],
        ),
    ],
    ids=["scoreboard", "summary", "cbbd"],
)
def test_damaged_json(reader, good):
    chance, read = random.Random(1), 0
    for _ in range(rounds := 400):
        values = damaged(good, chance)
        read += check(reader, [Document("saved", Path(), json=value) for value in values])
    assert 0 < read < rounds


def test_damaged_tables():
    chance, read = random.Random(2), 0
    frames = list(responses.season_frames(2026, GAMES).values())
    for _ in range(rounds := 150):
        tables = list(frames)
        at = chance.randrange(3)
        column = chance.choice(tables[at].columns)
        if chance.random() < 0.2:
            tables[at] = tables[at].drop(column)
        else:
            cells = tables[at][column].cast(pl.String).to_list()
            odd = chance.choice(ODD)
            cells[chance.randrange(len(cells))] = None if odd is None else str(odd)
            tables[at] = tables[at].with_columns(pl.Series(column, cells, pl.String))
        documents = [
            Document("saved", Path(), Table("saved", table, pl.Series(range(len(table)))))
            for table in tables
        ]
        read += check(sportsdataverse, documents)
    assert 0 < read < rounds


def test_damaged_markets_never_stop_the_poller(service, league, poll):
    service.games = GAMES
    poll()
    title = responses.market(["Yes", "No"], [0.3, 0.7], groupItemTitle="Alder")
    page = {"events": [{"markets": [responses.moneyline(GAMES[1], 0.4, 0.6), title]}]}
    chance, failed = random.Random(3), 0
    for _ in range(rounds := 60):
        service.faults = [[json.dumps(damaged(page, chance)).encode(), "", 99]]
        failed += poll("polymarket", now=at(hour=9)).health.stale
        league.unfollow("polymarket")
    assert 0 < failed < rounds
    assert league.rejects() == []
