import itertools

import pytest

import buzzer
from tests.replay import by_hand

GRID = {"k": [10, 40, 70, 200], "home_edge": [0, 75, 300]}


def test_each_season_is_scored_with_values_chosen_before_it(past):
    sets = list(itertools.product(*GRID.values()))
    forecasts = {each: by_hand.elo(past.games(), lambda _, each=each: each)[0] for each in sets}

    def loss(each, seasons):
        return by_hand.scores([r for r in forecasts[each] if r[0].season in seasons])["log_loss"]

    def best(seasons):
        return min(sets, key=lambda each: loss(each, seasons))

    result = past.tune("elo", "2023-2025", grid=GRID, holdout=2)
    steps = result.held_out.steps
    assert [(step.season, step.chosen_on) for step in steps] == [
        (2024, [2023]),
        (2025, [2023, 2024]),
    ]
    for step in steps:
        assert tuple(step.parameters.values()) == best(step.chosen_on)
        assert step.score == pytest.approx(loss(best(step.chosen_on), [step.season]))
        assert step.live_score == pytest.approx(past.replay("elo", step.season).log_loss)
    pooled = sum(step.score * step.games for step in steps) / result.held_out.games
    assert result.held_out.score == pytest.approx(pooled)
    assert result.held_out.difference.mean == pytest.approx(pooled - result.held_out.live_score)
    every = (2023, 2024, 2025)
    assert tuple(result.parameters.values()) == best(every)
    assert [p.in_sample_score for p in result.surface] == pytest.approx(
        [loss(s, every) for s in sets]
    )


@pytest.mark.parametrize("how", [{"grid": GRID}, {"search": ["k", "home_edge"]}])
def test_the_held_out_season_has_no_part_in_its_own_choice(past, finals, tmp_path, how):
    def road_win(event):
        return event.model_copy(update={"home_score": 50, "away_score": 90})

    with buzzer.open(tmp_path / "other", track=["elo"]) as other:
        other.ingest(
            [road_win(event) if str(event.date) > "2024-07" else event for event in finals]
        )
        one, two = past.tune("elo", **how), other.tune("elo", **how)
    assert one.held_out.seasons == [2025]
    assert one.held_out.steps[0].parameters == two.held_out.steps[0].parameters
    assert one.parameters != two.parameters


def test_the_search_matches_a_fine_grid_and_its_score_can_be_replayed(past):
    result = past.tune("elo", "2024-2025")
    fine = past.sweep("elo", "2024-2025", k=range(10, 100, 3), home_edge=range(0, 200, 5)).best()
    assert result.in_sample.score <= fine.log_loss + 1e-5
    assert result.in_sample.score == past.replay("elo", "2024-2025", **result.parameters).log_loss
    assert len(result.surface) < 100


def test_margins_follow_the_scale_that_a_search_for_chances_chose(past, tmp_path):
    chosen = past.tune("elo", "2024-2025", plot=tmp_path / "plot.svg").parameters
    others = {name: [chosen[name]] for name in ("k", "home_edge")}
    scales = [half / 2 for half in range(10, 121)]
    fine = past.sweep("elo", "2024-2025", points_per_margin=scales, **others).best("mae")
    assert past.replay("elo", "2024-2025", **chosen).mae <= fine.mae + 1e-3


def test_a_parameter_that_no_loss_reads_is_left(league, finals):
    bare = {"type", "date", "home", "away", "home_score", "away_score"}
    league.ingest([type(event)(**event.model_dump(include=bare)) for event in finals])
    result = league.tune("elastic", search=["k_min", "three_shrink"])
    assert list(result.parameters) == ["k_min"]
    assert "no effect on log_loss, so left: three_shrink" in result.warnings


def test_warnings(past):
    def warnings(**how):
        return " ".join(past.tune("elo", **how).warnings)

    assert "best k, 2, is on the edge of the grid" in warnings(grid={"k": [1, 2]})
    assert "edge" not in warnings(grid={"k": [1, 50, 400], "home_edge": [80]})
    assert "had not settled" in warnings(search=["k", "home_edge"], trials=6)
    spoilt = warnings(grid={"k": [1, 50, 400]}, parameters={"points_per_margin": 5})
    assert "mae is" in spoilt and "worse than with the live parameters" in spoilt


def test_a_tuned_score_is_never_called_held_out(past, cli):
    with pytest.raises(buzzer.InputError, match="--holdout 0"):
        past.tune("elo", 2025, grid=GRID)
    assert past.tune("elo", 2025, grid=GRID, holdout=0).held_out is None
    text = cli("tune", "-m", "elo", "--grid", "k=20:60:20", "--seasons", 2025, "--holdout", 0)
    assert "In sample" in text and "held out" not in text.lower()


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"metric": "luck"}, "choose from log_loss, brier, mae"),
        ({"search": ["kay"]}, "choose from .*home_edge"),
        ({"search": ["points_per_margin"]}, "cannot change log_loss"),
        ({"grid": {"k": [10, 999]}}, "runs from 0 to 400"),
        ({"grid": GRID, "search": ["k"]}, "takes no --search"),
        ({"grid": GRID, "parameters": {"k": 3}}, "both fixed and tuned"),
        ({"trials": 10**6}, "10,000 trials"),
        ({"holdout": 5}, "hold out 1 at most"),
        ({"plot": "surface.txt"}, r"must end in \.png"),
        ({"plot": "no/such/folder.png"}, "no folder"),
    ],
)
def test_mistakes(past, how, message):
    with pytest.raises(buzzer.InputError, match=message):
        past.tune("elo", **how)


@pytest.mark.parametrize(
    "how",
    [{"grid": {"cap": [20, 30], "decay": [0.98, 1]}}, {"search": ["cap", "decay", "ridge"]}],
    ids=["map", "panels"],
)
def test_plots_and_progress(past, tmp_path, how):
    reports = []
    past.on_progress = lambda *report: reports.append(report)
    past.tune("massey", metric="mae", frozen=True, plot=tmp_path / "plot.svg", **how)
    drawn = (tmp_path / "plot.svg").read_text()
    assert "Calibration, held out (2025)" in drawn and "mae, in sample (2024-2025)" in drawn
    assert len(reports) > 1 and all(0 <= done <= total for _, done, total in reports)


def test_the_command_prints_a_promotion_that_works(past, cli):
    text = cli("tune", "-m", "elo", "--grid", "k=10,40,200", "--set", "home_edge=80")
    assert "Held out" in text
    cli(*text.partition("To make them live: buzzer")[2].split())
    live = {each.name: each.value for each in past.models("elo")[0].parameters}
    assert (live["k"], live["home_edge"]) == (40, 80)
    assert "100,000" in cli.error("tune", "-m", "elo", "--grid", "k=0:400:1e-9")
    assert "not a range" in cli.error("tune", "-m", "elo", "--grid", "k=9:1:nan")
