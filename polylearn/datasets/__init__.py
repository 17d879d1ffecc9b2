"""Data to learn from: bundled tables and simulated populations."""

from pathlib import Path

import numpy as np

from polylearn.datasets.populations import CURVED as CURVED
from polylearn.datasets.populations import NEARLY_LINEAR as NEARLY_LINEAR
from polylearn.datasets.populations import WIGGLY as WIGGLY
from polylearn.datasets.populations import WORKED as WORKED
from polylearn.datasets.populations import Population as Population
from polylearn.datasets.table import Table as Table
from polylearn.holdout import Holdout, Rows

FOLDER = Path(__file__).parent / "data"


def worked_example() -> Holdout:
    """The course's running example: 20 training, 10 validation and 10 sealed test rows.

    They were drawn from the population ``WORKED``. Each call gives a freshly sealed copy.
    """
    table = columns("worked_example")
    sets = (np.flatnonzero(table["split"] == name) for name in ("train", "validation", "test"))
    return Holdout(Rows(table["x"], table["y"]), *sets)


def auto_mpg() -> Table:
    """The fuel economy of 392 cars from 1970 to 1982."""
    units = {
        "cylinders": "",
        "displacement": "cubic inches",
        "horsepower": "hp",
        "weight": "lb",
        "acceleration": "seconds from 0 to 60 mph",
        "year": "since 1900",
        "mpg": "miles per US gallon",
    }
    credit = "Auto MPG, R. Quinlan (1993), doi:10.24432/C5859H, CC BY 4.0"
    return _table(columns("auto_mpg"), units, credit, {"origin": "a category code", "name": "text"})


def concrete() -> Table:
    """The strength of 1,030 samples of concrete. The same mix may appear at several ages."""
    table = columns("concrete")
    units = dict.fromkeys(table, "kg/m³") | {"age": "days", "compressive_strength": "MPa"}
    credit = "Concrete Compressive Strength, I-Cheng Yeh (1998), doi:10.24432/C5PK67, CC BY 4.0"
    return _table(table, units, credit, {})


def biomass() -> Table:
    """The heat given off by 536 solid fuels, such as straw and coal, and what they contain."""
    elements = ["carbon", "hydrogen", "oxygen", "nitrogen", "sulfur"]
    units = dict.fromkeys(elements, "% by mass") | {"heat": "MJ/kg"}
    credit = "Ghugare, Tiwary, Elangovan and Tambe (2013), from the R package modeldata, MIT"
    return _table(columns("biomass"), units, credit, {"material": "text"})


def meats() -> Table:
    """The fat in 215 samples of meat, and how much light each absorbs at 100 wavelengths."""
    table = columns("meats")
    credit = "Tecator Infratec Food and Feed Analyzer, Tecator AB, public domain"
    return _table(table, dict.fromkeys(table, "") | {"fat": "%"}, credit, {})


def food_spending() -> Table:
    """What 235 Belgian households earned in a year of the 1850s, and what they spent on food."""
    units = {"income": "francs", "food": "francs"}
    return _table(columns("food_spending"), units, "Ernst Engel (1857), public domain", {})


def countries() -> Table:
    """Life expectancy in 142 countries in 2007. The file ``gapminder`` has earlier years too."""
    table = columns("gapminder")
    latest = {name: values[table["year"] == 2007] for name, values in table.items()}
    units = {"population": "", "gdp_per_person": "dollars", "life_expectancy": "years"}
    credit = "Gapminder (CC BY), from Jennifer Bryan's R package gapminder (CC0)"
    return _table(latest, units, credit, {"country": "text", "continent": "a category"})


def path(name: str) -> Path:
    """Where a bundled table's CSV file is, for a study or a spreadsheet program to open."""
    files = {file.stem: file for file in sorted(FOLDER.glob("*.csv"))}
    if name not in files:
        raise ValueError(f"No bundled table is named {name!r}. There are {', '.join(files)}.")
    return files[name]


def columns(name: str) -> dict[str, np.ndarray]:
    """A bundled table as it is, by column. A missing value is ``nan``, or ``""`` in text."""
    cells = np.loadtxt(
        path(name), dtype=str, delimiter=",", quotechar='"', comments=None, encoding="utf-8"
    )
    return {str(column[0]): _numbers_or_text(column[1:]) for column in cells.T}


def _numbers_or_text(cells: np.ndarray) -> np.ndarray:
    try:
        return np.where(cells == "", "nan", cells).astype(float)
    except ValueError:
        return cells


def _table(
    table: dict[str, np.ndarray], units: dict[str, str], credit: str, left_out: dict[str, str]
) -> Table:
    """The columns that have units, the last of them the target."""
    *features, target = units
    X = np.column_stack([table[name] for name in features])
    return Table(X, table[target], features, target, left_out=left_out, units=units, credit=credit)
