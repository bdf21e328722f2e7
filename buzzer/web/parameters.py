"""Query parameters that routes and pages share."""

import datetime as dt
from typing import Annotated, Any

from fastapi import Query
from pydantic import BeforeValidator, Field

from buzzer.api.dates import as_date
from buzzer.web.answers import Format
from buzzer.web.settings import MAX_WHAT_IFS


def _blank_is_none(value: Any) -> Any:
    """A form sends the fields that were left empty too."""
    return None if value == "" else value


def _date(value: Any) -> dt.date | None:
    """Unlike pydantic's own reading, this never takes 2025 for seconds since 1970."""
    return as_date(value) if value else None


_Optional = BeforeValidator(_blank_is_none)

Name = Annotated[str, Field(max_length=300)]
OptionalName = Annotated[Name | None, _Optional]
Day = Annotated[dt.date | None, BeforeValidator(_date)]
Season = Annotated[Annotated[int, Field(ge=1, le=9999)] | None, _Optional]
Seq = Annotated[int, Field(ge=0, le=10**15)]
Model = Annotated[OptionalName, Query(description="By default the best one that is tracked.")]
AsOf = Annotated[Day, Query(description="Count only the games up to and including this day.")]
Form = Annotated[Format, Query(alias="format")]
WhatIfs = Annotated[
    list[Name] | None,
    Query(
        max_length=MAX_WHAT_IFS,
        description="TEAM wins its next game; TEAM:ROUND, TEAM:SLOT or TEAM:title go further.",
    ),
]
