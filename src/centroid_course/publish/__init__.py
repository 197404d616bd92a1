"""Step three: standings are written to nbgrader's rows, submitted/, autograded/ and feedback/.

All of these follow from the facts, so this also mends whatever a killed run left undone.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from centroid_course.derive.holds import Cause
from centroid_course.derive.standings import Standings
from centroid_course.engine.assignment import Assignment
from centroid_course.gradebook.editions import edition_files
from centroid_course.gradebook.facts import Attempt
from centroid_course.gradebook.store import Gradebook
from centroid_course.ingest.formgrader import shown_to
from centroid_course.publish import folders, formgrader
from centroid_course.publish.rows import Rows

Attention = list[tuple[str, str]]  # who, and what to do
STUDENTS_PER_COMMIT = 50  # The formgrader cannot save a mark while a transaction is open.


@dataclass
class Published:
    standings: Standings
    students: list[str]
    changed: dict[str, tuple[float, float]] = field(default_factory=dict)  # each score before and after
    unwritten: Attention = field(default_factory=list)

    def attention(self, *routine: Cause) -> Attention:
        """`routine` names the holds that are no news after this command."""
        found = list(self.unwritten)
        for student in self.students:
            if not self.standings.is_excused(student):
                standing = self.standings.of(student)
                holds = (hold for hold in standing.holds if hold.cause not in routine)
                found += [(student, f"held: {hold.in_full(standing.assignment)}") for hold in holds]
                found += [(student, remark.text) for remark in standing.remarks]
        return found

    @property
    def waiting(self) -> list[str]:
        unmarked = (student for student in self.students if self.standings.of(student).is_held_for("unmarked"))
        return [student for student in unmarked if not self.standings.is_excused(student)]


def derive(gradebook: Gradebook, assignment: Assignment) -> Standings:
    """Step two, on a gradebook that is open."""
    return Standings(gradebook.course, assignment, gradebook.facts, gradebook.gradings(assignment.name))


def publish(
    gradebook: Gradebook, standings: Standings, students: Collection[str] | None = None, pages: bool = True
) -> Published:
    """Store the new facts, and write out these students and their groups: by default, all who have handed in."""
    course, name = gradebook.course, standings.name
    wanted = standings.handed_in() if students is None else [m for s in students for m in standings.group_of(s)]
    published = Published(standings, [s for s in dict.fromkeys(wanted) if not standings.people.is_dropped(s)])
    holders = [standings.of(student) for student in published.students if standings.of(student).holder == student]
    gradebook.commit()

    formgrader.write_students(gradebook)
    rows = Rows(gradebook.db, course.layout.course_id, name, standings.assignment)
    formgrader.write_due(gradebook, rows, standings)
    _withdraw(gradebook, rows, standings, pages)
    gradebook.commit()
    showing = {standing.holder: standing.attempt for standing in holders if standing.attempt}
    failures = folders.show_in_submitted(gradebook, name, _no_longer_theirs(gradebook, standings) | showing)
    for count, student in enumerate(published.students, 1):
        standing, before = standings.of(student), shown_to(gradebook, name, student).total
        try:
            if standing.result and student == standing.holder:
                folders.write_autograded(gradebook, standings, standing)  # first, as the rows say what was shown
                formgrader.write_standing(gradebook, rows, standings, standing)
                if before is not None and standing.so_far is not None and before != standing.so_far:
                    published.changed |= dict.fromkeys(standing.members, (before, standing.so_far))
            if pages and standing.has_feedback:
                folders.write_feedback(standings, student)
        except OSError as error:
            failures[student] = error
        if count % STUDENTS_PER_COMMIT == 0:
            gradebook.commit()
    gradebook.commit()
    published.unwritten = [(student, f"the files could not be written: {error}") for student, error in failures.items()]
    return published


def _withdraw(gradebook: Gradebook, rows: Rows, standings: Standings, pages: bool) -> None:
    """Take back what was written for someone whose work it no longer is."""
    course, name = gradebook.course, standings.name
    for student in [student for student in gradebook.shown(name) if student]:
        if (shown := shown_to(gradebook, name, student)).attempt:
            standing = standings.of(student)
            if standing.holder != student or not standing.has_attempt(shown.attempt):
                rows.remove(student)
                folders.withdraw_autograded(course, name, student)
                gradebook.set_shown(name, student, None)
    for student in course.students_in("feedback", name):
        standing = standings.of(student)
        if not standing.has_feedback and (pages or not standing.attempts):
            folders.withdraw_feedback(course, name, student)


def _no_longer_theirs(gradebook: Gradebook, standings: Standings) -> dict[str, Attempt | None]:
    shown = gradebook.in_submitted[standings.name].items()
    return {student: None for student, folder in shown if not standings.of(student).has_attempt(folder)}


def withdraw_assignment(gradebook: Gradebook, name: str, new_name: str) -> None:
    """After a rename, take back all that stands under the old name."""
    course = gradebook.course
    Rows(gradebook.db, course.layout.course_id, name, None).remove_the_assignment()
    for student in list(gradebook.shown(name)):
        gradebook.set_shown(name, student, None)
    gradebook.commit()
    for path in edition_files(course, name):
        if (path.parent.with_name(new_name) / path.name).exists():
            path.unlink()
    for student in course.students_in("autograded", name):
        folders.withdraw_autograded(course, name, student)
    for student in course.students_in("feedback", name):
        folders.withdraw_feedback(course, name, student)
    for student in course.students_in("submitted", name):
        folders.withdraw_submitted(course, name, student, gradebook.facts.attempts[new_name].values())
