"""Rows of bracket files, and tournament games."""

REGIONS = ("East", "West", "South", "Midwest")
PLAY_INS = {
    64: [],
    65: [("South", 16)],
    68: [("East", 16), ("South", 16), ("West", 11), ("Midwest", 11)],
    76: [(region, seed) for region in REGIONS for seed in (1, 11, 16)],
}


def national(teams, size):
    lines = [(region, seed) for seed in range(1, 17) for region in REGIONS] + PLAY_INS[size]
    return [(*line, team) for line, team in zip(lines, teams, strict=False)]


def final(winner, loser, day=20, month=3, **more):
    return {
        "type": "game_final",
        "date": f"2025-{month:02}-{day:02}",
        "home": winner,
        "away": loser,
        "home_score": 70,
        "away_score": 60,
        "neutral": True,
    } | more


def titles(odds):
    return {team.team: team.title for team in odds.teams}
