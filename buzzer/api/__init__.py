"""The one typed facade.

Each module adds one family of verbs to `League`. They import numpy, numba and the like inside the
methods that need them, so that a glance at the live table stays quick.
"""

from buzzer.api.feed import FeedVerbs
from buzzer.api.files import FileVerbs
from buzzer.api.games import GameVerbs
from buzzer.api.importing import ImportVerbs
from buzzer.api.models import ModelVerbs
from buzzer.api.ratings import RatingVerbs
from buzzer.api.replay import ReplayVerbs
from buzzer.api.teams import TeamVerbs
from buzzer.api.upkeep import UpkeepVerbs
from buzzer.events.errors import BuzzerError, InputError, LimitError, NotFoundError, StoreError
from buzzer.streams.feed import FeedRecord

__all__ = [
    "BuzzerError",
    "FeedRecord",
    "InputError",
    "League",
    "LimitError",
    "NotFoundError",
    "StoreError",
]


class League(
    RatingVerbs,
    GameVerbs,
    TeamVerbs,
    FileVerbs,
    ImportVerbs,
    FeedVerbs,
    ReplayVerbs,
    ModelVerbs,
    UpkeepVerbs,
):
    """One league in a store. Safe to share between threads, and to open from several processes."""
