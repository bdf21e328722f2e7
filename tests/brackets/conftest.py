import pytest

import buzzer
from buzzer.sources.generator import generate_league


@pytest.fixture(scope="session")
def season():
    """One season (2025) of 80 invented teams."""
    return generate_league(80, 1, seed=3)


@pytest.fixture
def teams(season):
    """Strongest first."""
    return sorted(season.strengths[2025], key=season.strengths[2025].get, reverse=True)


@pytest.fixture
def rated(store, season):
    with buzzer.open(store, track=["elo", "elastic"]) as league:
        league.ingest([season.games])
        yield league


@pytest.fixture
def write(tmp_path):
    def write(name, header, rows):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return tmp_path / name

    return write


@pytest.fixture
def four(rated, teams, write):
    """The best four teams in a bracket of their own: 1 v 4 and 2 v 3."""
    rated.load_bracket(write("four.csv", "seed,team", enumerate(teams[:4], 1)), season=2025)
    return teams[:4]
