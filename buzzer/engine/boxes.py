"""Whether a game's box score can be used."""

from typing import Any

from buzzer.events.compiled import kernel
from buzzer.events.layout import FGA


@kernel
def has_box(game: Any) -> bool:
    """Whether every figure is known, and both sides took a shot."""
    for side in range(2):
        for stat in range(game.box.shape[1]):
            if game.box[side, stat] < (1 if stat == FGA else 0):
                return False
    return True
