"""Events that steer the log itself: batches, team identity and tracked models."""

from typing import Literal

from pydantic import Field

from buzzer.events.base import Event, Name, Text

ParameterValue = bool | int | float | str


class BatchCommitted(Event):
    """Every event of a batch is in the log, and now they count, all at once."""

    type: Literal["batch_committed"] = "batch_committed"
    commits: Text = Field(description="The `batch` of the staged events.")
    events: int = Field(ge=0, description="How many were staged.")
    cause: Text = "import"


class TeamLink(Event):
    """`team` is another name for `into`."""

    team: Name
    into: Name
    team_id: Text | None = None
    into_id: Text | None = None


class TeamAliased(TeamLink):
    """A spelling. It never joins two teams that one source tells apart by id."""

    type: Literal["team_aliased"] = "team_aliased"


class TeamsMerged(TeamLink):
    """A person said that two teams are one, whatever their ids."""

    type: Literal["teams_merged"] = "teams_merged"


class TeamSeparated(Event):
    """Undoes the alias or merge that gave this name to another team."""

    type: Literal["team_separated"] = "team_separated"
    team: Name
    team_id: Text | None = None


class ModelTracked(Event):
    """The model is kept live with exactly these parameters, replacing any earlier ones."""

    type: Literal["model_tracked"] = "model_tracked"
    model: Text
    model_version: int
    parameters: dict[str, ParameterValue]


class ModelUntracked(Event):
    """The model leaves the tables and the feed."""

    type: Literal["model_untracked"] = "model_untracked"
    model: Text


class MessageRejected(Event):
    """Stands in an exported log for a message that was rejected, so that positions are kept."""

    type: Literal["message_rejected"] = "message_rejected"
    cause: str
    excerpt: str
