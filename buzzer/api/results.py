"""The types that verbs return, in one place, for fronts that describe or annotate them.

Unlike the rest of the facade this imports numpy and pydantic.
"""

from buzzer.api.importing import Outcome as Outcome
from buzzer.api.models import ModelInfo as ModelInfo
from buzzer.api.models import ParameterInfo as ParameterInfo
from buzzer.api.odds import OddsPoint as OddsPoint
from buzzer.api.ratings import Explanation as Explanation
from buzzer.api.ratings import Prediction as Prediction
from buzzer.api.teams import Team as Team
from buzzer.api.trends import Trends as Trends
from buzzer.engine.brackets.results import DEFAULT_RUNS as DEFAULT_RUNS
from buzzer.engine.brackets.results import BracketOdds as BracketOdds
from buzzer.engine.brackets.results import BracketSummary as BracketSummary
from buzzer.engine.brackets.results import Method as Method
from buzzer.engine.brackets.results import RoundOdds as RoundOdds
from buzzer.engine.brackets.results import SlotOdds as SlotOdds
from buzzer.engine.brackets.results import TeamOdds as TeamOdds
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
from buzzer.streams.odds import OddsRecord as OddsRecord
