"""A bracket as text: teams down the left, and each game one column on from those that feed it."""

from buzzer.api.brackets import BracketOdds, SlotOdds

STEP = 6
"""Columns from one round to the next."""


def percent(chance: float) -> str:
    """Only what is settled shows as - or 100%."""
    if chance in (0, 1):
        return "100%" if chance else "-"
    return "<0.1%" if chance < 0.0005 else ">99.9%" if chance > 0.9995 else f"{chance:.1%}"


def tree_lines(odds: BracketOdds) -> list[str]:
    slots = {slot.slot: slot for slot in odds.slots}
    seeds = {team.team: f"{team.seed:2} {team.team} " for team in odds.teams}
    margin = max(map(len, seeds.values()))

    def draw(slot: SlotOdds) -> tuple[list[str], int]:
        """The lines of a slot and all that feeds it, and which of them is the slot's own."""
        column = margin + STEP * slot.round_index + 1
        sides = []
        for feeder, team in zip(slot.feeders, (slot.top, slot.bottom), strict=True):
            sides.append(draw(slots[feeder]) if feeder else ([seeds[team or ""]], 0))
        (above, leaves), (below, enters) = sides
        lines = [
            *above[:leaves],
            above[leaves].ljust(column, "-") + "+",
            *(line.ljust(column) + "|" for line in above[leaves + 1 :]),
            " " * column + "+",
            *(line.ljust(column) + "|" for line in below[:enters]),
            below[enters].ljust(column, "-") + "+",
            *below[enters + 1 :],
        ]
        return lines, len(above)

    lines, _ = draw(odds.slots[-1])
    # Teams and games alternate down the page, so the games are every second line, in order.
    width = max(map(len, lines))
    for row, slot in enumerate(_top_to_bottom(odds.slots[-1], slots)):
        lines[2 * row + 1] = f"{lines[2 * row + 1]:{width}}  {_label(slot)}"
    return lines


def _top_to_bottom(slot: SlotOdds, slots: dict[str, SlotOdds]) -> list[SlotOdds]:
    above, below = (_top_to_bottom(slots[name], slots) if name else [] for name in slot.feeders)
    return [*above, slot, *below]


def _label(slot: SlotOdds) -> str:
    if slot.settled_by == "game":
        scores = sorted((slot.top_score or 0, slot.bottom_score or 0), reverse=True)
        outcome = f"{slot.winner} won {scores[0]}-{scores[1]}"
    elif slot.settled_by:
        outcome = f"{slot.winner} ({slot.settled_by})"
    else:
        likeliest = list(slot.chances.items())[:2]
        outcome = ", ".join(f"{team} {percent(chance)}" for team, chance in likeliest)
    site = slot.city or slot.host
    return f"{slot.slot}: {outcome}" + (f" (at {site})" if site and not slot.settled_by else "")
