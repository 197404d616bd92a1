"""Bringing gradebook.db to this format, in one transaction. Files are only added, in ways that a second try can use."""

import sqlalchemy as sql

from centroid_course.authoring.prepare import prepare
from centroid_course.course import Course
from centroid_course.derive.standings import Standings
from centroid_course.gradebook.facts import ANY_COLUMN, Facts
from centroid_course.gradebook.store import Gradebook, connect, older_format
from centroid_course.ingest import editions, formgrader, take_in
from centroid_course.publish import derive, publish
from centroid_course.upgrade import format_1, format_2


def has_an_older_gradebook(course: Course) -> bool:
    with connect(course, may_create=False) as db:
        return older_format(db) is not None


def migrate(course: Course) -> None:
    with connect(course, may_create=False) as db:
        if not (number := older_format(db)):
            return
        older = format_1 if number == 1 else format_2
        assignments = [prepare(course, name) for name in course.assignment_folders()]
        gradebook = Gradebook(course, db, writes=True)
        if any(gradebook.facts.first_heard_of):  # The course was upgraded before, and this is an older backup.
            _start_afresh(gradebook)
        else:
            formgrader.take_in_students(gradebook)
            for assignment in assignments:
                editions.take_in(gradebook, assignment)
            older.migrate(gradebook, assignments)
            for assignment in assignments:
                take_in(gradebook, assignment)
                _keep_final_scores(derive(gradebook, assignment))
                _note_what_may_have_been_exported(derive(gradebook, assignment))
        gradebook.create_our_tables()
        for table in older.TABLES:
            sql.Table(table, sql.MetaData()).drop(db)
        gradebook.commit()


def publish_anew(course: Course) -> None:
    """So that the pages follow this version's rules, and the next `grade` can tell which scores it has moved."""
    with connect(course) as db:
        gradebook = Gradebook(course, db, writes=True)
        for name in (name for name in course.assignment_folders() if gradebook.facts.attempts[name]):
            take_in(gradebook, assignment := prepare(course, name))
            publish(gradebook, derive(gradebook, assignment))


def _start_afresh(gradebook: Gradebook) -> None:
    """records/ knows all that its rows do, and more. They are taken as they are, so that none passes for a new edit."""
    facts, gradebook.facts = gradebook.facts, Facts()
    formgrader.take_in_students(gradebook)
    for name in facts.first_heard_of:
        formgrader.take_in(gradebook, name)
    gradebook.facts = facts


def _keep_final_scores(standings: Standings) -> None:
    """Earlier versions took the smallest penalty in some cases where this one asks for the time."""
    for student in standings.handed_in():
        standing = standings.of(student)
        for hold in (hold for hold in standing.holds if hold.cause == "time"):
            attempt = standing.attempt
            assert attempt
            was_final = attempt.late == "yes" or (attempt.source == "moodle" and not attempt.late)
            if attempt.seconds_late or (was_final and not standings.policy.per_day):
                standings.facts.note("settled", standings.name, hold.about(attempt), "accept")


def _note_what_may_have_been_exported(standings: Standings) -> None:
    """No record of exports was kept. A cell of the LMS that holds today's score is taken to be ours."""
    points = standings.assignment.points
    for student in standings.handed_in() if points else ():
        if (score := standings.of(student).score) is not None:
            standings.facts.note("exported", standings.name, student, {ANY_COLUMN: [[score / points, 1]]})
