"""Each of the book's kernels runs this first, so that every pyplot figure is described."""

if __name__ == "__main__":
    from matplotlib.figure import Figure

    from polylearn.explore._engine.figures import figure_html

    # The book prefers HTML to the PNG that a figure also gives.
    Figure._repr_html_ = figure_html  # type: ignore[method-assign, assignment]
    del Figure, figure_html
