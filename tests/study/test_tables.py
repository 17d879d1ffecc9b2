"""What a study makes of each kind of column, in its table and in new rows."""

import numpy as np
import pandas as pd
import polars
import pytest

import polylearn as pl
from polylearn._support.dates import date_forms, read_dates
from polylearn.explore.capstone import logged
from polylearn.study import Study
from polylearn.study._columns.inputs import Date
from tests.study.tables import LISTINGS, MONTHLY, as_file, houses, noisy, normal, said

pytestmark = pytest.mark.filterwarnings("error")
ROWS = np.arange(200)
SHUFFLED = np.random.default_rng(5).permutation(200)


@pytest.fixture(scope="module")
def study():
    return Study(houses(), target="price")


def test_listings_keep_every_row_and_lose_their_leaks():
    study = Study(LISTINGS, target="price")
    assert study.inputs == ["area", "town", "garden", "garage area"]
    assert study.left_out == {"Listing No": "row numbers", "log price": "restates the target"}
    assert len(study.table) == 120 and 10 < study.test.rmse < 20
    assert "28 missing; the median is" in said(study)


@pytest.mark.parametrize(
    "form",
    [
        as_file,
        lambda table: as_file(table, sep=";", decimal=","),
        lambda table: table.to_csv().encode(),
        lambda table: table.to_dict("list"),
        lambda table: table.to_dict("records"),
        lambda table: table.convert_dtypes(),
        lambda table: table.astype(str),
        lambda table: polars.DataFrame(table.to_dict("list")),
    ],
)
def test_every_way_in_gives_the_same_study_and_matches_by_name(study, form):
    np.testing.assert_allclose(
        Study(form(houses()), target="price").test.predicted, study.test.predicted
    )
    reordered = form(houses().assign(extra="x")[["extra", "garden", "town", "area"]])
    np.testing.assert_allclose(study.model.predict(reordered), study.model.predict(houses()))
    np.testing.assert_allclose(study.predict(reordered), study.predict(houses()))


@pytest.mark.parametrize("library", [pd.DataFrame, polars.DataFrame])
def test_inputs_and_a_target_keep_their_names(library):
    a, b = normal(2, 150)
    model = Study(library({"a": a, "b": b}), noisy(5 * a - b)).model
    np.testing.assert_array_equal(
        model.predict(library({"b": b, "a": a})), model.predict(np.c_[a, b])
    )
    with pytest.raises(ValueError, match="no column named “b”"):
        model.predict(library({"a": a, "c": b}))


def test_new_rows_may_be_spelled_loosely(study):
    plain = study.predict({"area": 100, "town": "Centre", "garden": True})
    assert plain == pytest.approx([385], abs=5)
    assert study.predict({"AREA": "100", "town": " centre", "garden": 1}) == plain
    assert study.predict({"area": 100, "town": "Ｃｅｎｔｒｅ.", "garden": "true"}) == plain
    assert study.predict(b"garden,town,area\nTRUE,CENTRE,100\n") == plain
    assert study.predict(pd.Series({"town": "Centre", "garden": True, "area": 100})) == plain


def test_unfamiliar_rows_get_a_sensible_prediction_and_a_word(study):
    rows = {
        "area": [100, 100, 900, None],
        "town": ["North", "Moon", "North", "North"],
        "garden": False,
    }
    with pytest.warns(pl.FitWarning, match="3 of 4.*Moon"):
        predicted = study.predict(rows)
    assert predicted[0] < predicted[1] < predicted[0] + 60
    none, unseen, outside, gap = study.cautions(rows)
    assert not none and "never seen" in unseen and "900 is outside" in outside and "median" in gap


def test_a_new_code_is_a_missing_value_and_intervals_widen_off_the_range(study):
    rows = {"area": [None, -999, 150, 400], "town": "North", "garden": False}
    predicted, low, high, notes = study.forecast(rows)
    assert predicted[0] == predicted[1] and "code" in notes[1]
    assert (high - low)[3] > 2 * (high - low)[2]


def test_a_log_taken_by_hand_is_taken_again_for_new_rows():
    x = np.exp(np.linspace(0, 7, 150))
    study = Study(
        logged(pl.datasets.Table(x[:, None], noisy(20 - np.log(x), 0.1), ["age"], "y"), "age")
    )
    expected = pytest.approx([15], abs=0.1)
    assert study.predict({"age": np.exp(5)}) == study.predict([np.exp(5)]) == expected
    assert study.predict({"log(age)": 5}) == expected
    assert study.model.predict([5]) == study.model.predict({"age": np.exp(5)}) == expected


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("Order No", 1000 + ROWS, "row numbers"),
        ("SKU", 7 * SHUFFLED, "identifier"),
        ("Student ID Number", 90210 + 3 * SHUFFLED, "identifier"),
        ("PID", 526301100 + 10 * SHUFFLED, "identifier"),
        ("Policy Number", 100_000 + 4000 * SHUFFLED, "identifier"),
        ("custid", SHUFFLED, "identifier"),
        ("plate", [f"K-{n}x" for n in SHUFFLED], "identifier"),
        ("remark", [f"a fine house, number {n}, and well kept" for n in SHUFFLED], "free text"),
        ("country", "UK", "the same in every row"),
        ("exported", "2024-03-01", "the same in every row"),
        ("blank", None, "empty"),
        ("logprice", np.log(houses().price).round(2), "restates"),
        ("price_eur", (houses().price * 0.91).round(2), "restates"),
    ],
)
def test_a_column_that_is_no_input_is_left_out_with_its_reason(name, values, why):
    study = Study(as_file(houses().assign(**{name: values})), target="price", degree=1)
    assert list(study.left_out) == [name] and why in study.left_out[name]


@pytest.mark.parametrize(
    "name",
    [
        "No. of visits",
        "num_views",
        "paid",
        "sunspot number",
        "Reynolds number",
        "ID (mm)",
        "lines of code",
    ],
)
def test_a_count_is_not_taken_for_an_identifier(name):
    counts = SHUFFLED // 2 if name == "sunspot number" else 2000 + 400 * SHUFFLED
    assert name in Study(houses().assign(**{name: counts}), target="price", degree=1).inputs


def test_a_column_can_be_left_out_by_name():
    study = Study(houses(), target="price", without="Town")
    assert (study.inputs, study.left_out) == (["area", "garden"], {"town": "as you asked"})


def test_named_inputs_are_used_whatever_they_look_like():
    study = Study(LISTINGS, target="price", features=["Listing No", "area"], categories="area")
    assert study.inputs == ["Listing No", "area"]
    assert isinstance(study.effect("area")[0][0], str)
    assert "“Listing No” looks like row numbers" in said(study)


@pytest.mark.parametrize(
    "extra",
    [
        {"tax": noisy(houses().price / 5, 0.3)},
        {"amount_eur": (houses().price * 0.91).round(2)},
        {"fee": (fee := 10 + normal(200)), "rest": houses().price - fee},
        {"grade": "g" + (noisy(houses().price) // 8).astype(str), "tax": noisy(houses().price, 2)},
        {"paid": (part := houses().price * (0.5 + normal(200) / 9)), "owed": houses().price - part},
    ],
)
def test_a_doubtful_column_gives_two_scores(extra):
    study = Study(houses().assign(**extra), target="price")
    without = float(said(study).partition("Without, the RMSE is ")[2].split()[0].rstrip("."))
    assert study.test.rmse < 3 and 6 < without < 13
    assert all(f"“{name}”" in repr(study) for name in extra)


def test_an_exact_law_with_one_input_is_kept():
    assert Study({"load": normal(30), "stretch": 2 * normal(30)}, target="stretch").test.rmse < 1e-5


@pytest.mark.parametrize(
    "unit", [{"store_id": ROWS // 10}, {"chick": ROWS // 10, "day": ROWS % 10}]
)
def test_rows_that_share_a_source_give_a_score_for_new_sources_too(unit):
    table = {
        **unit,
        "x": normal(200),
        "y": noisy(9 * normal(20, seed=2)[ROWS // 10]),
    }
    study = Study(table, target="y", degree=1)
    new = float(said(study).partition("For a new one, the RMSE is ")[2].split()[0].rstrip("."))
    assert study.test.rmse < 1.5 and new > 5
    assert f"clustered by “{next(iter(unit))}”" in said(study)


@pytest.mark.parametrize("code", [-999, -99, -9, 9999, 999.9, "lost"])
def test_a_code_is_a_missing_value_in_the_table_and_in_new_rows(code):
    table = houses().astype({"area": object})
    table.loc[::20, "area"] = code
    study = Study(as_file(table), target="price", degree=1)
    assert np.isnan(study.table["area"]).sum() == 10 and "taken as missing" in repr(study)
    coded, empty = study.forecast({"area": [code, None], "town": "North", "garden": True})[0]
    assert coded == empty


def test_a_code_in_the_target_drops_its_row_or_is_a_question():
    table = houses()
    table.loc[3, "price"] = -999
    assert "Dropped: 1 row with no target (line 5)" in said(Study(as_file(table), target="price"))
    for kept in (Study(table, target="price", missing=False), Study(table[["area"]], table.price)):
        assert len(kept.table) == 200 and "“price” is −999 in 1 row" in said(kept)


def test_several_codes_do_not_hide_each_other():
    table = houses()
    table.loc[:19, "area"] = np.repeat([-999, -998, -7777, 9999], 5)
    assert np.isnan(Study(table, target="price", degree=1).table["area"]).sum() == 20


@pytest.mark.parametrize("value", [0, 199])
def test_a_heap_of_rows_beyond_a_missing_value_is_a_question(value):
    table = houses().assign(pressure=np.where(ROWS < 15, value, 100 + SHUFFLED % 50))
    assert f"“pressure” is {value} in 15 rows" in said(Study(table, target="price", degree=1))


def test_a_fine_calibration_is_no_restatement():
    standard = np.array([1, 2, 5, 10, 15, 20, 30, 50, 70, 100, 110, 120] * 2)
    table = {"standard": standard, "room": normal(24), "y": noisy(1.01 * standard, 0.02).round(2)}
    assert "standard" in Study(table, target="y", degree=1).inputs


def test_numbers_that_act_as_labels_are_a_question():
    table = {"region": ROWS % 20, "y": noisy(9 * normal(20, seed=2)[ROWS % 20])}
    assert "name it among the categories" in said(Study(table, target="y"))
    assert Study(table, target="y", categories="region").test.rmse < 1.3


def test_a_series_under_any_name_gets_a_score_for_later_rows():
    walk = Study({"k": 2 * ROWS, "y": np.cumsum(normal(200))}, target="y")
    assert "For its latest rows" in said(walk)
    assert "latest" not in said(Study({"k": 2 * ROWS, "y": noisy(ROWS / 9)}, target="y"))


def test_a_table_that_lost_its_dates_says_so():
    table = pl.read_table(as_file(houses(60).assign(date=MONTHS)), "price", quiet=True)
    assert "came without “date”" in repr(Study(table))


def test_dates_that_cannot_be_read_are_a_question():
    table = {"date": [f"Thermidor {n}" for n in ROWS], "x": normal(200), "y": noisy(normal(200))}
    assert "could not be read as a date" in said(Study(table, target="y", degree=1))


def test_a_nine_hundred_and_ninety_nine_among_its_like_is_a_number():
    table = houses().assign(rent=np.r_[999, 300 + 3 * SHUFFLED[1:]])
    assert not np.isnan(Study(table, target="price", degree=1).table["rent"]).any()


def test_a_series_is_tested_on_its_latest_rows_and_goes_on_rising():
    study = Study(MONTHLY, target="level")
    np.testing.assert_array_equal(study.test.rows.y, pd.read_csv(MONTHLY).level[-29:])
    for training, held_out in study.validation.folds:
        assert training.max() < held_out.min()
    predicted, low, high, _ = study.forecast({"month": ["01/06/2024", "2030-01-15", "Jan 2050"]})
    assert study.table.y.max() < predicted[0] < predicted[1] < predicted[2] < 520
    assert (np.diff(high - low) > 0).all()


MONTHS = pd.date_range("2001-01-01", periods=60, freq="MS")
SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%b %Y", "%B %d, %Y", "%Y-%m", "%b-%y"]
SPELLINGS += ["%Y%m%d", "%Y%m", "%YM%m", "%Y-%m-%dT%H:%M:%SZ", "%a %d %b %Y", "%m/%d/%Y %I:%M %p"]
SPELLINGS += ["%y-%b", "%y-%m-%d", "%a %b %d %H:%M:%S %Y", "%Y年%m月"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_dates_are_read_in_any_common_spelling(spelling):
    cells = list(MONTHS.strftime(spelling))
    assert list(map(Date("day", "day").show, read_dates(cells, date_forms(cells)[0]))) == list(
        MONTHS.strftime("%F")
    )


@pytest.mark.parametrize(
    "clock",
    [
        {"when": MONTHS},
        {"date": MONTHS.strftime("%Y%m%d").astype(int)},
        {"when": pd.period_range("2001Q1", periods=60, freq="Q")},
        {"Year": 1950 + ROWS[:60]},
        {"time": 2001 + ROWS[:60] / 12},
        {"Week No": ROWS[:60]},
        {"date": MONTHS.strftime("%m.%Y")},
        {"date": MONTHS.strftime("%G-W%V")},
        {"Month": (MONTHS - pd.Timestamp("1899-12-30")).days},
        {"season": [f"{year}-{(year + 1) % 100:02}" for year in range(1960, 2020)]},
        {"yr": MONTHS.year, "mo": MONTHS.month},
        {"year": MONTHS.year, "month": MONTHS.month},
        {"year": MONTHS.year, "month": MONTHS.strftime("%B")},
    ],
)
def test_a_series_is_found_in_any_order(clock):
    table = pd.DataFrame(clock).assign(level=100 + ROWS[:60]).sample(frac=1, random_state=0)
    for data in (table, as_file(table)):
        assert sorted(Study(data, target="level", degree=1).test.rows.y) == list(range(148, 160))


def test_a_frames_index_of_dates_makes_a_series():
    table = pd.DataFrame({"x": normal(60), "y": noisy(normal(60))}, MONTHS)
    study = Study(table[["x"]], table.y)
    assert "the latest" in repr(study) and study.inputs == ["x"]
    assert study.predict([0.0]) == pytest.approx([0], abs=0.5)


@pytest.mark.parametrize("dates", [MONTHS, (2001 + ROWS[:60] / 12).round(3)])
def test_a_season_is_learned_from_the_date(dates):
    level = noisy(ROWS[:60] + 20.0 * (MONTHS.month == 12))
    assert Study({"date": dates, "level": level}, target="level").test.rmse < 2


def test_many_rows_to_a_year_are_shuffled_unless_the_time_is_named():
    table = houses().assign(
        year=2001 + ROWS % 10, born=pd.date_range("1950", periods=200, freq="7D")
    )
    assert "as the time" not in said(Study(table, target="price", degree=1))
    table.loc[table.year > 2008, "price"] += 300
    assert "name the column as the time" in said(Study(table, target="price", degree=1))
    assert set(Study(table, target="price", time="year").test.rows.X[:, 3]) == {2009, 2010}
    assert "set aside" in repr(Study(MONTHLY, target="level", time=False))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: Study([1, 2, 3], [1, 2, 4]), "has 3 rows"),
        (lambda _: Study(normal(30), normal(29)), "30 rows but `y` has 29"),
        (lambda _: Study(normal(30), normal(30), groups=np.arange(30) % 2), "has 2 groups"),
        (lambda _: Study(normal(30), np.ones(30)), "nothing to predict"),
        (lambda _: Study(np.ones(30), normal(30)), "Every input is the same"),
        (lambda _: Study(normal(30)), "inputs and a target"),
        (lambda _: Study(houses()[["area"]][1:], houses().price[:-1]), "different row labels"),
        (lambda _: Study(houses(), target="prize"), "Did you mean 'price'"),
        (lambda _: Study(houses(), target="town"), "not a column of numbers"),
        (lambda _: Study(houses(), target="price", features=["price"]), "is the target"),
        (lambda _: Study(houses(), target="price", time="town"), "neither dates nor numbers"),
        (lambda _: Study(houses(), target="price", time="area", groups="town"), "not both"),
        (lambda _: Study(houses(), target="price", group="town"), "no argument `group`"),
        (lambda _: Study(LISTINGS, target="price", group="town"), "no argument `group`"),
        (lambda _: Study(normal(6, 5001), normal(6)), "limit is 5,000"),
        (lambda _: logged(pl.datasets.concrete(), "fly_ash"), "only a number above 0"),
        (lambda study: study.predict({"area": 1, "town": "North"}), "no column named “garden”"),
        (lambda study: study.predict([100, "North", True]), "For a single row"),
        (lambda study: study.model.predict(study.test.rows.X), "by name"),
        (lambda study: study.interval(houses(), 90), "between 0 and 1"),
    ],
)
def test_a_hopeless_request_is_refused_with_its_cause(study, call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call(study)
