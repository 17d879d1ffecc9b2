"""``read_table`` beside pandas, which is told each file's separator and decimal mark."""

import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import polylearn as pl
from benchmarks.measure import (
    Timed,
    compare,
    duration,
    peak_bytes,
    print_comparison_header,
    print_header,
    print_row,
    timed,
)
from polylearn.datasets.reader.source import MOST_BYTES
from polylearn.datasets.reader.spelling import is_number


def measurements(rows: int, columns: int = 6) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(scale=100, size=(rows, columns)).round(3)
    return pd.DataFrame(values, columns=[*(f"x{i}" for i in range(1, columns)), "y"])


def write_padded(frame: pd.DataFrame, path: Path) -> None:
    names = " ".join(f"{name:>10}" for name in frame)
    np.savetxt(path, frame, "%10.3f", header=names, comments="")


def survey(rows: int) -> pd.DataFrame:
    """Measurements with gaps, a name for each row, and a label that needs quotes."""
    random, frame = np.random.default_rng(1), measurements(rows)
    frame = frame.mask(random.random(frame.shape) < 0.01)
    sites = random.choice(["north", "south, old"], rows)
    return frame.assign(site=sites, name=[f"sample {i}" for i in range(rows)])


def ours(path: Path) -> pl.datasets.Table:
    is_number.cache_clear()  # a student reads a file once, so repeats must not remember its cells
    return pl.read_table(path, "y", quiet=True)


def race(work: str, path: Path, reader: Callable[..., Any], **options: str) -> None:
    theirs = timed(lambda: reader(path, **options).select_dtypes("number").dropna().to_numpy())
    seconds, table = timed(lambda: ours(path))
    read = Timed(seconds, np.column_stack([table.X, table.y]))
    compare(work, read, f"`{reader.__name__}`", theirs, within=1e-12)


def speed(folder: Path) -> None:
    print_comparison_header()
    path, workbook = folder / "table.csv", folder / "table.xlsx"
    for work, frame, options in [
        ("CSV, 400 × 6", measurements(400), {}),
        ("CSV, 1,000,000 × 6", measurements(10**6), {}),
        (
            "Semicolons and decimal commas, the same",
            measurements(10**6),
            {"sep": ";", "decimal": ","},
        ),
        ("Windows line ends, the same", measurements(10**6), {"lineterminator": "\r\n"}),
        ("Spaces, the same", measurements(10**6), {"sep": " "}),
        ("Whole numbers, the same", measurements(10**6).astype(int), {}),
        ("All 17 digits, the same", measurements(10**6) / 7, {}),
        ("Missing values and two text columns, the same", survey(10**6), {}),
        ("CSV, 60,000 × 25", measurements(60_000, 25), {}),
        ("CSV, 100 × 10,000", measurements(100, 10_000), {}),
    ]:
        frame.to_csv(path, index=False, **options)
        options.pop("lineterminator", None)  # which pandas finds for itself
        race(work, path, pd.read_csv, **options)
    write_padded(measurements(300_000, 8), path)
    race("Padded into columns, 300,000 × 8", path, pd.read_csv, sep=r"\s+")
    measurements(20_000).to_excel(workbook, index=False)
    for engine in ["openpyxl", "calamine"]:
        race(f"XLSX, 20,000 × 6, pandas with {engine}", workbook, pd.read_excel, engine=engine)


def growth(folder: Path) -> None:
    print_header("Rows of 6 numbers", "File", "Time", "Peak memory")
    path = folder / "table.csv"
    for rows in [100_000, 1_000_000]:
        measurements(rows).to_csv(path, index=False)
        read = partial(pl.read_table, path, "y")
        size, peak = (f"{count / 1e6:.0f} MB" for count in (path.stat().st_size, peak_bytes(read)))
        print_row([f"{rows:,}", size, duration(timed(read).seconds), peak])


def refusals(folder: Path) -> None:
    print_header("Past the limit", "Refused in")
    text, workbook = folder / "huge.csv", folder / "huge.xlsx"
    with text.open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with (
        zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(MOST_BYTES // 10**6 + 1):
            sheet.write(b" " * 10**6)
    for work, path in [("A text file", text), ("A small workbook that unpacks huge", workbook)]:
        print_row([work, duration(timed(partial(refuse, path)).seconds)])


def refuse(path: Path) -> None:
    try:
        pl.read_table(path, "y")
    except ValueError as error:
        if "the limit is" in str(error):
            return
    raise AssertionError(f"{path.name} was not refused for its size")


def run() -> None:
    with TemporaryDirectory() as folder:
        for section in (speed, growth, refusals):
            section(Path(folder))
            print()
