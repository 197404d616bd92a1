"""The one writer of the gradebook. A result and its scores go in as one transaction, or not at all.

Besides nbgrader's tables there is one of ours, which keeps each result with what it was computed from.
"""

import datetime
import json
import zlib
from dataclasses import dataclass, field
from typing import Any, Self

import sqlalchemy as sql
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties

from centroid_course.course import Course
from centroid_course.engine.grade import Graded
from centroid_course.engine.result import Result
from centroid_course.errors import CourseError
from centroid_course.prepare import SILENT
from centroid_course.submission import Submission

FORMAT = 1
RESULTS = sql.Table(
    "centroid_result",
    sql.MetaData(),
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("format", sql.Integer, nullable=False),
    sql.Column("files_digest", sql.String(64)),
    sql.Column("tests_digest", sql.String(64)),
    sql.Column("timestamp", sql.DateTime),
    sql.Column("problem", sql.Text),  # why the newest attempt has no result; an earlier result may stand
    sql.Column("result", sql.LargeBinary(2**24)),
    sql.Column("notebooks", sql.LargeBinary(2**28)),
)
STUDENTS, SUBMISSIONS = api.Student.__table__, api.SubmittedAssignment.__table__
PAPERS, GRADES, COMMENTS = api.SubmittedNotebook.__table__, api.Grade.__table__, api.Comment.__table__


@dataclass
class Marked:
    """One notebook as it stands in the gradebook, hand marks included."""

    scores: dict[str, float] = field(default_factory=dict)
    by_hand: set[str] = field(default_factory=set)
    waiting: set[str] = field(default_factory=set)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0

    @property
    def total(self) -> float:
        return round(max(0, sum(self.scores.values()) - self.penalty), 6)


class Store:
    """One assignment's part of the gradebook."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._gradebook, self.assignment = course.gradebook(), assignment
        RESULTS.create(self._gradebook.engine, checkfirst=True)
        try:
            entry = self._gradebook.find_assignment(assignment)
        except api.MissingEntry:
            self._gradebook.close()
            raise CourseError(f"Nothing of {assignment} is graded yet. Run `centroid grade {assignment}`.") from None
        self._id, self._due = entry.id, entry.duedate
        self._notebooks = {book.id: book.name for book in entry.notebooks}
        self._graded = {book.id: [cell.id for cell in book.grade_cells + book.task_cells] for book in entry.notebooks}
        self._commented = {b.id: [cell.id for cell in b.solution_cells + b.task_cells] for b in entry.notebooks}
        self._names = {c.id: c.name for b in entry.notebooks for c in b.grade_cells + b.task_cells + b.solution_cells}
        self.points = float(entry.max_score)
        self._gradebook.db.remove()
        self._db = self._gradebook.engine.connect()
        self._late = AssignLatePenalties(config=course.config, log=SILENT)
        self._late.init_plugin()
        self._late.plugin_inst.log = SILENT

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()
        self._gradebook.close()

    def digests(self) -> dict[str, tuple[str, str]]:
        """For each student with a result: the digests of the files, and of the tests, that it came from."""
        entered = sql.select(SUBMISSIONS.c.student_id).where(SUBMISSIONS.c.assignment_id == self._id)
        rows = self._results(RESULTS.c.files_digest, RESULTS.c.tests_digest, where=RESULTS.c.student.in_(entered))
        return {row.student: (row.files_digest, row.tests_digest) for row in rows if row.files_digest}

    def problems(self) -> dict[str, str]:
        return {row.student: row.problem for row in self._results(RESULTS.c.problem) if row.problem}

    def result(self, student: str) -> Result | None:
        text = self._unzip(student, RESULTS.c.result)
        return Result.from_json(text) if text else None

    def notebooks(self, student: str) -> dict[str, str]:
        return dict(json.loads(self._unzip(student, RESULTS.c.notebooks) or "{}"))

    def save(self, student: str, submission: Submission, tests_digest: str, graded: Graded) -> bool:
        """Returns whether hand marks or comments were made on other files than these."""
        with self._db.begin():
            previous = self._db.scalar(sql.select(RESULTS.c.files_digest).where(self._mine(student)))
            resubmitted, stale = previous not in (None, submission.digest), False
            papers = self._papers(student) or self._enter(student)
            sheets = {sheet.name: sheet for sheet in graded.result.sheets}
            for paper in papers:
                sheet = sheets[self._notebooks[paper.notebook_id]]
                scores = {mark.grade_id: mark.score for mark in sheet.marks}
                grades, comments = self._rows(GRADES, paper.id), self._rows(COMMENTS, paper.id)
                updates = []
                for row in grades:
                    score, by_hand = scores[self._names[row.cell_id]], row.manual_score is not None
                    waits = (resubmitted or row.needs_manual_grade) if by_hand else score is None
                    updates.append({"row": row.id, "auto_score": score, "needs_manual_grade": waits})
                self._update(GRADES, updates)
                blank = {row.id: self._names[row.cell_id] in sheet.unanswered for row in comments}
                self._update(
                    COMMENTS,
                    [{"row": i, "auto_comment": "No response." if b else None} for i, b in blank.items()],
                )
                touched = any(row.manual_score is not None for row in grades) or any(c.manual_comment for c in comments)
                if resubmitted and touched:
                    self._update(PAPERS, [{"row": paper.id, "flagged": True}])
                    stale = True
            self._put(
                student,
                files_digest=submission.digest,
                tests_digest=tests_digest,
                result=zlib.compress(graded.result.to_json().encode(), 1),
                notebooks=zlib.compress(json.dumps(graded.notebooks).encode(), 1),
            )
            self._stamp(student, submission.timestamp)
        return stale

    def confirm(self, student: str, timestamp: datetime.datetime | None) -> None:
        """The result stands. The timestamp, the due date or a hand mark, and so the penalty, may have changed."""
        with self._db.begin():
            self._stamp(student, timestamp)

    def refuse(self, student: str, problem: str) -> bool:
        """Record why there is no new result. Returns whether an earlier one stands."""
        with self._db.begin():
            earlier = self._db.execute(
                sql.select(RESULTS.c.files_digest, RESULTS.c.timestamp).where(self._mine(student))
            ).first()
            papers = [paper.id for paper in self._papers(student)]
            grades = [row for paper in papers for row in self._rows(GRADES, paper)]
            stands = any(row.auto_score is not None or row.manual_score is not None for row in grades)
            if earlier and earlier.files_digest and papers:
                self._stamp(student, earlier.timestamp)  # `nbgrader autograde` has already stored the new one.
                stands = True
            elif not stands:  # It has also entered an empty submission, which would read as a zero.
                for table in (GRADES, COMMENTS):
                    self._db.execute(table.delete().where(table.c.notebook_id.in_(papers)))
                self._db.execute(PAPERS.delete().where(PAPERS.c.id.in_(papers)))
                self._db.execute(SUBMISSIONS.delete().where(self._submission(student)))
            self._add_student(student)
            self._put(student, problem=problem)
        return stands

    def marked(self, student: str) -> dict[str, Marked]:
        """By notebook name. Empty if the student has no graded work."""
        found = {}
        with self._db.begin():
            for paper in self._papers(student):
                marked = found[self._notebooks[paper.notebook_id]] = Marked(penalty=paper.late_submission_penalty or 0)
                for row in self._rows(GRADES, paper.id):
                    name = self._names[row.cell_id]
                    marked.scores[name] = _score(row)
                    if row.manual_score is not None or row.extra_credit:
                        marked.by_hand.add(name)
                    if row.manual_score is None and row.auto_score is None:
                        marked.waiting.add(name)
                comments = self._rows(COMMENTS, paper.id)
                marked.comments = {
                    self._names[row.cell_id]: row.manual_comment for row in comments if row.manual_comment
                }
        return found

    def _results(self, *columns: sql.Column[Any], where: Any = True) -> list[Any]:
        query = sql.select(RESULTS.c.student, RESULTS.c.format, *columns)
        with self._db.begin():
            rows = list(self._db.execute(query.where(RESULTS.c.assignment == self.assignment, where)))
        if any(row.format > FORMAT for row in rows):
            raise CourseError("This gradebook was written by a newer centroid-course. Upgrade to open it.")
        return rows

    def _unzip(self, student: str, column: sql.Column[Any]) -> str:
        rows = self._results(column, where=RESULTS.c.student == student)
        return zlib.decompress(rows[0][-1]).decode() if rows and rows[0][-1] else ""

    def _mine(self, student: str) -> Any:
        return (RESULTS.c.assignment == self.assignment) & (RESULTS.c.student == student)

    def _submission(self, student: str) -> Any:
        return (SUBMISSIONS.c.assignment_id == self._id) & (SUBMISSIONS.c.student_id == student)

    def _put(self, student: str, **values: Any) -> None:
        if not self._db.execute(RESULTS.update().where(self._mine(student)), values).rowcount:
            self._db.execute(
                RESULTS.insert(),
                {"assignment": self.assignment, "student": student, "format": FORMAT, **values},
            )

    def _papers(self, student: str) -> list[Any]:
        query = sql.select(PAPERS, SUBMISSIONS.c.timestamp, SUBMISSIONS.c.extension).join(SUBMISSIONS)
        return list(self._db.execute(query.where(self._submission(student))))

    def _rows(self, table: sql.Table, paper: str) -> list[Any]:
        # Naming the cells lets the database use nbgrader's only index, on (cell_id, notebook_id).
        query = table.select().where(table.c.cell_id.in_(self._names), table.c.notebook_id == paper)
        return list(self._db.execute(query))

    def _update(self, table: sql.Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(table.update().where(table.c.id == sql.bindparam("row")), rows)

    def _add_student(self, student: str) -> None:
        if not self._db.scalar(sql.select(STUDENTS.c.id).where(STUDENTS.c.id == student)):
            self._db.execute(STUDENTS.insert(), {"id": student})

    def _enter(self, student: str) -> list[Any]:
        """The rows that Gradebook.add_submission makes, without its commits."""
        self._add_student(student)
        submission = api.new_uuid()
        self._db.execute(SUBMISSIONS.insert(), {"id": submission, "assignment_id": self._id, "student_id": student})
        for notebook in self._notebooks:
            paper = api.new_uuid()
            self._db.execute(PAPERS.insert(), {"id": paper, "assignment_id": submission, "notebook_id": notebook})
            for table, cells in ((GRADES, self._graded[notebook]), (COMMENTS, self._commented[notebook])):
                if cells:
                    self._db.execute(table.insert(), [{"notebook_id": paper, "cell_id": cell} for cell in cells])
        return self._papers(student)

    def _stamp(self, student: str, timestamp: datetime.datetime | None) -> None:
        self._put(student, timestamp=timestamp, problem=None)
        for paper in self._papers(student):
            if paper.timestamp != timestamp:
                self._update(SUBMISSIONS, [{"row": paper.assignment_id, "timestamp": timestamp}])
            penalty = None
            if timestamp and self._due:
                late = (timestamp - self._due - (paper.extension or datetime.timedelta())).total_seconds()
                score = sum(map(_score, self._rows(GRADES, paper.id)))
                if late > 0 and (asked := self._late.plugin_inst.late_submission_penalty(student, score, late)):
                    penalty = min(max(asked, 0), score)
            if penalty != paper.late_submission_penalty:
                self._update(PAPERS, [{"row": paper.id, "late_submission_penalty": penalty}])


def _score(row: Any) -> float:
    base = row.auto_score if row.manual_score is None else row.manual_score
    return 0.0 if base is None else float(base + (row.extra_credit or 0))
