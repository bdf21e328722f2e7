"""elo and elastic in plain Python, as someone would write them inside a stream processor."""

from math import exp

NEW_TEAM = (1500.0, 1500.0, 0, 0)  # elo, elastic, season, games played in it


def luck(threes_made, threes, free_throws_made, free_throws):
    if threes is None:
        return 0.0
    return 3 * 0.327 * (0.34 * threes - threes_made) + 0.728 * (
        0.70 * free_throws - free_throws_made
    )


def rate(game, home, away):
    """Both teams' new states, and the changes for the game's feed record."""
    season = game["season"]
    site = 0 if game["neutral"] else 1
    margin = game["home_score"] - game["away_score"]
    home_games = home[3] if home[2] == season else 0
    away_games = away[3] if away[2] == season else 0

    move = 64 * ((margin > 0) - 1 / (1 + 10 ** (-(home[0] - away[0] + 150 * site) / 400)))
    expected = 1 / (1 + 10 ** (-(home[1] - away[1] + 65 * site) / 400))
    get = game.get
    home_luck = luck(get("home_fg3m"), get("home_fg3a"), get("home_ftm"), get("home_fta"))
    away_luck = luck(get("away_fg3m"), get("away_fg3a"), get("away_ftm"), get("away_fta"))
    home_won = 1 / (1 + exp(-(margin - away_luck) / 5.2))
    away_won = 1 / (1 + exp((margin + home_luck) / 5.2))
    surprise = (home_won + 1 - away_won) / 2 - expected
    home_move = (32.8 + 173.7 * exp(-0.123 * home_games)) * surprise
    away_move = (32.8 + 173.7 * exp(-0.123 * away_games)) * surprise

    new_home = (home[0] + move, home[1] + home_move, season, home_games + 1)
    new_away = (away[0] - move, away[1] - away_move, season, away_games + 1)
    changes = [
        {"model": "elo", "team": game["home"], "before": home[0], "after": new_home[0]},
        {"model": "elo", "team": game["away"], "before": away[0], "after": new_away[0]},
        {"model": "elastic", "team": game["home"], "before": home[1], "after": new_home[1]},
        {"model": "elastic", "team": game["away"], "before": away[1], "after": new_away[1]},
    ]
    return new_home, new_away, changes
