"""What all events share, and the field types that they are built from."""

import datetime as dt
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from msgspec import Meta
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from buzzer.events.days import FIRST_DATE, LAST_DATE
from buzzer.events.names import name_key

MAX_EVENT_BYTES = 1_000_000
MAX_NAME_LENGTH = 200


def between(low: float, high: float) -> tuple[Any, Any]:
    """One bound in two dialects: pydantic's, and that of the fast decoder of finals."""
    return Field(ge=low, le=high), Meta(ge=low, le=high)


def _nameable(name: str) -> str:
    if not name_key(name):
        raise ValueError("a name cannot be blank or hold control characters")
    return name


Text = Annotated[
    str,
    Field(min_length=1, max_length=MAX_NAME_LENGTH),
    Meta(min_length=1, max_length=MAX_NAME_LENGTH),
]
Name = Annotated[Text, AfterValidator(_nameable)]
Date = Annotated[dt.date, Field(ge=FIRST_DATE, le=LAST_DATE)]
Season = Annotated[int, *between(FIRST_DATE.year, LAST_DATE.year + 1)]


class TeamRef(NamedTuple):
    """A team as a source names it. An id carries its issuer: `espn:41`."""

    name: str
    id: str | None = None


class Frozen(BaseModel):
    """Unknown fields are errors, so that a misspelt `neutral` is never read as a home game."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Event(Frozen):
    """Something that happened. Events are never changed; later events supersede them."""

    type: str
    version: Literal[1] = 1
    id: Text | None = Field(default=None, description="An event with an id seen before is ignored.")
    batch: Text | None = Field(default=None, description="Held back until this batch is committed.")


class Fact(Event):
    """Context for models and brackets. The latest fact with a given key replaces earlier ones."""

    announced: ClassVar[bool] = False
    """Whether a change gives a feed record even when it moves no rating."""

    def key(self) -> str:
        """What the fact is about, unique within its type."""
        raise NotImplementedError

    def known_on(self) -> dt.date:
        """The first day whose forecasts may use the fact."""
        raise NotImplementedError

    def teams(self) -> list[TeamRef]:
        """The teams that it names."""
        raise NotImplementedError
