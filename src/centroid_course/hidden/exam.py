"""The record of one exercise being tested: every call made, and every reason to take marks off."""

import builtins
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from centroid_course.hidden import cases
from centroid_course.hidden.cases import Family
from centroid_course.hidden.subject import Subject
from centroid_kit.compare import show, show_call
from centroid_sandbox.replies import Calls, Error, Outcome

RAISED_BY_STUDENT = "raised by the student's function"
LEFT_OVER = "That `raise` line only holds the place of an answer. Delete it once the function is written."


@dataclass(frozen=True)
class Finding:
    """Evidence for the student. Of several findings of one kind, the one with the smallest input is shown."""

    kind: str
    evidence: str
    advice: str = ""
    mistake: str = ""
    size: int = 0
    error: Error | None = None
    reveal: str = ""
    told: bool = False  # The advice is an assert's own message, which counts for more than a small input.


def no_value(name: str) -> Finding:
    return Finding("blank", f"{name} has no value.", "Give your answer exactly this name: the tests look for it.")


@dataclass
class Exam:
    subject: Subject
    seed: int
    findings: list[Finding] = field(default_factory=list)
    functions: dict[str, "StudentFunction"] = field(default_factory=dict)
    last_call: Finding | None = None


# Lets `assert agrees(...)` be a plain assert and still leave its evidence behind.
current: ContextVar[Exam] = ContextVar("exam")


class Interrupted(BaseException):
    """The student's function gave no result at all. A test's own `except Exception` must not hide that."""


class StudentFunction:
    """What a test receives in place of the student's function."""

    def __init__(self, name: str, exam: Exam) -> None:
        self.name, self.exam = name, exam
        self.tried: dict[Family, list[Outcome]] = {}
        self.tolerances: dict[Family, float] = {}
        self.compared: dict[tuple[object, ...], list[Finding]] = {}
        self.changes: list[Finding] = []

    def on(self, family: Family) -> list[Outcome]:
        """Send a whole family in one batch."""
        if family not in self.tried:
            drawn = cases.draw(family, self.exam.seed)
            self.tried[family] = self.exam.subject.call(self.name, cases.calls(family, self.exam.seed))
            for case, outcome in zip(drawn, self.tried[family], strict=False):
                self._note_changes(case, outcome)
        return self.tried[family]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        [outcome] = self.exam.subject.call(self.name, Calls((args, kwargs)))
        given = (*args, *kwargs.values())
        self._note_changes(given, outcome)
        self.exam.last_call = self.mishap(given, outcome) or Finding(
            "result", f"{show_call(self.name, given)} returned {show(outcome.value)}.", size=cases.size(given)
        )
        if outcome.accident:
            raise Interrupted
        if outcome.error:  # The same built-in type, so that pytest.raises works.
            kind = getattr(builtins, outcome.error.kind, None)
            known = isinstance(kind, type) and issubclass(kind, Exception) and "Unicode" not in kind.__name__
            error = kind(outcome.error.text) if kind and known and "Group" not in kind.__name__ else RuntimeError()
            error.add_note(RAISED_BY_STUDENT)
            raise error
        return outcome.value

    def mishap(self, args: tuple[Any, ...], outcome: Outcome) -> Finding | None:
        if not (outcome.accident or outcome.error):
            return None
        call, size = show_call(self.name, args), cases.size(args)
        if not outcome.error:
            return Finding("accident", f"{call} {outcome.accident}.", size=size)
        kind, advice = ("blank", LEFT_OVER) if outcome.error.kind == "NotImplementedError" else ("error", "")
        return Finding(kind, f"{call} raised {outcome.error}", advice, size=size, error=outcome.error)

    def _note_changes(self, args: tuple[Any, ...], outcome: Outcome) -> None:
        if outcome.changed:
            evidence = f"{show_call(self.name, args)} changed its argument number {outcome.changed[0] + 1}."
            self.changes.append(Finding("changed", evidence, size=cases.size(args)))
