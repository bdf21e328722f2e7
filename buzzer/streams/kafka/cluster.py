"""kafka-python's clients, with deadlines and errors that a person can act on."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition, errors
from kafka.net.compat import KafkaNetClient

from buzzer.events.errors import BrokerError, UnreachableError
from buzzer.streams.kafka.settings import Settings

Answer = TypeVar("Answer")

# A question is retried for this long and its last try may take as long again, which keeps a
# command's wait for a dead broker under ten seconds.
PATIENCE_SECONDS = 4
DELIVERY_SECONDS = 8
FETCH_BYTES = 8 * 1024 * 1024

# A partition without a leader shows as an unknown broker.
PASSING = (OSError, errors.KafkaTimeoutError, errors.Cancelled, errors.UnknownBrokerIdError)
REFUSALS = (errors.SaslAuthenticationFailedError, errors.UnsupportedSaslMechanismError)


class _Causes(logging.Handler):
    """Why connecting failed: kafka-python logs each cause, then raises a bare timeout."""

    def __init__(self) -> None:
        super().__init__()
        self.errors: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.errors += [part for part in record.args or () if isinstance(part, BaseException)]


class Cluster:
    """Connects on first use. `ask` may be called from any thread."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._admin: Any = None
        self._connecting = threading.Lock()

    def ask(self, question: Callable[[Any], Answer]) -> Answer:
        """Put a question to the admin client, riding out elections and short outages."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            with self._connecting:
                admin = self._admin = self._admin or self._connect(KafkaAdminClient)
            try:
                return question(admin)
            except errors.KafkaError as error:
                failure = self.explain(error)
                if not isinstance(failure, UnreachableError) or time.monotonic() > deadline:
                    raise failure from None
            time.sleep(0.1)

    def producer(self) -> Any:
        return self._connect(
            KafkaProducer,
            enable_idempotence=True,
            acks="all",
            batch_size=256 * 1024,
            max_request_size=8 * 1024 * 1024,
            max_block_ms=PATIENCE_SECONDS * 1000,
            request_timeout_ms=(DELIVERY_SECONDS - 1) * 1000,
            delivery_timeout_ms=DELIVERY_SECONDS * 1000,
            allow_auto_create_topics=False,
            metrics_enabled=False,
        )

    def consumer(self, topic: str, wait_ms: int) -> Any:
        """A reader of committed messages that joins no group. Seek before polling."""
        consumer = self._connect(
            KafkaConsumer,
            isolation_level="read_committed",
            enable_auto_commit=False,
            auto_offset_reset="none",
            max_partition_fetch_bytes=FETCH_BYTES,
            max_poll_records=10_000,
            fetch_max_wait_ms=wait_ms,
            request_timeout_ms=DELIVERY_SECONDS * 1000,
            allow_auto_create_topics=False,
            metrics_enabled=False,
        )
        consumer.assign([TopicPartition(topic, 0)])
        return consumer

    def explain(self, error: BaseException) -> BrokerError:
        at = f"Kafka at {self.settings.address}"
        if isinstance(error, REFUSALS):
            return BrokerError(
                f"{at} refused the sign-in. Check BUZZER_KAFKA_USERNAME, BUZZER_KAFKA_PASSWORD "
                "and BUZZER_KAFKA_SASL_MECHANISM"
            )
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return BrokerError(
                f"{at} has a certificate that is not trusted, or not for that host name. "
                "Name its authority in BUZZER_KAFKA_CA_FILE"
            )
        if isinstance(error, PASSING) or getattr(error, "retriable", False):
            return UnreachableError(
                f"Cannot reach {at} ({type(error).__name__}). Check that it is running, that this "
                "machine can reach the address it advertises, and BUZZER_KAFKA_SECURITY_PROTOCOL"
            )
        return BrokerError(f"{at} refused the request: {error}")

    def close(self) -> None:
        with self._connecting:
            if self._admin:
                self._admin.close()
            self._admin = None

    def _connect(self, client: Callable[..., Any], **options: Any) -> Any:
        networks = []

        def network(**config: Any) -> Any:
            networks.append(KafkaNetClient(**config))
            return networks[0]

        causes, logger = _Causes(), logging.getLogger("kafka.net.manager")
        logger.addHandler(causes)
        try:
            return client(
                **self.settings.client,
                **{"request_timeout_ms": PATIENCE_SECONDS * 1000} | options,
                bootstrap_timeout_ms=PATIENCE_SECONDS * 1000,
                reconnect_backoff_max_ms=500,
                # Every new client waits this long before it asks where a topic is.
                retry_backoff_ms=10,
                kafka_client=network,
            )
        except errors.KafkaError as error:
            # A client that fails to start leaves its network thread running.
            for started in networks:
                started.close()
            failures = map(self.explain, [*causes.errors, error])
            raise min(failures, key=lambda found: isinstance(found, UnreachableError)) from None
        finally:
            logger.removeHandler(causes)
