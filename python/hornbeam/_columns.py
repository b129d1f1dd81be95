"""Arrays and DataFrames as the engine's columns. Arrays need no pandas."""

from __future__ import annotations

import math
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._terms import plain

if TYPE_CHECKING:
    import pandas as pd

# From here up, a float does not hold every integer.
_LONG = 2**53


class Column(NamedTuple):
    """Numbers, or distinct texts and a code for each row. A code out of range is missing."""

    name: str
    texts: list[str] | None
    are_labels: bool
    array: NDArray[Any]


def frame_columns(frame: pd.DataFrame) -> list[Column]:
    """Return the columns of a DataFrame, without its index."""
    return [series_column(str(name), series) for name, series in frame.items()]


def with_column_names(
    options: Mapping[str, object], keys: Sequence[object], names: list[str]
) -> dict[str, object]:
    """Name the columns that options give by pandas's label or, failing that, by place from 0."""
    places = {key: place for place, key in enumerate(keys)}

    def named(column: object) -> object:
        if isinstance(column, Hashable) and column in places:
            return names[places[column]]
        if isinstance(column, Iterable) and not isinstance(column, str):
            return [named(it) for it in column]
        if not isinstance(column, (int, np.integer)):
            return column
        if not 0 <= column < len(names):
            raise ValueError(f"there is no column {column}: places are from 0 to {len(names) - 1}")
        return names[column]

    about_columns = ("class", "ignore", "use", "nominal")
    return {name: named(it) if name in about_columns else it for name, it in options.items()}


def series_column(name: str, series: pd.Series[Any]) -> Column:
    """Return a column of the kind that the dtype says."""
    pandas, dtype = sys.modules["pandas"], series.dtype
    if isinstance(dtype, pandas.PeriodDtype):
        return series_column(name, series.dt.to_timestamp())
    if dtype.kind == "m":
        return series_column(name, series.dt.total_seconds())
    if dtype.kind in "iuf":
        numbers = series.to_numpy(dtype=np.float64, na_value=np.nan)
        if dtype.kind == "f" or not (np.abs(numbers) >= _LONG).any():
            return _numbers(name, numbers)
    try:
        codes, distinct = series.factorize()
    except TypeError:
        return array_column(name, series.to_numpy())
    if isinstance(distinct, pandas.DatetimeIndex):
        moments = (distinct.tz_convert(None) if distinct.tz else distinct).to_numpy()
        return _texts(name, np.datetime_as_string(moments, unit="auto").tolist(), codes)
    if isinstance(dtype, pandas.CategoricalDtype):
        return labels(name, distinct, codes)
    return _objects(name, distinct.tolist(), codes)


def array_column(name: str, array: NDArray[Any]) -> Column:
    """Return a column of an array, which may hold numbers, text, dates or any mix of them."""
    kind = array.dtype.kind
    if kind == "m":
        return _numbers(name, array / np.timedelta64(1, "s"))
    if kind == "f" or (kind in "iu" and not (np.abs(array.astype(np.float64)) >= _LONG).any()):
        return _numbers(name, array)
    numbering: dict[object, int] = {}
    codes = [numbering.setdefault(_scalar(name, value), len(numbering)) for value in array]
    return _objects(name, list(numbering), np.array(codes, dtype=np.int64))


def labels(name: str, distinct: Iterable[object], codes: NDArray[Any]) -> Column:
    """Return a nominal column."""
    return _texts(name, [_text(value) for value in distinct], codes)._replace(are_labels=True)


def _numbers(name: str, array: NDArray[Any]) -> Column:
    return Column(name, None, False, np.ascontiguousarray(array, dtype=np.float64))


def _texts(name: str, texts: list[str], codes: NDArray[Any]) -> Column:
    return Column(name, texts, False, codes.astype(np.uint32))


def _objects(name: str, distinct: list[object], codes: NDArray[Any]) -> Column:
    values = [_scalar(name, value) for value in distinct]
    numbers = [math.nan if value is None else value for value in values]
    if all(type(it) is float or (type(it) is int and abs(it) < _LONG) for it in numbers):
        # The code of a missing value is -1.
        return _numbers(name, np.array([*numbers, math.nan])[codes])
    return _texts(name, ["" if value is None else _text(value) for value in values], codes)


def _scalar(name: str, value: object) -> object:
    """Return a cell as text, a number or a truth, or None if it is missing."""
    if not isinstance(value, (str, int)):
        try:
            value = plain(value)
        except TypeError:
            value = [value]
    if isinstance(value, list):
        raise TypeError(f"in the column {name}, each argument must be a string, a number or a date")
    return None if isinstance(value, float) and math.isnan(value) else value


def _text(value: object) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    return str(value)
