import json
import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._data import FairsetError, Stored, camel, class_names, columns_of, is_table
from ._node import request
from ._predict import predict_here


def numbers(cells: list[Any]) -> list[Any]:
    """An infinity arrives as a list, since JSON has none."""
    return [float(cell[0]) if isinstance(cell, list) else cell for cell in cells]


class Result:
    """A report. It prints as its answer, and in a notebook shows its main chart and its tables too."""

    def __init__(self, reply: dict[str, Any]) -> None:
        self._stored = Stored(reply["outcome"])
        self.report: dict[str, Any] = self._stored["report"]
        if "answer" in reply:
            self._words = reply
        self.status: str | None = self.report.get("status")
        self.tables: list[str] = list(self.report["tables"])
        calibrated = self.report.get("calibration", {}).get("classes", [])
        self.classes: list[str] = self.report["options"].get("classes") or calibrated

    @cached_property
    def _words(self) -> dict[str, Any]:
        """These name options as Python spells them, where the report has the command line's flags."""
        return dict(request("open", text=json.dumps(self.report), name="the report", folder=self._stored["folder"]))

    @property
    def answer(self) -> dict[str, Any]:
        return dict(self._words["answer"])

    @property
    def verdict(self) -> str:
        return str(self._words["verdict"])

    @property
    def findings(self) -> list[dict[str, str]]:
        return list(self._words["findings"])

    def _as(self, form: str, **choices: Any) -> Any:
        report = {key: value for key, value in self.report.items() if key != "calibration"}
        given = {name: value for name, value in choices.items() if value is not None}
        return request("show", form=form, report=report, **given)

    def __repr__(self) -> str:
        return f"<fairset {self.report['analysis']}: {self._words['line']}>"

    def __str__(self) -> str:
        return self.to_text().rstrip()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return dict(self._as("output"))

    def to_text(self, details: bool = False) -> str:
        """The answer in one screen, as the command line prints it; or, with `details`, everything."""
        return str(self._as("text", details=details))

    def to_markdown(self) -> str:
        return str(self._as("markdown"))

    @property
    def charts(self) -> list[str]:
        """The names of the charts, the main one first."""
        return list(self._as("charts"))

    def svg(self, chart: str | int = 1, method: str | None = None) -> str:
        """A chart as SVG, by its name, a part of that, or its number."""
        return str(self._as("svg", chart=str(chart), method=method))

    def figure(self, chart: str | int = 1, method: str | None = None) -> Any:
        """A chart as a Plotly figure. It needs the package plotly."""
        from plotly.graph_objects import Figure

        described = self._as("plotly", chart=str(chart), method=method)
        return Figure(described["data"], {**described["layout"], "template": "none"})

    def frame(self, table: str, library: Literal["pandas", "polars"] = "pandas") -> Any:
        """A table as a data frame. A measured `size` gives the columns `size`, `size_low` and `size_high`."""
        if table not in self.tables:
            raise FairsetError(f'This report has no table "{table}". It has {", ".join(self.tables)}.', "unknown-table")
        columns = {name: numbers(cells) for name, cells in self._as("columns", table=table)}
        if library == "polars":
            import polars

            return polars.DataFrame(columns, strict=False)
        import pandas

        return pandas.DataFrame(columns)

    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Saves the report, or a part of it, in the format that the path's ending names. See `fairset export`."""
        chosen = {camel(name): value for name, value in options.items()}
        request("run", self._stored, name="export", options={**chosen, "out": path})

    def predict(
        self, data: Any, groups: Any = None, *, method: str | None = None, classes: Any = None, keys: Any = None
    ) -> NDArray[Any]:
        """Sets for new rows, as booleans with a column for each class; or intervals, as lower and upper ends.

        `data` is a path, a data frame, or an array of what was audited: probabilities or logits.
        The columns of both arrays follow `classes`, which is `self.classes` unless given.
        `keys` identify the rows, for a score that draws.
        """
        saved, options = self.report["options"], dict[str, Any](method=method)
        order = self.classes if classes is None else class_names(classes)
        is_array = not is_table(data) and not isinstance(data, str | os.PathLike)
        if not is_array:
            table = columns_of(data) if is_table(data) else data
        else:
            numbered = order == [str(k) for k in range(len(order))]
            if classes is None and not numbered and not saved.get("classes") and np.ndim(data) == 2:
                raise FairsetError(f"Say which column is which with classes=. The classes are {', '.join(order)}.")
            role = "logits" if "logits" in saved else "probabilities"
            table = {role: data}
            options |= {role: role, "classes": order if np.ndim(data) == 2 else None}
        if (groups is not None or keys is not None) and not isinstance(table, dict):
            raise FairsetError("Beside a file, the groups and keys come from its own columns.")
        if groups is not None:
            table |= columns_of(groups) if is_table(groups) else {(saved.get("group") or ["group"])[0]: groups}
        key = saved.get("key")
        if keys is not None:
            key = options["key"] = key or "key"
            table[key] = keys
        if isinstance(table, dict):
            found = predict_here(self.report, method, table, data if is_array else None, order, table.get(key))
            if found is not None:
                return found
        with tempfile.TemporaryDirectory(prefix="fairset-") as folder:
            file = Path(folder) / "sets"
            kind = request("predict", self._stored, table, name="predict", options=options, classes=order, file=file)
            if kind == "sets":
                return np.fromfile(file, np.bool_).reshape(-1, len(order))
            return np.fromfile(file).reshape(2, -1).T
