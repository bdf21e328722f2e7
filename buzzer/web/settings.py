"""What a server is told at its start, and the limits that it keeps."""

from dataclasses import dataclass
from pathlib import Path

MAX_BODY_BYTES = 1_000_000
MAX_EVENTS_A_POST = 1_000
MAX_GAMES_LISTED = 50_000
MAX_FILTER_VALUES = 100
MAX_WHAT_IFS = 256
MAX_SIMULATED_RUNS = 200_000
MAX_WAITING_REQUESTS = 256
"""Like the other limits on waiting, this counts the one that is running."""
MAX_WAITING_BRACKETS = 32
MAX_WAITING_UNTRACKED = 16
MAX_WAITING_REPLAYS = 4
CACHE_BYTES = 64_000_000


@dataclass(frozen=True)
class Settings:
    store: Path
    leagues: tuple[str, ...] = ("men",)
    """Served even before they exist, as is any league in the store. The first is the home page."""
    kafka: str = ""
    host: str = "127.0.0.1"
    port: int = 8000
    token: str | None = None
    """Without one, writes are off."""
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    follow: bool = False
    stale_after_hours: float | None = None
    max_subscribers: int = 2_000
    max_replay_games: int = 250_000
    keep_alive_seconds: float = 15
    stall_seconds: float = 60
    """How long a subscriber may take no data before it is dropped."""
