from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


class BadInput(ValueError):
    """`code` names the kind of problem."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def text_of(value: object) -> str:
    """A value as the text of a cell. Programs write some names in several ways: 3.0 is 3, and TRUE is true."""
    if value is None or (not isinstance(value, str) and str(value).lower() in ("nan", "<na>", "nat")):
        return ""
    text = re.sub(r"^'(?=[-=+@])", "", str(value).strip())
    if text.lower() in ("true", "false"):
        return text.lower()
    return re.sub(r"^(-?[0-9]+)(\.0+|,00?)$", r"\1", text)


def spelling(name: str) -> str:
    """The same for names that differ only in case, spacing, the width of their letters, or a final full stop."""
    folded = re.sub(r"[\u200b\u00ad]|(?<=[^\W\d_])\.$", "", unicodedata.normalize("NFKC", name).lower())
    return re.sub(r"\s+", " ", folded)


def band_of(value: object, cuts: Sequence[float]) -> str:
    """The name of a number's band, which includes its lower cut."""
    if not text_of(value):
        return ""
    try:
        band = bisect_right(cuts, float(str(value)))
    except ValueError:
        raise BadInput("bad-bands", f"The group {value!r} must be a number, to be cut into bands.") from None
    ends = [text_of(format(Decimal(repr(cut)), "f")) for cut in cuts]
    if band == 0:
        return f"under {ends[0]}"
    return f"{ends[-1]} or more" if band == len(cuts) else f"{ends[band - 1]} to under {ends[band]}"


class Groups:
    """Numbers a row's group. One past the last is a group that calibration did not see."""

    def __init__(self, calibration: Mapping[str, Any], rule: Mapping[str, Any]) -> None:
        needed = "byGroup" in rule or "byCell" in rule
        self._columns = calibration["groupBy"] if needed else []
        self._numbers = {spelling(name): number for number, name in enumerate(calibration["groups"])}
        self._number = lru_cache(maxsize=4096, typed=True)(self._find)
        # A calibration with no group column has one group, which every row is in.
        self.unseen = len(calibration["groups"]) if needed else 0

    def _find(self, *values: object) -> int:
        if len(values) != len(self._columns):
            raise BadInput("missing-group", f"A group has one value for each of {self.columns}, and not {len(values)}.")
        parts = [
            band_of(value, by["cuts"]) if "cuts" in by else text_of(value)
            for value, by in zip(values, self._columns, strict=True)
        ]
        return self._numbers.get(spelling(" \u00d7 ".join(part or "(missing)" for part in parts)), self.unseen)

    @property
    def columns(self) -> list[str]:
        return [by["column"] for by in self._columns]

    def _require(self, given: object) -> None:
        if given is None:
            raise BadInput(
                "missing-group", f'This method needs each row\'s group, by {self.columns}. Give "" for a blank one.'
            )

    def of_row(self, group: Any) -> int:
        if not self._columns:
            return 0
        self._require(group)
        if isinstance(group, Mapping):
            return self._number(*(group[column] for column in self.columns))
        return self._number(*group) if isinstance(group, list | tuple) else self._number(group)

    def of_rows(self, groups: Any, rows: int) -> NDArray[Any]:
        import numpy as np

        if not self._columns:
            return np.zeros(rows, np.intp)
        self._require(groups)
        if isinstance(groups, Mapping) or hasattr(groups, "columns"):
            columns: Iterable[Any] = (np.asarray(groups[column], object) for column in self.columns)
        else:
            columns = np.atleast_2d(np.asarray(groups, object).T)
        numbers = np.fromiter(map(self._number, *columns), np.intp)
        if len(numbers) != rows:
            raise BadInput("other-rows", f"There are {rows} rows and {len(numbers)} groups.")
        return numbers


def threshold_for(rule: Mapping[str, Any], group: int, label: int = 0) -> float:
    """The most particular threshold that applies. JSON spells an infinite one."""
    if group < len(rule.get("byCell", ())):
        return float(rule["byCell"][group][label])
    if "byLabel" in rule:
        return float(rule["byLabel"][label])
    return float(rule["byGroup"][group] if group < len(rule.get("byGroup", ())) else rule["threshold"])
