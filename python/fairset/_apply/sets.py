from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from .groups import BadInput, Groups, spelling, text_of, threshold_for

if TYPE_CHECKING:
    from numpy.typing import NDArray

ALWAYS_CLOSE = 0.005
# Where probabilities are worked out, platforms differ in the last digit, and that must not decide a tie.
TIE = 1e-12


def rounds_to(total: float, found: float, row: Sequence[float]) -> bool:
    """Whether rounding to as many decimals as this row shows can explain how far its sum is from `total`."""
    off = abs(found / total - 1)
    if off <= ALWAYS_CLOSE or off > 0.05:
        return off <= ALWAYS_CLOSE
    return any(
        off <= len(row) / (2 * steps) + 1e-9 and all(abs((p / total * steps + 0.5) % 1 - 0.5) < 1e-3 for p in row)
        for steps in (100, 1000, 10_000)
    )


def add_up(values: Iterable[float]) -> float:
    """From left to right, as calibration did. The built-in sum compensates, from Python 3.12 on."""
    total = 0.0
    for value in values:
        total += value
    return total


def softmax(logits: Iterable[float]) -> list[float]:
    """One row's logits, as probabilities."""
    row = [float(logit) for logit in logits]
    top = max(row)
    if top == -math.inf or any(math.isnan(logit) for logit in row):
        raise BadInput("empty-probability", f"{row} are not logits.")
    weights = [1.0 if logit == top else math.exp(logit - top) for logit in row]
    total = add_up(weights)
    return [weight / total for weight in weights]


class Sets:
    """The prediction sets of one method of a calibration."""

    def __init__(self, calibration: Mapping[str, Any], method: str) -> None:
        rule, score, columns = calibration["methods"][method], calibration["score"], calibration["columns"]
        if rule.get("basis") == "probability" and "classShares" in score:
            score = {**score, "name": "hinge", "classShares": None}
        self.classes: list[str] = calibration["classes"]
        self.groups = Groups(calibration, rule)
        self._score, self._seed, self._fill = score, calibration["seed"], calibration["empty"] == "fill"
        self._at_least, self._rank_penalty = rule.get("atLeast", 0), rule.get("rankPenalty", 0)
        self._budget, self._order = rule.get("budget"), score.get("order")
        self._from_logits = "logits" in columns
        self._labels = range(len(self.classes))
        self._by_spelling = {spelling(text_of(name)): label for label, name in enumerate(self.classes)}
        is_derived = self._from_logits or score["temperature"] != 1 or None in calibration.get("scoreCells", ())
        self._thresholds = [
            [threshold_for(rule, group, label) + TIE * is_derived for label in self._labels]
            for group in range(self.groups.unseen + 1)
        ]
        self.needs_key: bool = score["name"] in ("aps", "raps", "saps") and rule.get("basis") != "probability"
        self._prefix = columns.get("probabilities")
        self._audited = [cell["column"] for cell in calibration.get("scoreCells", ()) if cell and "entry" not in cell]

    def _has_audited(self, names: Iterable[Any]) -> bool:
        """Whether these include the audited columns of probabilities, and none for another class."""
        if not self._prefix or len(self._audited) != len(self.classes):
            return False
        return {name for name in names if name in self._audited or str(name).startswith(self._prefix)} == {
            *self._audited
        }

    def _refusal(self, given: object) -> BadInput:
        wanted = f"Give one probability for each of {self.classes}, by name or in that order"
        return BadInput("other-classes", f"{wanted}, and not {given}.")

    def _in_order(self, probabilities: Any) -> list[float]:
        if isinstance(probabilities, list | tuple):
            return [float(p) for p in probabilities]
        if not hasattr(probabilities, "items"):
            if getattr(probabilities, "ndim", 1) != 1 or not hasattr(probabilities, "tolist"):
                raise self._refusal(probabilities)
            return [float(p) for p in probabilities.tolist()]
        named = dict(probabilities.items())
        if len(named) == len(self.classes) and all(name in named for name in self.classes):
            return [float(named[name]) for name in self.classes]
        if self._has_audited(named):
            return [float(named[name]) for name in self._audited]
        by_label = {self._by_spelling.get(spelling(text_of(name))): p for name, p in named.items()}
        if len(named) != len(self.classes) or set(by_label) != set(self._labels):
            raise self._refusal(list(named))
        return [float(by_label[label]) for label in self._labels]

    def _checked(self, row: list[float]) -> list[float]:
        """A row that sums to 1 or 100 within rounding is taken as it is, so that ties survive. Others are scaled."""
        if len(row) != len(self.classes):
            raise BadInput("other-classes", f"There are {len(self.classes)} classes, and {len(row)} probabilities.")
        total = add_up(row)
        is_scalable = 0 < total < math.inf and min(row) >= 0
        if is_scalable and rounds_to(1, total, row):
            return row
        code = "empty" if math.isnan(total) else "negative" if min(row) < 0 else "bad"
        if self._from_logits:
            raise BadInput(
                f"{code}-probability", f"{row} are not probabilities. If they are logits, give softmax(logits)."
            )
        if not is_scalable:
            raise BadInput(f"{code}-probability", f"{row} are not probabilities: one is NaN or negative, or all are 0.")
        divisor = 100 if rounds_to(100, total, row) else total
        return [p / divisor for p in row]

    def _adjusted(self, row: list[float]) -> list[float]:
        temperature, shares = self._score["temperature"], self._score.get("classShares")
        if temperature != 1:
            top = max(row)
            row = softmax(math.log(p / top) / temperature if p > 0 else -math.inf for p in row)
        return [p / share for p, share in zip(row, shares, strict=True)] if shares else row

    def _draw(self, key: object) -> float:
        """A row's random draw comes from the seed and its key alone, and so never depends on its batch."""
        if not text_of(key):
            raise BadInput("missing-key", "This score draws a random number for each row, so each needs its own key.")
        text = re.sub(r"^(-?[0-9]+)\.0+$", r"\1", str(key).strip())
        digest = hashlib.md5(f"{self._seed}:{text}".encode(), usedforsecurity=False).hexdigest()
        return (int(digest[:8], 16) + 0.5) / 2**32

    def _ranked(self, row: list[float]) -> list[int]:
        """Likeliest first. Ordered classes grow from the likeliest by the likelier neighbour."""
        if not self._order:
            return sorted(self._labels, key=row.__getitem__, reverse=True)
        top = self._order.index(max(self._order, key=row.__getitem__))
        ranked, below, above = [self._order[top]], self._order[:top], self._order[:top:-1]
        while below or above:
            ranked.append((below if not above or (below and row[below[-1]] >= row[above[-1]]) else above).pop())
        return ranked

    def _score_of(self, p: Any, least: Any, rank: Any, above: Any, top: Any, u: Any) -> Any:
        """For numbers and arrays alike. `least` is the lowest probability so far, and `above` the sum before `p`."""
        name, penalty, free = self._score["name"], self._score["penalty"], self._score["freeRanks"]
        if name == "saps":
            return (rank == 1) * (u * top) + (rank > 1) * (top + (rank - 2 + u) * penalty)
        if name in ("aps", "raps"):
            return above + u * p + (penalty if name == "raps" else 0) * ((rank > free) * (rank - free))
        return 1 - least

    def _affordable_size(self, ranked: Iterable[float]) -> int:
        """adaptive-level: the size with the least size + price * level, by conformal e-values."""
        total, count, price = (self._budget[name] for name in ("total", "count", "price"))
        surprises = [-math.log(min(1, max(p, 1e-12))) for p in accumulate(ranked, min)]
        e = [own and (count + 1) * own / (total + own) for own in surprises]
        costs = [(size + price / e[size], -size) for size in range(1, len(e)) if e[size] > max(1, e[size - 1])]
        return -min([(len(e), -len(e)), *costs])[1]

    def one(self, probabilities: Any, group: object = None, key: object = None) -> list[str]:
        row = self._adjusted(self._checked(self._in_order(probabilities)))
        thresholds = self._thresholds[self.groups.of_row(group)]
        u = self._draw(key) if self.needs_key else 0.5
        ranked = self._ranked(row)
        at_least = self._affordable_size(row[label] for label in ranked) if self._budget else self._at_least
        members, above = [], 0.0
        least = top = row[ranked[0]]
        for rank, label in enumerate(ranked, 1):
            p = row[label]
            least = p if p < least else least
            score = self._score_of(p, least, rank, above, top, u) if self.needs_key else 1 - least
            if rank <= at_least or score + self._rank_penalty * rank <= thresholds[label]:
                members.append(label)
            above += p
        if members and self._order:
            places = [self._order.index(label) for label in members]
            members = [label for label in ranked if label in self._order[min(places) : max(places) + 1]]
        return [self.classes[label] for label in members or ranked[: self._fill]]

    def many(self, matrix: Any, groups: Any = None, keys: Any = None) -> NDArray[Any]:
        import numpy as np

        if self._has_audited(getattr(matrix, "columns", ())):
            matrix = matrix[self._audited]
        given = np.asarray(matrix)
        if hasattr(matrix, "columns"):
            places = {name: place for place, name in enumerate(matrix.columns)}
            given = given[:, [int(place) for place in self._in_order(places)]]
        if given.ndim != 2 or given.shape[1] != len(self.classes):
            raise self._refusal(f"an array of shape {given.shape}")
        numbers = self.groups.of_rows(groups, len(given))
        draws = np.zeros(len(given))
        if self.needs_key:
            draws = np.fromiter(map(self._draw, [None] if keys is None else np.asarray(keys, object)), float)
            if len(draws) != len(given):
                raise BadInput("other-rows", f"There are {len(given)} rows and {len(draws)} keys.")
        thresholds, sets = np.array(self._thresholds), np.empty(given.shape, bool)
        # Blocks that stay in the processor's cache.
        step = max(1, 2**16 // len(self.classes))
        for start in range(0, len(given), step):
            rows = slice(start, start + step)
            own = thresholds[numbers[rows]] if self.groups.unseen else thresholds
            sets[rows] = self._block(self._prepared(given[rows], start), own, draws[rows, None])
        return sets

    def _prepared(self, given: NDArray[Any], start: int) -> NDArray[Any]:
        import numpy as np

        p = np.asarray(given, float)
        is_usual = np.abs(p @ np.ones(p.shape[1]) - 1) <= ALWAYS_CLOSE - TIE
        if not (is_usual.all() and p.min() >= 0):
            p = given.astype(np.float32 if given.dtype == np.float32 else float)
            for row in np.flatnonzero(~is_usual | (p < 0).any(axis=1)):
                try:
                    p[row] = self._checked(p[row].tolist())
                except BadInput as error:
                    raise BadInput(error.code, f"Row {start + row}: {error}") from None
            p = p.astype(float)
        if self._score["temperature"] != 1:
            p = (p / p.max(axis=1, keepdims=True)) ** (1 / self._score["temperature"])
            p /= p.sum(axis=1, keepdims=True)
        return p / self._score["classShares"] if self._score.get("classShares") else p

    def _block(self, p: NDArray[Any], thresholds: NDArray[Any], u: NDArray[Any]) -> NDArray[Any]:
        import numpy as np

        if self.needs_key or self._order or self._budget or self._at_least or self._rank_penalty:
            ranked = np.array([*map(self._ranked, p.tolist())]) if self._order else np.argsort(-p, 1, "stable")
            falling, rank = np.take_along_axis(p, ranked, 1), np.arange(1, p.shape[1] + 1)
            above = np.zeros_like(p)
            np.cumsum(falling[:, :-1], 1, out=above[:, 1:])
            scores = self._score_of(falling, np.minimum.accumulate(falling, 1), rank, above, falling[:, :1], u)
            sizes = [[self._affordable_size(row)] for row in falling.tolist()] if self._budget else self._at_least
            own = np.take_along_axis(np.broadcast_to(thresholds, p.shape), ranked, 1)
            sets = np.empty(p.shape, bool)
            np.put_along_axis(sets, ranked, (scores + self._rank_penalty * rank <= own) | (rank <= sizes), 1)
        else:
            sets = 1 - p <= thresholds
        order = np.array(self._order or self._labels)
        if self._order:
            passed = sets[:, order]
            sets[:, order] = np.logical_or.accumulate(passed, 1) & np.logical_or.accumulate(passed[:, ::-1], 1)[:, ::-1]
        if self._fill:
            empty = np.flatnonzero(sets.astype(np.float32) @ np.ones(p.shape[1], np.float32) == 0)
            sets[empty, order[p[empty][:, order].argmax(1)]] = True
        return sets
