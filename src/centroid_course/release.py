"""`centroid release`: prove the tests, then make the students' folder and the hand-out zip."""

import shutil
import tempfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from centroid_course.course import Course
from centroid_course.errors import CourseError
from centroid_course.prepare import SILENT, prepare, register
from centroid_course.proof import prove
from centroid_sandbox.launcher import Launcher


def release(course: Course, name: str, launcher: Launcher) -> Path:
    """Returns the zip. Everything is built aside first, so a failure leaves the previous release whole."""
    assignment = prepare(course, name)
    prove(assignment, launcher)
    target = course.folder("release", name)
    with course.locked(), tempfile.TemporaryDirectory(dir=course.root, prefix=".release-") as aside:
        register(course, assignment)
        layout = CourseDirectory(config=course.config, assignment_id=name, release_directory=Path(aside).name)
        try:
            GenerateAssignment(layout, config=course.config.copy(), log=SILENT).start()
        except NbGraderException as error:
            raise CourseError(
                f"{name} was not released. nbgrader allows no cell to be added or removed once work is graded; "
                f"`nbgrader generate_assignment {name} --force` gives the details."
            ) from error
        built = Path(layout.format_path(layout.release_directory, ".", name))
        archive = Path(shutil.make_archive(str(built), "zip", built.parent, name))
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.rename(Path(aside, ".previous"))
        built.rename(target)
        return archive.replace(target.parent / archive.name)
