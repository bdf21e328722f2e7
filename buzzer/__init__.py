"""Buzzer: an event-sourced college basketball ratings engine.

import buzzer

with buzzer.open("buzzer-data", league="men") as league:
    print(league.ratings()[0])
"""

from buzzer.api import (
    BuzzerError,
    InputError,
    League,
    LimitError,
    NotFoundError,
    SourceError,
    StoreError,
)

open = League

__all__ = [
    "BuzzerError",
    "InputError",
    "League",
    "LimitError",
    "NotFoundError",
    "SourceError",
    "StoreError",
    "open",
]
