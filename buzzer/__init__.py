"""Buzzer: an event-sourced college basketball ratings engine.

import buzzer

with buzzer.open("buzzer-data", league="men") as league:
    print(league.ratings()[0])
"""

from buzzer.api import (
    BrokerError,
    BuzzerError,
    InputError,
    League,
    LimitError,
    NotFoundError,
    SourceError,
    StoreError,
    UnreachableError,
    schema,
)

open = League

__all__ = [
    "BrokerError",
    "BuzzerError",
    "InputError",
    "League",
    "LimitError",
    "NotFoundError",
    "SourceError",
    "StoreError",
    "UnreachableError",
    "open",
    "schema",
]
