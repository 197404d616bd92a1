"""Hand marks on a sheet: a row for each thing to mark, out to the markers and back in."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from centroid_course.errors import CourseError
from centroid_course.gradebook.book import Book
from centroid_course.gradebook.facts import Answer, HandMark
from centroid_course.gradebook.people import Person
from centroid_course.gradebook.standing import Standing
from centroid_course.hidden.mark import Mark
from centroid_course.lms.table import Table, fold, read_table, to_number

COLUMNS = "student_id name question points mark extra_credit comment answer values scheme note version".split()  # noqa: SIM905
CLEAR = "clear"
LONGEST_CELL = 30_000  # A spreadsheet cuts a longer one into pieces.


@dataclass
class Item:
    """One student's answer to one question."""

    standing: Standing
    notebook: str
    mark: Mark
    question: str  # its name on the sheet

    @property
    def hand(self) -> HandMark:
        return self.standing.facts.hand_mark(self.notebook, self.mark)

    @property
    def is_in_review(self) -> bool:
        return self.mark.grade_id in self.standing.tallies[self.notebook].to_review

    @property
    def needs_a_marker(self) -> bool:
        is_in_doubt = self.mark.grade_id in self.standing.tallies[self.notebook].in_doubt
        return (self.mark.kind == "manual" and self.mark.attempted) or is_in_doubt or bool(self.hand)

    @property
    def version(self) -> str:
        """Tells whether a row that comes back is still about this answer."""
        assert self.standing.attempt
        answer = Answer.of(self.standing.attempt, self.mark)
        return f"v{_short(self.standing.facts.holder, self.question, answer.text, answer.points)}"


def _short(*parts: object) -> str:
    """Of letters alone, which no spreadsheet takes for a number or a date."""
    digest = hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:10]
    return digest.translate(str.maketrans("0123456789", "ghijklmnop"))


def _as_filled(hand: HandMark) -> str:
    return _short(hand.score, hand.extra or None, re.findall(r"[a-z0-9]+", " ".join(hand.comments.values()).lower()))


def _items(standing: Standing) -> Iterator[Item]:
    notebooks = standing.result.notebooks if standing.result else []
    for notebook in notebooks:
        for mark in notebook.marks:
            yield Item(
                standing, notebook.name, mark, f"{notebook.name}/{mark.name}" if len(notebooks) > 1 else mark.name
            )


def sheet_rows(book: Book, standings: dict[str, Standing], also: list[str]) -> list[list[Any]]:
    """`also` names automatically marked questions to list for everyone."""
    schemes = {(b.name, s.grade_id): s.scheme for b in book.assignment.notebooks for s in b.by_hand}
    items = [item for student, s in standings.items() if student == s.facts.holder for item in _items(s)]
    if unknown := set(also) - {item.question for item in items}:
        raise CourseError(
            f"There is no question {min(unknown)!r}. There are: {', '.join(dict.fromkeys(i.question for i in items))}."
        )
    rows = []
    for item in sorted(
        (item for item in items if item.needs_a_marker or item.question in also), key=lambda i: i.question
    ):
        mark, student = item.mark, item.standing.facts.holder
        hand = HandMark() if item.is_in_review else item.hand  # An old mark must not come back unread.
        row = {
            "student_id": student,
            "name": book.people.students.get(student, Person()).name,
            "question": item.question,
            "points": f"{mark.points:g}",
            "mark": "" if hand.score is None else f"{hand.score:g}",
            "extra_credit": f"{hand.extra:g}" if hand.extra else "",
            "comment": "\n".join(hand.comments.values()),
            "answer": mark.work[:LONGEST_CELL],
            "values": "\n".join(f"{name} = {value}" for name, value in mark.values.items()),
            "scheme": _as_criteria(schemes.get((item.notebook, mark.grade_id), "")),
            "note": _note(item),
            "version": f"{item.version}-{_as_filled(hand)}",
        }
        rows.append([row[column] for column in COLUMNS])
    return rows


def _as_criteria(scheme: str) -> str:
    """A Markdown table becomes a line for each criterion."""
    lines: list[str] = []
    header: list[str] = []
    for line in scheme.replace("**", "").split("\n"):
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if not line.startswith("|"):
            lines, header = [*lines, line], []
        elif not header:
            header = cells
        elif not re.fullmatch(r"[-:| ]+", line):
            lines.append(f"{cells[0]}. " + " ".join(f"{a}: {b}." for a, b in zip(header[1:], cells[1:], strict=False)))
    return "\n".join(filter(None, lines))


def _note(item: Item) -> str:
    mark, hand = item.mark, item.hand
    notes = [] if mark.kind == "manual" else [f"The tests gave {mark.score:g}.", mark.doubt]
    if item.is_in_review:
        earlier = [f"mark {hand.score}"] * (hand.score is not None) + [f"extra credit {hand.extra}"] * bool(hand.extra)
        notes.append(
            f"Changed since it got: {', '.join([*earlier, *hand.comments.values()])}. Mark it again, or write {CLEAR}."
        )
    return " ".join(filter(None, notes))


def read_marks(book: Book, standings: dict[str, Standing], path: Path) -> list[tuple[Item, HandMark]]:
    """The marks that differ from the stored ones. If any row is in doubt, none is returned and each is named."""
    table = read_table(path, lambda titles, _: {"studentid", "mark"} <= titles)
    if table is None:
        raise CourseError(f"{path.name} has no columns student_id and mark. `centroid mark --out` writes such a sheet.")
    reader, faults = _Reader(book, standings, table), []
    found: dict[str, tuple[Item, HandMark]] = {}
    for row in table.rows[1:]:
        try:
            if change := reader.read(row):
                item, hand = change
                if found.setdefault(item.version, change)[1] != hand:
                    raise CourseError("it is in the sheet twice, with different marks or comments")
        except CourseError as fault:
            who = ", ".join(filter(None, [table.cell(row, "studentid")[:60], table.cell(row, "question")[:60]]))
            faults.append(f"{who or 'a row with no student_id'}: {str(fault).rstrip('.')}.")
    if faults:
        raise CourseError("\n".join([*faults[:-1], f"{faults[-1]} Nothing was stored."]))
    return [(item, hand) for item, hand in found.values() if hand != item.hand or item.is_in_review]


def has_new_marks(book: Book, standings: dict[str, Standing], path: Path) -> bool:
    """A sheet that cannot be stored as it is may well have some."""
    try:
        return bool(read_marks(book, standings, path))
    except CourseError:
        return True


class _Reader:
    def __init__(self, book: Book, standings: dict[str, Standing], table: Table) -> None:
        self.book, self.standings, self.table = book, standings, table
        self.by_version = {item.version: item for standing in standings.values() for item in _items(standing)}

    def read(self, row: list[str]) -> tuple[Item, HandMark] | None:
        table = self.table
        written, extra, comment = (table.cell(row, title) for title in ("mark", "extracredit", "comment"))
        if not (written or extra or comment) or fold(table.cell(row, "studentid")) == "studentid":
            return None  # for another marker, or the header of a part that was pasted below
        if any(cell.strip() for cell in row[len(table.header) :]):
            raise CourseError("it has more cells than the header. Is there a separator in an unquoted cell?")
        version, _, as_filled = table.cell(row, "version").lower().partition("-")
        item = self._item(row, version)
        comment = re.sub(r"^'(?=\s*[-=+@])", "", comment).replace("\r\n", "\n")
        hand = HandMark(comments={item.mark.answer_ids[0]: comment} if comment else {})
        if written.casefold() != CLEAR:
            hand.score, hand.extra = _number(written, item.mark.points), _number(extra, 1000) or None
            if _as_filled(hand) == as_filled:
                return None  # It is as it went out, and another marker may have changed it since.
            kept = HandMark() if item.is_in_review else item.hand
            hand.score = kept.score if hand.score is None else hand.score
            hand.extra, hand.comments = hand.extra if extra else kept.extra, hand.comments or kept.comments
        if any(hold.until == "graded" for hold in item.standing.holds):
            raise CourseError("their work or its tests have changed since grading. Run `centroid grade` first")
        if version and version != item.version:
            raise CourseError(
                "the answer has changed since this row was written, or the row is another's. Write a new sheet"
            )
        return item, hand

    def _item(self, row: list[str], version: str) -> Item:
        said, question = re.sub(r"^'", "", self.table.cell(row, "studentid")), self.table.cell(row, "question")
        student, known = said if said in self.standings else self.book.people.named(said), self.by_version.get(version)
        if known and _is_mangled(said, known.standing.facts.holder):
            student = known.standing.facts.holder
        if student is None:
            raise CourseError("there is no such student")
        items = list(_items(self.standings[student])) if student in self.standings else []
        if not items:
            raise CourseError("they have no graded work")
        if question:
            items = [
                item
                for item in items
                if question.casefold() in (item.question.casefold(), item.mark.grade_id.casefold())
            ]
        else:
            items = [item for item in items if item.version == version] or [i for i in items if i.mark.kind == "manual"]
        if len(items) != 1:
            raise CourseError("the column `question` does not name one question of this assignment")
        return items[0]


def _is_mangled(said: str, student: str) -> bool:
    """A spreadsheet drops the zeros in front of an id, or rounds a long one."""
    if student.isdecimal() and re.fullmatch(r"[\d.,]+([eE]\+?\d+)?", said):
        return said.lstrip("0") == student.lstrip("0") or not said.isdecimal() or said[:15] == student[:15]
    return said.casefold() == unicodedata.normalize("NFC", student).casefold()


def _number(written: str, most: float) -> float | None:
    if not written:
        return None
    number = to_number(re.sub(r"^(?=[.,]\d)", "0", written))
    if number is None or number > most:
        raise CourseError(f"{written[:20]!r} is not a number from 0 to {most:g}")
    return number


def store_marks(book: Book, changes: list[tuple[Item, HandMark]]) -> None:
    for item, hand in changes:
        grade = {"manual_score": hand.score, "extra_credit": hand.extra, "needs_manual_grade": False}
        comments = {
            f"{item.notebook}/{cell}": {"manual_comment": hand.comments.get(cell)} for cell in item.mark.answer_ids
        }
        book.store.rows.write(
            item.standing.facts.holder, {}, {}, {f"{item.notebook}/{item.mark.grade_id}": grade}, comments
        )
