"""The compiled simulator, which plays a block of runs side by side.

A block is played slot by slot, with one run in each lane of a row. The inner loops then have no
branches and no dependence between lanes, so they compile to vector instructions. A run's state
needs no table of teams: whatever a team has gained on the way travels up the tree with it, in
`carried`.

Random numbers are a hash of (seed, block, row, lane). The same seed gives the same runs on any
machine, and a slot's draws do not change when another slot is settled.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buzzer.engine.brackets.tree import OPEN, Integers
from buzzer.events.compiled import kernel, subroutine

LANES = 1024
QUANTILE_BITS = 16
NORMALS_AT_ONCE = 4
FIXED, MOVING, UNCERTAIN, LEARNING = range(4)

Singles = NDArray[np.float32]
Teams = NDArray[np.uint8]
Bits = NDArray[np.uint32]

ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class Plan(NamedTuple):
    """A tournament and its kind of path dependence, in the form that the kernels read."""

    kind: int
    sides: Integers
    span: Integers
    winners: Integers
    pairs: Singles
    """[term, a * teams + b]: the terms of the game between a and b."""
    constants: Singles
    quantiles: Singles
    """The noise distribution, at 2 ** QUANTILE_BITS equally likely points."""
    factor: Singles
    """[team, k]: weights of independent normals that give the teams their covariance."""


class Block(NamedTuple):
    """Working memory for one block. Its size does not depend on the number of runs."""

    team: Teams
    """[node, lane]: who is there."""
    carried: Singles
    """[node, lane]: how far that team's strength is from where it started."""
    bits: Bits
    terms: Singles
    noise: Singles
    normals: Singles


@subroutine
def new_block(plan: Plan) -> Block:
    teams = len(plan.sides) + 1
    team = np.empty((2 * teams - 1, LANES), np.uint8)
    for leaf in range(teams):
        team[leaf] = leaf
    return Block(
        team,
        np.zeros((2 * teams - 1, LANES), np.float32),
        np.empty(LANES, np.uint32),
        np.empty((len(plan.pairs), LANES), np.float32),
        np.empty(LANES, np.float32),
        np.empty((NORMALS_AT_ONCE, LANES), np.float32),
    )


@subroutine
def _mix(value: np.uint64) -> np.uint64:
    """The output function of SplitMix64."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@subroutine
def substream(stream: np.uint64, index: int) -> np.uint64:
    """An independent stream of random numbers for each index."""
    return _mix(np.uint64(stream) + np.uint64(index + 1) * GOLDEN_RATIO)


@subroutine
def _draw_bits(stream: np.uint64, bits: Bits) -> None:
    words = bits.view(np.uint64)
    for word in range(len(words)):
        words[word] = substream(stream, word)


@subroutine
def _draw_noise(bits: Bits, quantiles: Singles, noise: Singles) -> None:
    for lane in range(len(noise)):
        noise[lane] = quantiles[bits[lane] >> np.uint32(32 - QUANTILE_BITS)]


@subroutine
def _uniform(bits: np.uint32) -> np.float32:
    """In [0, 1), so a chance of 1 always wins and a chance of 0 never does."""
    return np.float32(np.int32(bits >> np.uint32(8))) * np.float32(2.0**-24)


@subroutine
def _clip(value: np.float32, low: np.float32, high: np.float32) -> np.float32:
    value = low if value < low else value
    return high if value > high else value


@subroutine
def _sigmoid(x: np.float32) -> np.float32:
    """Within 1e-6. The library's exp would keep the loop around it from being vectorised."""
    y = _clip(x, np.float32(-16), np.float32(16)) * np.float32(-1 / 16)
    power = np.float32(1 / 120) + y * np.float32(1 / 720)
    power = np.float32(1 / 6) + y * (np.float32(1 / 24) + y * power)
    power = ONE + y * (ONE + y * (HALF + y * power))
    for _ in range(4):
        power *= power
    return ONE / (ONE + power)


@subroutine
def _draw_strengths(plan: Plan, block: Block, stream: np.uint64) -> None:
    """Normals are added four at a time, because the passes over memory are what costs."""
    teams, normals = plan.factor.shape
    z0, z1, z2, z3 = block.normals[0], block.normals[1], block.normals[2], block.normals[3]
    block.carried[:teams] = ZERO
    for k in range(0, normals, NORMALS_AT_ONCE):
        for row in range(NORMALS_AT_ONCE):
            _draw_bits(substream(stream, teams + k + row), block.bits)
            _draw_noise(block.bits, plan.quantiles, block.normals[row])
        for team in range(teams):
            w0, w1 = plan.factor[team, k], plan.factor[team, k + 1]
            w2, w3 = plan.factor[team, k + 2], plan.factor[team, k + 3]
            if w0 != 0 or w1 != 0 or w2 != 0 or w3 != 0:
                error = block.carried[team]
                for lane in range(len(error)):
                    error[lane] += w0 * z0[lane] + w1 * z1[lane] + w2 * z2[lane] + w3 * z3[lane]


@subroutine
def _look_up_terms(plan: Plan, block: Block, top: int, bottom: int) -> None:
    teams = len(plan.sides) + 1
    a, b = block.team[top], block.team[bottom]
    for term in range(len(plan.pairs)):
        table, found = plan.pairs[term], block.terms[term]
        if top < teams and bottom < teams:
            found[:] = table[top * teams + bottom]
        else:
            for lane in range(len(found)):
                found[lane] = table[np.uint32(a[lane] * teams + b[lane])]


@subroutine
def _play_fixed(block: Block, top: int, bottom: int, node: int) -> None:
    a, b, winner = block.team[top], block.team[bottom], block.team[node]
    chance, bits = block.terms[0], block.bits
    for lane in range(len(winner)):
        team_a, team_b = a[lane], b[lane]
        winner[lane] = team_a if _uniform(bits[lane]) < chance[lane] else team_b


@subroutine
def _play_moving(plan: Plan, block: Block, top: int, bottom: int, node: int) -> None:
    sharpness, hardness = plan.constants[0], plan.constants[1]
    moved_a, moved_b, moved = block.carried[top], block.carried[bottom], block.carried[node]
    start, step_a, step_b, lead = block.terms[0], block.terms[1], block.terms[2], block.noise
    _draw_noise(block.bits, plan.quantiles, lead)
    for lane in range(len(lead)):
        gap = start[lane] + moved_a[lane] - moved_b[lane]
        outcome = sharpness * gap + lead[lane]
        surprise = _sigmoid(outcome * hardness) - _sigmoid(gap)
        after_a = moved_a[lane] + step_a[lane] * surprise
        after_b = moved_b[lane] - step_b[lane] * surprise
        moved[lane] = after_a if outcome > 0 else after_b
        lead[lane] = outcome


@subroutine
def _play_uncertain(plan: Plan, block: Block, top: int, bottom: int, node: int) -> None:
    drawn_a, drawn_b, drawn = block.carried[top], block.carried[bottom], block.carried[node]
    start, spread, lead = block.terms[0], block.terms[1], block.noise
    _draw_noise(block.bits, plan.quantiles, lead)
    for lane in range(len(lead)):
        a, b = drawn_a[lane], drawn_b[lane]
        margin = start[lane] + a - b + spread[lane] * lead[lane]
        drawn[lane] = a if margin > 0 else b
        lead[lane] = margin


@subroutine
def _play_learning(plan: Plan, block: Block, top: int, bottom: int, node: int) -> None:
    seed_weight, rate, low = plan.constants[0], plan.constants[1], plan.constants[2]
    high = ONE - low
    learned_a, learned_b, learned = block.carried[top], block.carried[bottom], block.carried[node]
    start_a, start_b = block.terms[0], block.terms[1]
    style, location, seed_rate = block.terms[2], block.terms[3], block.terms[4]
    bits, lead = block.bits, block.noise
    for lane in range(len(lead)):
        a = _clip(start_a[lane] + learned_a[lane], low, high)
        b = _clip(start_b[lane] + learned_b[lane], low, high)
        chance = _clip(a * (ONE - b) / (a * (ONE - b) + b * (ONE - a)), low, high)
        chance = _clip(chance + style[lane], low, high)
        chance = _clip(chance + location[lane], low, high)
        blend = _clip(chance + seed_weight * (seed_rate[lane] - chance), low, high)
        chance = chance if np.isnan(seed_rate[lane]) else blend
        outcome = chance - _uniform(bits[lane])
        lesson = rate * (b / (a + b) - HALF)
        after_a, after_b = learned_a[lane] + lesson, learned_b[lane] - lesson
        learned[lane] = after_a if outcome > 0 else after_b
        lead[lane] = outcome


@subroutine
def _advance_leaders(block: Block, top: int, bottom: int, node: int) -> None:
    """The top side wins where the game left a positive lead in `noise`."""
    a, b, winner, lead = block.team[top], block.team[bottom], block.team[node], block.noise
    for lane in range(len(winner)):
        team_a, team_b = a[lane], b[lane]
        winner[lane] = team_a if lead[lane] > 0 else team_b


@subroutine
def play_block(plan: Plan, block: Block, stream: np.uint64) -> None:
    """Play LANES tournaments, and leave each slot's winners in its row of `block.team`."""
    teams = len(plan.sides) + 1
    if plan.kind == UNCERTAIN:
        _draw_strengths(plan, block, stream)
    for slot in range(teams - 1):
        top, bottom, node = plan.sides[slot, 0], plan.sides[slot, 1], teams + slot
        winner = plan.winners[slot]
        if winner != OPEN:
            block.team[node] = winner
            for lane in range(LANES):
                block.carried[node, lane] = block.carried[winner, lane]
            continue
        _draw_bits(substream(stream, slot), block.bits)
        _look_up_terms(plan, block, top, bottom)
        if plan.kind == FIXED:
            _play_fixed(block, top, bottom, node)
            continue
        if plan.kind == MOVING:
            _play_moving(plan, block, top, bottom, node)
        elif plan.kind == UNCERTAIN:
            _play_uncertain(plan, block, top, bottom, node)
        else:
            _play_learning(plan, block, top, bottom, node)
        _advance_leaders(block, top, bottom, node)


@subroutine
def _count(row: Teams, team: np.uint8) -> np.uint16:
    count = np.uint16(0)
    for lane in range(len(row)):
        count = np.uint16(count + np.uint16(row[lane] == team))
    return count


@kernel
def count_wins(plan: Plan, stream: np.uint64, runs: int, share: int, shares: int) -> Integers:
    """[slot, team]: in how many of one share of the runs the team won the slot."""
    teams = len(plan.sides) + 1
    counts = np.zeros((teams - 1, teams), np.int64)
    block = new_block(plan)
    for index in range(share, -(-runs // LANES), shares):
        play_block(plan, block, substream(stream, index))
        used = min(LANES, runs - index * LANES)
        for slot in range(teams - 1):
            row = block.team[teams + slot, :used]
            # One vector pass for each team that can be here beats a histogram's scattered writes.
            for team in range(plan.span[slot, 0], plan.span[slot, 2]):
                counts[slot, team] += _count(row, np.uint8(team))
    return counts


@kernel
def count_results(plan: Plan, stream: np.uint64, runs: int, share: int, shares: int) -> Integers:
    """[a, b]: in how many of one share of the runs a met b and beat it."""
    teams = len(plan.sides) + 1
    counts = np.zeros((teams, teams), np.int64)
    block = new_block(plan)
    for index in range(share, -(-runs // LANES), shares):
        play_block(plan, block, substream(stream, index))
        for slot in range(teams - 1):
            for lane in range(min(LANES, runs - index * LANES)):
                counts[block.team[teams + slot, lane], loser(plan, block, slot, lane)] += 1
    return counts


@subroutine
def loser(plan: Plan, block: Block, slot: int, lane: int) -> int:
    top, bottom = block.team[plan.sides[slot, 0], lane], block.team[plan.sides[slot, 1], lane]
    return int(bottom if block.team[len(plan.sides) + 1 + slot, lane] == top else top)
