"""The data that comes with the course."""

from pathlib import Path

import numpy as np

from polylearn.datasets.table import Table
from polylearn.holdout import Holdout, Rows


def worked_example() -> Holdout:
    """The course's running example: 20 training, 10 validation and 10 sealed test rows.

    They were drawn from the population ``WORKED``. Each call gives a freshly sealed copy.
    """
    columns = _read("worked_example.csv")
    sets = (np.flatnonzero(columns["split"] == name) for name in ("train", "validation", "test"))
    return Holdout(Rows(columns["x"].astype(float), columns["y"].astype(float)), *sets)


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
    return _table("auto_mpg.csv", units, credit, {"origin": "a category code", "name": "text"})


def concrete() -> Table:
    """The strength of 1,030 samples of concrete. The same mix may appear at several ages."""
    ingredients = [
        "cement",
        "blast_furnace_slag",
        "fly_ash",
        "water",
        "superplasticizer",
        "coarse_aggregate",
        "fine_aggregate",
    ]
    units = dict.fromkeys(ingredients, "kg/m³") | {"age": "days", "compressive_strength": "MPa"}
    credit = "Concrete Compressive Strength, I-Cheng Yeh (1998), doi:10.24432/C5PK67, CC BY 4.0"
    return _table("concrete.csv", units, credit, {})


def _table(file: str, units: dict[str, str], credit: str, left_out: dict[str, str]) -> Table:
    """The columns that have units, the last of them the target."""
    columns = _read(file)
    *features, target = units
    X = np.column_stack([columns[name] for name in features]).astype(float)
    y = columns[target].astype(float)
    return Table(X, y, features, target, left_out=left_out, units=units, credit=credit)


def _read(file: str) -> dict[str, np.ndarray]:
    path = Path(__file__).parent / "data" / file
    cells = np.loadtxt(path, dtype=str, delimiter=",", quotechar='"', encoding="utf-8")
    return dict(zip(cells[0], cells[1:].T, strict=True))
