"""The second door: `nbgrader autograde`, `generate_feedback`, `export` and the formgrader's buttons.

The first two are exporters, not preprocessors, because an exporter gets the file before nbformat can reject it.
"""

import weakref
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from centroid_course.batch import Batch, local_workers
from centroid_course.course import Course
from centroid_course.engine.blueprint import Assignment
from centroid_course.errors import CourseError
from centroid_course.feedback import feedback_pages
from centroid_course.files import write_whole
from centroid_course.lms.export import table_row, to_csv
from centroid_course.prepare import prepare
from centroid_course.standings import standings
from centroid_course.store import Store


def _course_of(command: Any) -> Course:
    """The course as a running nbgrader command sees it, with its command-line settings."""
    course = Course(Path(command.coursedir.root), command.config)
    course.layout = command.coursedir
    return course


class _Door(Exporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)  # type: ignore[no-untyped-call]
        self.course = _course_of(parent)

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, dict[str, Any]]:
        names = resources["nbgrader"]
        text = self.convert(names["assignment"], names["student"], names["notebook"])
        return text, {**resources, "output_extension": self.file_extension}

    def convert(self, assignment: str, student: str, notebook: str) -> str:
        raise NotImplementedError


class Autograder(_Door):
    """nbgrader asks twice for each notebook. The whole submission is graded at the first request."""

    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent, **kwargs)
        self.file_extension = ".ipynb"
        self._last_folder = Path(max(parent.assignments))
        self._assignments: dict[str, Assignment] = {}
        self._latest: tuple[str, str] | None = None
        try:
            self._launcher = self.course.launcher(confine=True)
        except CourseError as problem:  # Stop now, before nbgrader clears any earlier result away.
            self.log.error("%s", problem)
            raise NbGraderException(str(problem)) from None
        weakref.finalize(self, self._launcher.close)

    def convert(self, assignment: str, student: str, notebook: str) -> str:
        if self._latest != (assignment, student):
            self._latest = assignment, student
            self._grade(assignment, student)
        return (self.course.folder("autograded", assignment, student) / f"{notebook}.ipynb").read_text("utf-8")

    def _grade(self, name: str, student: str) -> None:
        assignment = self._assignments[name] = self._assignments.get(name) or prepare(self.course, name)
        folder = self.course.folder("submitted", name, student)
        # nbgrader has just zeroed each notebook that it missed by name. BaseConverter.force is its --force.
        zeroed = not all((folder / f"{book.name}.ipynb").exists() for book in assignment.notebooks)
        force = zeroed or self.config.BaseConverter.get("force", False)
        try:
            with local_workers(self._launcher, 1) as submit:
                summary = Batch(self.course, assignment, self._launcher, submit, 1, force, feedback=False).run(
                    [student]
                )
        finally:
            if folder == self._last_folder:  # The formgrader's process lives on, and the warm server should not.
                self._launcher.close()
        for _, note in summary.attention:
            self.log.warning("%s: %s", student, note)
        if summary.refused:
            with Store(self.course, name) as store:
                if store.result(student) is None:
                    raise CourseError(summary.attention[0][1])


class FeedbackWriter(_Door):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent, **kwargs)
        self.file_extension = ".html"

    def convert(self, assignment: str, student: str, notebook: str) -> str:
        with Store(self.course, assignment) as store:
            if (result := store.result(student)) is None:
                raise CourseError(f"{student} has no result from this grader. Run `nbgrader autograde {assignment}`.")
            return feedback_pages(student, store.names[student], result, store.marked(student))[
                f"{notebook}.html"
            ].decode()


class Export(ExportPlugin):  # type: ignore[misc]
    """nbgrader's table, quoted, and with no zero where there is no score. It counts half-marked work, as stock does."""

    def export(self, gradebook: Any) -> None:
        course = _course_of(self.parent)
        rows, students = [], set(map(str, self.student))
        for name in [assignment.name for assignment in gradebook.assignments]:
            if not self.assignment or name in map(str, self.assignment):
                with Store(course, name) as store:
                    wanted = [s for s in standings(course, store) if not students or s.student in students]
                    rows += [table_row(store, standing, standing.so_far) for standing in wanted]
        write_whole(Path(self.to or "grades.csv"), to_csv(rows))
