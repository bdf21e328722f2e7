import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import buzzer
from buzzer.sources.generator import generate_league

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A developer's own settings must not reach the tests, and child processes must find this checkout.
for name in [name for name in os.environ if name.startswith("BUZZER_") and "_TEST_" not in name]:
    del os.environ[name]
os.environ["PYTHONPATH"] = str(ROOT)
# No test may reach a real service: these are refused until a stand-in's addresses replace them.
for name in ("ESPN", "CBBD", "POLYMARKET", "SPORTSDATAVERSE"):
    os.environ[f"BUZZER_{name}_URL"] = "needs a stand-in"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real games and files, which is no part of the project."""
    folder = os.environ.get("BUZZER_TEST_DATA")
    if not folder:
        pytest.skip("set BUZZER_TEST_DATA to a folder of real data")
    return Path(folder).absolute()


@pytest.fixture(scope="session")
def generated():
    """Three seasons (2023-2025) of 24 invented teams and 4 lower-division guests."""
    return generate_league(24, 3, guests=4, seed=7)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def league(store):
    """An empty league that tracks the default models."""
    with buzzer.open(store) as opened:
        yield opened


@pytest.fixture
def played(league, generated):
    """`league`, holding the generated games."""
    league.ingest([generated.games])
    return league


class Cli:
    """Runs `buzzer` in a process of its own, on one store."""

    def __init__(self, store, folder):
        self.store, self.folder = store, folder

    def start(self, *args, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        return subprocess.Popen(
            [sys.executable, "-m", "buzzer", *map(str, args)],
            cwd=self.folder,
            env=os.environ | {"BUZZER_STORE": str(self.store)} | (env or {}),
            **options,
        )

    def run(self, *args, **options):
        with self.start(*args, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=300)
            finally:
                process.kill()
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def __call__(self, *args, **options):
        """The output of a command that succeeds."""
        result = self.run(*args, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json(self, *args, **options):
        return json.loads(self(*args, "--format", "json", **options))

    def error(self, *args, **options):
        """The message of a command that fails."""
        result = self.run(*args, **options)
        assert result.returncode != 0, result.stdout
        return result.stderr


@pytest.fixture
def cli(store, tmp_path):
    return Cli(store, tmp_path)
