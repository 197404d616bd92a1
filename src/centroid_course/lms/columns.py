"""Which column of a Canvas gradebook or a Moodle worksheet is an assignment's."""

import re
from collections.abc import Mapping

from centroid_course.errors import CourseError
from centroid_course.gradebook.facts import Facts
from centroid_course.gradebook.people import Person
from centroid_course.lms.roster import Roster
from centroid_course.lms.table import NUMBER, Table, fold, to_number

CANVAS_ID = re.compile(r"\s*\(\d+\)\s*$")
LABELS = re.compile(r"(?i)\b(assignment|homework|exercise|notebook|week|lab|hw|ps)(\b|(?=\d))|\d")
EXCUSED = ("EX", "N/A")  # Canvas writes the second where an assignment was not given to the student.


def cells(roster: Roster, column: int) -> list[str]:
    return [person.row[column] for person in roster.people]


def _named(table: Table, wanted: str, among: list[int]) -> list[int]:
    exact = [i for i in among if fold(table.header[i]) == fold(wanted)]
    return exact or [i for i in among if fold(CANVAS_ID.sub("", table.header[i])) == fold(wanted)]


def _one(table: Table, found: list[int], among: list[int], wanted: str) -> int:
    if len(found) != 1:
        titles = "; ".join(table.header[i] for i in (found or among)[:12]) or "it has no assignment columns"
        trouble = "Several columns could be" if found else "No column of the sheet is"
        raise CourseError(f"{trouble} {wanted}. Name one with --column: {titles}.")
    return found[0]


def canvas_column(facts: Facts, name: str, roster: Roster, wanted: str | None) -> tuple[int, list[str]]:
    """The assignment's column, and each person's maximum in it."""
    table, (possible, among) = roster.table, _points_possible(roster.table)
    if not possible:
        raise CourseError("The sheet has no Points Possible row, so scores cannot be scaled. Export it again.")
    if wanted:
        column = _one(table, _named(table, wanted, among), among, wanted)
    elif found := _remembered(facts, name, table, among) or _named(table, name, among):
        column = _one(table, found, among, name)
    else:  # That is a guess, so it may fill only an empty column.
        column = _one(table, _of_the_same_topic(table, name, among), among, name)
        if any(cell.strip().upper() not in ("", *EXCUSED) for cell in cells(roster, column)):
            title = table.header[column]
            raise CourseError(f"{title} already holds marks. If it is the column of {name}, say so with --column.")
    if not to_number(possible[column]):
        raise CourseError(f"{table.header[column]} is worth 0 points in Canvas, so every score would become 0.")
    return column, [possible[column]] * len(roster.people)


def note_who_is_excused(facts: Facts, names: list[str], roster: Roster, students: Mapping[Person, str]) -> None:
    """Canvas's gradebook says so for every assignment whose column we can tell. It can also take its own word back."""
    table, (_, among) = roster.table, _points_possible(roster.table)
    for name in names if roster.lms == "canvas" else ():
        found = _remembered(facts, name, table, among) or _named(table, name, among)
        if len(found := found or _of_the_same_topic(table, name, among)) != 1:
            continue
        for person in (person for person in roster.people if person in students):
            if facts.get("excused", name, students[person]) != "instructor":
                is_excused = person.row[found[0]].strip().upper() in EXCUSED
                facts.note("excused", name, students[person], "lms" if is_excused else None)


def identity_of(title: str) -> str:
    """A Canvas column keeps its id when it gets another title."""
    return match[0].strip() if (match := CANVAS_ID.search(title)) else title


def _points_possible(table: Table) -> tuple[list[str], list[int]]:
    """That row, and the columns that have points in it."""
    row = next((row for row in table.rows if "pointspossible" in map(fold, row[:8])), [])
    return row, [index for index, cell in enumerate(row[: len(table.header)]) if NUMBER.fullmatch(cell.strip())]


def _remembered(facts: Facts, name: str, table: Table, among: list[int]) -> list[int]:
    last = facts.get("column", name)
    return [index for index in among if last and identity_of(table.header[index]) == identity_of(last)]


def _of_the_same_topic(table: Table, name: str, among: list[int]) -> list[int]:
    """ "HW 1: Centroids" for 01_centroids."""
    topic = fold(LABELS.sub("", name))
    return [i for i in among if topic and topic == fold(LABELS.sub("", CANVAS_ID.sub("", table.header[i])))]


def moodle_column(roster: Roster, wanted: str | None) -> tuple[int, list[str]]:
    """In any language, the grade stands just before its maximum: the last column that has one number throughout."""
    table, among = roster.table, list(range(len(roster.table.header)))
    if table.column("identifier") is not None and table.column("lastmodifiedgrade") is None:
        raise CourseError("Moodle imports no worksheet without its column Last modified (grade). Download it again.")
    values = [set(map(str.strip, cells(roster, index))) for index in among]
    constant = [index for index in among if len(values[index]) == 1 and all(map(NUMBER.fullmatch, values[index]))]
    maximum = table.column("maximumgrade") or (constant[-1] if constant else None)
    if maximum is None or (roster.people and not any(map(to_number, cells(roster, maximum)))):
        raise CourseError("The worksheet has no maximum grade to scale to. Set the assignment's grade type to Point.")
    for person in roster.people:
        if not to_number(written := person.row[maximum]):
            raise CourseError(
                f"Participant {person.lms_id} has the maximum grade {written[:20]!r}, not a plain number."
            )
    if wanted:
        return _one(table, _named(table, wanted, among), among, wanted), cells(roster, maximum)
    return table.column("grade") or maximum - 1, cells(roster, maximum)
