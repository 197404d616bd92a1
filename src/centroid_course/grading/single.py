"""`centroid check`: grading one file as it is, with no gradebook."""

from pathlib import Path
from typing import Any

from centroid_course.course import Course
from centroid_course.engine.assignment import Assignment
from centroid_course.engine.feedback import Trace
from centroid_course.engine.reading.intake import best_match
from centroid_course.engine.result import Mark, NotebookResult
from centroid_course.engine.submission import grade_or_refuse
from centroid_course.errors import Ungradable
from centroid_course.gradebook.editions import with_editions
from centroid_course.gradebook.proved import as_proved
from centroid_sandbox.launcher import Launcher
from centroid_sandbox.limits import MB

NOT_GRADED: dict[str, Any] = {"assignment": None, "score": None, "points": None, "exercises": []}


class Checker:
    def __init__(self, course: Course, launcher: Launcher) -> None:
        self._course, self._launcher = course, launcher
        self._names = course.assignments()
        self._assignments: dict[str, Assignment] = {}
        self._proved: set[str] = set()

    def check(self, path: Path) -> tuple[Assignment, NotebookResult]:
        """Content decides which assignment it is. Its path only says which to try first."""
        if path.stat().st_size > (upload_mb := self._launcher.limits.upload_mb) * MB:
            raise Ungradable(f"is larger than the limit of {upload_mb} MB")
        data = path.read_bytes()
        for assignment in map(self._assignment, self._likeliest_first(path)):
            if match := best_match(assignment, path.name, data):
                self._launcher.preload(assignment.imports)
                if assignment.name not in self._proved:
                    from centroid_course.authoring.proof import prove_solution

                    prove_solution(assignment, self._launcher)
                files = _files_beside(path, assignment) | {f"{match.source.name}.ipynb": data}
                notebooks = grade_or_refuse(assignment, files, self._launcher).result.notebooks
                return assignment, next(notebook for notebook in notebooks if notebook.name == match.source.name)
        raise Ungradable("is not a notebook of this course")

    def _likeliest_first(self, path: Path) -> list[str]:
        folders = path.resolve().parts

        def likelihood(name: str) -> tuple[bool, int]:
            """The longest name counts: `knn_vs_kmeans (1).ipynb` has `knn` and `kmeans` in it too."""
            notebooks = (notebook.stem for notebook in (self._course.source / name).glob("*.ipynb"))
            return name in folders, max((len(stem) for stem in notebooks if stem in path.stem), default=0)

        return sorted(self._names, key=likelihood, reverse=True)

    def _assignment(self, name: str) -> Assignment:
        if name not in self._assignments:
            if assignment := as_proved(self._course, name):
                self._proved.add(name)
            else:
                from centroid_course.authoring.prepare import prepare  # It needs nbgrader, which takes long to import.

                assignment = prepare(self._course, name)
            self._assignments[name] = with_editions(self._course, assignment)
        return self._assignments[name]


def _files_beside(path: Path, assignment: Assignment) -> dict[str, bytes]:
    """A notebook may need the modules that the student has filled in, and what another notebook leaves behind."""
    files = assignment.blank if len(assignment.notebooks) > 1 else {}
    for name in [*files, *assignment.solved_modules]:
        if (path.parent / name).is_file() and name != path.name:
            files[name] = (path.parent / name).read_bytes()
    return files


def as_record(file: str, assignment: str, marks: list[Mark]) -> dict[str, Any]:
    """A score that is in doubt, that needs a marker or that practice does not judge is null."""
    exercises = [
        {
            "name": mark.name,
            "score": None if mark.score.doubt else mark.score.earned,
            "points": mark.score.points,
            "mistake": next((reason.mistake for reason in mark.feedback.reasons if reason.mistake), None),
            "lines": mark.feedback.lines,
            "feedback": "\n".join([*mark.explanation, *filter(None, [mark.score.doubt])]),
            "run": _as_plain_data(mark.feedback.trace) if mark.feedback.trace else None,
        }
        for mark in marks
    ]
    is_open = any(mark.score.doubt or (mark.score.earned is None and mark.kind != "manual") for mark in marks)
    score = None if is_open else round(sum(mark.score.earned or 0 for mark in marks), 6)
    points = sum(mark.score.points for mark in marks)
    return {"file": file, "assignment": assignment, "score": score, "points": points, "exercises": exercises}


def _as_plain_data(trace: Trace) -> dict[str, Any]:
    return {"call": trace.call, "steps": [{"line": step.line, "values": step.values} for step in trace.steps]}
