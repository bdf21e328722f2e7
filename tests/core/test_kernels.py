"""Kernels lean on numba's cache beyond its documented interface, so a new numba is checked here."""

import subprocess
import sys

PROGRAM = """
import sys
import buzzer
from numba.core import event

with event.install_recorder("numba:compile") as compiled, buzzer.open(sys.argv[1]) as league:
    league.add_game("Alder", "Bram", 70, 60, date=sys.argv[2])
    assert league.predict("Alder", "Bram", neutral=True, model="elo").home_win_probability > 0.5
print(len(compiled.buffer), "scipy.linalg" in sys.modules)
"""


def test_a_later_process_neither_compiles_nor_imports_what_the_compiler_needs(tmp_path):
    def run(date):
        command = [sys.executable, "-c", PROGRAM, tmp_path / date, date]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    run("2025-01-04")
    assert run("2025-01-05") == ["0", "False"]
