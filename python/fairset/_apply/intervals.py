from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .groups import BadInput, Groups, threshold_for

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Intervals:
    """The prediction intervals of one method of a calibration. Both ends are inside; if they cross, it is empty."""

    def __init__(self, calibration: Mapping[str, Any], method: str) -> None:
        rule = calibration["methods"][method]
        self.groups = Groups(calibration, rule)
        self._thresholds = [threshold_for(rule, group) for group in range(self.groups.unseen + 1)]
        point = ["prediction", "scale"] if calibration["columns"].get("scale") else ["prediction"]
        self.needs = ["lower", "upper"] if rule["basis"] == "quantiles" else point

    def _bounds(self, given: Mapping[str, Any]) -> tuple[Any, Any, Any]:
        """The two ends to widen, and the scale to widen them by."""
        if any(given.get(name) is None for name in self.needs):
            raise BadInput("missing-role", f"This method needs {' and '.join(self.needs)}.")
        if "lower" in self.needs:
            return given["lower"], given["upper"], 1.0
        return given["prediction"], given["prediction"], given["scale"] if "scale" in self.needs else 1.0

    def one(self, group: object = None, **given: float | None) -> tuple[float, float]:
        first, second, scale = map(float, self._bounds(given))
        if not (math.isfinite(first) and math.isfinite(second) and 0 < scale < math.inf):
            raise BadInput("empty-number", "Every number must be finite, and a scale above 0.")
        reach = self._thresholds[self.groups.of_row(group)] * scale
        return min(first, second) - reach, max(first, second) + reach

    def many(self, groups: Any = None, **given: Any) -> NDArray[Any]:
        import numpy as np

        first, second, scale = np.broadcast_arrays(*(np.asarray(values, float) for values in self._bounds(given)))
        if first.ndim != 1:
            raise BadInput("bad-data", f"Give one number a row, and not an array of shape {first.shape}.")
        bad = np.flatnonzero(~(np.isfinite(first) & np.isfinite(second) & np.isfinite(scale) & (scale > 0)))
        if len(bad):
            raise BadInput("empty-number", f"Row {bad[0]}: every number must be finite, and a scale above 0.")
        reach = np.array(self._thresholds)[self.groups.of_rows(groups, len(first))] * scale
        return np.column_stack([np.minimum(first, second) - reach, np.maximum(first, second) + reach])
