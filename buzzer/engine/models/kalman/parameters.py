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
    evidence: float = _number(1.25, 0.5, 2, "A factor on the margin once the box has adjusted it.")
    blowout: float = _number(0.00833, 0, 0.05, "How fast a lead's extra points lose their worth.")
    overtime: float = _number(0.814, 0, 1, "The share of an overtime margin that counts.")
    three_luck: float = _number(0.364, 0, 1, "The share of 3-point luck removed.")
    two_luck: float = _number(0.0623, -0.5, 1, "The share of 2-point luck removed.")
    free_throw_luck: float = _number(0.234, -0.5, 1, "The share of free throw luck removed.")
    three_attempts: float = _number(0.019, -0.5, 0.5, "Credit for each extra 3-point attempt.")
    free_throw_attempts: float = _number(-0.00701, -0.5, 0.5, "Credit for each extra free throw.")
    surprise_cap: float = _number(57.4, 10, 150, "The most that one result can surprise.")
    outsider_noise: float = _number(5.0, 0, 40, "Extra noise against a lower-division team.")
    drift: float = _number(0.156, 0.01, 1, "The standard deviation of a day's change in strength.")

    # What the forecast adds to the filter's strengths.
    form: float = _number(0.00563, -0.1, 0.1, "The weight of recent surprises.")
    style_three_luck: float = _number(0.158, -1, 1, "Per point of usual 3-point luck.")
    style_three_attempts: float = _number(0.0606, -1, 1, "Per usual 3-point attempt.")
    style_free_throws: float = _number(0.0298, -1, 1, "Per usual free throw attempt.")
    style_rebounds: float = _number(-0.14, -1, 1, "Per usual offensive rebound.")
    style_rebounds_allowed: float = _number(-0.202, -1, 1, "Per opponent's defensive rebound.")
    style_turnovers_forced: float = _number(-0.0375, -1, 1, "Per opponent's turnover.")
    style_free_throw_luck: float = _number(0.431, -2, 2, "Per point of opponents' free throw luck.")
    pace: float = _number(0.376, 0, 1.5, "The power of the expected total that scales a lead.")
    mismatch: float = _number(0.00402, 0, 0.02, "How much faster than the lead the margin grows.")
    practice: float = _number(1.02, -3, 3, "Per unit of log(1 + games played this season).")
    fatigue: float = _number(1.41, -2, 4, "The cost of a second day running in a conference event.")
    spread: float = _number(9.48, 5, 25, "The standard deviation of a margin, given strengths.")

    # Home advantage, whose league-wide part is in the filter.
    home_drift: float = _number(0.396, 0.01, 2, "Its standard deviation at a season's start.")
    home_step: float = _number(
        0.00298, 0, 0.02, "The share of a surprise that a team's part takes."
    )
    home_carry: float = _number(0.908, 0, 1, "The share of a team's part kept between seasons.")
    home_quality: float = _number(0.0212, -0.1, 0.1, "Per point of both teams' strength.")
    home_mismatch: float = _number(0.0356, -0.1, 0.15, "Lost per point between the teams.")
    home_elsewhere: float = _number(1.2, -1, 3, "Lost by a host outside its own city.")
    home_city: float = _number(1.22, -1, 4, "Gained at a neutral site in a team's own city.")

    # A new season.
    carry: float = _number(0.699, 0, 1.2, "The weight of last season's strength.")
    tradition: float = _number(0.18, -0.2, 1, "The weight of the long-run level.")
    tradition_step: float = _number(0.23, 0.02, 1, "The weight of a season in that level.")
    conference: float = _number(0.171, -0.2, 1, "The weight of the conference's mean.")
    newcomer: float = _number(-8.08, -30, 0, "The strength of a team new to the top division.")
    team_spread: float = _number(3.01, 0.5, 10, "The standard deviation of a team's own change.")
    conference_spread: float = _number(0.795, 0, 5, "That of the change that a conference shares.")
    new_coach: float = _number(-1.4, -5, 2, "For a change of coach.")

    # Rosters.
    ever_present: float = _number(0.0544, 0, 1, "The part of a role that is for missing no game.")
    year_out: float = _number(0.675, 0, 1.5, "The share of a role kept over a season out.")
    returning: float = _number(12.9, 0, 60, "Per unit of role that returns.")
    transfers: float = _number(13.3, 0, 60, "Per unit of role that transfers in.")
    crowding: float = _number(3.31, -10, 30, "Lost per squared unit of both.")
    pedigree: float = _number(0.589, 0, 1.5, "The weight of the players' last teams' strength.")
    unproven_level: float = _number(-0.318, -2, 2, "New players' share times the long-run level.")
    unproven_conference: float = _number(0.401, -2, 2, "Their share times the conference's mean.")
    height: float = _number(0.167, -1, 2, "Per inch of mean height.")
    tall_freshmen: float = _number(0.0288, -0.1, 0.2, "Per tall freshman and point of level.")
    risers: float = _number(-1.55, -15, 10, "Per unit of role that was new last season.")
    veterans_lost: float = _number(-3.3, -15, 10, "Per unit of leavers' role two seasons ago.")
    freshmen_lost: float = _number(
        0.33, -1, 2, "Per unit of freshman role gone and point of level."
    )
    poached: float = _number(-0.278, -2, 1, "Per unit of role gone and point that it moved up.")
    continuity: float = _number(1.2, 0, 5, "How fast returning roles shrink a team's variance.")

    # The market's view.
    use_lines: bool = Field(False, description="Also learn from the lines of finished games.")
    line_weight: float = _number(0.67, 0, 1.5, "The share of the market's disagreement believed.")
    line_spread: float = _number(2.27, 0.1, 10, "Its standard deviation at a season's start.")
    line_drift: float = _number(0.17, 0.01, 1, "The standard deviation of its daily change.")
    line_decay: float = _number(0.00951, 0, 0.1, "The share of it that fades each day.")
    line_carry: float = _number(0.366, 0, 1.5, "The share of it kept between seasons.")
    line_doubt: float = _number(5.63, 1, 30, "Beyond this surprise, a line looks like an error.")


WOMEN = {
    "evidence": 1.18,
    "blowout": 0.00274,
    "overtime": 0.856,
    "three_luck": 0.491,
    "two_luck": 0.124,
    "free_throw_luck": 0.202,
    "three_attempts": -0.00938,
    "free_throw_attempts": -0.0789,
    "surprise_cap": 59.7,
    "outsider_noise": 5.0,
    "drift": 0.137,
    "form": 0.0252,
    "style_three_luck": 0.218,
    "style_three_attempts": 0.0861,
    "style_free_throws": 0.0786,
    "style_rebounds": -0.172,
    "style_rebounds_allowed": -0.203,
    "style_turnovers_forced": -0.183,
    "style_free_throw_luck": 0.58,
    "pace": 0.492,
    "mismatch": 0.00298,
    "practice": 1.08,
    "fatigue": -0.532,
    "spread": 10.3,
    "home_drift": 0.0781,
    "home_step": 0.00184,
    "home_carry": 0.991,
    "home_quality": 0.00753,
    "home_mismatch": 0.0139,
    "home_elsewhere": 1.62,
    "home_city": 0.989,
    "carry": 0.748,
    "tradition": 0.0956,
    "tradition_step": 0.352,
    "conference": 0.139,
    "newcomer": -11.8,
    "team_spread": 3.14,
    "conference_spread": 0.772,
    "ever_present": 0.199,
    "year_out": 0.816,
    "returning": 30.2,
    "transfers": 29.7,
    "crowding": 13.0,
    "pedigree": 0.771,
    "unproven_level": -0.858,
    "unproven_conference": 0.503,
    "height": 0.661,
    "tall_freshmen": 0.032,
    "risers": -3.59,
    "veterans_lost": -3.49,
    "freshmen_lost": 0.456,
    "poached": -0.0844,
    "continuity": 2.1,
}
