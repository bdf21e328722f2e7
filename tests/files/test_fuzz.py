"""Damaged files are read or refused: never a traceback, a hang or a half-written store."""

import faulthandler
import json
import os
import random
import re

import pytest

from buzzer import InputError
from tests.files import samples
from tests.files.test_spellings import SAME_AS_CLEAN

RUNS = int(os.environ.get("BUZZER_TEST_FUZZ_RUNS", "25"))
SEEDS = {
    "csv": samples.CLEAN,
    "every column": "date,season,stage,home,away,home_score,away_score,neutral,overtimes,city,"
    "status,game_id,home_id,away_id,tipoff,market_margin,home_fgm,home_fga,home_conference\n"
    "2025-01-04,2025,regular,Alder,Birch St,75,65,no,0,Akron,final,1,4,5,"
    "2025-01-04T19:00Z,2.5,9,20,w\n"
    "2025-01-06,2025,regular,Alder,Birch St,0,0,no,0,Akron,cancelled,2,4,5,,,,,w\n",
    "rosters": samples.ROSTERS,
    "cbbpy": samples.CBBPY_GAMES,
    "cbbpy boxes": samples.CBBPY_BOXES,
    "one event": json.dumps({"type": "team_aliased", "team": "Ash", "into": "Alder"}),
    **{name: samples.KAGGLE[name] for name in samples.KAGGLE if name[0] in "MC"},
    **{
        name: SAME_AS_CLEAN[name]
        for name in [
            *("utf-16", "gzip", "json", "json lines", "events", "parquet", "excel"),
            *("winner and host", "team and opponent", "month names", "scores after teams"),
        ]
    },
}
ODD = [
    *(
        "",
        " ",
        '"',
        ",",
        ";",
        "\n",
        "\0",
        "-1",
        "0",
        "1e400",
        "nan",
        "9" * 19,
        "9" * 5000,
        "N",
        "@",
    ),
    *("0001-01-01", "9999-12-31T23:59-12:00", "1/2/03", "\u0663", "\u00b2", "\u200b", "null", "[]"),
    *("{}", "true", "home", "date", "^.*$", "*", "A" * 300, "\\ud800", "Alder", "2147483648"),
]


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        words = list(re.finditer(rb"[\w.:-]+", data))
        match chance.randrange(8):
            case 0:
                data = data[:at]
            case 1:
                data = data[:at] + chance.randbytes(1) + data[at + 1 :]
            case 2:
                data = data[:at] + data[chance.randrange(at + 1) :]
            case _ if words:
                word = chance.choice(words)
                data = data[: word.start()] + chance.choice(ODD).encode() + data[word.end() :]
    return data


@pytest.fixture(autouse=True)
def no_hang():
    faulthandler.dump_traceback_later(60 + RUNS, exit=True, file=2)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize("kind", SEEDS)
def test_damage_is_read_or_refused(league, write, kind):
    chance, seed = random.Random(kind), SEEDS[kind]
    beside = [write(samples.CBBPY_GAMES, "info.csv")] if kind == "cbbpy boxes" else []
    if kind in samples.KAGGLE:
        beside = [write(samples.KAGGLE[name], name) for name in SEEDS if name in samples.KAGGLE]
    league.import_files(write(samples.CLEAN))
    for run in range(RUNS // 4 if beside else RUNS):
        if kind == "excel" and run % 2:
            rows = damaged(samples.sheet(samples.ROWS).encode(), chance).decode(errors="replace")
            data = samples.workbook({"S": rows})
        else:
            data = damaged(seed if isinstance(seed, bytes) else seed.encode(), chance)
        before = list(league.export_log())
        try:
            league.import_files(*beside, write(data, kind), skip_bad=run % 3 > 0)
        except InputError:
            assert list(league.export_log()) == before
    assert league.verify().ok
    assert not league.rejects()
