"""The people in a Canvas gradebook, a Moodle worksheet or a plain list."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from centroid_course.errors import CourseError
from centroid_course.gradebook.people import Person
from centroid_course.lms.table import Table, read_table

PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*?(\d+)")  # "Participant 17", in any language
LOGINS = ("username", "login", "loginid", "studentid", "email", "emailaddress")


@dataclass(eq=False)
class Listed(Person):
    """A row of a sheet."""

    row: list[str] = field(default_factory=list)
    group: str = ""  # in Moodle

    @property
    def is_the_test_student(self) -> bool:
        """Canvas lists its student view among the students."""
        return self.name == "Test Student"


@dataclass
class Roster:
    lms: Literal["canvas", "moodle", "list"]
    table: Table
    people: list[Listed]


def read_roster(path: Path, assignment: str) -> Roster:
    if table := read_table(path, lambda titles, _: "id" in titles and bool(titles & {"student", "lastname"})):
        rows = [row for row in table.rows[1:] if table.cell(row, "id")]  # not the posting policy or Points Possible
        roster = Roster("canvas", table, [_from_canvas(table, row) for row in rows])
    elif table := read_table(path, _is_moodles_header):
        people = (_from_moodle(table, row, assignment) for row in table.rows[1:])
        roster = Roster("moodle", table, [person for person in people if person])
    elif table := read_table(path, lambda titles, _: bool(titles & set(LOGINS))):
        roster = Roster("list", table, [_from_list(table, row) for row in table.rows[1:] if table.cell(row, *LOGINS)])
    else:
        raise CourseError(
            f"{path.name} is neither a Canvas gradebook (with the columns Student and ID), a Moodle grading worksheet "
            "(whose rows start with Participant and a number), nor a list with a column Username or Email."
        )
    for lms_id, count in Counter(person.lms_id for person in roster.people).items():
        if lms_id and count > 1:
            raise CourseError(f"{path.name} has the id {lms_id} in {count} rows. Download the sheet again.")
    return roster


def _is_moodles_header(titles: set[str], below: list[str]) -> bool:
    """With a translated header, it is the wide row above the first participant."""
    return {"identifier", "grade"} <= titles or (len(titles) > 5 and bool(PARTICIPANT.fullmatch(below[0].strip())))


def _from_canvas(table: Table, row: list[str]) -> Listed:
    written = table.cell(row, "id")
    if not (digits := re.fullmatch(r"(\d+|\d{1,3}(?:[.,' \xa0\u202f]\d{3})+)(?:[.,]00?)?", written)):
        raise CourseError(f"The ID {written[:40]!r} is not a Canvas id. Download the gradebook again.")
    last, _, first = table.cell(row, "student").partition(",")
    last, first = table.cell(row, "lastname") or last, table.cell(row, "firstname") or first.strip()
    logins = [login for title in ("sisloginid", "sisuserid") if (login := table.cell(row, title))]
    email = next((login for login in logins if "@" in login), "")
    return Listed("canvas", str(int(re.sub(r"\D", "", digits[1]))), first, last, email, logins, row)


def _from_moodle(table: Table, row: list[str], assignment: str) -> Listed | None:
    """Moodle translates its headers, so what is not found by name is found by its place or its look."""
    if not (participant := PARTICIPANT.fullmatch(row[table.column("identifier") or 0].strip())):
        return None
    addresses = (cell.strip() for cell in row[2:6] if re.fullmatch(r"[^\s@]+@[^\s@]+", cell.strip()))
    email = table.cell(row, "emailaddress") or next(addresses, "")
    is_translated = table.column("identifier") is None
    name = row[1].strip() if is_translated and email else table.cell(row, "fullname")  # Blind marking has neither.
    first, _, last = name.rpartition(" ")
    logins = [login for login in (email, table.cell(row, "idnumber")) if login]
    return Listed(f"moodle/{assignment}", participant[1], first, last, email, logins, row, table.cell(row, "group"))


def _from_list(table: Table, row: list[str]) -> Listed:
    logins = list(dict.fromkeys(login for title in LOGINS if (login := table.cell(row, title))))
    first, _, last = table.cell(row, "name", "fullname").rpartition(" ")
    first, last = table.cell(row, "firstname") or first, table.cell(row, "lastname") or last
    return Listed("list", "", first, last, table.cell(row, "email", "emailaddress"), logins, row)
