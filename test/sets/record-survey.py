"""Prints the figures that weights.test.ts expects, from the survey package samplics."""

import numpy as np
from samplics.estimation import TaylorEstimator
from samplics.utils.types import PopParam

row = np.arange(1200)
weight = 1 + (row * 37 % 101) ** 2 / 200
size = 1 + row * 7 % 3 + (weight > 30)
hit = (row * 13 % 10 > 0) | (weight > 40)
group = np.where(row % 5 < 2, "a", "b")

for person in (None, row // 3):
    for name, values in (("size", size), ("coverage", hit)):
        for domain in (None, group):
            found = TaylorEstimator(PopParam.mean)
            found.estimate(y=values.astype(float), samp_weight=weight, psu=person, domain=domain)
            print("rows" if person is None else "people", name, found.point_est, found.stderror)
