"""Hornbeam's table learners as scikit-learn estimators."""

from __future__ import annotations

import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._columns import Column, array_column, frame_columns, labels, with_column_names
from ._console import Routes, routed
from ._errors import PrologError
from ._native import Record
from ._prolog import Options, Program, Prolog, Source, is_frame, option_list
from ._terms import Compound

__all__ = ["Classifier", "Regressor"]

_ANY_VALUES = {"dtype": None, "ensure_all_finite": False}
_CLASS_AT = "findall(_C, example(_C, _), _All), list_to_set(_All, _Cs), nth0(Place, _Cs, Class)"


class _Estimator(BaseEstimator):  # type: ignore[misc]
    program_: Program
    notes_: list[str]

    def __init__(
        self,
        learner: Source,
        options: Options,
        table_options: Options,
        source: str | None,
        timeout: float | None,
    ) -> None:
        self.learner = learner
        self.options = options
        self.table_options = table_options
        self.source = source
        self.timeout = timeout

    def set_params(self, **params: Any) -> Self:
        """Set parameters. `options__beam=3` sets one of the learner's options."""
        single = [name for name in params if name.startswith("options__")]
        options = {name.removeprefix("options__"): params.pop(name) for name in single}
        super().set_params(**params)
        if options:
            self.options = {**(self.options or {}), **options}
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _training_columns(self, X: ArrayLike, y: ArrayLike) -> tuple[list[Column], NDArray[Any]]:
        """Return the attributes, and the targets as a vector."""
        checked: Any = (
            X if is_frame(X) else check_array(_as_given(X), estimator=self, **_ANY_VALUES)
        )
        validate_data(self, X if hasattr(X, "columns") else checked, y, skip_check_array=True)
        targets = column_or_1d(y, warn=True)
        targets = check_array(targets, ensure_2d=False, dtype=None, input_name="y", estimator=self)
        check_consistent_length(checked, targets)
        # scikit-learn keeps only labels that are text, and pandas's may be numbers or tuples.
        self._keys = list(X.columns) if is_frame(X) and X.columns.is_unique else []
        if is_frame(X):
            if X.shape[1] == 0:
                raise ValueError("the DataFrame has no columns to learn from")
            return self._named(frame_columns(X)), targets
        return self._array_columns(checked), targets

    def _names(self) -> list[str]:
        keys = self._keys or range(self.n_features_in_)
        others = (f"x{key}" if isinstance(key, int) else str(key) for key in keys)
        return list(getattr(self, "feature_names_in_", others))

    def _named(self, columns: list[Column]) -> list[Column]:
        return [it._replace(name=name) for name, it in zip(self._names(), columns, strict=True)]

    def _array_columns(self, array: NDArray[Any]) -> list[Column]:
        return [array_column(name, array[:, place]) for place, name in enumerate(self._names())]

    def _test_columns(self, X: ArrayLike) -> list[Column]:
        has_names = is_frame(X) and any(isinstance(name, str) for name in X.columns)
        had_names = hasattr(self, "feature_names_in_")
        keys = self._names() if had_names else self._keys
        if is_frame(X) and keys and has_names == had_names:
            if absent := [str(key) for key in keys if key not in X.columns]:
                raise ValueError(f"X lacks columns that were seen in fit: {', '.join(absent)}")
            if (chosen := X[keys]).shape[1] > len(keys):
                raise ValueError("X has two columns of one name")
            return self._named(frame_columns(chosen))
        if is_frame(X):
            validate_data(self, X, reset=False, skip_check_array=True)
            return self._named(frame_columns(X))
        return self._array_columns(validate_data(self, _as_given(X), reset=False, **_ANY_VALUES))

    def _class_name(self, y: ArrayLike) -> str:
        name = getattr(y, "name", None)
        name, taken = name if isinstance(name, str) and name else "class", self._names()
        while name in taken:
            name += "_"
        return name

    def _fit(
        self, columns: list[Column], target: Column, weights: ArrayLike | None, regresses: bool
    ) -> None:
        weights = _weights(weights, len(target.array))
        option_list(self.options)
        own = {"class": target.name, "exact_class": True}
        if any(option.name in own for option in option_list(self.table_options)):
            raise ValueError("table_options are about X: the class is y")
        given = with_column_names(self.table_options or {}, self._keys, self._names())
        reading = option_list(own | given)
        options = {"assert": False, "regress": regresses, **(self.options or {})}
        with self._engine() as (prolog, notes):
            prolog._engine.load_table([*columns, target], weights, reading)
            self.program_ = Program(self._learn(prolog, options))
        self.notes_ = notes

    def _learn(self, prolog: Prolog, options: dict[str, object]) -> Record:
        try:
            return prolog._learn(self.learner, options, None, self.timeout)
        except PrologError as error:
            match error.term:
                case Compound("error", (Compound(_, ("option", Compound("regress", _))), _)) if (
                    "regress" not in (self.options or {})
                ):
                    cause = f"{self.learner} learns relations, not tables: use Prolog.induce"
                    raise ValueError(cause) from None
            raise

    def _predict(
        self, X: ArrayLike, wants_probabilities: bool
    ) -> tuple[list[Record], NDArray[np.float64], NDArray[np.float64]]:
        """Return the model's classes, each row's number or class, and any probabilities."""
        check_is_fitted(self, "program_")
        columns = self._test_columns(X)
        # The model remembers the other options.
        dates = {name: it for name, it in (self.table_options or {}).items() if name == "dates"}
        with self._engine() as (prolog, _):
            classes, answers, probabilities = prolog._engine.predict(
                self.program_._record, columns, option_list(dates), wants_probabilities
            )
        numbers = np.frombuffer(answers).copy()
        if np.isnan(numbers).any():
            raise ValueError(f"the model has no answer for row {np.isnan(numbers).argmax()}")
        return classes, numbers, np.frombuffer(probabilities)

    @contextmanager
    def _engine(self) -> Iterator[tuple[Prolog, list[str]]]:
        """Yield a new engine, and a list for its notes. Its warnings and errors become Python's."""
        prolog, messages, notes = Prolog(), list[str](), list[str]()
        try:
            with routed(Routes(messages=messages.append)):
                if self.source is not None:
                    prolog.consult(self.source)
                yield prolog, notes
        except PrologError as error:
            raise ValueError(str(error)) from error
        lines = "".join(messages).splitlines(keepends=True)
        notes += [line[2:].strip() for line in lines if line.startswith("% ")]
        others = "".join(line for line in lines if not line.startswith("% ")).split("Warning: ")
        for text in others + [note for note in notes if "is left out" in note]:
            if text.strip():
                warnings.warn(text.strip(), stacklevel=_callers_level())


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """A table learner that predicts labels.

    Parameters
    ----------
    learner : its name, such as "cn2", or Prolog text such as "id3([prune(chi_square(0.1))])".
    options : a dict of its options, such as {"beam": 3}. The values are terms, and never text.
    table_options : a dict of the options ignore, use, nominal, missing, fold_case and dates of
        load_table/2.
    source : Prolog text to consult first, for a learner or an option that calls your predicates.
    timeout : the seconds after which fit raises TimeoutError.

    Attributes
    ----------
    program_ : the model, which prints as show/1 prints it.
    notes_ : what the engine remarked on in fit.
    classes_, n_features_in_, feature_names_in_ : as everywhere in scikit-learn.
    """

    def __init__(
        self,
        learner: Source = "c45",
        *,
        options: Options = None,
        table_options: Options = None,
        source: str | None = None,
        timeout: float | None = None,
    ) -> None:
        super().__init__(learner, options, table_options, source, timeout)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from an array or a DataFrame."""
        columns, targets = self._training_columns(X, y)
        # The model has its classes in the order of the rows, which settles ties as in a file.
        listed = targets.tolist()
        numbering = {label: code for code, label in enumerate(dict.fromkeys(listed))}
        if None in numbering:
            raise ValueError("y has missing values")
        distinct = np.array(list(numbering), dtype=targets.dtype)
        # This is quicker than checking every row. Labels that never repeat would be warned of.
        check_classification_targets(distinct.repeat(3))
        self.classes_, self._order = np.unique(distinct, return_inverse=True)
        codes = np.fromiter(map(numbering.__getitem__, listed), np.uint32, len(listed))
        target = labels(self._class_name(y), distinct, codes)
        self._fit(columns, target, sample_weight, regresses=False)
        return self

    def _learn(self, prolog: Prolog, options: dict[str, object]) -> Record:
        try:
            return super()._learn(prolog, options)
        except PrologError as error:
            match error.term:
                case Compound("error", (Compound("existence_error", ("option", "class")), _)):
                    # A learner of one concept gets the class that scikit-learn calls positive.
                    positive = prolog.once(_CLASS_AT, Place=self._order.argmax()) or {}
                    return super()._learn(prolog, {**options, "class": positive["Class"]})
            raise

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the class of each row."""
        places, _ = self._classify(X, wants_probabilities=False)
        predicted: NDArray[Any] = self.classes_[places]
        return predicted

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return the probabilities of `classes_` for each row."""
        places, flat = self._classify(X, wants_probabilities=True)
        probabilities = flat.reshape(len(places), len(self.classes_))[:, self._order.argsort()]
        # The least step up breaks a tie as predict does.
        tied = np.flatnonzero(probabilities.argmax(axis=1) != places)
        probabilities[tied, places[tied]] = np.nextafter(probabilities[tied].max(axis=1), 1)
        return probabilities

    def _classify(
        self, X: ArrayLike, wants_probabilities: bool
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        classes, answers, probabilities = self._predict(X, wants_probabilities)
        if not classes:
            raise ValueError(f"{self.learner} predicts numbers, so it needs a Regressor")
        if len(classes) != len(self.classes_):
            raise ValueError(f"the model's classes are {', '.join(map(str, classes))}, unlike y's")
        return self._order[answers.astype(np.intp)], probabilities


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """A table learner that predicts numbers. Its parameters are those of `Classifier`."""

    def __init__(
        self,
        learner: Source = "m5",
        *,
        options: Options = None,
        table_options: Options = None,
        source: str | None = None,
        timeout: float | None = None,
    ) -> None:
        super().__init__(learner, options, table_options, source, timeout)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from an array or a DataFrame."""
        columns, targets = self._training_columns(X, y)
        numbers = check_array(targets, ensure_2d=False, dtype=np.float64, input_name="y")
        target = array_column(self._class_name(y), numbers)
        self._fit(columns, target, sample_weight, regresses=True)
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return the number for each row."""
        classes, answers, _ = self._predict(X, wants_probabilities=False)
        if not classes:
            return answers
        # The learner took each number for a label.
        return np.array([it.value() for it in classes], dtype=np.float64)[answers.astype(np.intp)]


def _callers_level() -> int:
    """Return the `stacklevel` at which a warning points to the code that called the estimator."""
    modules = (
        frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(sys._getframe(1))
    )
    return next(at for at, name in enumerate(modules, 1) if name not in (__name__, "contextlib"))


def _as_given(X: ArrayLike) -> ArrayLike:
    """Keep rows that mix text and numbers from becoming all text."""
    if isinstance(X, (list, tuple)) and np.asarray(X).dtype.kind == "U":
        return np.array(X, dtype=object)
    return X


def _weights(given: ArrayLike | None, rows: int) -> NDArray[np.float64] | None:
    if given is None:
        return None
    weights = np.asarray(given, dtype=np.float64)
    if weights.shape not in ((), (rows,)):
        raise ValueError(f"sample_weight has the shape {weights.shape}, and there are {rows} rows")
    if not weights.any():
        raise ValueError("every sample_weight is zero, so there is nothing to learn from")
    return np.ascontiguousarray(np.broadcast_to(weights, rows))
