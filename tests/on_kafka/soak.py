"""The long drills: python -m tests.on_kafka.soak [KILLS] [SEED]. It takes several minutes."""

import sys
import tempfile
from pathlib import Path

from buzzer.sources.generator import generate_league
from tests.broker import Cluster, running_broker
from tests.on_kafka import drills
from tests.on_kafka.rig import Rig, finals


def main(kills=50, seed=0):
    payloads = finals(generate_league(240, 15, seed=seed))
    with tempfile.TemporaryDirectory() as kills_at, tempfile.TemporaryDirectory() as nodes_at:
        with running_broker() as address, Rig(address, Path(kills_at)) as rig:
            outcome = drills.kill_the_worker(rig, payloads, kills, seed)
            print(f"{kills} kills of the worker: equal to a clean run; {outcome}", flush=True)
        with Cluster(nodes_at, nodes=3) as cluster, Rig(cluster.address, Path(nodes_at)) as rig:
            outcome, _ = drills.lose_the_leader(rig, cluster, payloads)
            print(f"two leaders lost of three nodes: equal to a clean run; {outcome}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
