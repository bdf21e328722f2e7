"""Where the cluster is and how to sign in to it, read once for both Kafka clients."""

import os
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from buzzer.events.errors import InputError

PROTOCOLS = ("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")
SERVER = re.compile(r"(?:\[[0-9a-fA-F:.]+\]|[\w.-]+):(\d{1,5})")
TOPIC_PART = re.compile(r"[A-Za-z0-9._-]{1,100}")


@dataclass(frozen=True)
class Settings:
    servers: tuple[str, ...]
    prefix: str = "buzzer"
    # Keyword arguments that kafka-python and aiokafka both take. They hold the secrets.
    security: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def read(cls, address: str, environment: Mapping[str, str] = os.environ) -> "Settings":
        """Settings for `HOST:PORT[,HOST:PORT...]`, with the rest from BUZZER_KAFKA_* variables."""
        named = {
            name.removeprefix("BUZZER_KAFKA_"): value
            for name, value in environment.items()
            if name.startswith("BUZZER_KAFKA_") and value
        }
        prefix = named.get("PREFIX", "buzzer")
        if not TOPIC_PART.fullmatch(prefix):
            raise InputError("BUZZER_KAFKA_PREFIX takes up to 100 letters, digits, '.', '_' or '-'")
        return cls(_servers(address), prefix, _security(named))

    @property
    def address(self) -> str:
        return ",".join(self.servers)

    @property
    def client(self) -> dict[str, Any]:
        """What every client of either library is built with."""
        return {"bootstrap_servers": list(self.servers), "client_id": "buzzer", **self.security}

    def topic(self, league: str, subject: str) -> str:
        return f"{self.prefix}.{league}.{subject}"

    def group(self, job: str) -> str:
        return f"{self.prefix}.{job}"


def _servers(address: str) -> tuple[str, ...]:
    servers = tuple(server.strip() for server in address.split(","))
    for server in servers:
        parts = SERVER.fullmatch(server)
        if not parts or not 0 < int(parts[1]) < 65536:
            # The value is not repeated, because people put passwords in URLs.
            raise InputError(
                "The Kafka address must be HOST:PORT, or several with commas, as in "
                "localhost:9092. Credentials go in BUZZER_KAFKA_USERNAME and BUZZER_KAFKA_PASSWORD"
            )
    return servers


def _choice(named: Mapping[str, str], name: str, choices: tuple[str, ...], default: str) -> str:
    value = named.get(name, default).upper()
    if value not in choices:
        raise InputError(f"BUZZER_KAFKA_{name} must be one of {', '.join(choices)}")
    return value


def _security(named: Mapping[str, str]) -> dict[str, Any]:
    signs_in = "USERNAME" in named or "PASSWORD" in named
    has_certificates = "CA_FILE" in named or "CERT_FILE" in named
    # A password travels over TLS unless the user spells out SASL_PLAINTEXT.
    implied = "SASL_SSL" if signs_in else "SSL" if has_certificates else "PLAINTEXT"
    protocol = _choice(named, "SECURITY_PROTOCOL", PROTOCOLS, implied)
    security: dict[str, Any] = {"security_protocol": protocol}
    if protocol.endswith("SSL"):
        security["ssl_context"] = _tls(named)
    if protocol.startswith("SASL"):
        if "USERNAME" not in named or "PASSWORD" not in named:
            raise InputError(f"{protocol} needs BUZZER_KAFKA_USERNAME and BUZZER_KAFKA_PASSWORD")
        security |= {
            "sasl_mechanism": _choice(named, "SASL_MECHANISM", MECHANISMS, "PLAIN"),
            "sasl_plain_username": named["USERNAME"],
            "sasl_plain_password": named["PASSWORD"],
        }
    return security


def _tls(named: Mapping[str, str]) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=named.get("CA_FILE"))
    except OSError as error:
        raise InputError(f"Cannot read BUZZER_KAFKA_CA_FILE: {error.strerror}") from None
    if "CERT_FILE" in named:
        try:
            # An empty password fails on an encrypted key, where None would prompt for one.
            context.load_cert_chain(
                named["CERT_FILE"], named.get("KEY_FILE"), named.get("KEY_PASSWORD", "")
            )
        except OSError as error:
            raise InputError(
                "Cannot use BUZZER_KAFKA_CERT_FILE with BUZZER_KAFKA_KEY_FILE and "
                f"BUZZER_KAFKA_KEY_PASSWORD: {error.strerror}"
            ) from None
    return context
