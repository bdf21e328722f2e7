import os
import subprocess
from unittest.mock import patch

import pytest

import buzzer
from buzzer.streams.kafka.settings import Settings
from tests.on_kafka.rig import Rig

PASSWORD = "made-up-for-this-test"


def certificate(folder, name):
    """Self-signed for 127.0.0.1, in one file with its key and in one without."""
    key, public, both = (folder / f"{name}.{kind}" for kind in ("key", "crt", "pem"))
    options = "-x509 -newkey rsa:2048 -nodes -days 1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        ["openssl", "req", *options.split(), f"-subj=/CN={name}", "-keyout", key, "-out", public],
        check=True,
        capture_output=True,
    )
    both.write_text(key.read_text() + public.read_text())
    return str(public), str(both)


def test_both_clients_sign_in_over_mutual_tls_and_keep_the_password_quiet(
    own_cluster, tmp_path, cli, events
):
    server, client = certificate(tmp_path, "server"), certificate(tmp_path, "client")
    login = "org.apache.kafka.common.security.plain.PlainLoginModule required"
    cluster = own_cluster(
        secure={
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": f'{login} user_site="{PASSWORD}";',
            "listener.name.sasl_ssl.ssl.client.auth": "required",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": server[1],
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": client[0],
        }
    )
    secrets = {
        "BUZZER_KAFKA_USERNAME": "site",
        "BUZZER_KAFKA_PASSWORD": PASSWORD,
        "BUZZER_KAFKA_CA_FILE": server[0],
        "BUZZER_KAFKA_CERT_FILE": client[1],
    }
    with Rig(cluster.secure_address, tmp_path, **secrets) as rig:
        worker = rig.worker()
        with patch.dict(os.environ, BUZZER_KAFKA_PASSWORD=f"not-{PASSWORD}"):
            refused = rig.worker("refused")
        untrusting = cli.start("status", env={"BUZZER_KAFKA_CA_FILE": client[0]})
        rig.open().send(*events[:10])
        rig.assert_equal_to(rig.clean_run(events[:10]))
        worker.stop()
        assert refused.says("refused the sign-in").wait(30) == 1
        assert "certificate that is not trusted" in untrusting.communicate()[1]
        assert PASSWORD not in worker.log() + refused.log() + cli("status")


def test_a_password_goes_over_tls_by_default_and_is_never_shown():
    signed_in = {"BUZZER_KAFKA_USERNAME": "site", "BUZZER_KAFKA_PASSWORD": PASSWORD}
    settings = Settings.read("localhost:9092, [::1]:9093", signed_in)
    assert settings.servers == ("localhost:9092", "[::1]:9093")
    assert settings.client["security_protocol"] == "SASL_SSL"
    assert settings.client["ssl_context"].check_hostname
    assert PASSWORD not in repr(settings)


@pytest.mark.parametrize(
    ("address", "environment", "advice"),
    [
        ("localhost", {}, "HOST:PORT"),
        ("localhost:99999", {}, "HOST:PORT"),
        (f"kafka://site:{PASSWORD}@localhost:9092", {}, "Credentials go in"),
        ("localhost:9092", {"BUZZER_KAFKA_PASSWORD": PASSWORD}, "BUZZER_KAFKA_USERNAME"),
        ("localhost:9092", {"BUZZER_KAFKA_SECURITY_PROTOCOL": "tls"}, "SASL_SSL"),
        ("localhost:9092", {"BUZZER_KAFKA_CA_FILE": "absent.pem"}, "No such file"),
        ("localhost:9092", {"BUZZER_KAFKA_PREFIX": "a b"}, "letters"),
    ],
)
def test_bad_settings_name_the_fix(address, environment, advice):
    with pytest.raises(buzzer.InputError, match=advice) as refusal:
        Settings.read(address, environment)
    assert PASSWORD not in str(refusal.value)
