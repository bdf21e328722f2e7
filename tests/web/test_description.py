"""schemathesis, against the server's own OpenAPI description."""

import subprocess
import sys

from tests.web.serving import TOKEN

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"
CHECKS += ",response_schema_conformance"


def test_no_request_gets_a_server_error_or_an_undescribed_answer(web, teams, tmp_path):
    # Real names take most requests past the first check and into the engine.
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        [parameters]
        "path.league" = "men"
        "query.home" = "{teams[0]}"
        "query.away" = "{teams[1]}"
        """
    )
    result = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{web.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {TOKEN}", "--checks", CHECKS),
            *("--exclude-path-regex", "feed$"),  # a stream never ends
            *("--phases", "fuzzing", "--max-examples", "25", "--seed", "1"),
            *("--generation-database", "none", "--request-timeout", "120", "--no-color"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert web.metric('buzzer_http_requests_total{route="ratings",status="200"}') > 0
