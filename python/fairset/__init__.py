"""Audit conformal prediction sets for fairness. Every analysis of the command line is a function here.

>>> fairset.audit(frame, group="sex")
>>> fairset.audit(probabilities=p, labels=y, groups=g)
"""

import json
import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from ._data import FairsetError, Named, camel, columns_of, gather, is_table, plain, snake
from ._node import BUNDLE, request
from ._predict import stands_alone
from ._result import Result

__all__ = ["FairsetError", "Result", "check", "diff", "export", "load", "run", "verify"]

Reviewed = Result | str | os.PathLike[str]


class Analysis(Protocol):
    def __call__(self, data: Any = None, /, **options: Any) -> Result: ...


@cache
def _catalog() -> dict[str, Any]:
    entries = json.loads((BUNDLE / "catalog.json").read_text(encoding="utf-8"))
    return {entry["name"].replace("-", "_"): entry for entry in entries}


def run(analysis: str, data: Any = None, /, **options: Any) -> Result:
    """Runs an analysis by name, on a path, a data frame, a dict of columns, or arrays given as options."""
    info = _catalog().get(analysis.replace("-", "_"), {"name": analysis, "input": "table", "options": []})
    given = {camel(name): value for name, value in options.items()}
    for name, value in options.items():
        if isinstance(value, Result):
            raise FairsetError(
                f'{name}= takes a path. Save the result first, with .save("audit.fairset.json").', "bad-option"
            )
    names = []
    if info["input"] == "tables" and isinstance(data, Mapping) and all(map(is_table, data.values())):
        names, data = list(data), list(data.values())
    several = info["input"] == "tables" and isinstance(data, list | tuple) and len(data) > 0
    gathered = [gather(one, given, info["options"]) for one in (data if several else [data])]
    tables = [table for table, _ in gathered if table is not None]
    for k, name in enumerate(names):
        tables[k] = Named(str(name), columns_of(tables[k]))
    return Result(request("run", *tables, name=info["name"], options=gathered[0][1]))


def load(path: str | os.PathLike[str]) -> Result:
    """Opens a saved report. One with a calibration opens, and predicts, with no Node."""
    try:
        report = json.loads(Path(path).read_bytes())
    except (OSError, ValueError):
        report = None
    if stands_alone(report):
        return Result({"outcome": {"report": report, "folder": str(Path(path).resolve().parent)}})
    return Result(request("open", path=path))


def _tool(name: str, *reports: Reviewed, **options: Any) -> Any:
    given = [report._stored if isinstance(report, Result) else report for report in reports]
    return request("run", *given, name=name, options={camel(key): value for key, value in options.items()})


def diff(before: Reviewed, after: Reviewed) -> Result:
    """What changed between two reports by more than noise."""
    return Result(_tool("diff", before, after))


def check(report: Reviewed, policy: Any = None) -> Result:
    """Holds a report to a policy: a path, a dict, or else the nearest file. The status is pass, fail or undecided."""
    if isinstance(policy, Mapping):
        policy = {"name": "the policy", "text": json.dumps(policy, indent=1, default=plain)}
    return Result(_tool("check", report, policy=policy))


def verify(report: Reviewed) -> Result:
    """Runs a report's analysis again on its recorded inputs. The status is agrees if every figure does."""
    return Result(_tool("verify", report))


def export(reports: Reviewed | Sequence[Reviewed], out: str | os.PathLike[str], **options: Any) -> None:
    """Saves a report, or several as one document, in the format that the ending of `out` names."""
    _tool("export", *([reports] if isinstance(reports, Result | str | os.PathLike) else reports), out=out, **options)


def __getattr__(name: str) -> Analysis:
    if name.startswith("_") or name not in _catalog():
        raise AttributeError(f"module 'fairset' has no attribute {name!r}")

    def analysis(data: Any = None, /, **options: Any) -> Result:
        return run(name, data, **options)

    info = _catalog()[name]
    lines = [f"{snake(option['name'])}: {option.get('pythonHelp', option['help'])}" for option in info["options"]]
    analysis.__name__ = analysis.__qualname__ = name
    analysis.__doc__ = "\n".join([info["question"], "", *lines])
    return analysis


def __dir__() -> list[str]:
    return [*__all__, *_catalog()]
