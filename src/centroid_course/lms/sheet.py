"""An LMS's own sheet, as it was downloaded or as a spreadsheet saved it again."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bs4.dammit import UnicodeDammit

from centroid_course.errors import CourseError
from centroid_sandbox.limits import MB

MAX_SHEET_MB = 50
MAX_TITLE_ROWS = 30
PARTICIPANT = re.compile(r"[^\W\d][^\d,;\t]*?(\d+)")  # "Participant 17", in any language
NUMBER = re.compile(r"(\d[\d.,' \xa0\u202f]*?)(?:([.,])(\d{1,2}|\d{4,}))?")
SECONDS = {"year": 31_536_000, "day": 86_400, "hour": 3600, "min": 60, "sec": 1}
csv.field_size_limit(MAX_SHEET_MB * MB)  # Moodle puts a student's whole online text into one cell.


def fold(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def to_number(text: str) -> float | None:
    match = NUMBER.fullmatch(text.strip())
    return float(f"{re.sub(r'[^0-9]', '', match[1]) or 0}.{match[3] or 0}") if match else None


@dataclass
class Person:
    row: list[str]
    lms_id: str
    name: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    logins: list[str] = field(default_factory=list)  # ids that hold across assignments
    seconds_late: float | None = None


@dataclass
class Sheet:
    lms: str
    rows: list[list[str]]  # from the header on, without empty rows
    separator: str
    newline: str
    encoding: str
    bom: bool

    def __post_init__(self) -> None:
        self.header = self.rows[0]
        for row in self.rows:
            row += [""] * (len(self.header) - len(row))
        self.people = list(self._canvas_people() if self.lms == "canvas" else self._moodle_people())

    def column(self, *titles: str) -> int | None:
        folded = [fold(title) for title in self.header]
        return next((folded.index(fold(title)) for title in titles if fold(title) in folded), None)

    def cell(self, row: list[str], *titles: str) -> str:
        column = self.column(*titles)
        return "" if column is None else row[column].strip()

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)
        return (("\ufeff" if self.bom else "") + text.getvalue()).encode(self.encoding)

    def _canvas_people(self) -> Iterator[Person]:
        for row in self.rows[1:]:
            if not (written := self.cell(row, "ID")):
                continue  # the posting policy, or Points Possible
            if not (number := to_number(written)) or not number.is_integer():
                raise CourseError(f"The ID {written[:40]!r} is not a Canvas id. Download the gradebook again.")
            last, _, first = self.cell(row, "Student").partition(",")
            last, first = self.cell(row, "LastName") or last, self.cell(row, "FirstName") or first.strip()
            logins = [login for title in ("SIS Login ID", "SIS User ID") if (login := self.cell(row, title))]
            email = next((login for login in logins if "@" in login), "")
            yield Person(row, str(int(number)), f"{first} {last}".strip(), first, last, email, logins)

    def _moodle_people(self) -> Iterator[Person]:
        """Moodle translates its headers, so what is not found by name is found by its place or its look."""
        identifier, name = self.column("Identifier") or 0, self.column("Full name")
        for row in self.rows[1:]:
            if participant := PARTICIPANT.fullmatch(row[identifier].strip()):
                addresses = (cell.strip() for cell in row[2:6] if re.fullmatch(r"[^\s@]+@[^\s@]+", cell.strip()))
                email = self.cell(row, "Email address") or next(addresses, "")
                full_name = row[1 if name is None else name].strip()
                if name is None and (self.column("Identifier") is not None or not email):
                    full_name = ""  # blind marking
                first, _, last = full_name.rpartition(" ")
                logins = [login for login in (email, self.cell(row, "ID number")) if login]
                late = _lateness(self.cell(row, "Status"))
                yield Person(row, participant[1], full_name, first, last, email, logins, late)


def _lateness(status: str) -> float | None:
    """From "Submitted for grading - 2 days 3 hours late"."""
    if not (said := re.search(r"([^-]*)\blate\b", status[:300].lower())):
        return None
    return sum(int(count) * SECONDS[unit] for count, unit in re.findall(rf"(\d+) ({'|'.join(SECONDS)})", said[1])) or 1


def read_sheet(path: Path) -> Sheet:
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > MAX_SHEET_MB * MB:
        raise CourseError(f"{path.name} is larger than the limit of {MAX_SHEET_MB} MB for a sheet.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path.name} is a workbook or a zip. Save the sheet as CSV.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    bom = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for separator in ",;\t|":
        table = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        rows = [row for row in table if any(cell.strip() for cell in row)]
        if found := _find_header(rows):
            lms, start = found
            newline = "\r\n" if "\r" in text else "\n"
            return Sheet(lms, rows[start:], separator, newline, decoded.original_encoding or "utf-8", bom)
    raise CourseError(
        f"{path.name} is neither a Canvas gradebook (with the columns Student and ID) "
        "nor a Moodle grading worksheet (whose rows start with Participant and a number)."
    )


def _find_header(rows: list[list[str]]) -> tuple[str, int] | None:
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        titles = set(map(fold, row))
        if "id" in titles and titles & {"student", "lastname"}:
            return "canvas", index
        below = rows[index + 1][0].strip() if index + 1 < len(rows) else ""
        # With a translated header, the header is the last wide row above the first participant.
        if {"identifier", "grade"} <= titles or (len(titles) > 5 and PARTICIPANT.fullmatch(below)):
            return "moodle", index
    return None
