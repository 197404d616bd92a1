"""Commands for what happens during a term: dates, extensions, and doubts about an attempt."""

import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from centroid_course.cli.console import finish, publish_and_say, say
from centroid_course.cli.context import Students, here, opened
from centroid_course.errors import CourseError

if TYPE_CHECKING:
    from centroid_course.course import Course
    from centroid_course.derive.standings import Standings


def due(
    assignment: str,
    when: Annotated[str, typer.Argument(help='Such as "2026-03-01 23:59", with a zone or an offset if you wish.')],
    students: Students = None,
) -> None:
    """Set the due date, or with --student an extension."""
    course = here()
    from centroid_course.ingest import decisions
    from centroid_course.publish.hand_out import show_the_due_date

    moment, read_as = _read(course, when)
    with opened(course, assignment) as (gradebook, standings):
        name = standings.name
        if students:
            known = {said: decisions.extend(standings, said, moment) for said in students}
            for said, student in known.items():
                say(f"{name} is due for {standings.people.label(student or said)} on {read_as}")
                if not student:
                    say(f"  Nobody has the id {said!r} yet. The extension counts once their work is collected.")
            return finish(publish_and_say(gradebook, standings.assignment, list(filter(None, known.values()))))
        overtaken = decisions.set_due(gradebook.facts, name, moment)
        say(f"{name} is due on {read_as}")
        if overtaken:
            say(f"  That is later than the extensions of {', '.join(overtaken)}, who now have this date too.")
        attention = publish_and_say(gradebook, standings.assignment)
        for sentence in show_the_due_date(gradebook, standings.assignment):
            say(f"  {sentence}.")
    return finish(attention)


def attempts(
    assignment: str,
    students: Annotated[list[str], typer.Option("--student", metavar="ID", help="Repeat it for several students.")],
    pick: Annotated[int | None, typer.Option(metavar="NUMBER", help="Count this one. 0 lets the rule decide.")] = None,
    handed_in: Annotated[
        list[str] | None, typer.Option(metavar="WHEN", help="When it came in: once for all, or once for each student.")
    ] = None,
    belongs_to: Annotated[str | None, typer.Option(metavar="ID", help="It is really this student's work.")] = None,
    number: Annotated[
        int | None,
        typer.Option("--attempt", min=1, metavar="NUMBER", help="Which is meant. Default: the one that counts."),
    ] = None,
) -> None:
    """List students' attempts, pick the one that counts, or say when it came in or whose it is."""
    course = here()
    from centroid_course.ingest import decisions
    from centroid_course.publish import derive

    times = [_read(course, text) for text in handed_in or ()]
    if len(times) not in (0, 1, len(students)):
        raise CourseError("Give --handed-in once for all the students, or once for each --student, in the same order.")
    writes = pick is not None or bool(times or belongs_to)
    with opened(course, assignment, writes) as (gradebook, standings):
        concerned, said = [standings.student(student) for student in students], []
        owner = standings.student(belongs_to) if belongs_to else None
        for place, student in enumerate(concerned):
            standing = standings.of(student)
            if not standing.attempt:
                raise CourseError(standing.holds[0].text if standing.holds else f"{student} has handed nothing in.")
            if pick is not None:
                decisions.pick(standings, student, pick)
            if times:
                moment, read_as = times[place % len(times)]
                stamped = decisions.give_time(standings, student, number or pick, moment)
                said.append(f"Attempt {standing.number_of(stamped)} of {student} was handed in on {read_as}")
            if owner:
                moved = decisions.attempt_to_move(standing, number, owner)
                decisions.refile(standings, moved, owner)
                said.append(f"attempts/{moved.folder} now counts as the work of {owner}.")
        concerned += [owner] if owner else []
        for line in said:
            say(line)
        standings = derive(gradebook, standings.assignment)
        for student in concerned:
            _list(standings, student, with_name=len(concerned) > 1)
        attention = publish_and_say(gradebook, standings.assignment, concerned, writes)
    finish(attention)


def _read(course: "Course", text: str) -> tuple[datetime.datetime, str]:
    from centroid_course.times import read_moment, write_moment

    try:
        moment = read_moment(text, course.zone)
    except ValueError as error:
        raise CourseError(f"{text[:60]!r} cannot be used: {error}.") from None
    how = "" if moment.has_zone else " You gave no zone, so that is the course's (c.Course.timezone)."
    return moment.utc, f"{write_moment(moment.utc, course.zone)}.{how}"


def _list(standings: "Standings", student: str, with_name: bool) -> None:
    from centroid_course.derive.choice import describe
    from centroid_course.times import write_moment

    standing, scorer = standings.of(student), standings.scorer(student)
    if with_name:
        say(f"{standings.people.label(student)}:")
    for attempt in standing.attempts:
        (least, most), time = scorer.seconds_late(attempt), scorer.handed_in(attempt)
        problem = scorer.grading_of(attempt).problem or attempt.incomplete
        details = [
            write_moment(time, standings.course.zone) if time else "",
            "late" if least > 0 else "lateness not known" if most > 0 else "",
            f"not gradable: {problem}" if problem else "",
            f"attempts/{attempt.folder}",
        ]
        sign = "counts" if attempt is standing.attempt else ""
        say(f"{sign:6} {describe(scorer, standing, attempt)}: {'; '.join(filter(None, details))}")


COMMANDS = (due, attempts)
