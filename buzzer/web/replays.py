"""Replays on request, within a bound on their work."""

from collections.abc import Mapping

from buzzer.api import League, LimitError
from buzzer.api.results import Replay

DEFAULT_SEASONS = 3


def bounded_replay(
    league: League,
    model: str | None,
    seasons: str | None,
    parameters: Mapping[str, str],
    max_games: int,
    *,
    frozen: bool = False,
) -> Replay:
    """Other parameters refold every earlier season too, so the work is the whole league's games."""
    if (games := league.status().games) > max_games:
        raise LimitError(
            f"a replay would fold {games:,} games, and the server's limit is {max_games:,}:"
            " run `buzzer replay` instead"
        )
    chosen = seasons or league.seasons()[-DEFAULT_SEASONS:] or None
    return league.replay(model, chosen, frozen=frozen, parameters=parameters)
