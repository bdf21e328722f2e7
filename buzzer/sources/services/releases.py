"""Downloads sportsdataverse's files for a season, keeping them until they are republished."""

import io
import os
from collections.abc import Mapping
from pathlib import Path

import msgspec
import polars as pl

from buzzer.events.errors import SourceError
from buzzer.sources.services.http import Client, PassingError, Reply

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def season_files(sport: str, season: int) -> list[str]:
    """The paths of the schedule, the team box scores and the player box scores."""
    release = f"espn_{sport}s_college_basketball"
    return [
        f"{release}_schedules/{sport[0]}bb_schedule_{season}.parquet",
        f"{release}_team_boxscores/team_box_{season}.parquet",
        f"{release}_player_boxscores/player_box_{season}.parquet",
    ]


def download(client: Client, path: str, cache: Path) -> Path | None:
    """The file, fresh or confirmed to be current; None if it is not published."""
    file = cache / path
    conditions = file.with_suffix(".json")

    def keep(reply: Reply) -> Path:
        if reply.status == 304 and asked:
            return file
        if not _is_parquet(io.BytesIO(reply.body)):
            raise PassingError("the file is cut off or is not parquet")
        known = {
            ask: reply.headers[had] for had, ask in _CONDITIONS.items() if had in reply.headers
        }
        # The file goes first: older conditions beside a newer file only cost a download.
        _replace(file, reply.body)
        _replace(conditions, msgspec.json.encode(known))
        return file

    asked = _conditions(conditions) if _is_parquet(file) else {}
    try:
        return client.file(f"/{path}", asked, keep)
    except SourceError as error:
        if error.status == 404:
            return None
        raise


def _is_parquet(file: Path | io.BytesIO) -> bool:
    """Parquet keeps its schema at the end, so this notices a file that is cut off."""
    try:
        return bool(pl.read_parquet_schema(file))
    except (pl.exceptions.PolarsError, OSError):
        return False


def _conditions(file: Path) -> Mapping[str, str]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, str])
    except (OSError, msgspec.DecodeError):
        return {}


def _replace(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(f".{os.urandom(4).hex()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
