"""Runs every benchmark, or the named ones, each in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import data_folder

BENCHMARKS = "engine importing services replay kalman golden brackets web kafka scale"
# Their peers bring pandas, whose mere presence slows sqlite-utils and Datasette at start-up.
WITH_PANDAS = {"replay", "brackets"}
ENVIRONMENTS = Path(".cache").absolute()

if __name__ == "__main__":
    data_folder()
    os.environ.setdefault("BUZZER_QUIX_PYTHON", str(ENVIRONMENTS / "quix/bin/python"))
    failed = []
    for name in sys.argv[1:] or BENCHMARKS.split():
        print(f"\n== {name}", flush=True)
        python = ENVIRONMENTS / "peers/bin/python" if name in WITH_PANDAS else sys.executable
        if subprocess.run([python, "-m", f"benchmarks.{name}"]).returncode:
            failed.append(name)
    sys.exit(f"failed to run: {', '.join(failed)}" if failed else 0)
