"""Puts the home team first, for files that list the winner or their own team first."""

import polars as pl


def home_and_away(games: pl.DataFrame, *, keep_neutral: bool = False) -> pl.DataFrame:
    """`site` is H, A or N for the side under the `home` columns. It gives way to `neutral`.

    At a neutral site the sides go in alphabetical order, so that the order never tells who won,
    unless `keep_neutral` says that it does not.
    """
    neutral = pl.col("site") == "N"
    backwards = pl.col("home").str.to_lowercase() > pl.col("away").str.to_lowercase()
    swap = (pl.col("site") == "A") | (neutral & backwards & (not keep_neutral))
    if not games.select(swap.any()).item():
        return games.with_columns(neutral=neutral).drop("site")
    others = {
        f"{side}{name[4:]}": f"{other}{name[4:]}"
        for name in games.columns
        if name.startswith(("home", "away"))
        for side, other in [("home", "away"), ("away", "home")]
    }
    games = games.with_columns(pl.lit(None).alias(n) for n in others if n not in games.columns)
    return games.with_columns(
        *(pl.when(swap).then(other).otherwise(name).alias(name) for name, other in others.items()),
        neutral=neutral,
    ).drop("site")
