"""Teams: who they are, how each got its rating, and mending their names."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from buzzer.api.importing import ImportVerbs, Outcome
from buzzer.api.newcomers import Unmatched, unmatched
from buzzer.events.days import date_of
from buzzer.events.errors import InputError, NotFoundError
from buzzer.events.names import name_key

if TYPE_CHECKING:
    from buzzer.snapshots.listing import TeamSeason


class Team(msgspec.Struct, frozen=True):
    team: str
    conference: str | None
    """This season's."""
    games: int
    aliases: list[str]
    ids: list[str]


class TeamVerbs(ImportVerbs):
    def teams(self, search: str | None = None) -> list[Team]:
        """Every team that has played, by name; or those with `search` in one of their names."""
        import numpy as np

        from buzzer.snapshots.tables import standings_matrix

        with self._state() as state:
            history, grouping = state.history, state.history.teams.grouping
            sides = np.concatenate([history.games["home"], history.games["away"]])
            played = np.bincount(sides, minlength=len(grouping.names))
            conferences = standings_matrix(history, history.newest_day)[:, 2].astype(int)
            found = [
                Team(
                    name,
                    history.words.texts[conferences[team]] or None,
                    int(played[team]),
                    sorted({ref.name for ref in refs if name_key(ref.name) != name_key(name)}),
                    sorted({ref.id for ref in refs if ref.id}),
                )
                for team, (name, refs) in enumerate(
                    zip(grouping.names, grouping.labels, strict=True)
                )
                if played[team] and any(name_key(search or "") in name_key(r.name) for r in refs)
            ]
        return sorted(found, key=lambda team: name_key(team.team))

    def team(self, name: str, *, model: str | None = None, season: int | None = None) -> TeamSeason:
        """Game by game: the forecast, the move and why. By default the team's latest season."""
        from buzzer.snapshots.listing import TeamSeason, of_team, team_games

        with self._state() as state:
            self._require_games(state)
            history, timeline = state.history, self._timeline(state, model)
            team = history.teams.require(name)
            name, played = history.teams.names[team], of_team(history.games, team)
            seasons = sorted(set(played["season"].tolist()))
            if not seasons:
                raise NotFoundError(f"{name} has no game that counts")
            if season is not None and season not in seasons:
                raise NotFoundError(
                    f"{name} has no game in {season}; choose from {', '.join(map(str, seasons))}"
                )
            season = season or seasons[-1]
            games = team_games(timeline, team, played.compress(played["season"] == season))
            return TeamSeason(name, season, timeline.model.name, games)

    def unmatched_teams(self) -> list[Unmatched]:
        """Pairs of teams that seem to be one school, because they have the same games."""
        with self._state() as state:
            return unmatched(state.history)

    def alias_team(self, alias: str, team: str) -> Outcome:
        """From now on, and in every past game, `alias` means `team`."""
        from buzzer.events.catalog import build
        from buzzer.events.control import TeamAliased

        with self._writing() as state:
            teams = state.history.teams
            into = teams.grouping.refs[teams.require(team)]
            if teams.find(alias) is not None:
                return self.merge_teams(alias, team)
            fields = {"team": alias, "into": into.name, "into_id": into.id}
            return self._send(state, [build(TeamAliased, fields)])

    def merge_teams(self, team: str, into: str) -> Outcome:
        """Make two teams one, under the name of `into`, and restate history."""
        from buzzer.events.control import TeamsMerged
        from buzzer.snapshots.listing import of_team

        with self._writing() as state:
            history, refs = state.history, state.history.teams.grouping.refs
            one, other = history.teams.require(team), history.teams.require(into)
            if one == other:
                return Outcome()
            if len(met := of_team(of_team(history.games, one), other)):
                raise InputError(
                    f"{team} and {into} played each other on {date_of(met['day'][-1])}, so they"
                    " cannot be one team. If that game is wrong, void it first."
                )
            mine, theirs = refs[one], refs[other]
            event = TeamsMerged(
                team=mine.name, team_id=mine.id, into=theirs.name, into_id=theirs.id
            )
            return self._send(state, [event])

    def separate_team(self, name: str) -> Outcome:
        """Undo the alias or merge that gave this name to another team."""
        from buzzer.events.control import TeamSeparated

        with self._writing() as state:
            key = name_key(name)
            events = [
                TeamSeparated(team=ref.name, team_id=ref.id)
                for ref in state.history.teams.linked()
                if key in (name_key(ref.name), name_key(f"{ref.name} ({ref.id})"))
            ]
            if not events:
                raise NotFoundError(f"no alias or merge gave the name {name!r:.80} to another team")
            return self._send(state, events)
