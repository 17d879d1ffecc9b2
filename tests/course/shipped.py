"""The lessons that the course's own rules bind. Any other notebook in lessons/ is its author's."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NAMES = """
    00-start-here 01-scoring 02-hypothesis-spaces 03-underfitting-and-overfitting 04-holdouts
    05-ridge 06-lasso 07-cross-validation 08-gradient-descent 09-grid-search 10-capstone
    11-messy-tables 12-reading-a-model 13-how-sure 14-your-project
    lab-1-look-first lab-2-scikit-learn lab-3-regression-table
"""
LESSONS = [path for path in sorted(ROOT.glob("lessons/*.ipynb")) if path.stem in NAMES.split()]
