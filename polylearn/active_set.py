"""The terms that the lasso has in use, kept ready for solving least squares on them."""

import numpy as np

from polylearn.arrays import Matrix

WELL_SEPARATED = 1e4  # the largest condition number at which an update is as good as a fresh start


class ActiveSet:
    """Some columns of ``A``, with their ``signs``, and an orthonormal basis for them.

    The rows of ``Q`` are the basis, and ``B`` makes them from the columns: Q = B A[:, terms]ᵀ.
    Adding or removing one column updates both, for far less work than starting again.
    """

    def __init__(self, A: Matrix) -> None:
        self.A, room = A, min(A.shape)
        self._terms, self._signs = np.zeros(room, dtype=np.intp), np.zeros(room)
        self._Q, self._B = np.zeros((room, len(A))), np.zeros((room, room))
        self._use(0)

    def toggle(self, term: int, sign: float) -> None:
        """Add the term with this sign or, if it is in use, remove it."""
        if term in self.terms.tolist():
            self._remove(term)
        else:
            self._add(term, sign)

    def _use(self, size: int) -> None:
        self.terms, self.signs = self._terms[:size], self._signs[:size]
        self.Q, self.B = self._Q[:size], self._B[:size, :size]

    def _add(self, term: int, sign: float) -> None:
        """Gram-Schmidt: the new direction is the part of the column that the others lack."""
        size, Q, column = len(self.terms), self.Q, self.A[:, term]
        overlap = Q.dot(column)
        rest = column - overlap.dot(Q)
        rest -= Q.dot(rest).dot(Q)  # a second pass removes what rounding left of the first
        length = rest.dot(rest) ** 0.5
        self._terms[size], self._signs[size], self._Q[size] = term, sign, rest / length
        self._B[size, :size], self._B[size, size] = overlap @ self.B / -length, 1 / length
        self._use(size + 1)

    def _remove(self, term: int) -> None:
        """Reflect the basis so that only its last direction needs the term, and drop that one."""
        terms, signs, Q, B, others = self.terms, self.signs, self.Q, self.B, self.terms != term
        self._use(len(terms) - 1)
        mirror = B[:, others.argmin()].copy()
        length = np.linalg.norm(mirror)
        self.terms[:], self.signs[:] = terms[others], signs[others]
        if length * np.linalg.norm(self.A[:, term]) < WELL_SEPARATED:
            mirror[-1] += np.copysign(length, mirror[-1])
            scaled = 2 * mirror[:-1, None] / (mirror @ mirror)
            self.Q -= scaled * (mirror @ Q)
            self.B[:] = (B[:-1] - scaled * (mirror @ B))[:, others]
        else:
            basis, R = np.linalg.qr(self.A[:, self.terms])
            self.Q[:], self.B[:] = basis.T, np.linalg.inv(R).T
        B[:, -1] = 0
