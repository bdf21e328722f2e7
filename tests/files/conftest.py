import pytest

import buzzer


@pytest.fixture
def league(store):
    """Reading files does not depend on the models, so only the quickest is tracked."""
    with buzzer.open(store, track=["elo"]) as opened:
        yield opened


@pytest.fixture
def write(tmp_path):
    def write(content, name="games.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write
