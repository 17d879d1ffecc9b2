"""The pieces of linear algebra that every solver leans on."""

import numpy as np

from polylearn._support.arrays import Matrix, Vector

NEGLIGIBLE = 1e-12  # a direction this weak, beside the strongest, is only rounding
MANY_TERMS = 30  # below this, the most careful method costs next to nothing


def column_lengths(Z: Matrix) -> Vector:
    """The Euclidean length of each column."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", Z, Z)))


def triangle(Z: Matrix) -> Matrix:
    """The R of Z = QR, for which RᵀR = ZᵀZ."""
    return np.asarray(np.linalg.qr(Z, mode="r"))


def cholesky(gram: Matrix) -> Matrix:
    """The triangle R for which RᵀR = gram."""
    return np.asarray(np.linalg.cholesky(gram).T)


def well_conditioned(gram: Matrix) -> bool:
    """Whether working from the products ZᵀZ, rather than from Z, keeps about 12 digits."""
    weakened = gram.copy()
    weakened.ravel()[:: len(gram) + 1] *= 1 - 1e-4
    return positive(weakened)


def positive(gram: Matrix) -> bool:
    """Whether every eigenvalue is above 0."""
    try:
        cholesky(gram)  # which exists only then
    except np.linalg.LinAlgError:
        return False
    return True


def principal_axes(Z: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """The singular value decomposition Z @ V = U * s, less the axes along which Z does not vary.

    It gives the axes V, the spreads s (largest first) and the patterns U. The columns of V, like
    those of U, are perpendicular and of length 1.
    """
    if Z.shape[1] > len(Z):
        U, s, V = principal_axes(Z.T)
        return V, s, U
    if Z.shape[1] > MANY_TERMS and well_conditioned(gram := Z.T @ Z):
        squares, V = np.linalg.eigh(gram)  # quicker, and as good unless some axis is weak
        if squares[0] > 1e-5 * squares[-1]:
            s, V = np.sqrt(squares[::-1]), V[:, ::-1].copy()
            return V, s, Z @ V / s
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    if len(s) and s[-1] <= NEGLIGIBLE * s[0]:
        rank = np.count_nonzero(s > NEGLIGIBLE * s[0])
        return Vt[:rank].T, s[:rank], U[:, :rank]
    return Vt.T, s, U


def unit_columns(Z: Matrix) -> tuple[Matrix, Vector]:
    """Z with each column rescaled to length 1, and what it was divided by."""
    lengths = column_lengths(Z)
    lengths[lengths == 0] = 1
    return Z / lengths, lengths


def orthonormal_basis(Z: Matrix) -> tuple[Matrix, Matrix]:
    """An orthonormal basis U for the columns, whatever their sizes, and the B with U = ZB."""
    scaled, lengths = unit_columns(Z)
    V, s, U = principal_axes(scaled)
    return U, V / s / lengths[:, None]
