import datetime as dt
import shutil

import pytest

import buzzer
from buzzer.events.days import season_of, selection_sunday


def postseason(finals, season):
    """Two rounds after Selection Sunday. The second would see the first, were it not frozen."""
    ours = [e for e in finals if season_of(e.date) == season and e.home_conference]
    ours = [event for event in ours if event.away_conference]
    for number, event in enumerate(ours[-12:] + ours[-24:-12]):
        date = selection_sunday(season) + dt.timedelta(days=4 + 2 * (number // 12))
        yield event.model_copy(update={"date": date, "stage": "ncaa_tournament", "neutral": True})


@pytest.fixture(scope="session")
def finals(generated):
    regular = generated.finals()
    later = [event for season in (2024, 2025) for event in postseason(regular, season)]
    return sorted(regular + later, key=lambda event: event.date)


@pytest.fixture(scope="session")
def master(finals, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    with buzzer.open(folder, track=["elo", "elastic", "massey"]) as league:
        league.ingest(finals)
    return folder


@pytest.fixture
def past(master, store):
    """2023-2025 of the generated league, the last two with a postseason."""
    shutil.copytree(master, store)
    with buzzer.open(store) as league:
        yield league
