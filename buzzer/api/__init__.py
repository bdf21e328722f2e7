"""The one typed facade.

Each module adds one family of verbs to `League`. They import numpy, numba and the like inside the
methods that need them, so that a glance at the live table stays quick.
"""

from buzzer.api.calendar import CalendarVerbs
from buzzer.api.compare import CompareVerbs
from buzzer.api.feed import FeedVerbs
from buzzer.api.fetching import FetchVerbs
from buzzer.api.files import FileVerbs
from buzzer.api.following import FollowVerbs
from buzzer.api.games import GameVerbs
from buzzer.api.importing import ImportVerbs
from buzzer.api.kaggle import KaggleVerbs
from buzzer.api.models import ModelVerbs
from buzzer.api.odds import OddsVerbs
from buzzer.api.pools import PoolVerbs
from buzzer.api.ratings import RatingVerbs
from buzzer.api.replay import ReplayVerbs
from buzzer.api.schemas import schema
from buzzer.api.slate import SlateVerbs
from buzzer.api.snapshots import SnapshotVerbs
from buzzer.api.teams import TeamVerbs
from buzzer.api.trends import TrendVerbs
from buzzer.api.tune import TuneVerbs
from buzzer.api.upkeep import UpkeepVerbs
from buzzer.api.workers import WorkerVerbs
from buzzer.events.errors import (
    BrokerError,
    BuzzerError,
    InputError,
    LimitError,
    NotFoundError,
    SourceError,
    StoreError,
    UnreachableError,
)
from buzzer.streams.feed import FeedRecord

__all__ = [
    "BrokerError",
    "BuzzerError",
    "FeedRecord",
    "InputError",
    "League",
    "LimitError",
    "NotFoundError",
    "SourceError",
    "StoreError",
    "UnreachableError",
    "schema",
]


class League(
    RatingVerbs,
    PoolVerbs,
    KaggleVerbs,
    OddsVerbs,
    GameVerbs,
    TeamVerbs,
    FetchVerbs,
    FollowVerbs,
    SlateVerbs,
    FileVerbs,
    ImportVerbs,
    FeedVerbs,
    ReplayVerbs,
    SnapshotVerbs,
    CompareVerbs,
    TuneVerbs,
    ModelVerbs,
    CalendarVerbs,
    TrendVerbs,
    UpkeepVerbs,
    WorkerVerbs,
):
    """One league in a store. Safe to share between threads, and to open from several processes."""
