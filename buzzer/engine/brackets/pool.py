"""Simulated pools, and the search for the entry that wins most of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from buzzer.engine.arrays import Floats
from buzzer.engine.brackets.entries import Scoring, richest_entry
from buzzer.engine.brackets.lanes import LANES, Plan, Teams, loser, new_block, play_block, substream
from buzzer.engine.brackets.simulation import plan
from buzzer.engine.brackets.tree import OPEN, Integers, Tree
from buzzer.engine.paths import FixedChances, PathDependence
from buzzer.events.compiled import kernel, subroutine

Points = NDArray[np.int32]

FRESH_RIVALS = 128
"""Rivals drawn for each run. In a larger pool a run also meets those drawn for other lanes."""

CHAMPIONS_TRIED = 10
EVIDENCE = 2.0
"""Standard errors by which a change of pick must win more pools."""

WHOLE_SHARE = 1 << 20
"""Shares of first place are integers, because a sum of floats cannot be vectorised exactly."""


class Pools(NamedTuple):
    """Simulated tournaments, each with its own rivals. The last axis is the run."""

    winner: Teams
    """[slot, run]: the pick that scores."""
    worth: Points
    """[slot, run]: what it scores."""
    to_beat: Points
    """The best rival's score."""
    tie_share: Points
    """The share of first place that goes with matching it."""


@dataclass(frozen=True)
class Pool:
    tree: Tree
    winners: Integers
    path: PathDependence
    scoring: Scoring
    size: int
    public: Floats
    """[a, b]: how often a rival takes a over b."""
    shared: Integers
    """The picks that every entry has in common, such as games already played."""

    def simulate(self, runs: int, seed: int) -> Pools:
        """At least `runs` pools: a whole number of blocks."""
        tournament = plan(self.tree, self.winners, self.path)
        rivals = plan(self.tree, self.shared, FixedChances(self.public))
        points, line = self.scoring.points.astype(np.int32), self.scoring.line.astype(np.uint8)
        blocks = -(-runs // LANES)
        return _simulate(tournament, rivals, points, line, self.size - 1, blocks, np.uint64(seed))

    def best_entry(
        self, pools: Pools, gains: Floats, locked: Integers, starts: Sequence[Integers]
    ) -> Integers:
        """The entry that wins most of these pools, as far as hill climbing finds.

        The champion matters most and is hardest to change one step at a time, so climbs begin at
        the richest entry for each likely champion, as well as at `starts`.
        """
        beginnings = list(starts)
        titles = np.bincount(pools.winner[-1], minlength=self.tree.teams)
        for champion in np.argsort(-titles, kind="stable")[:CHAMPIONS_TRIED]:
            route = self.tree.route(int(champion))
            if np.isin(locked[route], (OPEN, champion)).all():
                crowned = locked.copy()
                crowned[route] = champion
                beginnings.append(richest_entry(self.tree, gains, crowned))
        climbed = [entry.copy() for entry in beginnings]
        for entry in climbed:
            _climb(pools, self.tree.span, locked, entry)
        return max(climbed, key=lambda entry: win_chance(pools, entry)[0])


def win_chance(pools: Pools, entry: Integers) -> tuple[float, float]:
    """The entry's mean share of first place, with ties split, and its standard error.

    The error comes from whole blocks, which are independent even where their lanes share rivals.
    """
    score = _scores(pools, entry)
    tied = (score == pools.to_beat) * pools.tie_share / WHOLE_SHARE
    blocks = ((score > pools.to_beat) + tied).reshape(-1, LANES).mean(axis=1)
    return float(blocks.mean()), float(blocks.std(ddof=1) / np.sqrt(len(blocks)))


@kernel
def _simulate(
    tournament: Plan,
    rivals: Plan,
    points: Points,
    line: Teams,
    rival_count: int,
    blocks: int,
    stream: np.uint64,
) -> Pools:
    teams, runs = len(line), blocks * LANES
    pools = Pools(
        np.empty((teams - 1, runs), np.uint8),
        np.empty((teams - 1, runs), np.int32),
        np.empty(runs, np.int32),
        np.empty(runs, np.int32),
    )
    played, picked = new_block(tournament), new_block(rivals)
    winner, worth = np.empty((teams - 1, LANES), np.uint8), np.empty((teams - 1, LANES), np.int32)
    score, ties = np.empty(LANES, np.int32), np.empty(LANES, np.int32)
    for index in range(blocks):
        block_stream, here = substream(stream, index), slice(index * LANES, (index + 1) * LANES)
        play_block(tournament, played, substream(block_stream, 0))
        for slot in range(teams - 1):
            for lane in range(LANES):
                won = played.team[teams + slot, lane]
                lost = loser(tournament, played, slot, lane)
                winner[slot, lane], worth[slot, lane] = line[won], points[won, lost]
                pools.winner[slot, index * LANES + lane] = winner[slot, lane]
                pools.worth[slot, index * LANES + lane] = worth[slot, lane]
        to_beat = pools.to_beat[here]
        to_beat[:] = -1
        turns = -(-rival_count // FRESH_RIVALS)
        for rival in range(rival_count):
            if rival % turns == 0:
                play_block(rivals, picked, substream(block_stream, 1 + rival))
            _score_rivals(picked.team[teams:], rival % turns, winner, worth, score)
            for lane in range(LANES):
                ties[lane] = 1 if score[lane] > to_beat[lane] else ties[lane]
                ties[lane] += score[lane] >= to_beat[lane]
                to_beat[lane] = max(to_beat[lane], score[lane])
        for lane in range(LANES):
            pools.tie_share[index * LANES + lane] = WHOLE_SHARE // ties[lane]
    return pools


@subroutine
def _score_rivals(picks: Teams, turn: int, winner: Teams, worth: Points, score: Points) -> None:
    """Score the entry that is `turn` lanes further on, wrapping around, in each lane."""
    score[:] = 0
    cut = LANES - turn
    for slot in range(len(picks)):
        _add_hits(picks[slot, turn:], winner[slot, :cut], worth[slot, :cut], score[:cut])
        if turn:
            _add_hits(picks[slot, :turn], winner[slot, cut:], worth[slot, cut:], score[cut:])


@subroutine
def _add_hits(picks: Teams, winner: Teams, worth: Points, score: Points) -> None:
    for lane in range(len(score)):
        score[lane] += worth[lane] * (picks[lane] == winner[lane])


@kernel
def _scores(pools: Pools, entry: Integers) -> Points:
    score = np.zeros(len(pools.to_beat), np.int32)
    for slot in range(len(entry)):
        winner, worth, pick = pools.winner[slot], pools.worth[slot], np.uint8(entry[slot])
        for run in range(len(score)):
            score[run] += worth[run] * (winner[run] == pick)
    return score


@subroutine
def _swap_pick(pools: Pools, slot: int, old: np.uint8, new: np.uint8, score: Points) -> None:
    winner, worth = pools.winner[slot], pools.worth[slot]
    for run in range(len(score)):
        score[run] += worth[run] * (np.int32(winner[run] == new) - np.int32(winner[run] == old))


@subroutine
def _share(score: int, to_beat: int, tie_share: int) -> int:
    return tie_share * (score == to_beat) + WHOLE_SHARE * (score > to_beat)


@subroutine
def _is_clearly_better(pools: Pools, trial: Points, score: Points) -> bool:
    """Whether the trial scores win more than chance explains, in a paired test.

    Few simulated pools are won, so a climb that took every gain would fit its sample's luck.
    """
    to_beat, tie_share, gain, disagreement = pools.to_beat, pools.tie_share, 0, 0
    for run in range(len(score)):
        change = np.int32(
            _share(trial[run], to_beat[run], tie_share[run])
            - _share(score[run], to_beat[run], tie_share[run])
        )
        gain += int(change)
        disagreement += int(abs(change))
    return bool(gain > EVIDENCE * np.sqrt(disagreement * float(WHOLE_SHARE)))


@kernel
def _climb(pools: Pools, span: Integers, locked: Integers, entry: Integers) -> None:
    """Improve `entry` in place until no move clearly helps.

    A move sends one team through one slot. It takes every slot on its way there, and the later
    ones of each team that it knocks out.
    """
    score = _scores(pools, entry)
    trial_score = score.copy()
    improved = True
    while improved:
        improved = False
        for target in range(len(entry) - 1, -1, -1):
            for team in range(span[target, 0], span[target, 2]):
                trial = _sent_through(span, locked, entry, target, team)
                if trial[target] == entry[target]:
                    continue
                for run in range(len(score)):
                    trial_score[run] = score[run]
                for slot in range(len(entry)):
                    if trial[slot] != entry[slot]:
                        _swap_pick(pools, slot, np.uint8(entry[slot]), np.uint8(team), trial_score)
                if _is_clearly_better(pools, trial_score, score):
                    improved = True
                    score, trial_score = trial_score, score
                    for slot in range(len(entry)):
                        entry[slot] = trial[slot]


@subroutine
def _sent_through(
    span: Integers, locked: Integers, entry: Integers, target: int, team: int
) -> Integers:
    """The entry after a move, or the entry itself if the move would break a lock."""
    trial = entry.copy()
    for slot in range(len(entry)):
        on_route = span[slot, 0] <= team < span[slot, 2]
        if on_route and (slot <= target or entry[slot] == entry[target]):
            if locked[slot] != OPEN and locked[slot] != team:
                return entry
            trial[slot] = team
    return trial
