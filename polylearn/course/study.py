"""``polylearn study``: from a file to a report, and to predictions for another file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import fill

from polylearn._saving.files import write_whole
from polylearn.explore.capstone.form import in_form_words, predictions_csv
from polylearn.explore.capstone.report import ModelReport
from polylearn.study import Study
from polylearn.study.report import CHECK, RESULT, Headline
from polylearn.study.study import method_of

READING = ("sheet", "decimal", "separator", "encoding", "header", "missing", "skip_lines", "totals")
ADVICE = {
    "sheet": "Name one with --sheet.",
    "decimal": "Say which mark is decimal, with --decimal . or --decimal ,",
    "separator": "Name the character between values with --separator.",
    "encoding": "Name the file's encoding with --encoding.",
    "header": "Give the line of names with --header, or --header 0 if there is none.",
    "missing": "If that means no value, name it with --missing.",
    "skip_lines": "Mend the file, or pass over lines with --skip-lines.",
    "totals": "Say what to do with it: --totals skip or --totals keep.",
    "features": "Name the inputs with --features.",
    "groups": "Leave out --groups or --time.",
    "time": "Name another with --time.",
}
# The file to predict is read on its own evidence, so it has options of its own.
NEW_READING = ("sheet", "decimal", "encoding")
NEW_ADVICE = {
    **dict.fromkeys(ADVICE, "Save the file to predict as a plain table."),
    **{name: ADVICE[name].replace(f"--{name}", f"--predict-{name}") for name in NEW_READING},
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "It writes FILE-report.html and NEW-predictions.csv beside their inputs."
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, text or Excel file")
    add("--target", required=True, metavar="NAME", help="the column to predict")
    add("--predict", type=Path, metavar="NEW", help="a file of rows to predict")
    add("--level", type=float, default=0.9, help="the share that intervals hold (default: 0.9)")
    add("--out", type=Path, metavar="FOLDER", help="write there instead")
    add("--seed", type=int, default=0, help="shuffles the rows (default: 0)")

    add = parser.add_argument_group("to overrule the study's guesses").add_argument
    add("--features", nargs="+", metavar="NAME", help="use exactly these inputs")
    add("--without", nargs="+", metavar="NAME", help="leave these columns out")
    add("--categories", nargs="+", metavar="NAME", help="columns whose numbers are labels")
    add("--groups", metavar="NAME", help="hold out whole groups, which this column names")
    add("--time", metavar="NAME", help="predict later rows from earlier ones, by this column")
    add("--no-time", dest="time", action="store_const", const=False, help="shuffle even a series")

    add = parser.add_argument_group("to read the file, if a message asks for one").add_argument
    add("--sheet", help="a workbook's sheet")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--separator", help="the character between values")
    add("--encoding", help="such as cp1250")
    add("--header", type=int, metavar="LINE", help="the line of names, or 0 for none")
    add("--missing", nargs="+", metavar="CODE", help="further ways of writing no value")
    add("--no-codes", dest="missing", action="store_const", const=False, help="take -999 as real")
    add("--skip-lines", nargs="+", type=int, metavar="LINE", help="lines to ignore")
    add("--totals", choices=["skip", "keep"], help="rows that may sum up other rows")
    for name in NEW_READING:
        add(f"--predict-{name}", metavar=name.upper(), help=f"as --{name}, for the file to predict")


def run(given: Namespace) -> None:
    reading = {name: value for name in READING if (value := getattr(given, name)) is not None}
    reading |= {"header": False} if given.header == 0 else {}
    if given.predict:
        given.predict.open("rb").close()  # a mistyped name should not cost a whole study
    with in_form_words(ADVICE):
        study = Study(
            given.file,
            target=given.target,
            features=given.features,
            without=given.without,
            categories=given.categories,
            groups=given.groups,
            time=given.time,
            seed=given.seed,
            **reading,
        )
    print(study, end="\n\n", flush=True)  # with any suspects, before the test is spent
    report, method = ModelReport(study), method_of(study)
    headlines = [block for block in report.sections[RESULT] if isinstance(block, Headline)]
    shown = method.data.remarks.to_check()
    for paragraph in headlines + [q for q in report.sections.get(CHECK, []) if q not in shown]:
        print(fill(paragraph, 88), end="\n\n")
    _write(given, given.file, "report.html", report.page().encode())
    if given.predict:
        reading = {name: getattr(given, f"predict_{name}") for name in NEW_READING}
        with in_form_words(NEW_ADVICE):
            rows = method.data.inputs.open(given.predict, **reading)
            predictions = predictions_csv(study, rows, given.level)
        _write(given, given.predict, "predictions.csv", predictions)
        if unusual := sum(map(bool, study.cautions(rows))):
            print(f"Unlike the rows fitted: {unusual:,} of its {len(rows):,}. See its notes.")
        if doubt := method.intervals.caveat(given.level):
            print(f"For the intervals, {doubt}.")


def _write(given: Namespace, source: Path, kind: str, content: bytes) -> None:
    path = (given.out or source.parent) / f"{source.stem}-{kind}"
    if path.exists() and path.samefile(given.file):
        raise ValueError(f"Writing {path} would replace the table. Name a folder with --out.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
    print(f"Wrote {path}")
