"""What a study chooses between: a shape, whether to take logs, and λ."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """Which terms a model has.

    Each number has powers up to ``degree``. Up to ``products`` numbers are multiplied together,
    and with ``by_category`` each category has its own slopes.
    """

    degree: int
    products: int = 1
    by_category: bool = False
    lasso: bool = False

    @property
    def name(self) -> str:
        if self.degree == 0:
            return "the mean"
        parts = ["straight lines" if self.degree == 1 else f"curves of degree {self.degree}"]
        parts += [f"products of {self.products} inputs"] if self.products > 1 else []
        parts += ["category slopes"] * self.by_category
        return " + ".join(parts) + " (lasso)" * self.lasso


@dataclass(frozen=True)
class Recipe:
    """One candidate: all that is needed to fit a model to any rows."""

    shape: Shape
    log_inputs: bool
    log_target: bool
    lam: float

    @property
    def logs(self) -> str:
        """What is logged, in words."""
        logged = ["skewed inputs"] * self.log_inputs + ["the target"] * self.log_target
        return " and ".join(logged)

    def __str__(self) -> str:
        if self.shape.degree == 0:
            return self.shape.name
        logs = f", with the log of {self.logs}" * bool(self.logs)
        return f"{self.shape.name}{logs}, at λ = {self.lam:.3g}"
