"""The bracket consumer: the same for the embedded feed and for Kafka."""

from contextlib import suppress
from typing import Any

from buzzer.engine.brackets.draw import Draw
from buzzer.engine.brackets.outlook import Outlook
from buzzer.engine.brackets.progress import progress
from buzzer.engine.brackets.results import RoundOdds
from buzzer.events.brackets import BracketSet
from buzzer.events.days import AFTER_ALL, date_of, day_of, season_start
from buzzer.events.errors import LimitError
from buzzer.snapshots.timeline import Timeline
from buzzer.streams.odds import OddsRecord, commit_odds, newest_odds, odds_cursor
from buzzer.streams.processor import Processor
from buzzer.streams.state import LeagueState


def outlook(
    bracket: BracketSet, timeline: Timeline, as_of: int = AFTER_ALL, **options: Any
) -> Outlook:
    """A model's view of a bracket after a day's games. Later seasons never count."""
    history = timeline.history
    last_day = min(as_of, history.newest_day, day_of(season_start(bracket.season + 1)) - 1)
    return Outlook(
        progress(Draw.of(bracket, history), as_of),
        timeline.model,
        lambda: timeline.state_before(last_day + 1),
        last_day,
        **options,
    )


class BracketConsumer:
    """Odds are a function of the state, so a burst of feed records needs only its last one.

    Nothing is written until the odds are ready, and then the cursor and the record commit
    together: a crash at any moment loses only work that the next run repeats.
    """

    def __init__(self, processor: Processor) -> None:
        self._processor, self._store = processor, processor.store

    def run_once(self) -> OddsRecord | None:
        """Store odds for the newest feed record in the processor's store, if it is new.

        Once every game is played, only a change in the results gives another record.
        """
        with self._store.transaction(write=False):
            state = self._processor.current()
            seq, position, day = (
                state.progress.seq,
                state.progress.position,
                state.progress.newest_day,
            )
            if seq <= odds_cursor(self._store):
                return None
            odds = _odds(state)
            news = bool(odds)
            if news and all(bracket.teams[0].title == 1 for bracket in odds):
                newest = newest_odds(self._store)
                news = newest is None or newest.brackets != odds
        date = None if day is None else date_of(day)
        record = OddsRecord(seq, self._store.league, position, date, odds) if news else None
        return record if commit_odds(self._store, seq, record) else None


def _odds(state: LeagueState) -> list[RoundOdds]:
    brackets = state.history.facts.of(BracketSet)
    season = max((bracket.season for bracket in brackets), default=None)
    odds = []
    for bracket in (bracket for bracket in brackets if bracket.season == season):
        for name in sorted(state.timelines):
            # A model past its limits has no table either, and `buzzer status` says why.
            with suppress(LimitError):
                odds.append(outlook(bracket, state.timelines[name]).round_odds())
    return odds
