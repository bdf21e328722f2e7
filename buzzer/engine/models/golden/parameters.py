"""Golden Bracket's parameters. The defaults are the published ones, but for those marked fitted.

Those were chosen by margin error on the seasons 2012-2022, without the market.
"""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from buzzer.engine.models.base import Parameters

FACTORS = (
    "efficiency",
    "shooting",
    "shooting_allowed",
    "turnovers",
    "rebounding",
    "free_throws",
    "schedule",
    "form",
    "coaching",
    "consistency",
)
INTANGIBLES = ("form", "coaching", "consistency")


def _share(default: float, description: str) -> Any:
    return Field(default, ge=0, le=1, description=description)


class GoldenParameters(Parameters):
    efficiency: float = _share(0.32, "Weight of the adjusted efficiency margin.")
    shooting: float = _share(0.05, "Weight of own eFG.")
    shooting_allowed: float = _share(0.05, "Weight of minus eFG allowed.")
    turnovers: float = _share(0.07, "Weight of turnover rate, forced minus own.")
    rebounding: float = _share(0.06, "Weight of offensive rebounding, own minus allowed.")
    free_throws: float = _share(0.05, "Weight of free throw rate, own minus allowed.")
    schedule: float = _share(0.10, "Weight of schedule strength.")
    form: float = _share(0.10, "Weight of recent margins.")
    coaching: float = _share(0.10, "Weight of the coach's tournament record.")
    consistency: float = _share(0.10, "Weight of minus the spread of margins.")

    close_seed_boost: float = Field(
        0.5, ge=0, le=3, description="How much more the intangibles weigh between equal seeds."
    )
    z_range: float = Field(
        3.0, ge=0.5, le=6, description="The weighted z-score that earns a rating of 100."
    )
    half_life: float = Field(30.0, ge=2, le=365, description="Of a game's weight in form, in days.")
    carry_over: float = _share(0.9, "Share of last season's efficiency to start from. Fitted.")
    prior_games: float = Field(
        5.0, ge=0.1, le=30, description="How many games that start is worth. Fitted."
    )

    style_cap: float = Field(0.05, ge=0, le=0.2, description="The most that style can add.")
    proximity: float = Field(
        0.03, ge=0, le=0.2, description="Probability added by a neutral site close to campus."
    )
    home_edge: float = Field(
        0.055, ge=0, le=0.4, description="Probability added by playing at home. Fitted."
    )
    health: float = Field(0.08, ge=0, le=0.5, description="Probability added by a unit of health.")
    seed_weight: float = _share(0.25, "Share of the seed pair's win rate.")
    seed_rates: Literal["auto", "counted", "published"] = Field(
        "auto",
        description="Counted from the log's earlier tournaments, or the published men's table."
        " `auto` counts where the table would have hindsight and there is anything to count.",
    )
    market_weight: float = _share(0.3, "Share of the market, which may be the game's own line.")
    quote_days: float = Field(3.0, ge=0, le=365, description="For how many days a price is fresh.")
    learning_rate: float = Field(
        0.03, ge=0, le=0.5, description="How far a simulated win moves the winner's strength."
    )
    points_per_logit: float = Field(
        16.0, ge=1, le=40, description="Turns the probability into a margin. Fitted."
    )

    @model_validator(mode="after")
    def _some_weight(self) -> Self:
        if not any(getattr(self, factor) for factor in FACTORS):
            raise ValueError("at least one factor needs a weight above 0")
        return self


WOMEN = {"home_edge": 0.035, "points_per_logit": 22.5, "seed_rates": "counted"}
"""Fitted like the men's. The published seed rates are men's only."""
