"""An explorer: a declaration that shows itself in whichever host is running."""

from polylearn.explore._engine import page
from polylearn.explore._engine.declaration import Declaration
from polylearn.web import in_book


class Explorer(Declaration):
    """A picture with controls. Leave one as the last line of a cell to show it.

    ``frame`` takes each control's value under that control's key and returns a ``Frame``. The
    legends list the labelled marks of the panels and of the first frame.
    """

    def __repr__(self) -> str:
        return f"Explorer: {self.title} (run this cell to use it)"

    def _ipython_display_(self) -> None:
        # Imported late, as the book's page has neither IPython nor widgets.
        from IPython.display import display

        from polylearn.explore._engine import lab

        if in_book() or not lab.USABLE:
            display({"text/html": page.html(self), "text/plain": repr(self)}, raw=True)
        else:
            lab.show(lab.widget(self), repr(self))
