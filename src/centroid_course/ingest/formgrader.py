"""Edits in nbgrader's own rows, by the formgrader or `nbgrader db`: whatever differs from what we last put there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from centroid_course.gradebook.facts import Comment, HandMark
from centroid_course.gradebook.store import Gradebook
from centroid_course.gradebook.tables import ASSIGNMENTS, CELLS, COMMENTS, GRADES, NOTEBOOKS, STUDENTS, SUBMISSIONS
from centroid_course.ingest.attempts import by_student
from centroid_course.ingest.decisions import set_extension

NOT_MARKED = [None, None, False]  # a score, extra credit, and whether the row asks for a marker


@dataclass
class Shown:
    """What we last put into one student's rows, or saw there. Its keys are NOTEBOOK/CELL."""

    attempt: str = ""
    among: list[str] = field(default_factory=list)  # all of their attempts
    extension: float | None = None  # seconds
    extension_fact: Any = None  # what was on record for it
    marks: dict[str, list[Any]] = field(default_factory=dict)  # those that are not NOT_MARKED
    comments: dict[str, str] = field(default_factory=dict)
    work: dict[str, str] = field(default_factory=dict)  # the digest of each answer
    flagged: list[str] = field(default_factory=list)  # the notebooks that we flagged for review
    total: float | None = None
    penalty: float = 0
    digest: str = ""  # of all that was written, so that rows which are up to date need no second look

    def edited_grades(self, grades: dict[str, Any]) -> dict[str, Any]:
        """Those with another score or extra credit, or on which the marker has pressed Resolve."""
        edited = {}
        for question, row in grades.items():
            score, extra, needed_a_marker = self.marks.get(question, NOT_MARKED)
            is_resolved = needed_a_marker and not row.needs_manual_grade
            if (row.manual_score, row.extra_credit) != (score, extra) or is_resolved:
                edited[question] = row
        return edited

    def edited_comments(self, comments: dict[str, Any]) -> dict[str, str]:
        texts = {cell: row.manual_comment or "" for cell, row in comments.items()}
        return {cell: text for cell, text in texts.items() if text != self.comments.get(cell, "")}

    def differs_from(self, submission: Any, grades: dict[str, Any], comments: dict[str, Any]) -> bool:
        is_extended = submission is not None and _extension(submission) != self.extension
        return is_extended or bool(self.edited_grades(grades) or self.edited_comments(comments))

    def save(self, gradebook: Gradebook, name: str, student: str) -> None:
        gradebook.set_shown(name, student, dict(vars(self)))


def shown_to(gradebook: Gradebook, name: str, student: str) -> Shown:
    return Shown(**gradebook.shown(name).get(student) or {})


def described_in(row: Any) -> list[str]:
    return [row.first_name or "", row.last_name or "", row.email or "", row.lms_user_id or ""]


def take_in_students(gradebook: Gradebook) -> None:
    facts, shown = gradebook.facts, gradebook.shown("").get("") or {}
    rows = {row.id: described_in(row) for row in gradebook.db.execute(STUDENTS.select())}
    for student, description in rows.items():
        is_known = facts.get("student", about=student) is not None
        if not is_known or (any(description) and description != shown.get(student)):
            facts.note("student", "", student, description)
        if student not in shown and facts.get("dropped", about=student) == "nbgrader":
            facts.note("dropped", "", student, None)
    for student in shown.keys() - rows.keys():  # by `nbgrader db student remove`
        facts.note("dropped", "", student, "nbgrader")
    gradebook.set_shown("", "", rows or None)


def take_in(gradebook: Gradebook, name: str) -> None:
    for _, edit in edits(gradebook, name):
        gradebook.facts.record(edit)


def edits(gradebook: Gradebook, name: str) -> Iterator[tuple[str, HandMark | Comment]]:
    """Records the dates that have changed, and yields each new mark and comment with the student whose row it is in.

    The rows of a restored gradebook.db are behind the facts. An edit in them may be one that has been replaced since.
    """
    facts, db = gradebook.facts, gradebook.db
    if (entry := db.execute(ASSIGNMENTS.select().filter_by(name=name)).first()) is None:
        for student in gradebook.shown(name):
            gradebook.set_shown(name, student, None)
        return
    if gradebook.shown(name).get("") == facts.get("due", name):
        facts.note("due", name, "", entry.duedate)
    gradebook.set_shown(name, "", entry.duedate and entry.duedate.isoformat())

    grades, comments = _cell_rows(db, GRADES, entry.id), _cell_rows(db, COMMENTS, entry.id)
    submissions = {row.student_id: row for row in db.execute(SUBMISSIONS.select().filter_by(assignment_id=entry.id))}
    attempts, history = by_student(facts, name), dict[str, list[HandMark | Comment]]()
    for fact in facts.marks[name]:
        history.setdefault(fact.student, []).append(fact)
    for student in gradebook.shown(name).keys() - submissions.keys() - {""}:
        gradebook.set_shown(name, student, None)
    for student, submission in submissions.items():
        shown = shown_to(gradebook, name, student)
        its_grades, its_comments = grades.get(student, {}), comments.get(student, {})
        # Rows that we did not write were made by stock nbgrader, for the work that is in submitted/.
        attempt = shown.attempt or gradebook.in_submitted.get(name, {}).get(student, "")
        if not attempt and student not in attempts:
            facts.note("entered", name, student, _total(its_grades))
        if not shown.differs_from(submission, its_grades, its_comments):
            continue
        if _extension(submission) != shown.extension and shown.extension_fact == facts.get("extension", name, student):
            set_extension(facts, name, student, submission.extension)
            shown.extension_fact = facts.get("extension", name, student)
        whose, earlier = (name, student, attempt), history.get(student, [])
        found = [*_comments(whose, shown, its_comments, earlier), *_marks(whose, shown, its_grades, earlier)]
        if shown.total is not None:  # A mark that they typed themselves is no change of score to tell them of.
            shown.total = round((_total(its_grades) or 0) - shown.penalty, 6)
        shown.extension, shown.digest = _extension(submission), ""
        shown.save(gradebook, name, student)
        yield from ((student, edit) for edit in found)


def _comments(
    whose: tuple[str, str, str], shown: Shown, rows: dict[str, Any], earlier: list[HandMark | Comment]
) -> Iterator[HandMark | Comment]:
    for cell, text in shown.edited_comments(rows).items():
        written = [fact.text for fact in earlier if isinstance(fact, Comment) and fact.cell == cell]
        is_behind = written and written[-1] != shown.comments.get(cell, "")
        if not (is_behind and text in written):
            yield Comment(*whose, cell, text)
        shown.comments = shown.comments | {cell: text}


def _marks(
    whose: tuple[str, str, str], shown: Shown, rows: dict[str, Any], earlier: list[HandMark | Comment]
) -> Iterator[HandMark | Comment]:
    for question, row in shown.edited_grades(rows).items():
        given = [fact for fact in earlier if isinstance(fact, HandMark) and fact.question == question]
        on_this_attempt = [[fact.score, fact.extra] for fact in given if fact.attempt == whose[2]]
        was_shown, typed = shown.marks.get(question, NOT_MARKED)[:2], [row.manual_score, row.extra_credit]
        is_behind = bool(on_this_attempt) and was_shown not in (on_this_attempt[-1], [given[-1].score, given[-1].extra])
        if not (is_behind and typed in on_this_attempt):
            yield HandMark(
                *whose, question, row.max_score, typed[0], typed[1], tuple(shown.among), is_disputed=is_behind
            )
        shown.marks = shown.marks | {question: [*typed, row.needs_manual_grade]}


def _extension(submission: Any) -> float | None:
    return submission.extension.total_seconds() if submission.extension else None


def _cell_rows(db: sql.Connection, table: sql.Table, assignment_id: str) -> dict[str, dict[str, Any]]:
    """By student, and by NOTEBOOK/CELL."""
    notebook, tests, tasks = api.Notebook.__table__, api.GradeCell.__table__, api.TaskCell.__table__
    joined = table.join(CELLS).join(NOTEBOOKS, table.c.notebook_id == NOTEBOOKS.c.id).join(SUBMISSIONS)
    joined = joined.join(notebook, notebook.c.id == NOTEBOOKS.c.notebook_id)
    joined = joined.outerjoin(tests, tests.c.id == CELLS.c.id).outerjoin(tasks, tasks.c.id == CELLS.c.id)
    points = sql.func.coalesce(tests.c.max_score, tasks.c.max_score, 0.0).label("max_score")
    query = sql.select(table, SUBMISSIONS.c.student_id, (notebook.c.name + "/" + CELLS.c.name).label("cell"), points)
    found: dict[str, dict[str, Any]] = {}
    for row in db.execute(query.select_from(joined).where(SUBMISSIONS.c.assignment_id == assignment_id)):
        found.setdefault(row.student_id, {})[row.cell] = row
    return found


def _total(grades: dict[str, Any]) -> float | None:
    scores = [
        (row.auto_score if row.manual_score is None else row.manual_score, row.extra_credit) for row in grades.values()
    ]
    earned = [score + (extra or 0) for score, extra in scores if score is not None]
    return round(sum(earned), 6) if earned else None
