"""Data frames and arrays, as columns that Node reads without parsing."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = str | os.PathLike[str] | dict[str, Any]

SCORES = ("probabilities", "logits")
PLURALS = {"labels": "label", "groups": "group"}


class Stored(dict[str, Any]):
    """A report as Node made it, with the folder that its paths start from."""


class Named(dict[str, Any]):
    """Columns in memory, with the name that a report gives them."""

    def __init__(self, name: str, columns: dict[str, Any]) -> None:
        super().__init__(columns)
        self.name = name


class FairsetError(ValueError):
    """Bad input or usage. `code` names the kind of problem."""

    def __init__(self, message: str, code: str = "bad-data") -> None:
        super().__init__(message)
        self.code = code


def camel(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def snake(name: str) -> str:
    return re.sub(r"[A-Z]", lambda match: f"_{match[0].lower()}", name)


def is_table(value: Any) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "columns")


def columns_of(table: Any) -> dict[str, Any]:
    if not is_table(table):
        raise FairsetError(
            "The data must be a path, a data frame or a dict of columns. Give an array as probabilities=."
        )
    if any(getattr(getattr(table, "index", None), "names", ())):
        table = table.reset_index(allow_duplicates=True)
    names = list(table if isinstance(table, Mapping) else getattr(table, "column_names", table.columns))
    if len(set(map(str, names))) < len(names):
        raise FairsetError("Two columns of the data have the same name. Rename one.")
    return {str(name): table[name] for name in names}


def class_names(classes: Any) -> list[str]:
    return [str(name) for name in (classes.tolist() if hasattr(classes, "tolist") else classes)]


def gather(data: Any, options: dict[str, Any], declared: list[dict[str, Any]]) -> tuple[Table | None, dict[str, Any]]:
    """Moves each option that holds values, and not a column's name, into the table."""
    known = {option["name"]: option for option in declared}
    added: dict[str, Any] = {}
    settled: dict[str, Any] = {}
    for given, value in options.items():
        name = given if given in known else PLURALS.get(given, given)
        option = known.get(name, {})
        holds_names = option.get("list") and given == name and isinstance(value, list | tuple)
        if value is None:
            continue
        if isinstance(value, float) and not np.isfinite(value):
            raise FairsetError(f"The option {given} is {value}. Give a finite number.", "bad-option")
        if name == "positive":
            settled[name] = str(value)
        elif (
            holds_names
            or isinstance(value, str | os.PathLike)
            or not (name in SCORES or option.get("names") == "column")
        ):
            settled[name] = class_names(value) if name == "classes" else value
        elif option["list"] and (is_table(value) or np.ndim(value) == 2):
            parts = value if is_table(value) else {f"{name}_{k}": part for k, part in enumerate(to_array(value).T)}
            columns = {str(key): parts[key] for key in getattr(parts, "columns", parts)}
            added |= columns
            settled[name] = list(columns)
        else:
            added[name], settled[name] = value, name
            if hasattr(value, "columns"):
                settled.setdefault("classes", [text.removeprefix("p_") for text in class_names(value.columns)])
    if isinstance(data, str | os.PathLike):
        if added:
            raise FairsetError(f"Beside a file, {next(iter(added))} must name a column. Give all the data in memory.")
        return data, settled
    return (added if data is None else columns_of(data) | added) or None, settled


def to_array(values: Any) -> NDArray[Any]:
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() and values.element_size() < 4 else values
    # Left to itself, NumPy would make text of every item of a list that holds some, NaN included.
    mixed = isinstance(values, list | tuple) and any(isinstance(item, str) for item in values)
    return np.asarray(values, dtype=object if mixed else None)


def text_of(value: Any) -> str | None:
    if value is None or (str(value) in ("nan", "NaT", "<NA>") and not isinstance(value, str)):
        return None
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def coded_text(values: Any) -> tuple[Any, list[Any]] | None:
    """Text as codes and their levels, in order of first appearance, by its own library: no object is made of a cell."""
    kind = getattr(values, "dtype", None)
    if hasattr(values, "factorize") and getattr(kind, "kind", "") in ("O", "U"):
        with suppress(TypeError):  # The cells are lists.
            codes, levels = values.factorize(use_na_sentinel=False)
            if all(isinstance(level, str) or text_of(level) is None for level in levels):
                return codes, list(levels)
    elif hasattr(values, "replace_strict") and str(kind).startswith(("String", "Categorical", "Enum")):
        text = values.cast(str)
        levels = text.unique(maintain_order=True)
        return text.replace_strict(levels, range(len(levels))), levels.to_list()
    elif isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind == "U" and len(values) > 0:
        levels = np.unique(values[:: len(values) // 1000 + 1])
        codes = np.searchsorted(levels, values).clip(max=len(levels) - 1)
        if len(levels) <= 32 and np.array_equal(levels[codes], values):
            order = np.argsort([np.argmax(codes == code) for code in range(len(levels))])
            return np.argsort(order)[codes], levels[order].tolist()
    return None


def encode(values: Any) -> tuple[NDArray[Any], list[str | None] | None]:
    """A column as numbers, and the texts that they stand for if it holds text."""
    if coded := coded_text(values):
        return np.asarray(coded[0], np.int32), [text_of(level) for level in coded[1]]
    array = to_array(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim == 2 or array.dtype.kind == "f":
        return array.astype(np.float32 if array.itemsize <= 4 else np.float64, copy=False), None
    if array.dtype.kind == "i":
        small = array.astype(np.int32)
        return small if np.array_equal(small, array) else array, None
    items = (np.datetime_as_string(array) if array.dtype.kind == "M" else array).tolist()
    try:
        codes = {item: code for code, item in enumerate(dict.fromkeys(items))}
    except TypeError:  # The cells are lists: probabilities, or sets.
        if all(
            isinstance(item, np.ndarray) and item.dtype.kind == "f" and item.shape == items[0].shape for item in items
        ):
            return encode(np.stack(items))
        return encode([item if item is None else json.dumps(list(item), default=plain) for item in items])
    levels = [None if array.dtype.kind == "M" and item == "NaT" else text_of(item) for item in codes]
    return np.fromiter(map(codes.__getitem__, items), np.int32, len(items)), levels


def plain(value: Any) -> Any:
    """What JSON cannot write by itself."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, range | set) else str(value)


def hand_over(table: Table | Stored, prefix: Path) -> Any:
    """An operand as Node takes it. Each column in memory goes to a file whose name starts with `prefix`."""
    if isinstance(table, Stored):
        return table
    if not isinstance(table, dict):
        return {"path": table}
    described = []
    for index, (name, values) in enumerate(table.items()):
        try:
            if np.ndim(values[:1] if isinstance(values, list) or hasattr(values, "replace_strict") else values) not in (
                1,
                2,
            ):
                raise ValueError("it needs one or two dimensions")
            array, levels = encode(values)
        except (TypeError, ValueError) as error:
            raise FairsetError(
                f'"{name}" cannot be read as a value or a list of numbers for each row: {error}.'
            ) from None
        file = f"{prefix}{index}"
        np.ascontiguousarray(array, array.dtype.newbyteorder("=")).tofile(file)
        described.append({"name": name, "file": file, "type": array.dtype.name, "shape": array.shape, "levels": levels})
    return [{**column, "table": table.name} for column in described] if isinstance(table, Named) else described
