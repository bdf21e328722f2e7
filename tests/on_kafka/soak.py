"""The long drills: python -m tests.on_kafka.soak [KILLS] [SEED]. It takes several minutes."""

import sys
import tempfile
from pathlib import Path

from buzzer.sources.generator import generate_league
from tests.broker import Cluster, running_broker
from tests.on_kafka import drills
from tests.on_kafka.rig import Rig, finals


def drill(name, address, run):
    with tempfile.TemporaryDirectory() as folder, Rig(address, Path(folder)) as rig:
        print(f"{name}: equal to a clean run; {run(rig)}", flush=True)


def main(kills=50, seed=0):
    generated = generate_league(240, 15, seed=seed)
    payloads = finals(generated)
    with running_broker() as address:
        drill("importer killed", address, lambda rig: drills.kill_the_importer(rig, generated))
        drill(
            f"worker killed {kills} times",
            address,
            lambda rig: drills.kill_the_worker(rig, payloads, kills, seed),
        )
    with tempfile.TemporaryDirectory() as folder, Cluster(folder, nodes=3) as cluster:
        drill(
            "two leaders lost from three nodes",
            cluster.address,
            lambda rig: drills.lose_the_leader(rig, cluster, payloads)[0],
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
