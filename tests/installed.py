"""Installs Buzzer as a stranger would, and runs the demo, the dashboard and a Kafka worker.

The wheel and a git URL each go into an empty environment outside the checkout, with freshly
resolved dependencies. Each is then made read-only. Run with `make install-check`.
"""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from tests.broker import free_port, running_broker

ROOT = Path(__file__).parent.parent


def install(folder, requirement):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", requirement], check=True)


class Stranger:
    """Runs an installed `buzzer` with a home of its own and none of this process's settings."""

    def __init__(self, environment, home):
        home.mkdir()
        self.home = home
        self.command = [environment / "bin" / "buzzer"]
        if os.geteuid() == 0:  # root writes to read-only folders unless it gives that right up
            self.command = ["setpriv", "--bounding-set=-dac_override", *self.command]
        self.options = {"cwd": home, "env": {"HOME": str(home), "PATH": os.environ["PATH"]}}

    def run(self, *args):
        return subprocess.check_output([*self.command, *args], text=True, **self.options)

    @contextlib.contextmanager
    def running(self, *args):
        with subprocess.Popen([*self.command, *args], **self.options) as process:
            try:
                yield process
            finally:
                process.terminate()


def eventually(attempt):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.3)
    raise TimeoutError(attempt)


def check(stranger, broker, league):
    start = time.monotonic()
    assert "Identical" in stranger.run("demo", "--keep", "demo")
    print(f"  the demo took {time.monotonic() - start:.0f} s, compiling its kernels", flush=True)

    port = free_port()

    def get(path):
        with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}") as response:
            return response.read().decode()

    with stranger.running("serve", "--store", "demo", "--port", str(port)):
        best = json.loads(eventually(lambda: get("/api/leagues/men/ratings")))[0]["team"]
        page = get("/")
        assert best in page
        assets = re.findall(r'"(/_static[^"]+)"', page)
        assert assets
        assert all(map(get, assets))

    kafka = ("--kafka", broker, "--league", league)
    with stranger.running("worker", "ratings", "--store", "worker", *kafka) as worker:
        stranger.run("game", "add", "Alder", "Birch", "75", "65", "--store", "writer", *kafka)
        table = ("ratings", "--store", "worker", "--league", league, "--format", "json")
        assert eventually(lambda: json.loads(stranger.run(*table)))[0]["team"] == "Alder"
    assert worker.returncode == 0


def main():
    with tempfile.TemporaryDirectory() as scratch, running_broker() as broker:
        folder = Path(scratch)
        build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT]
        subprocess.run(build, check=True)
        ways = {"wheel": next(folder.glob("*.whl")), "git": f"git+{ROOT.as_uri()}"}
        for way in sys.argv[1:] or ways:
            print(f"Installing from the {way}", flush=True)
            environment = folder / way
            install(environment, ways[way])
            subprocess.run(["chmod", "-R", "a-w", environment], check=True)
            try:
                check(Stranger(environment, folder / f"{way}-home"), broker, f"{way}-{os.getpid()}")
                assert not list(environment.rglob("*.nbi")), "a read-only folder was written to"
            finally:
                subprocess.run(["chmod", "-R", "u+w", environment], check=True)
            print("  the demo, the dashboard and a Kafka worker ran", flush=True)


if __name__ == "__main__":
    main()
