"""Fairlearn's and scikit-learn's figures for `parity`: python parity_peer.py FILE GROUP POSITIVE THRESHOLD DRAWS."""

import json
import sys

import numpy as np
import pandas as pd
from fairlearn import metrics as fair
from sklearn import metrics
from sklearn.calibration import calibration_curve

RATES = {
    "selectionRate": fair.selection_rate,
    "truePositiveRate": fair.true_positive_rate,
    "falsePositiveRate": fair.false_positive_rate,
    "precision": metrics.precision_score,
    "accuracy": metrics.accuracy_score,
}


def calibration_error(truth, chances):
    observed, predicted = calibration_curve(truth, chances, n_bins=10)
    rows = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], chances))
    return np.average(np.abs(observed - predicted), weights=rows[rows > 0])


def figures(path, group, positive, threshold, weight=None, draws=None):
    table = pd.read_csv(path)
    truth, chances = (table.label == positive).astype(int), table[f"p_{positive}"]
    selected = (chances >= threshold).astype(int)

    def frame(measures, predicted, **more):
        weights = {name: {"sample_weight": table[weight]} for name in measures} if weight else None
        return fair.MetricFrame(
            metrics=measures,
            y_true=truth,
            y_pred=predicted,
            sensitive_features=table[group],
            sample_params=weights,
            **more,
        )

    resampled = {"n_boot": draws, "ci_quantiles": [0.025, 0.975], "random_state": 0} if draws else {}
    rates = frame(RATES, selected, **resampled)
    # scikit-learn's calibration curve takes no weights.
    scores = frame(
        {"auc": metrics.roc_auc_score, **({} if weight else {"calibrationError": calibration_error})}, chances
    )
    return {
        "groups": rates.by_group.join(scores.by_group).to_dict("index"),
        "gaps": {**rates.difference().to_dict(), **scores.difference().to_dict()},
        "ratio": rates.ratio()["selectionRate"],
        **({"ends": [end.to_dict("index") for end in rates.by_group_ci]} if draws else {}),
    }


if __name__ == "__main__":
    path, group, positive, threshold, draws = sys.argv[1:]
    print(json.dumps(figures(path, group, positive, float(threshold), draws=int(draws))))
