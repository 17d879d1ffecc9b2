"""Three questions about a matrix that every solver asks."""

import numpy as np

from polylearn.arrays import Matrix, Vector

NEGLIGIBLE = 1e-12  # a direction this weak, beside the strongest, is only rounding


def column_lengths(A: Matrix) -> Vector:
    """The Euclidean length of each column."""
    lengths: Vector = np.sqrt(np.einsum("ij,ij->j", A, A))
    return lengths


def directions(A: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """The singular value decomposition A = U diag(s) Vᵀ, less the directions that A lacks."""
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    if len(s) and s[-1] <= NEGLIGIBLE * s[0]:
        rank = np.count_nonzero(s > NEGLIGIBLE * s[0])
        return U[:, :rank], s[:rank], Vt[:rank].T
    return U, s, Vt.T


def well_conditioned(gram: Matrix) -> bool:
    """Whether working from the products AᵀA, rather than from A, keeps about 12 digits."""
    try:
        # This succeeds only if, with columns of length 1, every eigenvalue exceeds 0.0001.
        np.linalg.cholesky(gram - np.diag(1e-4 * gram.diagonal()))
    except np.linalg.LinAlgError:
        return False
    return True
