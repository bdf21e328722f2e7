"""What every model promises."""

import copy
import random
from itertools import pairwise

import numpy as np
import pytest

import buzzer
from buzzer.engine.matchups import matchups
from buzzer.engine.models import MODELS, create_model
from buzzer.events.history import History
from buzzer.events.layout import first_on
from buzzer.events.reports import from_events
from tests.core.reports import final, mirror, table

pytestmark = pytest.mark.parametrize("name", MODELS)


def history_of(finals):
    history = History()
    history.file(history.encode(from_events(finals)))
    history.settle()
    return history


def final_ratings(name, finals):
    model, history = create_model(name, "men"), history_of(finals)
    rating = model.table(model.fold(model.start(), history.games, history).state, history).rating
    return {team: r for team, r in zip(history.teams.names, rating, strict=True) if not np.isnan(r)}


def test_folding_in_pieces_equals_folding_at_once_and_changes_no_input(name, generated):
    model, history = create_model(name, "men"), history_of(generated.finals())
    games = history.games
    whole = model.fold(model.start(), games, history)
    cuts = [0, 0, *(first_on(games, games["day"][at]) for at in (1, 90, 364, 365, 700)), len(games)]
    state, margins = model.start(), []
    for start, stop in pairwise(cuts):
        given, kept = state, copy.deepcopy(state)
        state, forecasts = model.fold(given, games[start:stop], history)[:2]
        margins += forecasts.margin.tolist()
        np.testing.assert_equal(given, kept)
    assert margins == whole.forecasts.margin.tolist()
    np.testing.assert_equal(model.table(state, history), model.table(whole.state, history))


def test_arrival_order_and_the_sides_of_neutral_games_do_not_matter(name, generated):
    def swapped(event):
        other = {"home": "away", "away": "home"}
        fields = {other.get(f[:4], f[:4]) + f[4:]: value for f, value in vars(event).items()}
        return event.model_copy(update=fields | {"market_margin": -event.market_margin})

    finals = generated.finals()
    others = [swapped(event) if event.neutral else event for event in finals]
    random.Random(1).shuffle(others)
    assert final_ratings(name, others) == pytest.approx(final_ratings(name, finals), abs=1e-7)


def test_neutral_chances_sum_to_one_and_home_helps(name, generated):
    model, history = create_model(name, "men"), history_of(generated.finals())
    state = model.fold(model.start(), history.games, history).state
    one, other = np.triu_indices(len(history.teams), 1)
    forth, back, hosted = (
        model.predict(state, matchups(history, *sides), history)
        for sides in [(one, other, True), (other, one, True), (one, other, False)]
    )
    assert forth.probability + back.probability == pytest.approx(1)
    assert forth.margin == pytest.approx(-back.margin)
    assert hosted.probability.mean() > forth.probability.mean()
    assert ((hosted.probability > 0) & (hosted.probability < 1)).all()


def test_a_replayed_forecast_is_the_one_that_predict_gave(name, generated):
    model, history = create_model(name, "men"), history_of(generated.finals())
    games = history.games
    start, stop = (first_on(games, games["day"][900] + later) for later in (0, 1))
    state = model.fold(model.start(), games[:start], history).state
    replayed = model.fold(state, games[start:stop], history).forecasts
    predicted = model.predict(state, games[start:stop], history)
    assert replayed.probability == pytest.approx(predicted.probability)


def test_tracked_live_it_equals_an_import_a_rebuild_and_its_feed(name, generated, store):
    finals = generated.finals()[:420]
    live = finals[350:]
    random.Random(2).shuffle(live)
    with buzzer.open(store, track=[name]) as league, buzzer.open(store) as other_process:
        league.ingest(finals[:350])
        for number, event in enumerate(live):
            (league if number % 5 else other_process).send(event)
        ratings = table(league, name)
        assert ratings == pytest.approx(final_ratings(name, finals), abs=1e-7)
        assert mirror(league.feed())[name] == {t: np.round(r, 1) for t, r in ratings.items()}
        found = league.verify()
        assert (found.differences, found.largest_gap) == ([], 0)


def test_it_rates_a_single_bare_score(name, store):
    with buzzer.open(store, track=[name]) as league:
        league.send(final(5, "A", "B", 90, 60, neutral=True))
        assert [row.team for row in league.ratings()] == ["A", "B"]
        assert league.predict("A", "B", neutral=True).home_win_probability > 0.5
        assert len(league.team("B").games) == 1
