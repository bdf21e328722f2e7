"""The parameters. The defaults are the men's, and all were fitted by `buzzer tune`.

Units are points of margin unless a description says otherwise. A player's role is their share of
last season's playing time, estimated from starts and games, so that a team's roles sum to about 1.
"""

from typing import Any

from pydantic import Field

from buzzer.engine.models.base import Parameters


def _number(default: float, low: float, high: float, description: str) -> Any:
    return Field(default, ge=low, le=high, description=description)


class KalmanParameters(Parameters):
    # What a game says.
    evidence: float = _number(1.247, 0.5, 2, "A factor on the margin once the box has adjusted it.")
    blowout: float = _number(0.007972, 0, 0.05, "How fast a lead's extra points lose their worth.")
    overtime: float = _number(0.8091, 0, 1, "The share of an overtime margin that counts.")
    three_luck: float = _number(0.3725, 0, 1, "The share of 3-point luck removed.")
    two_luck: float = _number(0.06548, -0.5, 1, "The share of 2-point luck removed.")
    free_throw_luck: float = _number(0.2415, -0.5, 1, "The share of free throw luck removed.")
    three_attempts: float = _number(0.02117, -0.5, 0.5, "Credit for each extra 3-point attempt.")
    free_throw_attempts: float = _number(-0.006856, -0.5, 0.5, "Credit for each extra free throw.")
    surprise_cap: float = _number(51.12, 10, 150, "The most that one result can surprise.")
    outsider_noise: float = _number(9.084, 0, 40, "Extra noise against a lower-division team.")
    drift: float = _number(0.1563, 0.01, 1, "The standard deviation of a day's change in strength.")

    # What the forecast adds to the filter's strengths.
    form: float = _number(0.005841, -0.1, 0.1, "The weight of recent surprises.")
    style_three_luck: float = _number(0.1603, -1, 1, "Per point of usual 3-point luck.")
    style_three_attempts: float = _number(0.05864, -1, 1, "Per usual 3-point attempt.")
    style_free_throws: float = _number(0.02893, -1, 1, "Per usual free throw attempt.")
    style_rebounds: float = _number(-0.1388, -1, 1, "Per usual offensive rebound.")
    style_rebounds_allowed: float = _number(-0.2047, -1, 1, "Per opponent's defensive rebound.")
    style_turnovers_forced: float = _number(-0.03825, -1, 1, "Per opponent's turnover.")
    style_free_throw_luck: float = _number(
        0.4245, -2, 2, "Per point of opponents' free throw luck."
    )
    pace: float = _number(0.376, 0, 1.5, "The power of the expected total that scales a lead.")
    mismatch: float = _number(0.003928, 0, 0.02, "How much faster than the lead the margin grows.")
    practice: float = _number(1.048, -3, 3, "Per unit of log(1 + games played this season).")
    fatigue: float = _number(
        1.415, -2, 4, "The cost of a second day running in a conference event."
    )
    spread: float = _number(9.726, 5, 25, "The standard deviation of a margin, given strengths.")

    # Home advantage, whose league-wide part is in the filter.
    home_drift: float = _number(0.4234, 0.01, 2, "Its standard deviation at a season's start.")
    home_step: float = _number(
        0.00301, 0, 0.02, "The share of a surprise that a team's part takes."
    )
    home_carry: float = _number(0.9072, 0, 1, "The share of a team's part kept between seasons.")
    home_quality: float = _number(0.0214, -0.1, 0.1, "Per point of both teams' strength.")
    home_mismatch: float = _number(0.03566, -0.1, 0.15, "Lost per point between the teams.")
    home_elsewhere: float = _number(1.195, -1, 3, "Lost by a host outside its own city.")
    home_city: float = _number(1.21, -1, 4, "Gained at a neutral site in a team's own city.")

    # A new season.
    carry: float = _number(0.688, 0, 1.2, "The weight of last season's strength.")
    tradition: float = _number(0.1767, -0.2, 1, "The weight of the long-run level.")
    tradition_step: float = _number(0.2323, 0.02, 1, "The weight of a season in that level.")
    conference: float = _number(0.1737, -0.2, 1, "The weight of the conference's mean.")
    newcomer: float = _number(-8.407, -30, 0, "The strength of a team new to the top division.")
    team_spread: float = _number(3.004, 0.5, 10, "The standard deviation of a team's own change.")
    conference_spread: float = _number(0.84, 0, 5, "That of the change that a conference shares.")
    new_coach: float = _number(-0.8842, -5, 2, "For a change of coach.")

    # Rosters.
    ever_present: float = _number(0.05205, 0, 1, "The part of a role that is for missing no game.")
    year_out: float = _number(0.6788, 0, 1.5, "The share of a role kept over a season out.")
    returning: float = _number(12.37, 0, 60, "Per unit of role that returns.")
    transfers: float = _number(13.21, 0, 60, "Per unit of role that transfers in.")
    crowding: float = _number(3.088, -10, 30, "Lost per squared unit of both.")
    pedigree: float = _number(0.5904, 0, 1.5, "The weight of the players' last teams' strength.")
    unproven_level: float = _number(-0.3688, -2, 2, "New players' share times the long-run level.")
    unproven_conference: float = _number(0.3955, -2, 2, "Their share times the conference's mean.")
    height: float = _number(0.1408, -1, 2, "Per inch of mean height.")
    tall_freshmen: float = _number(0.02996, -0.1, 0.2, "Per tall freshman and point of level.")
    risers: float = _number(-1.461, -15, 10, "Per unit of role that was new last season.")
    veterans_lost: float = _number(-3.204, -15, 10, "Per unit of leavers' role two seasons ago.")
    freshmen_lost: float = _number(
        0.3316, -1, 2, "Per unit of freshman role gone and point of level."
    )
    poached: float = _number(-0.2444, -2, 1, "Per unit of role gone and point that it moved up.")
    continuity: float = _number(1.207, 0, 5, "How fast returning roles shrink a team's variance.")

    # The market's view.
    use_lines: bool = Field(False, description="Also learn from the lines of finished games.")
    line_weight: float = _number(0.6737, 0, 1.5, "The share of the market's disagreement believed.")
    line_spread: float = _number(2.26, 0.1, 10, "Its standard deviation at a season's start.")
    line_drift: float = _number(0.1744, 0.01, 1, "The standard deviation of its daily change.")
    line_decay: float = _number(0.009827, 0, 0.1, "The share of it that fades each day.")
    line_carry: float = _number(0.3875, 0, 1.5, "The share of it kept between seasons.")
    line_doubt: float = _number(5.506, 1, 30, "Beyond this surprise, a line looks like an error.")


WOMEN = {
    "evidence": 1.184,
    "blowout": 0.002745,
    "overtime": 0.8462,
    "three_luck": 0.4979,
    "two_luck": 0.1267,
    "free_throw_luck": 0.2036,
    "three_attempts": -0.01253,
    "free_throw_attempts": -0.08082,
    "surprise_cap": 60.38,
    "outsider_noise": 0.4052,
    "drift": 0.1396,
    "form": 0.0239,
    "style_three_luck": 0.2251,
    "style_three_attempts": 0.09042,
    "style_free_throws": 0.07803,
    "style_rebounds": -0.1745,
    "style_rebounds_allowed": -0.206,
    "style_turnovers_forced": -0.1847,
    "style_free_throw_luck": 0.5848,
    "pace": 0.4913,
    "mismatch": 0.002996,
    "practice": 1.079,
    "fatigue": -0.5259,
    "spread": 10.52,
    "home_drift": 0.07594,
    "home_step": 0.001815,
    "home_carry": 0.9922,
    "home_quality": 0.007603,
    "home_mismatch": 0.01453,
    "home_elsewhere": 1.616,
    "home_city": 0.9915,
    "carry": 0.7411,
    "tradition": 0.09983,
    "tradition_step": 0.3514,
    "conference": 0.1368,
    "newcomer": -12.34,
    "team_spread": 3.193,
    "conference_spread": 0.7785,
    "ever_present": 0.2006,
    "year_out": 0.8107,
    "returning": 30.18,
    "transfers": 29.78,
    "crowding": 13.04,
    "pedigree": 0.7701,
    "unproven_level": -0.8664,
    "unproven_conference": 0.4839,
    "height": 0.6577,
    "tall_freshmen": 0.0325,
    "risers": -3.62,
    "veterans_lost": -3.488,
    "freshmen_lost": 0.4555,
    "poached": -0.09045,
    "continuity": 2.107,
}
