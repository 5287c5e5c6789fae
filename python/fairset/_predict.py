"""Predicting from a calibration with no Node, by the code that `export` writes."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._apply.groups import BadInput, spelling, text_of
from ._apply.intervals import Intervals
from ._apply.sets import Sets
from ._data import FairsetError

VERSION = 2


def stands_alone(report: Any) -> bool:
    """Whether a report holds a calibration in the form that this code applies."""
    calibration = report.get("calibration") if isinstance(report, dict) and report.get("fairset") == 1 else None
    return isinstance(calibration, dict) and calibration.get("version") == VERSION


def numbers_in(values: Any) -> NDArray[Any] | None:
    array = np.asarray(values)
    return array if array.dtype.kind in "fiu" else None


def scores_in(table: Mapping[str, Any], calibration: Mapping[str, Any]) -> NDArray[Any] | None:
    """The scores, if they are in just the columns that were audited."""
    cells = [cell for cell in calibration.get("scoreCells", ()) if cell]
    names = [cell["column"] for cell in cells]
    if not names or any("entry" in cell for cell in cells) or not set(names) <= set(table):
        return None
    family = calibration["columns"].get("probabilities") or calibration["columns"].get("logits")
    if family and any(name.startswith(family) for name in set(table) - set(names)):
        return None
    return numbers_in(table[names[0]] if len(names) == 1 else np.column_stack([table[name] for name in names]))


def probabilities_of(scores: NDArray[Any], calibration: Mapping[str, Any]) -> NDArray[Any]:
    columns = calibration["columns"]
    with np.errstate(all="ignore"):
        if scores.ndim == 1:
            scale = columns.get("outOf") or (100 if columns.get("percent") else 1)
            p = 1 / (1 + np.exp(-scores.astype(float))) if "logits" in columns else scores.astype(float) / scale
            return np.column_stack([p if cell else 1 - p for cell in calibration["scoreCells"]])
        if "logits" not in columns:
            return scores
        top = scores.max(axis=1, keepdims=True).astype(float)
        weights = np.where((scores == top) & (top > -np.inf), 1, np.exp(scores - top))
        softmax: NDArray[Any] = weights / weights.sum(axis=1, keepdims=True)
        return softmax.astype(np.float32) if scores.dtype == np.float32 else softmax


def places_of(classes: list[str], order: list[str]) -> list[int]:
    """Where each of the calibration's classes is in the caller's order."""
    given = [spelling(text_of(name)) for name in order]
    wanted = [spelling(text_of(name)) for name in classes]
    if sorted(given) != sorted(wanted):
        raise BadInput("other-classes", f"Name each of the report's classes once: {', '.join(classes)}.")
    return [given.index(name) for name in wanted]


def warn_about(report: Mapping[str, Any], method: str) -> None:
    if report["calibration"]["methods"][method].get("covers") == "nothing":
        warnings.warn(f"{method} promises no coverage.", stacklevel=4)
    for table, part in (("classes", "class"), ("groups", "group")):
        rows = report["tables"].get(table, {}).get("rows", ())
        behind = [row[part] for row in rows if row["method"] == method and row.get("shortfall") == "left behind"]
        if behind:
            warnings.warn(f"In the report, {method} leaves the {part} {', '.join(behind)} behind.", stacklevel=4)


def apply(
    calibration: Mapping[str, Any], method: str, table: Mapping[str, Any], array: Any, order: list[str], keys: Any
) -> NDArray[Any] | None:
    columns = calibration["columns"]
    if calibration["kind"] == "intervals":
        intervals = Intervals(calibration, method)
        given = {name: numbers_in(table.get(columns[name])) for name in intervals.needs}
        is_whole = all(values is not None for values in given.values()) and set(intervals.groups.columns) <= set(table)
        return intervals.many(table, **given) if is_whole else None
    sets = Sets(calibration, method)
    scores = scores_in(table, calibration) if array is None else numbers_in(array)
    if scores is None or scores.ndim != 2 - (None in calibration.get("scoreCells", ())):
        return None
    if (sets.needs_key and keys is None) or not set(sets.groups.columns) <= set(table):
        return None
    places = places_of(sets.classes, order)
    if array is not None and scores.ndim == 2 and places != sorted(places) and scores.shape[1] == len(places):
        scores = scores[:, places]
    found = sets.many(probabilities_of(scores, calibration), table, keys)
    return found if places == sorted(places) else found[:, np.argsort(places)]


def predict_here(
    report: Mapping[str, Any], method: str | None, table: Mapping[str, Any], array: Any, order: list[str], keys: Any
) -> NDArray[Any] | None:
    """None where it takes the engine: to read other layouts, to draw with no keys, or to see the calibration rows."""
    method = method or (report.get("recommendation") or {}).get("method")
    rule = report["calibration"]["methods"].get(method) if stands_alone(report) else None
    if method is None or rule is None or "bandwidth" in rule or rule.get("basis") == "byFold":
        return None
    try:
        found = apply(report["calibration"], method, table, array, order, keys)
    except BadInput as error:
        raise FairsetError(str(error), error.code) from None
    warn_about(report, method)
    return found
