"""The weights of ridge or the lasso, over a whole range of lam (lessons 5 and 6)."""

from dataclasses import dataclass

import numpy as np

from polylearn._numerics.design import make_design
from polylearn._support.arrays import Data, Matrix, Vector
from polylearn._support.checks import amount, setting_values, switch
from polylearn._support.estimator import fit_copy
from polylearn._support.inputs import as_rows
from polylearn._support.tables import column_names, name_columns
from polylearn.model import Penalised
from polylearn.terms import Terms

DEFAULT_POINTS = 100


def coefficient_path(model: Penalised, X: Data, y: Data, lam: Data = None) -> "CoefficientPath":
    """The ``weights_`` that a ``Ridge`` or ``Lasso`` would learn at each ``lam``, in order.

    With ``lam=None`` you get 100 values, evenly spaced in their logarithms, that fall from
    where the weights vanish to where they are those of least squares.
    """
    if not isinstance(model, Penalised):
        raise TypeError(f"`model` must be polylearn's Ridge(...) or Lasso(...), not {model!r:.60}.")
    columns, target = as_rows(X, y)
    terms = Terms(columns.shape[1], model.degree)
    # The design has Z and y, which are the same for every lam.
    design = make_design(columns, target, terms, switch(model.standardize, "standardize"))
    if lam is None:
        lam = np.geomspace(*model._useful_lams(design), DEFAULT_POINTS)
    lams = np.array([amount(each, "lam") for each in setting_values(lam, "lam")])
    weights = model._solve(design, lams)
    if not lams.all():  # with no penalty to steady it, a fit takes extra care
        weights[lams == 0] = fit_copy(model, columns, target, lam=0).weights_
    names = column_names(X) or name_columns(columns.shape[1])
    return CoefficientPath(lams, weights, terms.names(names))


@dataclass(frozen=True, eq=False, repr=False)
class CoefficientPath:
    """``weights`` has one row for each value in ``lam``, and one column for each term."""

    lam: Vector
    weights: Matrix
    term_names: list[str]

    def __repr__(self) -> str:
        return (
            f"CoefficientPath({len(self.term_names)} weights at {len(self.lam)} values of lam, "
            f"from {self.lam[0]:.3g} to {self.lam[-1]:.3g})"
        )
