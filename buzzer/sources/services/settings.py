"""Where the services are, and how patient to be with them."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta

from buzzer.events.errors import InputError

Sport = Literal["men", "women"]
Url = Annotated[str, Meta(pattern=r"^https?://[^\s/]+\S*\Z")]
HeaderText = Annotated[str, Meta(pattern=r"^[!-~]+\Z")]


class ServiceSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each is also read from the environment, as BUZZER_ESPN_URL and so on."""

    sport: Sport
    """Whose games to read. By default the league's name says."""
    espn_url: Url = "https://site.api.espn.com/apis/site/v2/sports/basketball"
    sportsdataverse_url: Url = (
        "https://github.com/sportsdataverse/sportsdataverse-data/releases/download"
    )
    cbbd_url: Url = "https://api.collegebasketballdata.com"
    cbbd_key: HeaderText | None = None
    polymarket_url: Url = "https://gamma-api.polymarket.com"
    polymarket_series: str | None = None
    polymarket_title_slug: str | None = None
    contact_url: HeaderText | None = None
    """Added to the User-Agent, so that a service can reach whoever runs the poller."""
    http_timeout: Annotated[float, Meta(gt=0, le=600)] = 15
    """Seconds of silence. A whole response may take a fixed multiple of it."""
    http_tries: Annotated[int, Meta(ge=1, le=10)] = 4
    http_backoff: Annotated[float, Meta(ge=0, le=60)] = 0.5
    """Seconds before the second try; it doubles for each later one."""

    @classmethod
    def of(cls, league: str, given: Mapping[str, Any]) -> Self:
        found: dict[str, Any] = {"sport": league} if league in ("men", "women") else {}
        for name in cls.__struct_fields__:
            if value := os.environ.get(f"BUZZER_{name.upper()}", "").strip():
                found[name] = value
        found |= {name: value for name, value in given.items() if value is not None}
        if "sport" not in found:
            raise InputError(f"say whose games the {league} league holds: --sport men or women")
        try:
            settings = msgspec.convert(found, cls, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"a setting of the services cannot be used: {error}") from None
        if not suits(league, settings.sport):
            raise InputError(f"the {league} league cannot hold {settings.sport}'s games")
        return settings


def suits(league: str, sport: str | None) -> bool:
    """A school has one id for both of its teams, so a mix-up would merge them unnoticed."""
    return sport is None or league == sport or league not in ("men", "women")
