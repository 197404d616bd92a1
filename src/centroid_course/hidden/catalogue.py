"""Known wrong answers to one exercise, and right answers in other styles."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

Implementation = TypeVar("Implementation", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mistake:
    function: Callable[..., Any]
    lesson: str

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", " ")


class Catalogue:
    """`centroid audit` hands each entry in as an answer, so it may use `np`, its own imports and helper functions."""

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []
        self.styles: list[Callable[..., Any]] = []

    def mistake(self, lesson: str) -> Callable[[Implementation], Implementation]:
        def add(function: Implementation) -> Implementation:
            self.mistakes.append(Mistake(function, lesson))
            return function

        return add

    def right(self, function: Implementation) -> Implementation:
        self.styles.append(function)
        return function
