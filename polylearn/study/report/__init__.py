"""A study's report in words and tables. ``ModelReport`` adds the pictures, and makes a page."""

from textwrap import fill, indent
from typing import Any

from polylearn._support.printing import lined_up
from polylearn.study.report import equations, findings, patterns, result
from polylearn.study.study import Study, method_of

RESULT, CHECK, MATTERS, RESIDUALS = "The result", "To check", "What matters", "The residuals"
TRUST = (
    "Trust the model only for rows like these. Outside any range it is extrapolating, near the "
    "ends it has little to go on, and a new combination of familiar values can fool it."
)


class Headline(str):
    """A paragraph that no reader should pass over."""


class Report:
    """Test a study's model and write it up, in ``sections`` of paragraphs and tables."""

    def __init__(self, study: Study) -> None:
        method = method_of(study)
        data, test = method.data, method.test
        where = f" in {data.name}" if data.name else ""
        self.title = f"Model report: {study.table.with_unit(data.target)}{where}"
        found = patterns.input_patterns(data.inputs, test)
        self._suspect = max(found, key=lambda each: (each.clear, each.strength), default=None)
        self._effects = main = findings.main_inputs(method)
        sections: dict[str, list[Any]] = {
            RESULT: [
                *map(Headline, [result.headline(method), *result.other_scores(method)]),
                result.scores(method),
                " ".join(result.the_test(method)),
            ],
            CHECK: [*data.remarks.to_check(), *patterns.questions(method)],
            MATTERS: [
                findings.importance(method, main),
                " ".join(findings.on_importance(method, main)),
            ],
            "The choice": findings.the_choice(method),
            "The formula": equations.formula(method),
            "A regression table for plain straight lines": equations.plain_table(method),
            RESIDUALS: [" ".join(patterns.in_words(test, self._suspect, method.plan.forward))],
            "The data": [
                " ".join(findings.the_data(method)),
                [["Left out", "Why"], *map(list, study.left_out.items())],
            ],
            "Where it can be trusted": [TRUST, findings.the_columns(method)],
        }
        # A table of headings alone says nothing.
        self.sections = {
            name: [block for block in blocks if len(block) > 1]
            for name, blocks in sections.items()
            if blocks
        }

    def __repr__(self) -> str:
        parts = ["\n".join([name, *map(_text, blocks)]) for name, blocks in self.sections.items()]
        return "\n\n".join([self.title, *parts])


def _text(block: Any) -> str:
    if isinstance(block, list):
        return indent("\n".join(lined_up(block, str.ljust)), "  ")
    return indent(fill(str(block), 86), "  ")
