import contextlib
import os

import pytest

from tests.broker import Cluster, NoBroker, running_broker
from tests.on_kafka.rig import Rig, finals


@contextlib.contextmanager
def skipped_without_kafka():
    try:
        yield
    except NoBroker as reason:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"no broker: set BUZZER_TEST_KAFKA, start Docker, or install Java. {reason}")


@pytest.fixture(scope="session")
def broker():
    """The address of a real Apache Kafka broker. Tests share it, each under its own prefix."""
    with skipped_without_kafka(), running_broker() as address:
        yield address


@pytest.fixture
def own_cluster(tmp_path):
    """Starts a broker that the test may kill or secure. Only the jars give that."""
    with skipped_without_kafka(), contextlib.ExitStack() as stack:
        yield lambda **options: stack.enter_context(Cluster(tmp_path / "cluster", **options))


@pytest.fixture
def rig(broker, tmp_path):
    with Rig(broker, tmp_path) as opened:
        yield opened


@pytest.fixture(scope="session")
def events(generated):
    return finals(generated)
