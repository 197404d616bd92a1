"""`centroid demo`: a new course with a simulated class in submitted/."""

from collections.abc import Iterable

from centroid_course.course import Course
from centroid_course.files import write_all
from centroid_course.prepare import prepare
from centroid_course.simulate import CLASS, simulate


def hand_in(course: Course, name: str, students: Iterable[str] = CLASS) -> None:
    notebooks = prepare(course, name).notebooks
    for student in students:
        # One endless loop shows that it is contained. More would only make the demo wait.
        loops = student == "simulated-looping" and name == course.assignments()[0]
        files = {f"{book.name}.ipynb": simulate(book, student, CLASS[student], loops) for book in notebooks}
        write_all(course.folder("submitted", name, student), files)
