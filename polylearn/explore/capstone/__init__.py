"""The whole method, on any table.

tables      a table from a DataFrame, a logged column, and which rows belong together
candidates  the models worth trying on some rows, and the choice among them
study       split, choose, test
patterns    what the residuals do along a column
explorers   the model choice and the residual checks
findings    a study's results, in sentences
report      those sentences on a page, with pictures
upload      all of it behind an upload button
"""

from polylearn.explore.capstone.explorers import model_choice, residual_checks
from polylearn.explore.capstone.report import ModelReport
from polylearn.explore.capstone.study import Study
from polylearn.explore.capstone.tables import logged
from polylearn.explore.capstone.upload import Upload

__all__ = ["ModelReport", "Study", "Upload", "logged", "model_choice", "residual_checks"]
