"""A real Apache Kafka broker for tests, benchmarks and `make kafka`.

In order of preference: the broker that BUZZER_TEST_KAFKA names, the apache/kafka image where a
Docker engine answers, or Apache's own jars, fetched once with Maven and run on Java.
"""

import base64
import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

VERSION = "4.4.0"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "buzzer"
START_SECONDS = 180

POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>buzzer</groupId><artifactId>broker</artifactId><version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
      <version>{VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId><artifactId>log4j-slf4j-impl</artifactId>
      <version>2.25.5</version>
    </dependency>
  </dependencies>
</project>
"""


class NoBroker(Exception):
    """This machine has no way to run Kafka."""


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def broker_settings(nodes):
    """What a small cluster needs beyond its addresses, however it is started."""
    quorum = nodes // 2 + 1
    return {
        "process.roles": "broker,controller",
        "controller.listener.names": "CONTROLLER",
        "auto.create.topics.enable": "false",
        "group.initial.rebalance.delay.ms": 0,
        "default.replication.factor": nodes,
        "min.insync.replicas": quorum,
        "offsets.topic.replication.factor": nodes,
        "offsets.topic.num.partitions": 1,
        "transaction.state.log.replication.factor": nodes,
        "transaction.state.log.min.isr": quorum,
        "transaction.state.log.num.partitions": 1,
    }


def jars():
    """The class path of the broker, fetched on first use."""
    folder = CACHE / f"kafka-{VERSION}"
    needed = ["java"] if folder.exists() else ["java", "mvn"]
    if missing := [program for program in needed if not shutil.which(program)]:
        raise NoBroker(
            f"Kafka's jars need Java 17 and Maven, and {' and '.join(missing)} cannot be found"
        )
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            Path(scratch, "pom.xml").write_text(POM)
            goal = "dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory=libs"
            fetch = subprocess.run(
                ["mvn", "-B", "-q", *goal.split()], cwd=scratch, capture_output=True, text=True
            )
            if fetch.returncode:
                raise NoBroker(f"Maven could not fetch Kafka's jars: {fetch.stdout[-500:]}")
            # The rename publishes a complete folder. It fails only if another run got there first.
            with contextlib.suppress(OSError):
                Path(scratch, "libs").rename(folder)
    return f"{folder}/*"


def wait_until_serving(address, nodes=1):
    from kafka import KafkaAdminClient
    from kafka.errors import KafkaError

    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(KafkaError):
            admin = KafkaAdminClient(bootstrap_servers=address, bootstrap_timeout_ms=1000)
            with contextlib.closing(admin):
                if len(admin.describe_cluster()["brokers"]) >= nodes:
                    return
        time.sleep(0.1)
    raise TimeoutError(f"Kafka did not start on {address}")


class Cluster:
    """KRaft nodes run from the jars, on loopback, that a test may kill and start again.

    Given `secure` settings, each node also listens with SASL over TLS, at `secure_address`.
    """

    def __init__(self, folder, nodes=1, port=None, secure=None):
        self.folder = Path(folder)
        self.class_path = jars()
        self.processes = {}
        self.ports = [port or free_port(), *(free_port() for _ in range(nodes - 1))]
        self.address = ",".join(f"127.0.0.1:{port}" for port in self.ports)
        controllers = [f"127.0.0.1:{free_port()}" for _ in range(nodes)]
        cluster_id = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        for node, address in enumerate(self.address.split(",")):
            listeners = f"PLAINTEXT://{address},CONTROLLER://{controllers[node]}"
            if secure:
                self.secure_address = f"127.0.0.1:{free_port()}"
                listeners += f",SASL_SSL://{self.secure_address}"
            settings = broker_settings(nodes) | {
                "node.id": node,
                "controller.quorum.voters": ",".join(
                    f"{voter}@{at}" for voter, at in enumerate(controllers)
                ),
                "listeners": listeners,
                "listener.security.protocol.map": (
                    "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL"
                ),
                "log.dirs": self.folder / f"node{node}",
                # A killed node cannot rejoin until its old registration has lapsed.
                "broker.session.timeout.ms": 4000,
                "broker.heartbeat.interval.ms": 500,
                **(secure or {}),
            }
            self.folder.mkdir(parents=True, exist_ok=True)
            properties = self.folder / f"node{node}.properties"
            properties.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
            tool = ["kafka.tools.StorageTool", "format", "--ignore-formatted"]
            subprocess.run(
                self._java(*tool, f"--cluster-id={cluster_id}", f"--config={properties}"),
                check=True,
                capture_output=True,
            )

    def _java(self, *arguments):
        return ["java", "-Xmx768m", "-Dlog4j2.level=WARN", "-cp", self.class_path, *arguments]

    def start(self):
        """Start every node that is not running, and wait until all of them serve."""
        for node in set(range(len(self.ports))) - self.processes.keys():
            with (self.folder / f"node{node}.log").open("a") as log:
                self.processes[node] = subprocess.Popen(
                    self._java("kafka.Kafka", self.folder / f"node{node}.properties"),
                    stdout=log,
                    stderr=log,
                )
        for address in self.address.split(","):
            wait_until_serving(address, len(self.ports))

    def kill(self, node=0):
        process = self.processes.pop(node)
        process.kill()
        process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for node in list(self.processes):
            self.kill(node)


def docker_answers():
    return bool(shutil.which("docker")) and (
        subprocess.run(["docker", "info"], capture_output=True).returncode == 0
    )


@contextlib.contextmanager
def container(port):
    # testcontainers' own KafkaContainer runs only Confluent's images.
    from testcontainers.core.container import DockerContainer

    address = f"127.0.0.1:{port}"
    settings = broker_settings(1) | {
        "node.id": 0,
        "controller.quorum.voters": "0@localhost:9093",
        "listeners": "PLAINTEXT://:9092,INSIDE://:9094,CONTROLLER://:9093",
        "advertised.listeners": f"PLAINTEXT://{address},INSIDE://localhost:9094",
        "listener.security.protocol.map": (
            "PLAINTEXT:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT"
        ),
        "inter.broker.listener.name": "INSIDE",
    }
    kafka = DockerContainer(f"apache/kafka:{VERSION}").with_bind_ports(9092, ("127.0.0.1", port))
    for key, value in settings.items():
        kafka.with_env("KAFKA_" + key.upper().replace(".", "_"), str(value))
    with kafka:
        wait_until_serving(address)
        yield address


@contextlib.contextmanager
def running_broker(port=None):
    """The address of a broker that serves until the block ends."""
    if address := os.environ.get("BUZZER_TEST_KAFKA"):
        yield address
    elif docker_answers():
        with container(port or free_port()) as address:
            yield address
    else:
        with tempfile.TemporaryDirectory() as folder, Cluster(folder, port=port) as cluster:
            yield cluster.address


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 9092
    try:
        with running_broker(port) as address, contextlib.suppress(KeyboardInterrupt):
            print(f"Kafka is ready: export BUZZER_KAFKA={address}")
            print("It is for trying things out: Ctrl-C stops it and deletes its data.", flush=True)
            signal.pause()
    except NoBroker as reason:
        sys.exit(f"No Docker engine answers. {reason}.")


if __name__ == "__main__":
    main()
