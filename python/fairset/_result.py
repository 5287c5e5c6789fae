import os
import tempfile
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._data import FairsetError, Stored, camel, class_names, columns_of, is_table
from ._node import request

REPORT_TYPE = "application/vnd.fairset.report+json"


def numbers(cells: list[Any]) -> list[Any]:
    """An infinity arrives as a list, since JSON has none."""
    return [float(cell[0]) if isinstance(cell, list) else cell for cell in cells]


class Result:
    """A report. In a notebook it draws through Fairset's renderer, and elsewhere as Markdown."""

    def __init__(self, reply: dict[str, Any]) -> None:
        self._stored, self._output, self._tables = Stored(reply["outcome"]), reply["output"], reply["tables"]
        self.report: dict[str, Any] = self._stored["report"]
        # The same, but that it names options as Python spells them.
        shown = self._output[REPORT_TYPE]
        self.verdict: str = shown["verdict"]
        self.status: str | None = self.report.get("status")
        self.findings: list[dict[str, str]] = shown["findings"]
        self.tables: list[str] = list(self._tables)
        calibrated = self.report.get("calibration", {}).get("classes", [])
        self.classes: list[str] = self.report["options"].get("classes") or calibrated

    def __repr__(self) -> str:
        return f"<fairset {self.report['analysis']}: {self.verdict}>"

    def __str__(self) -> str:
        return str(self._output["text/markdown"])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return dict(self._output)

    def frame(self, table: str, library: Literal["pandas", "polars"] = "pandas") -> Any:
        """A table as a data frame. A measured `size` gives the columns `size`, `size_low` and `size_high`."""
        if table not in self._tables:
            raise FairsetError(f'This report has no table "{table}". It has {", ".join(self.tables)}.', "unknown-table")
        columns = {name: numbers(cells) for name, cells in self._tables[table].items()}
        if library == "polars":
            import polars

            return polars.DataFrame(columns, strict=False)
        import pandas

        return pandas.DataFrame(columns)

    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Saves the report, or a part of it, in the format that the path's ending names. See `fairset export`."""
        chosen = {camel(name): value for name, value in options.items()}
        request("run", self._stored, name="export", options={**chosen, "out": path})

    def predict(self, data: Any, groups: Any = None, *, method: str | None = None, classes: Any = None) -> NDArray[Any]:
        """Sets for new rows, as booleans with a column for each class; or intervals, as lower and upper ends.

        `data` is a path, a data frame, or an array of what was audited: probabilities or logits.
        The columns of both arrays follow `classes`, which is `self.classes` unless given.
        """
        saved, options = self.report["options"], dict[str, Any](method=method)
        order = self.classes if classes is None else class_names(classes)
        if is_table(data) or isinstance(data, str | os.PathLike):
            table = columns_of(data) if is_table(data) else data
        else:
            numbered = order == [str(k) for k in range(len(order))]
            if classes is None and not numbered and not saved.get("classes") and np.ndim(data) == 2:
                raise FairsetError(f"Say which column is which with classes=. The classes are {', '.join(order)}.")
            role = "logits" if "logits" in saved else "probabilities"
            table = {role: data}
            options |= {role: role, "classes": order if np.ndim(data) == 2 else None}
        if groups is not None:
            if not isinstance(table, dict):
                raise FairsetError("Beside a file, the groups come from its own columns.")
            table |= columns_of(groups) if is_table(groups) else {(saved.get("group") or ["group"])[0]: groups}
        with tempfile.TemporaryDirectory(prefix="fairset-") as folder:
            file = Path(folder) / "sets"
            kind = request("predict", self._stored, table, name="predict", options=options, classes=order, file=file)
            if kind == "sets":
                return np.fromfile(file, np.bool_).reshape(-1, len(order))
            return np.fromfile(file).reshape(2, -1).T
