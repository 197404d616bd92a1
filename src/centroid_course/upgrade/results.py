"""What both older formats need: their stored results, and the hand marks that they kept in nbgrader's rows."""

from collections.abc import Iterator
from typing import Any

import msgspec
import sqlalchemy as sql

from centroid_course.engine.result import Result
from centroid_course.files import short_digest
from centroid_course.gradebook.facts import Comment, HandMark
from centroid_course.gradebook.store import Gradebook
from centroid_course.ingest import formgrader


def read_table(gradebook: Gradebook, name: str) -> list[Any]:
    return list(gradebook.db.execute(sql.Table(name, sql.MetaData(), autoload_with=gradebook.db).select()))


def converted(stored: dict[str, Any]) -> Result:
    """Until it is graded again, an answer is known by its text alone."""
    result = msgspec.convert(stored, Result)
    for mark in result.marks:
        mark.work_digest = short_digest(mark.work.split() if mark.attempted else [])
        mark.question = mark.question.rpartition("/")[2]
    return result


def take_over_rows(
    gradebook: Gradebook, name: str, shown: dict[str, str]
) -> Iterator[tuple[str, HandMark | Comment, bool]]:
    """Record the dates in nbgrader's rows. `shown` has the attempt that each student's rows show.

    Yields each hand mark and comment as if it were given on that attempt: with the student, and whether the mark's row
    asks for a marker.
    """
    for student, attempt in shown.items():
        formgrader.Shown(attempt).save(gradebook, name, student)
    for student, edit in formgrader.edits(gradebook, name):
        marks = formgrader.shown_to(gradebook, name, student).marks
        yield student, edit, isinstance(edit, HandMark) and marks[edit.question][2]
