"""Lab 2: what it says of the two libraries, beyond the numbers that it prints."""

import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GroupKFold, cross_val_predict, cross_val_score

import polylearn as pl
from tests.course.inside import variables


def test_their_logged_target_runs_a_little_low_and_their_pipeline_suits_our_folds():
    lab = variables("lab-2")
    logged = TransformedTargetRegressor(lab.model, func=np.log, inverse_func=np.exp)
    predicted = cross_val_predict(logged, lab.inputs, lab.price, cv=lab.ten)
    assert 0.97 < predicted.mean() / lab.price.mean() < 1
    ours = pl.cross_validate(lab.model, lab.inputs, lab.price)
    assert ours.predictions == pytest.approx(lab.theirs)


@pytest.mark.slow
def test_the_trees_lose_most_of_these_folds_and_win_on_most_shuffles():
    lab = variables("lab-2")
    assert np.sum(lab.errors["boosted trees"] > lab.errors["quadratic ridge"]) == 3
    leads = []
    for seed in range(1, 11):
        how = {"cv": GroupKFold(5, shuffle=True, random_state=seed), "groups": lab.mix}
        ridge, trees = (
            cross_val_score(rival, lab.concrete, lab.strength, scoring=lab.MSE, **how).mean()
            for rival in lab.rivals.values()
        )
        leads.append(trees - ridge)
    assert np.sum(np.greater(leads, 0)) >= 9 and max(leads) > 10
