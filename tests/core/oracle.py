"""Elo and ELASTIC straight from their formulas, sharing no code with the product."""

import math
from collections import Counter


def in_fold_order(games):
    def key(game):
        pair = sorted("".join(game[side].lower().split()) for side in ("home", "away"))
        return str(game["date"]), pair

    return sorted(games, key=key)


def expected(ratings, game, home_edge):
    lead = ratings.setdefault(game["home"], 1500) - ratings.setdefault(game["away"], 1500)
    return 1 / (1 + 10 ** (-(lead + (0 if game.get("neutral") else home_edge)) / 400))


def elo(games, k=64, home_edge=150):
    ratings = {}
    for game in in_fold_order(games):
        move = k * ((game["home_score"] > game["away_score"]) - expected(ratings, game, home_edge))
        ratings[game["home"]] += move
        ratings[game["away"]] -= move
    return ratings


def luck(game, side):
    if game.get(f"{side}_fg3a") is None:
        return 0
    threes = 0.34 * game[f"{side}_fg3a"] - game[f"{side}_fg3m"]
    return 3 * 0.327 * threes + 0.728 * (0.70 * game[f"{side}_fta"] - game[f"{side}_ftm"])


def elastic(games):
    ratings, played = {}, Counter()
    for game in in_fold_order(games):
        margin = game["home_score"] - game["away_score"]
        home = 1 / (1 + math.exp(-(margin - luck(game, "away")) / 5.2))
        away = 1 / (1 + math.exp(-(-margin - luck(game, "home")) / 5.2))
        surprise = (home + 1 - away) / 2 - expected(ratings, game, 65)
        year, month = map(int, str(game["date"]).split("-")[:2])
        for team, sign in [(game["home"], 1), (game["away"], -1)]:
            key = team, year + (month >= 7)
            ratings[team] += sign * (32.8 + 173.7 * math.exp(-0.123 * played[key])) * surprise
            played[key] += 1
    return ratings
