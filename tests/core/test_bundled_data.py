import numpy as np
import pandas as pd
import pytest

from polylearn import LeastSquares, datasets, mse


def test_shapes_and_first_rows():
    cars, concrete = datasets.auto_mpg(), datasets.concrete()
    assert (cars.X.shape, concrete.X.shape) == ((392, 6), (1030, 8))
    assert [*cars.X[0], cars.y[0]] == [8, 307, 130, 3504, 12, 70, 18]
    assert [*concrete.X[0], concrete.y[0]] == [540, 0, 0, 162, 2.5, 1040, 676, 28, 79.99]


def test_columns_by_name():
    cars = datasets.auto_mpg()
    assert np.array_equal(cars[" HorsePower "], cars.X[:, 2])
    assert np.array_equal(cars[["year", "mpg"]], np.column_stack([cars.X[:, 5], cars.y]))
    with pytest.raises(ValueError, match=r"Did you mean 'weight'.*'cylinders'"):
        cars["wieght"]


def test_a_table_says_what_it_dropped_and_left_out():
    table = datasets.Table(np.ones((2, 1)), np.ones(2), ["<b>a</b>"], "y", [3, 7], {"id": "text"})
    assert repr(table).splitlines() == [
        "Table of 2 rows",
        "  target:   y",
        "  inputs:   <b>a</b>",
        "  left out: id (text)",
        "  dropped:  2 incomplete rows, on lines 3, 7",
    ]


@pytest.mark.parametrize(
    ("population", "degrees"),
    [(datasets.NEARLY_LINEAR, [1]), (datasets.CURVED, [2, 3]), (datasets.WIGGLY, [6, 7, 8])],
)
def test_populations_have_different_best_degrees(population, degrees):
    samples = [population.sample(30, seed) for seed in range(20)]
    errors = [
        np.median([population.true_mse(LeastSquares(degree).fit(s.X, s.y)) for s in samples])
        for degree in range(11)
    ]
    assert np.argmin(errors) in degrees


def test_true_mse_is_the_mse_of_a_huge_sample():
    rows = datasets.WIGGLY.sample(400_000)
    expected = mse(rows.y, np.square(rows.X))
    assert datasets.WIGGLY.true_mse(np.square) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("name", [file.stem for file in datasets.FOLDER.glob("*.csv")])
def test_columns_agree_with_pandas(name):
    expected = pd.read_csv(datasets.path(name))
    found = pd.DataFrame(datasets.columns(name)).replace("", np.nan)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_every_table_of_numbers_is_complete():
    tables = [datasets.biomass(), datasets.meats(), datasets.food_spending(), datasets.countries()]
    assert [table.X.shape for table in tables] == [(536, 5), (215, 100), (235, 1), (142, 2)]
    assert all(np.isfinite(table.X).all() and np.isfinite(table.y).all() for table in tables)


def test_an_unknown_name_lists_the_tables():
    with pytest.raises(ValueError, match=r"'penguin'.*meats, penguins"):
        datasets.path("penguin")
