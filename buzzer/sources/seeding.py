"""The slots of a seeded draw: 1 meets the worst seed left, and the best seeds get the byes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from buzzer.events.brackets import NATIONAL, NATIONAL_FIELD, BracketSet, Entrant, Slot
from buzzer.events.errors import InputError
from buzzer.events.names import name_key

HOSTED_ROUNDS = 2


class Seeded(NamedTuple):
    region: str | None
    seed: int
    team: str
    byes: int | None = None
    """Rounds that the team sits out. Without any, byes are the fewest that fill the draw."""


def seeded_draw(field: Sequence[Seeded]) -> tuple[list[Entrant], list[Slot]]:
    """Regions meet in the order named, and two teams on one line play for it first.

    A slot is named for its round and the best seed that can be in it: `R2-East-1`. Round 0 holds
    the play-in games.
    """
    regions: dict[str | None, dict[int, list[Seeded]]] = {}
    for team in field:
        regions.setdefault(team.region, {}).setdefault(team.seed, []).append(team)
    _check_lines(regions)
    entrants: list[Entrant] = []
    slots: list[Slot] = []
    finalists, rounds = [], 0
    for region, lines in regions.items():
        places = {seed: _line(teams, entrants, slots) for seed, teams in sorted(lines.items())}
        byes = _byes(lines)
        standing: list[int] = []
        for number in range(max(byes.values()) + len(places)):
            standing = sorted([*standing, *(seed for seed in places if byes[seed] == number)])
            if (len(standing) == 1 and number > max(byes.values())) or len(places) == 1:
                break
            if len(standing) % 2 or not standing:
                raise InputError(
                    f"the byes leave {len(standing)} teams in round {number + 1}{_in(region)}"
                )
            for better, worse in zip(standing[: len(standing) // 2], standing[::-1], strict=False):
                name = _joined(f"R{number + 1}", region, better)
                slots.append(Slot(name=name, top=places[better], bottom=places[worse]))
                places[better] = name
            standing, rounds = standing[: len(standing) // 2], max(rounds, number + 1)
        finalists.append(places[1])
    while len(finalists) > 1:
        rounds, pairs = rounds + 1, list(zip(finalists[::2], finalists[1::2], strict=True))
        finalists = [f"R{rounds}-{index + 1}" for index in range(len(pairs))]
        slots += [Slot(name=n, top=a, bottom=b) for n, (a, b) in zip(finalists, pairs, strict=True)]
    return entrants, slots


def has_home_courts(bracket: BracketSet, league: str) -> bool:
    """The women's top seeds have hosted since 2015, except in 2021, when all played in Texas."""
    national = name_key(bracket.name) == NATIONAL and len(bracket.entrants) >= NATIONAL_FIELD
    return league == "women" and national and bracket.season >= 2015 and bracket.season != 2021


def with_home_courts(bracket: BracketSet) -> BracketSet:
    """The best seed of each four lines hosts their first two rounds, where no host is named."""
    entrants, slots = bracket.drawn_order()
    lines = {entrant.label: {(entrant.region, entrant.seed)} for entrant in entrants}
    best = {entrant.label: entrant for entrant in entrants}
    for slot in slots:
        lines[slot.name] = lines[slot.top] | lines[slot.bottom]
        best[slot.name] = min(best[slot.top], best[slot.bottom], key=lambda entrant: entrant.seed)
    hosts: dict[str, str] = {}
    for slot in reversed(slots):
        if 1 < len(lines[slot.name]) <= 2**HOSTED_ROUNDS:
            host = hosts.setdefault(slot.name, slot.host or best[slot.name].label)
            hosts |= {side: host for side in (slot.top, slot.bottom) if len(lines[side]) > 1}
    hosted = tuple(s.model_copy(update={"host": s.host or hosts.get(s.name)}) for s in slots)
    return bracket.model_copy(update={"slots": hosted})


def _check_lines(regions: dict[str | None, dict[int, list[Seeded]]]) -> None:
    if len(regions).bit_count() != 1:
        sizes = ", ".join(
            f"{name or '(blank)'} has {len(lines)}" for name, lines in regions.items()
        )
        raise InputError(f"{len(regions)} regions cannot pair off. Of seeds, {sizes}")
    # The commonest depth is the intended one, so that one mistyped seed is named as the fault.
    depths = Counter(max(lines) for lines in regions.values())
    depth = max(depths, key=lambda worst: (depths[worst], worst))
    problems = []
    for region, lines in regions.items():
        problems += [
            f"no team is seeded {n}{_in(region)}" for n in range(1, depth + 1) if n not in lines
        ]
        for seed, teams in lines.items():
            names = ", ".join(team.team for team in teams)
            if seed > depth:
                problems.append(f"{names} is seeded {seed}{_in(region)}; others end at {depth}")
            if len(teams) > 2:
                problems.append(
                    f"a play-in has two teams, but seed {seed}{_in(region)} has {names}"
                )
    if problems:
        raise InputError("the seeds do not fill a bracket:", problems)


def _line(teams: list[Seeded], entrants: list[Entrant], slots: list[Slot]) -> str:
    """Add one seed line's teams, and give the name of whoever holds it."""
    region, seed = teams[0].region, teams[0].seed
    labels = [_joined(region, f"{seed}{mark}") for mark in ("ab" if len(teams) > 1 else [""])]
    for label, team in zip(labels, teams, strict=True):
        entrants.append(Entrant(label=label, team=team.team, seed=seed, region=region))
    if len(teams) == 1:
        return labels[0]
    slots.append(Slot(name=_joined("R0", region, seed), top=labels[0], bottom=labels[1]))
    return slots[-1].name


def _byes(lines: dict[int, list[Seeded]]) -> dict[int, int]:
    if any(team.byes is not None for teams in lines.values() for team in teams):
        return {seed: teams[0].byes or 0 for seed, teams in lines.items()}
    spare = 2 ** (len(lines) - 1).bit_length() - len(lines)
    return {seed: int(seed <= spare) for seed in lines}


def _joined(*parts: str | int | None) -> str:
    return "-".join(str(part) for part in parts if part is not None)


def _in(region: str | None) -> str:
    return f" in {region}" if region else ""
