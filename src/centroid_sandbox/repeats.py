"""Most edits leave a function's costly calls as they were, so while edits are sifted each such call is made once.

An edit that comes through is then tested with none of this, so a wrong recollection can only cost a hint.
"""

import contextlib
import copy
import functools
import pickle  # Its bytes never leave this process.
import sys
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

LARGEST, MOST = 20_000, 2000  # bytes of a call or a result, and calls


def with_remembering_helpers(namespace: dict[str, Any]) -> dict[str, Any]:
    """A copy, in which the notebook's own functions remember their results."""
    functions = {name: value for name, value in namespace.items() if type(value) is FunctionType}
    return namespace | {name: _remembering(own) for name, own in functions.items() if own.__globals__ is namespace}


@contextlib.contextmanager
def remembering_fits() -> Iterator[None]:
    """On a few rows, one k-means of scikit-learn takes as long as several whole tries without it."""
    kmeans = getattr(sys.modules.get("sklearn.cluster"), "KMeans", None)
    if kmeans is None:
        yield
        return
    real_fit, fitted = kmeans.fit, _fitted_by(kmeans.fit)

    def fit(model: Any, *args: Any, **kwargs: Any) -> Any:
        vars(model).update(fitted(model, *args, **kwargs))
        return model

    kmeans.fit = fit
    try:
        yield
    finally:
        kmeans.fit = real_fit


@functools.cache
def _fitted_by(fit: Callable[..., Any]) -> Callable[..., Any]:
    """The attributes that `fit` would give a model."""
    return _remembering(lambda model, *args, **kwargs: vars(fit(copy.copy(model), *args, **kwargs)))


@functools.cache
def _remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    results: dict[bytes, bytes] = {}

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        asked = _frozen((args, kwargs))
        if asked in results:
            return pickle.loads(results[asked])
        value = function(*args, **kwargs)
        left_its_arguments = asked and asked == _frozen((args, kwargs))
        if left_its_arguments and len(results) < MOST and (result := _frozen(value)):
            results[asked] = result
        return value

    return call


def _frozen(value: Any) -> bytes:
    """Empty for what is too large, or has no such form."""
    try:
        data = pickle.dumps(value)
    except Exception:
        return b""
    return data if len(data) <= LARGEST else b""
