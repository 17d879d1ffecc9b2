"""Small, repeated and untidy tables, on which a study could mislead."""

import csv
import io
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

import polylearn as pl
from polylearn.course.cli import main
from polylearn.explore.capstone.form import predictions_csv, predictions_from
from polylearn.study import Study
from tests.study.tables import as_file, houses, noisy, normal, said

pytestmark = pytest.mark.filterwarnings("error")
ROWS = np.arange(200)


def held(study, rows, y, level=0.9):
    _, low, high, _ = study.forecast(rows, level)
    return np.mean((low <= y) & (y <= high))


def samples(count, times, seed):
    """Each has its own inputs and its own departure from the line, and is measured precisely."""
    random = np.random.default_rng(seed)
    X = random.uniform([4, 10, 5], [8, 60, 60], (count, 3)).round(1)
    y = X @ [2, 0.3, 0.1] + random.normal(0, 4, count)
    table = pd.DataFrame(X.repeat(times, axis=0), columns=["pH", "clay", "depth"])
    return table.assign(y=y.repeat(times) + random.normal(0, 0.4, count * times))


@pytest.mark.parametrize(
    ("extra", "seeds"),
    [
        ({}, 1),
        pytest.param({}, 8, marks=pytest.mark.slow),
        pytest.param({"sample": ROWS[:60] // 3}, 4, marks=pytest.mark.slow),
        pytest.param({"repeat": ROWS[:60] % 3}, 4, marks=pytest.mark.slow),
    ],
)
def test_repeated_measurements_are_scored_as_new_samples_will_be(extra, seeds):
    fresh = samples(500, 1, 99).assign(**dict.fromkeys(extra, 1 if "repeat" in extra else 77))
    studies = [Study(samples(20, 3, seed).assign(**extra), target="y") for seed in range(seeds)]
    assert all("groups:   20" in repr(study) for study in studies)
    ratios = [pl.rmse(fresh.y, study.forecast(fresh)[0]) / study.test.rmse for study in studies]
    assert np.mean(ratios) < 1.5 and np.mean([held(s, fresh, fresh.y) for s in studies]) > 0.8


@pytest.mark.parametrize(
    "settings",
    [
        {"dose": np.repeat([1, 2, 5, 10, 20, 50], 4)},
        {"a": ROWS[:36] % 3, "b": ROWS[:36] // 3 % 4},
        {"a": ROWS[:72] % 6, "b": ROWS[:72] // 6 % 6},
        {"a": ROWS[:40] % 20},
        {"dose": np.r_[0:22:2, 21][ROWS[:48] % 12], "kind": ROWS[:48] // 12},
    ],
)
def test_a_designed_experiment_is_scored_at_its_own_settings(settings):
    study = Study(settings, noisy(3.0 * sum(settings.values())), degree=1)
    assert "groups" not in repr(study) and study.test.rmse < 1.4


@pytest.mark.slow
def test_a_small_table_keeps_straight_lines_unless_a_rival_is_clearly_better():
    tables = [normal(25, 3, seed=seed) for seed in range(2, 14)]
    choices = [Study(X, noisy(X @ [3, 2, 1])).choice for X in tables]
    lowest = [choice.recipes[choice.mse.argmin()].shape.degree for choice in choices]
    assert (
        sum(choice.best.shape.degree > 1 for choice in choices) <= 1 < np.sum(np.array(lowest) > 1)
    )
    assert Study(tables[0], noisy(5 * np.abs(tables[0][:, 0]), 0.3)).model.degree > 1


@pytest.mark.slow
def test_the_parts_of_a_total_are_named_in_a_series_before_the_test(tmp_path, capsys):
    walk_ins, members = (200 + [[60], [9]] * normal(2, 150)).round()
    table = {"date": pd.date_range("2021", periods=150), "temp": normal(150, seed=3)}
    table |= {"walk_ins": walk_ins, "members": members, "visits": walk_ins + members}
    (file := tmp_path / "gym.csv").write_bytes(as_file(pd.DataFrame(table)))
    main(["study", str(file), "--target", "visits"])
    before, after = " ".join(capsys.readouterr().out.split()).split("typical miss")
    assert "“walk_ins”" in before and "“members”" in before and "“temp”" not in before
    assert float(after.partition("Without, the RMSE is ")[2].split()[0].rstrip(".")) > 40


def test_both_cheats_of_lesson_11_are_named_and_the_area_is_not():
    table = pd.read_csv(pl.datasets.path("houses"))[["area", "year_built", "price"]]
    cheats = {
        "position": table.price.rank(method="min"),
        "price_per_foot": table.price / table.area,
    }
    printed = repr(Study(table.assign(**cheats), target="price", degree=1))
    assert "“position”" in printed and "“price_per_foot”" in printed and "“area”" not in printed


@pytest.mark.parametrize(
    ("name", "x", "target", "noise"),
    [
        ("set_temperature", 150 + 25 * (ROWS % 4), "temperature", 4),
        ("list_price", 1000 + 50 * ROWS, "price", 30),
        ("weight_before", 60 + ROWS / 4, "weight", 0.4),
        ("voltage", ROWS / 10, "current", 0),
    ],
)
def test_a_real_input_is_kept_and_asked_about_whatever_its_name(name, x, target, noise):
    table = {name: x, "room": normal(200), target: noisy(0.98 * x, noise).round(2)}
    study = Study(table, target=target, degree=1)
    assert not study.left_out and f"“{name}”" in repr(study)
    assert study.test.rmse < 1.3 * noise + 0.01


def test_a_slip_in_the_test_rows_that_spoils_the_refit_widens_the_intervals():
    x, y = 10 + normal(2150), noisy(5 * normal(2150))
    x[Study(x[:150], y[:150], degree=1).test.positions[0]] *= 10
    assert held(Study(x[:150], y[:150], degree=1), x[150:], y[150:]) > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_independent_rows_with_dates_get_intervals_of_the_right_width(seed):
    days = np.random.default_rng(seed).integers(700, size=240)
    table = {"listed": np.datetime64("2024-01-01") + days, "area": 80 + 25 * normal(240)}
    study = Study(table | {"rent": noisy(13 * table["area"], 55)}, target="rent")
    _, low, high, _ = study.forecast({"listed": "2026-01-10", "area": 80})
    assert "the latest" in repr(study) and (high - low) / 2 == pytest.approx([90], rel=0.25)


def test_a_small_table_with_a_fan_gets_intervals_that_fan_and_a_word_on_a_level_too_high():
    x = np.linspace(1, 12, 31)
    study = Study(x, x**2 * np.exp(normal(31) / 8))
    narrow, wide = np.diff(study.interval([2, 11]), axis=0)[0]
    assert wide > 5 * narrow
    with pytest.warns(pl.FitWarning, match="too few to show a level above 0.969"):
        study.interval([2], 0.999)
    assert b"too few" in predictions_csv(study, [2], 0.999)


@pytest.mark.parametrize("at", [10.3, 14])
def test_exponential_growth_past_the_range_is_inside_its_interval(at):
    x = np.linspace(0, 8, 40)
    predicted, low, high, _ = Study(x, np.exp(noisy(x, 1e-4))).forecast([at])
    assert low <= np.exp(at) <= high and (at > 11 or predicted == pytest.approx(np.exp(at), 0.01))


@pytest.fixture(scope="module")
def cars():
    distance, share = 1000 * np.random.default_rng(0).integers(5, 150, 200), 10 * (ROWS % 4)
    table = {
        "distance": [f"{each:,} km" for each in distance],
        "discount": [f"{each}%" for each in share],
        "sold": (np.datetime64("2024-01-01") + ROWS % 40).astype(str),
        "price": noisy(30_000 - 0.15 * distance - 100 * share, 50),
    }
    return Study(as_file(pd.DataFrame(table)), target="price", degree=1)


def test_new_rows_come_back_as_written_and_a_stray_word_costs_only_a_note(cars):
    given = [
        ["12E3", "20,000 km", "30%", "2024-01-09"],
        ["1.10", "ask", "0%", "2024-01-09"],
        ["+44 20", "300 - 310", "10%", "soon"],
        ["-2.50", "n/a", "10%", "9 Jan 2024"],
    ]
    new = as_file(pd.DataFrame(given, columns=["code", "distance", "discount", "sold"]))
    _, *rows = csv.reader(io.StringIO(predictions_csv(cars, new).decode("utf-8-sig")))
    given[2][0] = "'+44 20"
    assert [row[:4] for row in rows] == given
    assert float(rows[0][4]) == pytest.approx(24_000, abs=50) and not rows[0][-1]
    assert "“ask”" in rows[1][-1] and "“300 - 310”" in rows[2][-1] and "“soon”" in rows[2][-1]
    assert float(rows[1][6]) - float(rows[1][5]) > 15_000  # the distance could be anything


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"distance": "500 miles"}, "was in km, and is in mile"),
        ({"discount": 0.3}, "a share or a percentage"),
        ({"sold": "01/02/2024"}, "day or the month first"),
        ({"sold": 45301}, "held dates"),
    ],
)
def test_what_stays_ambiguous_in_new_rows_gets_a_message(cars, change, cause):
    with pytest.raises(ValueError, match=cause):
        cars.predict({"distance": 9000, "discount": 30, "sold": "2024-01-13"} | change)


def test_a_new_file_is_read_on_its_own_evidence():
    table = pd.DataFrame({"x": ROWS / 8, "when": pd.date_range("2024", periods=200), "y": ROWS})
    content = as_file(table, sep=";", decimal=",", date_format="%d/%m/%Y")
    study = Study(content, target="y", decimal=",", degree=1)
    new = b"x,when\n1.250,01/11/2024\n2.500,01/21/2024\n"
    assert study.predict(new) == pytest.approx([10, 20], abs=0.1)
    assert b",10.0" in predictions_from(study, new, None, ",").replace(b",9.9999", b",10.0")
    assert "day first" in study.cautions({"x": 4, "when": "01/02/2024"})[0]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_percent_time_and_formula_cells_saved_by_libreoffice_agree_with_a_csv_file(tmp_path):
    minutes, share = 20 + ROWS % 61, 10 * (ROWS % 4)
    clock = [f"{m // 60}:{m % 60:02}:00" for m in minutes]
    table = {"took": clock, "off": [f"{s}%" for s in share], "k": ROWS % 7}
    table["y"] = noisy(2.0 * minutes + 3 * share + table["k"], 0.1)
    study, book = Study(as_file(pd.DataFrame(table)), target="y"), openpyxl.Workbook()
    for row in [["took", "off", "k"], [65 / 1440, 0.3, "=1+2"], [30 / 1440, 0, "=C2*2"]]:
        book.active.append(row)
    for took, off, _ in book.active["A2:C3"]:
        took.number_format, off.number_format = "[h]:mm:ss", "0%"
    book.save(tmp_path / "new.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, "new.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    assert study.predict(tmp_path / "saved" / "new.xlsx") == pytest.approx([223, 66], abs=0.2)


def test_a_target_with_a_unit_is_a_number_in_a_frame_too():
    study = Study(houses().assign(price=houses().price.map("{} kg".format)), target="price")
    assert 5 < study.test.rmse < 15 and study.table.units == {"price": "kg"}


def test_mixed_units_are_a_question():
    table = houses().assign(disk=["512GB", "1TB", "256GB", "2TB"] * 50)
    for form in (table, as_file(table)):
        study = Study(form, target="price", degree=1)
        assert "mixes the units" in repr(study) and "1TB" in study.effect("disk")[0]
    with pytest.raises(ValueError, match="one unit"):
        Study(table, target="disk")


def test_two_real_losses_of_nine_are_kept_and_asked_about():
    study = Study(houses().assign(profit=np.r_[-9, -9, ROWS[2:] % 40]), target="price", degree=1)
    assert not np.isnan(study.table["profit"]).any() and "−9 in 2 rows" in repr(study)


def test_a_date_is_never_logged():
    days = np.exp(normal(200) + 4).round().astype(int)
    table = {"born": np.datetime64("1971-01-01") + days, "y": noisy(np.log(days + 365), 0.01)}
    assert not any(r.log_inputs for r in Study(table, target="y").choice.recipes)


@pytest.mark.parametrize(
    ("name", "values"), [("hr", ROWS % 24), ("hour", ROWS % 24), ("diet", 1 + ROWS % 4)]
)
def test_numbers_that_may_be_labels_are_a_question_whatever_their_name(name, values):
    table = {name: values, "x": normal(200), "y": noisy(5 * normal(24, seed=2)[values])}
    assert f"Each value of “{name}”" in said(Study(table, target="y"))


def test_an_exact_fit_gets_no_advice_from_its_rounding():
    text = said(Study({"k": ROWS % 20, "y": (ROWS % 20 / 7).round(3)}, target="y", degree=1))
    assert "no more than rounding" in text and "Each value" not in text


def test_short_labels_fold_their_case_but_genotypes_do_not():
    table = houses().assign(make=["VW", "vw", "GM", "VW"] * 50, gene=["AA", "Aa", "aa", "aa"] * 50)
    study = Study(table, target="price", degree=1)
    assert study.effect("make")[0] == ["VW", "GM"] and len(study.effect("gene")[0]) == 3


def test_the_command_mentions_the_encoding_once_for_garbled_names(tmp_path):
    content = as_file(houses().rename(columns={"price": "цена"})).decode().encode("koi8-r")
    (file := tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(SystemExit) as error:
        main(["study", str(file), "--target", "стоимость"])
    assert str(error.value).count("--encoding") == 1
