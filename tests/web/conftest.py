from contextlib import ExitStack

import pytest

import buzzer
from tests.web.browsing import chromium, page  # noqa: F401
from tests.web.serving import serving


@pytest.fixture
def serve(store):
    """Starts servers on the test's store, with any settings."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(serving(store, **settings))


@pytest.fixture
def web(played, serve):
    """A server of the generated league that the test may write to."""
    return serve()


@pytest.fixture
def teams(played):
    """Best first."""
    return [row.team for row in played.ratings()]


@pytest.fixture(scope="module")
def still(tmp_path_factory, generated):
    """A server for tests that change nothing. Its `league` is the same store, from Python."""
    store = tmp_path_factory.mktemp("still")
    with buzzer.open(store) as league:
        league.ingest([generated.games])
        with serving(store) as client:
            client.league = league
            yield client
