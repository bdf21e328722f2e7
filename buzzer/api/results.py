"""The types that verbs return, in one place, for fronts that describe or annotate them.

Unlike the rest of the facade this imports numpy and pydantic.
"""

from buzzer.api.importing import Outcome as Outcome
from buzzer.api.models import ModelInfo as ModelInfo
from buzzer.api.models import ParameterInfo as ParameterInfo
from buzzer.api.ratings import Explanation as Explanation
from buzzer.api.ratings import Prediction as Prediction
from buzzer.api.teams import Team as Team
from buzzer.api.trends import Trends as Trends
from buzzer.snapshots.listing import Game as Game
from buzzer.snapshots.listing import TeamSeason as TeamSeason
from buzzer.snapshots.planned import SlateGame as SlateGame
from buzzer.snapshots.ranking import Rating as Rating
from buzzer.snapshots.replay import Decile as Decile
from buzzer.snapshots.replay import Replay as Replay
from buzzer.snapshots.replay import ReplayedRating as ReplayedRating
from buzzer.snapshots.replay import ReplaySummary as ReplaySummary
from buzzer.streams.feed import FeedGame as FeedGame
from buzzer.streams.feed import FeedRecord as FeedRecord
