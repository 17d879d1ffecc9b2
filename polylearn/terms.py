"""Powers as features: a polynomial is a weighted sum of terms (lesson 2)."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from polylearn._numerics.scaling import distinct_rows
from polylearn._support.arrays import Flags, Matrix, Term
from polylearn._support.checks import count_terms, whole_number


class Terms:
    """Every product of up to ``degree`` columns: for columns a and b, a, b, a², ab, b², ...

    Terms come in order of degree, so those of a lower degree are always the start of the list.
    """

    def __init__(self, columns: int, degree: int) -> None:
        self.columns, self.degree = columns, whole_number(degree, "degree")
        self._count = count_terms(self.columns, self.degree)

    @cached_property
    def listed(self) -> list[Term]:
        """Each term as the columns that it multiplies: (0, 0, 1) is a²b."""
        return [
            term
            for size in range(1, self.degree + 1)
            for term in combinations_with_replacement(range(self.columns), size)
        ]

    def values(self, X: Matrix) -> Matrix:
        """The table with a column for each term, and a row for each row of ``X``.

        For one input this is np.column_stack([x, x**2, ...]). Each term is made from an earlier
        one with a single multiplication, which is quicker.
        """
        if self.degree <= 1:
            return X if self.degree else X[:, :0]
        table = np.empty((len(X), len(self)), order="F")
        table[:, : self.columns] = X
        end = self.columns
        factors = [table[:, column : column + 1] for column in range(self.columns)]
        for size in range(1, self.degree):
            previous_end = end
            for column, factor in enumerate(factors):
                # Multiply this column by the terms one degree lower that use no earlier column.
                count = comb(self.columns - column + size - 1, size)
                lower = table[:, previous_end - count : previous_end]
                np.multiply(lower, factor, table[:, end : end + count])
                end += count
        return table

    def usable(self, X: Matrix) -> Flags:
        """Which terms these rows can say anything about.

        Two values of x settle a line, and say nothing of a bend between them. In general, a
        column with k distinct values gets no power of k or more, alone or in a product.
        """
        usable = np.ones(len(self), dtype=bool)
        if self.degree > 1:
            for column, x in enumerate(X.T):
                k = len(distinct_rows(x, most=self.degree + 1))
                if k <= self.degree:
                    usable &= [term.count(column) < k for term in self.listed]
        return usable

    def names(self, column_names: Sequence[str]) -> list[str]:
        """A different name for each term, such as ``weight^2 year``."""
        names: dict[str, None] = {}
        for term in self.listed:
            name = plain = " ".join(
                column_names[column] + (f"^{power}" if power > 1 else "")
                for column, power in Counter(term).items()
            )
            copy = 1
            while name in names:  # two columns may share a name, or one may be called "a^2"
                copy += 1
                name = f"{plain} ({copy})"
            names[name] = None
        return list(names)

    def __len__(self) -> int:
        return self._count
