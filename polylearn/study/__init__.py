"""The subjects put together: from a real table to a tested model, predictions and a report.

Start with ``study``, which reads, splits, chooses and tests. It leans on these:

    _columns     what each column is: a number, a category, a date, an identifier or a leak
    plan         which rows test, and which folds choose
    candidates   the study's own recipes, whose features are ``terms``, solved together in ``fits``
    models       a model that the user gave, or one of those fits made into a model for the user
    formula      either of those as a weighted sum of named terms
    choice       the cross-validated errors, and the winner
    intervals    how far a prediction may be off

Then ``report`` puts the findings in words.
"""

from polylearn.datasets.table import logged
from polylearn.study.study import Study

__all__ = ["Study", "logged"]
