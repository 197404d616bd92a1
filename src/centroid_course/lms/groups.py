"""Who worked together: from Moodle's worksheet, from Canvas's export of a group set, or from a list."""

import html
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from centroid_course.errors import CourseError
from centroid_course.gradebook.people import People
from centroid_course.lms.download import Download, Sender
from centroid_course.lms.identity import Directory
from centroid_course.lms.roster import LOGINS, Roster
from centroid_course.lms.table import fold, read_table

GROUP, MEMBER = ("groupname", "group", "team"), ("canvasuserid", *LOGINS, "student", "member", "name", "fullname")


def read_groups(path: Path) -> dict[str, list[list[str]]]:
    """For each group, its members, each with the texts by which the file knows them."""
    table = read_table(path, lambda titles, _: bool(titles & set(GROUP) and titles & set(MEMBER)))
    if table is None:
        raise CourseError(f"{path.name} needs a column `group` and a column `student`, with a row for each member.")
    groups: dict[str, list[list[str]]] = {}
    spellings: dict[str, str] = {}
    for row in table.rows[1:]:
        said = [text for title in MEMBER if (text := table.cell(row, title))]
        if said and (group := table.cell(row, *GROUP)):
            groups.setdefault(spellings.setdefault(" ".join(group.casefold().split()), group), []).append(said)
    if not groups:
        raise CourseError(f"{path.name} has no row with both a group and a student.")
    return groups


def moodles_groups(roster: Roster, download: Download) -> dict[str, list[str]]:
    """The participants of each group that the download names. A worksheet lists groups for individual work too."""
    by_id = {row.lms_id: row for row in roster.people}
    names = {fold(sender.name) for sender in download.senders.values()}
    for sender in download.senders.values():  # Before 4.1, a folder is GROUP-MEMBER.
        row = by_id.get(sender.lms_id)
        if row and row.group and fold(sender.name) in {name + fold(row.name) for name in _spellings(row.group)}:
            names.add(fold(row.group))
    groups: dict[str, list[str]] = {}
    for row in roster.people:
        if row.group and _spellings(row.group) & names:
            groups.setdefault(row.group, []).append(row.lms_id)
    return groups


def _spellings(group: str) -> set[str]:
    """Moodle escapes a group's name for HTML before it makes a folder's name of it, so R&D becomes Ramp;D."""
    return {fold(group), fold(html.escape(group, quote=False))}


def named_after_groups(download: Download, groups: Collection[str]) -> dict[Sender, str]:
    if download.lms == "canvas":  # Its ids are always a member's, and a name may be either's.
        return {}
    by_spelling: dict[str, set[str]] = {}
    for group in groups:
        for spelling in _spellings(group):
            by_spelling.setdefault(spelling, set()).add(group)
    found = {}
    for sender in download.senders.values():
        fitting = by_spelling.get(fold(sender.name), set())
        if len(fitting := fitting & {sender.name} or fitting) > 1:
            raise CourseError(f"The folder {sender.name} could be that of {' or '.join(sorted(fitting))}. Rename it.")
        if fitting:
            found[sender] = min(fitting)
    return found


def find_members(people: People, groups: dict[str, list[list[str]]]) -> dict[str, list[str]]:
    exact = people.known_as("canvas") | people.known_as("folder") | {student: student for student in people.students}
    directory = Directory(
        {student: person for student, person in people.students.items() if person.logins or person.name}
    )
    found: dict[str, list[str]] = {}
    for group, members in groups.items():
        for said in members:
            students = (exact.get(text) or directory.find([text]).get(text) for text in said)
            if not (student := next(filter(None, students), None)):
                raise CourseError(
                    f"{said[0]!r}, of the group {group}, is no student of this course. Give a --roster too."
                )
            found.setdefault(group, []).append(student)
    found = {group: list(dict.fromkeys(students)) for group, students in found.items()}
    for student, count in Counter(student for students in found.values() for student in students).items():
        if count > 1:
            raise CourseError(f"{student} is listed in {count} groups.")
    return found
