"""Loading brackets, and their odds."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from buzzer.api.dates import DateLike, as_date
from buzzer.api.importing import ImportVerbs, Outcome
from buzzer.engine.brackets.results import DEFAULT_RUNS as DEFAULT_RUNS
from buzzer.engine.brackets.results import BracketOdds as BracketOdds
from buzzer.engine.brackets.results import BracketSummary as BracketSummary
from buzzer.engine.brackets.results import Method as Method
from buzzer.engine.brackets.results import RoundOdds as RoundOdds
from buzzer.engine.brackets.results import SlotOdds as SlotOdds
from buzzer.engine.brackets.results import Swing as Swing
from buzzer.engine.brackets.results import TeamOdds as TeamOdds
from buzzer.engine.brackets.results import Upset as Upset
from buzzer.events.days import AFTER_ALL, date_of, day_of
from buzzer.events.errors import InputError, NotFoundError
from buzzer.events.names import NATIONAL, name_key

if TYPE_CHECKING:
    from buzzer.engine.brackets.outlook import Outlook
    from buzzer.events.brackets import BracketSet
    from buzzer.events.history import History


class BracketVerbs(ImportVerbs):
    """Without a `season` or `name`, a verb takes the newest bracket, and the national one first.

    `winners` are what-ifs: `"Duke"` wins its next game, `"Duke:Final Four"` gets that far,
    `"Duke:title"` wins it all, and `"Duke:R2W1"` wins that slot.
    """

    def load_bracket(
        self,
        *paths: str | os.PathLike[str],
        season: int | None = None,
        name: str = NATIONAL,
        date: DateLike | None = None,
        home_courts: bool | None = None,
    ) -> list[BracketSummary]:
        """Add a bracket from a table of region, seed and team, or from Kaggle's seeds and slots.

        Only games after `date` settle it; the default is Selection Sunday. With `home_courts` the
        top four seeds host two rounds, which is the default where the women's tournament does so.
        """
        from buzzer.sources.brackets import BracketOptions, read_brackets

        if date is None and name_key(name) != NATIONAL:
            raise InputError(f"give {name!r:.60} a --date: the last day before its first game")
        options = BracketOptions(
            self.name, season, name, as_date(date) if date else None, home_courts
        )
        with self._state() as state:
            self._require_games(state)
            files = [Path(path).expanduser() for path in paths]
            brackets = read_brackets(files, options, state.history)
        self.ingest(brackets, cause="bracket_set")
        loaded = {bracket.tournament() for bracket in brackets}
        return [b for b in self.brackets() if (b.season, name_key(b.name)) in loaded]

    def brackets(self) -> list[BracketSummary]:
        """Every bracket, oldest first."""
        from buzzer.engine.brackets.draw import Draw
        from buzzer.engine.brackets.progress import progress
        from buzzer.events.brackets import BracketSet

        with self._state() as state:
            draws = [Draw.of(fact, state.history) for fact in state.history.facts.of(BracketSet)]
            return [progress(draw, AFTER_ALL).summary() for draw in draws]

    def advance_team(
        self,
        team: str,
        season: int | None = None,
        *,
        name: str | None = None,
        date: DateLike | None = None,
        undo: bool = False,
    ) -> Outcome:
        """Send a team past its next opponent without a game, or take its last walkover back.

        No rating moves. `date` is by default that of the newest game.
        """
        from buzzer.engine.brackets.draw import Draw
        from buzzer.engine.brackets.walkovers import retraction, walkover

        with self._writing() as state:
            draw = Draw.of(_bracket(state.history, season, name), state.history)
            if undo:
                return self._send(state, [retraction(draw, team)])
            newest = max(date_of(state.history.newest_day), draw.fact.known_on())
            return self._send(state, [walkover(draw, team, as_date(date or newest))])

    def bracket_odds(
        self,
        season: int | None = None,
        model: str | None = None,
        *,
        name: str | None = None,
        as_of: DateLike | None = None,
        winners: Iterable[str] = (),
        method: Method | None = None,
        runs: int = DEFAULT_RUNS,
        seed: int = 0,
    ) -> BracketOdds:
        """Each team's chance of reaching each round, and of winning each slot.

        The `exact` method holds today's forecasts fixed. `simulated` plays `runs` tournaments in
        which earlier games bear on later ones. The default depends on the model.
        """
        options = {"what_if": winners, "method": method, "runs": runs, "seed": seed}
        with self._outlook(season, model, name, as_of, **options) as outlook:
            return outlook.bracket_odds(self._open().progress().seq)

    def bracket_upsets(
        self,
        season: int | None = None,
        model: str | None = None,
        *,
        name: str | None = None,
        as_of: DateLike | None = None,
        winners: Iterable[str] = (),
    ) -> list[Upset]:
        """Coming games by the chance that the worse seed wins."""
        with self._outlook(season, model, name, as_of, what_if=winners) as outlook:
            return outlook.upsets()

    def bracket_swings(
        self,
        season: int | None = None,
        model: str | None = None,
        *,
        name: str | None = None,
        as_of: DateLike | None = None,
        winners: Iterable[str] = (),
    ) -> list[Swing]:
        """Coming games by how much they are expected to move the title odds."""
        with self._outlook(season, model, name, as_of, what_if=winners) as outlook:
            return outlook.swings()

    @contextmanager
    def _outlook(
        self,
        season: int | None,
        model: str | None,
        name: str | None,
        as_of: DateLike | None,
        **options: Any,
    ) -> Iterator[Outlook]:
        from buzzer.events.days import season_of
        from buzzer.streams.brackets import outlook

        date = None if as_of is None else as_date(as_of)
        with self._state() as state:
            bracket = _bracket(state.history, season or (season_of(date) if date else None), name)
            if date and date < bracket.takes_effect:
                raise InputError(
                    f"the {bracket.season} {bracket.name} bracket was not known on {date}:"
                    f" it takes effect on {bracket.takes_effect}"
                )
            timeline = self._timeline(state, model)
            yield outlook(bracket, timeline, day_of(date) if date else AFTER_ALL, **options)


def _bracket(history: History, season: int | None, name: str | None) -> BracketSet:
    from buzzer.events.brackets import BracketSet

    known = history.facts.of(BracketSet)
    found = [
        bracket
        for bracket in known
        if season in (None, bracket.season)
        and name_key(name or bracket.name) == name_key(bracket.name)
    ]
    if not found:
        which = " ".join(str(part)[:60] for part in (season, name, "bracket") if part)
        others = ", ".join(f"{bracket.season} {bracket.name}" for bracket in known[-10:])
        advice = f"there is {others}" if known else "add one with `buzzer bracket load FILE`"
        raise NotFoundError(f"the league has no {which}; {advice}")
    return max(found, key=lambda b: (b.season, name_key(b.name) == NATIONAL, b.takes_effect))
