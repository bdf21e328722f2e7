"""What the benchmarks share: data, clocks and one line of output for each target."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np


def data_folder():
    folder = os.environ.get("BUZZER_TEST_DATA")
    if not folder:
        sys.exit("set BUZZER_TEST_DATA to a folder that holds history/men.csv")
    return Path(folder).absolute()


def best_of(runs, work):
    """The least seconds that `work()` takes."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def whole_process(*command, env=None):
    """Seconds and peak megabytes of `python -m COMMAND`."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", *map(str, command)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # An installed package has its bytecode, so a checkout must be allowed to keep its own.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | (env or {}),
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def p99_ms(seconds):
    return 1000 * float(np.percentile(seconds, 99))


def report(what, figures, met=None):
    verdict = {None: "    ", True: "met ", False: "MISS"}[None if met is None else bool(met)]
    print(f"{verdict}  {what}: {figures}", flush=True)
