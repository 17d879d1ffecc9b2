"""A study, in pictures.

explorers   the model choice and the residual checks
logs        a table with one input logged by hand
report      the study's report, with pictures added
form        a study from a form's fields, and predictions as a file
upload      all of it behind an upload button
"""

from polylearn.datasets.table import logged
from polylearn.explore.capstone.explorers import model_choice, residual_checks
from polylearn.explore.capstone.report import ModelReport
from polylearn.explore.capstone.upload import Upload
from polylearn.study import Study

__all__ = ["ModelReport", "Study", "Upload", "logged", "model_choice", "residual_checks"]
