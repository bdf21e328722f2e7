"""Prices and places as users bring them, through a real store."""

import pytest
from pytest import approx

from buzzer.events.errors import InputError
from buzzer.events.history import History
from buzzer.sources.places import locate_new
from tests.golden.leagues import game


@pytest.fixture
def hosts(league):
    league.ingest(
        [
            game("2025-01-02", "Alder", "Bram", 1, neutral=False, city="Houston, TX"),
            game("2025-01-03", "Bram", "Alder", 1, neutral=False, city="Nowhere Hall, PA"),
        ]
    )
    return league


def take(league, folder, text, **options):
    (folder / "input.csv").write_text(text, encoding="utf-8")
    return league.import_files(folder / "input.csv", **options)


def step(league, name, **options):
    found = league.explain("Alder", "Bram", neutral=True, model="golden", **options)
    return next(step for step in found.steps if step.name == name)


def test_cities_are_geocoded_within_their_state_and_never_guessed():
    expected = {
        "Portland, OR": (45.5, -122.7),
        "portland, Maine": (43.7, -70.3),
        "St. Paul, MN": (44.9, -93.1),
        "New York, NY": (40.7, -74.0),
        "Ontario, CA": (34.1, -117.7),
        "Cancun, Mexico": (21.2, -86.8),
        "Portland, ZZ": (None, None),
        "Nowhere Hall, PA": (None, None),
        ", TX": (None, None),
    }
    found = locate_new(History(), [*expected, "Portland"])
    assert {fact.city: (fact.latitude, fact.longitude) for fact in found} == {
        city: approx(place, abs=0.1) for city, place in expected.items()
    }


def test_a_places_file_switches_location_on_and_asking_writes_nothing(hosts, tmp_path):
    assert "no coordinates for Nowhere Hall" in step(hosts, "location", city="Austin, TX").note
    take(hosts, tmp_path, 'city;latitude;longitude\n"Nowhere Hall, PA";40,7982;-77,8599\n')
    hosts.ingest([game("2025-01-04", "Alder", "Bram", 1)])
    position = hosts.status().position
    before, after = (step(hosts, name, city="Austin, TX") for name in ("style", "location"))
    assert after.probability - before.probability == approx(0.03 * 0.6)
    assert hosts.status().position == position


@pytest.mark.parametrize(
    "text",
    [
        "date,home,away,home_price\n2025-01-04,Alder,Bram,0.625\n",
        "date,home,away,home_price\n2025-01-04,bram,alder,$0.375\n",
        "Date;Home;Away;Home Price\n2025-01-04;Alder;Bram;0,625\n",
        "date,home,away,home_price,away_price\n2025-01-04,Alder,Bram,65%,39¢\n",
        "date,home,away,home_price,quoted_on\n2025-01-04,Alder,Bram,62.5 %,2025-01-02\n",
        "date,team,title_price\n2025-01-03,Alder,0.05\n2025-01-03,Bram,3%\n",
        "known_from,team,title_price\n2025-01-04,Alder,0.05\n2025-01-04,Bram,0.03\n",
    ],
)
def test_a_prices_file_switches_the_market_on(hosts, tmp_path, text):
    assert not step(hosts, "market").active
    assert take(hosts, tmp_path, text).warnings == []
    model, blend = step(hosts, "seeds"), step(hosts, "market")
    assert blend.probability == approx(0.7 * model.probability + 0.3 * 0.625)
    assert take(hosts, tmp_path, text).events == 0


def test_a_title_price_is_not_used_on_the_day_it_was_quoted(hosts, tmp_path):
    take(hosts, tmp_path, "date,team,title_price\n2025-01-04,Alder,0.05\n2025-01-04,Bram,0.03\n")
    assert [step(hosts, "market", date=f"2025-01-0{day}").active for day in (4, 5)] == [False, True]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2025-01-04,Alder,Bram,62,", "write a chance as 0.62 or 62%"),
        ("2025-01-04,Alder,Bram,-150,", "write a chance as 0.62 or 62%"),
        ("2025-01-04,Alder,Bram,evens,", "not a number"),
        ("2025-01-04,Alder,Bram,0.6,2025-01-05", "quoted_on is after the game"),
        ("2025-01-04,Alder,alder,0.6,", "cannot play itself"),
        ("2025-01-04,,Bram,0.6,", "home is empty"),
    ],
)
def test_a_bad_price_names_its_line_and_nothing_is_imported(hosts, tmp_path, row, cause):
    text = f"date,home,away,home_price,quoted_on\n2025-01-04,Alder,Bram,0.5,\n{row}\n"
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        take(hosts, tmp_path, text)
    assert not step(hosts, "market").active


def test_settled_prices_and_unknown_teams_are_reported(hosts, tmp_path):
    text = "date,home,away,home_price\n2025-01-04,Alder,Bram,1\n2025-01-04,Aldr,Bram,0.4\n"
    settled, unknown = take(hosts, tmp_path, text).warnings
    assert "settled" in settled
    assert "Aldr has a price but no games; if it is Alder" in unknown
    assert not step(hosts, "market").active
