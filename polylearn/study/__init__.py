"""From a real table to a tested model, predictions and the report's sentences.

A table passes through these modules in turn:

    source       its columns as they came, from a file, a frame or arrays
    screening    which of them are inputs (``names`` and ``dates`` help to tell)
    inputs       each input as numbers, for these rows and for new ones
    series       whether the rows are in time
    plan         which rows test, and which folds choose
    leaks        columns that give the target away
    prepared     those steps in order
    choice       the candidates (each a ``recipe``), and their cross-validated errors
    terms        what a recipe makes of the inputs (``numbers``, ``logs``), learned in each fold
    fits         the weights of many recipes at once, from one ``gram`` matrix
    model        one fitted recipe
    study        all of that in one call

Then ``intervals``, ``cautions``, ``effects`` and ``patterns`` read the model. ``result``,
``doubts`` and ``findings`` put it in words for the ``report``, and ``predictions`` and ``form``
serve those who write no code.
"""

from polylearn.study.source import logged
from polylearn.study.study import Study

__all__ = ["Study", "logged"]
