"""nbgrader's exchange. Its own `collect` takes each student's newest submission, and this takes every one."""

import datetime
import time
from pathlib import Path

from centroid_course.engine.assignment import Assignment
from centroid_course.errors import Ungradable
from centroid_course.files import read_folder
from centroid_course.gradebook.facts import Attempt
from centroid_course.gradebook.store import Gradebook
from centroid_course.ingest.attempts import by_student, described, keep

COPYING_SECONDS = 60  # `submit` writes timestamp.txt last. A folder that is younger and lacks it is still being filled.
Submission = tuple[datetime.datetime, str, Path]  # when, who, and the folder


def take_in(gradebook: Gradebook, assignment: Assignment, submissions: list[Submission]) -> list[Attempt]:
    """Returns the new attempts. A folder is read only once, as its student can still write to it afterwards."""
    course, earlier, new = gradebook.course, by_student(gradebook.facts, assignment.name), []
    for handed_in, student, folder in sorted(submissions):
        known = earlier.get(student, [])
        is_taken = any(attempt.download == folder.name and not attempt.incomplete for attempt in known)
        if is_taken or folder.is_symlink() or not folder.is_dir():
            continue
        if not (folder / "timestamp.txt").exists() and time.time() - folder.stat().st_mtime < COPYING_SECONDS:
            continue
        try:
            files, problem = read_folder(folder, course.limits), ""
        except Ungradable as error:
            files, problem = {}, str(error)
        attempt = Attempt(
            assignment.name, student, "exchange", download=folder.name, handed_in=handed_in, incomplete=problem
        )
        attempt = described(attempt, files, course)
        if not any((other.digest, other.handed_in) == (attempt.digest, handed_in) for other in known):
            new.append(keep(gradebook, assignment, attempt, files))
    return new
