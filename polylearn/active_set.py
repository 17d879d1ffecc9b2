"""The terms that the lasso has in use, kept ready for solving least squares on them."""

import numpy as np

from polylearn.arrays import Indices, Matrix, Vector

WELL_SEPARATED = 1e4  # the largest condition number at which an update is as good as a fresh start


class ActiveSet:
    """Some columns of ``A``, with their ``signs``, and an orthonormal basis for them.

    The rows of ``Q`` are the basis, and ``B`` makes them from the columns: Q = B A[:, terms]ᵀ.
    Adding or removing one column updates both, for far less work than starting again.
    """

    def __init__(self, A: Matrix) -> None:
        self.A = A
        self.terms: Indices = np.empty(0, dtype=np.intp)
        self.signs: Vector = np.empty(0)
        self._Q = np.zeros((min(A.shape), len(A)))
        self._B = np.zeros((min(A.shape), min(A.shape)))
        self._use(0)

    def toggle(self, term: int, sign: float) -> None:
        """Add the term with this sign or, if it is in use, remove it."""
        others = self.terms != term
        if others.all():
            self._add(term, sign)
        else:
            self._remove(others)

    def _use(self, size: int) -> None:
        self.Q, self.B = self._Q[:size], self._B[:size, :size]

    def _add(self, term: int, sign: float) -> None:
        """Gram-Schmidt: the new direction is the part of the column that the others lack."""
        size, Q, column = len(self.terms), self.Q, self.A[:, term]
        overlap = Q @ column
        rest = column - overlap @ Q
        rest -= Q @ rest @ Q  # a second pass removes what rounding left of the first
        length = (rest @ rest) ** 0.5
        self._Q[size] = rest / length
        self._B[size, :size] = overlap @ self.B / -length
        self._B[:size, size] = 0
        self._B[size, size] = 1 / length
        self.terms = np.concatenate([self.terms, [term]])
        self.signs = np.concatenate([self.signs, [sign]])
        self._use(size + 1)

    def _remove(self, others: np.ndarray) -> None:
        """Reflect the basis so that only its last direction needs the term, and drop that one."""
        Q, B = self.Q, self.B
        mirror, column = B[:, others.argmin()].copy(), self.A[:, self.terms[others.argmin()]]
        length = np.linalg.norm(mirror)
        self.terms, self.signs = self.terms[others], self.signs[others]
        self._use(len(self.terms))
        if length * np.linalg.norm(column) < WELL_SEPARATED:
            mirror[-1] += np.copysign(length, mirror[-1])
            scaled = 2 * mirror[:-1, None] / (mirror @ mirror)
            self.Q -= scaled * (mirror @ Q)
            self.B[:] = (B[:-1] - scaled * (mirror @ B))[:, others]
        else:
            basis, R = np.linalg.qr(self.A[:, self.terms])
            self.Q[:], self.B[:] = basis.T, np.linalg.inv(R).T
