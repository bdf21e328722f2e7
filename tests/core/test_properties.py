"""Random little leagues, dense with double-headers, repeats and corrections."""

import datetime as dt
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from buzzer.streams import announcer
from buzzer.streams.feed import records_after
from tests.core import oracle
from tests.core.reports import BOX, feed_lines, final, mirror, processed, stored_table, tracking

TEAMS = ["A", "B", "C", "D", "E"]
MODELS = tracking("elo", "elastic")

# Around 1 July, so that two seasons are in play.
days = st.integers(0, 5).map(lambda n: str(dt.date(2024, 6, 28) + dt.timedelta(n)))
pairs = st.lists(st.sampled_from(TEAMS), min_size=2, max_size=2, unique=True)
results = st.sampled_from([(75, 65), (65, 75), (74, 67), (90, 50)])
finals = st.builds(
    lambda day, pair, result, neutral: final(day, *pair, *result, neutral=neutral),
    *(days, pairs, results, st.booleans()),
)
sizes = st.lists(st.integers(1, 9), min_size=1, max_size=4)


def key(game):
    return game["date"], frozenset((game["home"], game["away"]))


def void(game):
    return {"type": "game_voided"} | {name: game[name] for name in ("date", "home", "away")}


def reported(game, source, ids, box):
    named = {"home_id": game["home"] + ids, "away_id": game["away"] + ids} if ids else {}
    return game | {"source": source} | named | box


anything = st.one_of(
    finals,
    st.builds(
        reported,
        finals,
        st.sampled_from(["espn", "kaggle"]),
        st.sampled_from(["", "1", "2"]),
        st.sampled_from([{}, BOX, {"game_id": "1"}, {"game_id": "2"}, {"id": "again"}]),
    ),
    finals.map(lambda game: game | {"type": "game_corrected"}),
    finals.map(void),
    finals.map(lambda game: game | {"batch": "open"}),
    st.integers(0, 2).map(lambda n: {"type": "batch_committed", "commits": "open", "events": n}),
    pairs.map(lambda pair: {"type": "teams_merged", "team": pair[0], "into": pair[1]}),
    st.sampled_from(TEAMS).map(lambda team: {"type": "team_separated", "team": team}),
    st.sampled_from(TEAMS).map(
        lambda team: {"type": "conference_joined", "season": 2025, "team": team, "conference": "x"}
    ),
    st.sampled_from([b"{", {"type": "model_untracked", "model": "elo"}, *MODELS]),
)


@given(st.lists(finals, min_size=1, max_size=30), st.randoms(), sizes, st.booleans())
def test_any_order_batching_and_repetition_equals_a_clean_run(reports, random, sizes, staged):
    queues = {}
    for number, game in enumerate(reports):
        queues.setdefault(key(game), []).append(game | {"id": str(number)})
    clean = [queue[-1] for queue in queues.values()]
    sent = []
    while queues:
        game = random.choice(list(queues))
        sent.append(queues[game].pop(0))
        if not queues[game]:
            del queues[game]
        if random.random() < 0.3:
            sent.append(random.choice(sent))
    if staged:
        commit = {"type": "batch_committed", "commits": "b", "events": len(reports)}
        sent = [*(game | {"batch": "b"} for game in sent), commit]

    store, clean_store = processed(MODELS + sent, sizes), processed(MODELS + clean)
    for model, independent in [("elo", oracle.elo), ("elastic", oracle.elastic)]:
        assert stored_table(store, model) == stored_table(clean_store, model)
        assert stored_table(store, model) == pytest.approx(independent(clean))


@given(
    st.lists(st.tuples(finals, st.sampled_from(["espn", "kaggle", "csv"])), max_size=25),
    st.randoms(),
)
def test_several_sources_settle_the_same_in_any_order(reports, random):
    latest = {(key(game), source): game | {"source": source} for game, source in reports}
    games = list(latest.values())
    shuffled = random.sample(games, len(games))
    assert stored_table(processed(MODELS + games)) == stored_table(processed(MODELS + shuffled))


@given(st.lists(anything, min_size=10, max_size=40))
def test_the_feed_alone_mirrors_the_table(messages):
    store = processed(MODELS + messages)
    mirrored = mirror(records_after(store, 0))
    for model in ("elo", "elastic"):
        rounded = {team: round(rating, 1) for team, rating in stored_table(store, model).items()}
        assert mirrored.get(model, {}) == rounded


@given(st.lists(anything, min_size=10, max_size=40), sizes, st.booleans())
def test_nothing_depends_on_fetch_sizes_or_on_which_process_took_a_fetch(messages, sizes, restart):
    whole = processed(MODELS + messages)
    # A large fetch is decoded and announced in pieces too.
    with patch("buzzer.events.decoder.RUN", 3), patch.object(announcer, "RECORDS_PER_ROW", 2):
        pieces = processed(MODELS + messages, sizes, restart)
    assert feed_lines(pieces) == feed_lines(whole)
    for sql in [
        "SELECT * FROM ratings ORDER BY model, team",
        "SELECT * FROM standings WHERE wins + losses + member ORDER BY team",
        "SELECT * FROM rejects",
    ]:
        assert pieces.rows(sql) == whole.rows(sql)


@given(st.lists(finals, min_size=2, max_size=8), st.data())
def test_a_repeat_in_the_same_fetch_as_its_game_changes_no_record(games, data):
    games = sorted({key(game): game for game in games}.values(), key=key)
    again = data.draw(st.lists(st.sampled_from(games), min_size=1, max_size=4))
    clean, repeated = processed(MODELS + games, [1]), processed(MODELS + games + again)
    assert feed_lines(repeated) == feed_lines(clean)
    assert stored_table(repeated, "elastic") == stored_table(clean, "elastic")


@given(st.lists(finals, max_size=10), st.integers(61, 140), st.integers(1, 40), st.booleans())
def test_a_wider_win_never_earns_less(earlier, score, more, box):
    narrow, wide = (
        processed([*MODELS, *earlier, final(5, "A", "B", points, 60, **(BOX if box else {}))])
        for points in (score, score + more)
    )
    for model in ("elo", "elastic"):
        assert stored_table(wide, model)["A"] >= stored_table(narrow, model)["A"]
        assert stored_table(wide, model)["B"] <= stored_table(narrow, model)["B"]
