"""One package for each assignment: `reference` answers, `cases` to try, and `known` wrong and right answers."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
