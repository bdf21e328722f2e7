from hypothesis import given
from hypothesis import strategies as st

from buzzer.web.pages import wording
from buzzer.web.pages.charts import number_scale, sparklines

numbers = st.integers(-300_000, 300_000).map(lambda n: n / 100)


@given(st.lists(numbers, min_size=1))
def test_a_scale_holds_every_value_with_a_few_distinct_ticks(values):
    scale = number_scale(values)
    assert all(0 <= scale.at(value) <= 100 for value in values)
    assert len(set(scale.ticks.values())) == len(scale.ticks) <= 8


@given(st.dictionaries(st.text(), st.lists(numbers | st.none(), max_size=30)))
def test_sparklines_stay_in_their_box(series):
    for points in sparklines(series).values():
        assert all(0 <= int(number) <= 100 for number in points.replace(",", " ").split())


@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.sampled_from([0, 1]))
def test_a_possibility_never_reads_as_certain_or_impossible(chance, places):
    assert wording.percent(chance, places) not in ("0%", "0.0%", "100%", "100.0%")


def test_a_change_that_rounds_to_nothing_has_no_sign():
    assert [wording.signed(value) for value in (-0.04, 0.04, 0.06)] == ["0.0", "0.0", "+0.1"]


def test_conferences_have_the_names_that_fans_know():
    codes = ["big_twelve", "a_ten", "big_ten", "acc", "ivy", "My League"]
    names = ["Big 12", "Atlantic 10", "Big Ten", "ACC", "Ivy", "My League"]
    assert list(map(wording.conference, codes)) == names
