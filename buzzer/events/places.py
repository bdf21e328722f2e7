"""Where cities are. Coordinates are in the log, so that a newer gazetteer changes no old one."""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from buzzer.events.base import Fact, Name, TeamRef
from buzzer.events.days import FIRST_DATE
from buzzer.events.names import name_key


class CityLocated(Fact):
    """Without coordinates, it says that the city was looked up and not found."""

    type: Literal["city_located"] = "city_located"
    city: Name = Field(description="As games spell it, such as `San Antonio, TX`.")
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = None
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = None

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("give both latitude and longitude, or neither")
        return self

    def key(self) -> str:
        return name_key(self.city)

    def known_on(self) -> dt.date:
        return FIRST_DATE

    def teams(self) -> list[TeamRef]:
        return []
