"""Before anyone is graded: the solution must earn every automatic point, and the blank notebook none."""

import functools
import json
from collections.abc import Mapping

from centroid_course.engine.blueprint import Assignment, Blueprint
from centroid_course.engine.grade import grade
from centroid_course.engine.result import Mark
from centroid_course.errors import BrokenTest, CourseError, Ungradable
from centroid_sandbox.launcher import Launcher


def fill_in(blueprint: Blueprint, answers: Mapping[str, str]) -> bytes:
    """The released notebook, with these texts in the answer cells that have these grade_ids."""
    cells = [{**slot.released, "source": answers.get(slot.grade_id, slot.text)} for slot in blueprint.slots]
    return json.dumps({"cells": cells, **blueprint.header}, indent=1).encode()


def solutions(blueprint: Blueprint) -> dict[str, str]:
    def without_markers(text: str) -> str:
        return "\n".join(
            line for line in text.split("\n") if not line.strip().endswith(("BEGIN SOLUTION", "END SOLUTION"))
        )

    return {slot.grade_id: without_markers(slot.solution) for slot in blueprint.answer_names}


@functools.lru_cache(maxsize=16)
def prove_solution(assignment: Assignment, launcher: Launcher) -> None:
    for mark in _automatic_marks(assignment, launcher, solved=True):
        if mark.score != mark.points:
            reasons = " ".join(f"{reason.evidence} {reason.advice}" for reason in mark.reasons[:2])
            raise CourseError(
                f"{assignment.name}: the solution earns {mark.score:g} of {mark.points:g} points in "
                f"{mark.grade_id}, so its tests cannot be trusted. {' '.join(reasons.split())[:300]}".strip()
            )


def prove(assignment: Assignment, launcher: Launcher) -> None:
    """Both halves of the proof. Grading needs only the solution's."""
    prove_solution(assignment, launcher)
    for mark in _automatic_marks(assignment, launcher, solved=False):
        if mark.score:
            raise CourseError(
                f"{assignment.name}: the blank notebook earns {mark.score:g} of {mark.points:g} points in "
                f"{mark.grade_id}. Its tests must fail until the work is done."
            )


def _automatic_marks(assignment: Assignment, launcher: Launcher, solved: bool) -> list[Mark]:
    files = {f"{book.name}.ipynb": fill_in(book, solutions(book) if solved else {}) for book in assignment.notebooks}
    try:
        return [mark for mark in grade(assignment, files, launcher).result.marks if mark.kind != "manual"]
    except (BrokenTest, Ungradable) as error:
        raise CourseError(f"{assignment.name}: {error}") from error
