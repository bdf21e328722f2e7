"""Whether a server's leagues are current, for people and for load balancers."""

import datetime as dt

import msgspec

from buzzer.api import BuzzerError, League
from buzzer.web.site import Site


class LeagueHealth(msgspec.Struct):
    league: str
    problems: list[str]
    games: int = 0
    newest_game: dt.date | None = None
    last_event_at: dt.datetime | None = None
    seq: int = 0
    lag: int = 0
    rejects: int = 0


class Health(msgspec.Struct):
    ok: bool
    leagues: list[LeagueHealth]


async def health(site: Site) -> Health:
    leagues = [await league_health(site, name) for name in site.names()]
    return Health(not any(league.problems for league in leagues), leagues)


async def league_health(site: Site, name: str) -> LeagueHealth:
    try:
        served = site.league(name)
        status = await served.glances.run(League.status)
    except BuzzerError as error:
        return LeagueHealth(name, [str(error)])
    problems = [*status.problems, *(worker.problem for worker in served.workers if worker.problem)]
    limit, last = site.settings.stale_after_hours, status.last_event_at
    if limit is not None:
        hours = (dt.datetime.now(dt.UTC) - (last or site.started)).total_seconds() / 3600
        if hours > limit:
            problems.append(f"the data is stale: no event for {hours:.1f} hours")
    return LeagueHealth(
        *(name, problems, status.games, status.newest_game, last),
        *(status.seq, status.lag, status.rejects),
    )
