"""Putting scores into the instructor's own Canvas gradebook or Moodle worksheet, as that system will import it.

The LMS is the book of record. A cell is replaced only if it is empty, or holds what an earlier export wrote.
"""

from dataclasses import dataclass, field

from centroid_course.derive.standings import Standings
from centroid_course.errors import CourseError
from centroid_course.gradebook.facts import ANY_COLUMN
from centroid_course.lms.columns import EXCUSED, canvas_column, cells, identity_of, moodle_column, note_who_is_excused
from centroid_course.lms.identity import check_worksheet
from centroid_course.lms.roster import Listed, Roster
from centroid_course.lms.table import NUMBER, Table, fold, to_number
from centroid_course.publish import Attention

CANVAS_IDENTITY = "student lastname firstname id sisuserid sisloginid integrationid rootaccount section".split()  # noqa: SIM905
EMPTY = ("", "-")
ROUNDING = 0.006  # Scores are written with two decimals.


@dataclass
class Filled:
    column: str
    count: int = 0
    attention: Attention = field(default_factory=list)
    absent: list[str] = field(default_factory=list)


def fill(standings: Standings, roster: Roster, wanted: str | None, overwrite: bool) -> Filled:
    """Changes the roster's table, and records what was written."""
    if roster.lms == "list":
        raise CourseError("Only a Canvas gradebook or a Moodle worksheet can be filled. Without --fill you get a CSV.")
    if not standings.assignment.points:
        raise CourseError(f"{standings.name} is worth 0 points, so its scores cannot be scaled.")
    people, facts, table = standings.people, standings.facts, roster.table
    participants = people.known_as(f"moodle/{standings.name}")
    check_worksheet(
        roster, {n: people.students[s].name for n, s in participants.items() if len(standings.group_of(s)) == 1}
    )
    if roster.lms == "canvas":
        column, maxima = canvas_column(facts, standings.name, roster, wanted)
        facts.note("column", standings.name, "", table.header[column])
    else:
        column, maxima = moodle_column(roster, wanted)
    accounts = people.match(roster.people, is_whole_class=True)
    note_who_is_excused(facts, standings.course.assignment_folders(), roster, accounts)

    filled = Filled(table.header[column])
    filler = _Filler(
        standings, roster, column, _decimal_mark(table, [*maxima, *cells(roster, column)]), overwrite, filled
    )
    for person, maximum in zip(roster.people, maxima, strict=True):
        if person in accounts:
            filler.fill_in(person, accounts[person], maximum)
        elif not person.is_the_test_student:
            filled.absent.append(person.name or person.lms_id)
    in_the_sheet = set(map(people.main_account, accounts.values()))
    for student in standings.handed_in():
        standing = standings.of(student)
        if not (standing.is_absent or standings.is_excused(student) or in_the_sheet.intersection(standing.members)):
            advice = "If they have left, or have another account, see `centroid student`"
            filled.attention.append(
                (people.label(student), f"has work, but no row of the sheet has their id or login. {advice}")
            )
    if roster.lms == "canvas":
        _for_canvas(table, column)
    return filled


@dataclass
class _Filler:
    standings: Standings
    roster: Roster
    column: int
    decimal_mark: str
    overwrite: bool
    filled: Filled

    def fill_in(self, person: Listed, account: str, maximum: str) -> None:
        standings, present = self.standings, person.row[self.column].strip()
        student = standings.people.main_account(account)
        standing, who = standings.of(student), standings.people.label(student)
        if present.upper() in EXCUSED or standings.people.is_dropped(student):
            return
        if standings.is_excused(student):
            if self.roster.lms == "canvas" and self._may_replace(account, present, maximum):
                person.row[self.column] = "EX"
            elif present not in EMPTY:
                self.filled.attention.append((who, f"left at {present}: they are excused here, but not in the LMS"))
        elif standing.is_absent:
            self.filled.absent += [] if person.is_the_test_student else [student]
            if present not in EMPTY and self._is_ours(account, present, maximum):
                person.row[self.column] = ""
                text = f"emptied, as our earlier {present} is for work that is no longer theirs. Check it in the LMS"
                self.filled.attention.append((who, text))
        elif standing.score is None:
            self.filled.attention.append((who, f"{f'left at {present}' if present else 'left empty'}: {standing.note}"))
        elif fold(self.roster.table.cell(person.row, "gradecanbechanged")) == "no":
            self.filled.attention.append((who, "left alone: Moodle has locked this grade"))
        else:
            self._write(person, account, who, standing.score, maximum)
            self.filled.attention += [(who, standing.note)] if standing.note else []

    def _write(self, person: Listed, account: str, who: str, score: float, maximum: str) -> None:
        present, most = person.row[self.column].strip(), to_number(maximum) or 0
        share = score / self.standings.assignment.points
        if share > 1 and self.roster.lms == "moodle":
            self.filled.attention.append((who, f"given {maximum}, as Moodle skips a grade above its maximum"))
            share = 1
        written = _written(share, most)
        if self._may_replace(account, present, maximum):
            value = [float(written), most]
            self._remember(account, [*(other for other in self._ours(account) if other != value), value])
        elif not _is_the_number(present, float(written)):
            advice = f"Its score here is {written}, which --overwrite would write"
            self.filled.attention.append((who, f"kept at {present}, which was set in the LMS. {advice}"))
            return
        person.row[self.column] = written.replace(".", self.decimal_mark)
        self.filled.count += 1

    def _may_replace(self, account: str, present: str, maximum: str) -> bool:
        return present in EMPTY or self._is_ours(account, present, maximum) or self.overwrite

    def _is_ours(self, account: str, present: str, maximum: str) -> bool:
        """The cell also shows which of our exports was imported, and those before it can no longer be in the LMS."""
        ours, most = self._ours(account), to_number(maximum) or 0
        for place, (value, out_of) in enumerate(ours):
            # Moodle can rescale its grades when their maximum changes.
            if (out_of != 1 and _is_the_number(present, value)) or _is_the_number(present, value / out_of * most):
                self._remember(account, ours[place:])
                return True
        self._remember(account, [])
        return False

    def _ours(self, account: str) -> list[list[float]]:
        by_column = self.standings.facts.get("exported", self.standings.name, account) or {}
        return list(by_column.get(self._key, by_column.get(ANY_COLUMN, [])))

    def _remember(self, account: str, values: list[list[float]]) -> None:
        facts, name = self.standings.facts, self.standings.name
        if values != self._ours(account):
            facts.note("exported", name, account, (facts.get("exported", name, account) or {}) | {self._key: values})

    @property
    def _key(self) -> str:
        return identity_of(self.filled.column) if self.roster.lms == "canvas" else "moodle"


def _is_the_number(cell: str, number: float) -> bool:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:  # It has a separator of thousands, or it is a word.
        return (value_with_thousands := to_number(cell)) is not None and abs(value_with_thousands - number) < ROUNDING
    return abs(value - number) < ROUNDING


def _written(share: float, maximum: float) -> str:
    rounded = round(share * maximum, 2)
    return f"{rounded - 0.01 if share <= 1 and rounded > maximum else rounded:.2f}"


def _for_canvas(table: Table, column: int) -> None:
    """Canvas takes every cell that differs from today's for a change, so other columns would undo newer marks."""
    kept = [index for index, title in enumerate(table.header) if index == column or fold(title) in CANVAS_IDENTITY]
    table.rows = [[row[index] for index in kept] for row in table.rows]
    table.separator = table.separator if table.separator in ",;" else ","
    table.encoding = table.encoding if table.encoding.startswith("utf-8") else "utf-8-sig"


def _decimal_mark(table: Table, nearest: list[str]) -> str:
    for cell in (*nearest, *(cell for row in table.rows for cell in row)):
        if (match := NUMBER.fullmatch(cell.strip()[:30])) and match[2] and len(match[3]) < 3:
            return match[2]
    return "," if table.separator == ";" else "."  # Semicolons are what a decimal comma makes necessary.
