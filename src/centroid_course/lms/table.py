"""A CSV file, as it was downloaded or as a spreadsheet saved it again."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from centroid_course.errors import CourseError
from centroid_sandbox.limits import MB

MAX_SHEET_MB = 50
MAX_TITLE_ROWS = 30
NUMBER = re.compile(r"(\d[\d.,' \xa0\u202f]*?)(?:([.,])(\d{1,2}|\d{4,}))?")
MARKDOWN = re.compile(r"\s*((```+|~~~+)[\w ]*|[-:| ]{3,})\s*")  # a fence or a rule, around a list pasted from a chat
csv.field_size_limit(MAX_SHEET_MB * MB)  # Moodle puts a student's whole online text into one cell.


def fold(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def to_number(text: str) -> float | None:
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", text := text.strip()):
        whole, part = re.split("[.,]", text)
        if int(whole):
            raise CourseError(
                f"{text} could be {float(f'{whole}.{part}'):g} or {whole}{part}. Write it as one of those."
            )
        return float(f"0.{part}")
    match = NUMBER.fullmatch(text)
    return float(f"{re.sub(r'[^0-9]', '', match[1]) or 0}.{match[3] or 0}") if match else None


@dataclass
class Table:
    rows: list[list[str]]  # from the header on, without empty rows
    separator: str
    newline: str
    encoding: str

    def __post_init__(self) -> None:
        self.header = self.rows[0]
        self._columns = {fold(title): index for index, title in reversed(list(enumerate(self.header)))}
        for row in self.rows:
            row += [""] * (len(self.header) - len(row))

    def column(self, *titles: str) -> int | None:
        return next((self._columns[title] for title in titles if title in self._columns), None)

    def cell(self, row: list[str], *titles: str) -> str:
        """`titles` are folded."""
        column = self.column(*titles)
        return "" if column is None else unicodedata.normalize("NFC", row[column]).replace("\xa0", " ").strip()

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)
        return text.getvalue().encode(self.encoding)


def read_table(path: Path, is_header: Callable[[set[str], list[str]], bool]) -> Table | None:
    """`is_header` gets a row's folded cells, and the row below it."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > MAX_SHEET_MB * MB:
        raise CourseError(f"{path.name} is larger than the limit of {MAX_SHEET_MB} MB for a sheet.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path.name} is a workbook or a zip. Save the sheet as CSV.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if decoded.detector.sniffed_encoding:  # Python writes a byte-order mark for these names.
        encoding = "utf-8-sig" if encoding == "utf-8" else encoding[:6]
    for separator in ",;\t|":
        table = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        rows = [row for row in table if any(cell.strip() for cell in row) and not MARKDOWN.fullmatch("".join(row))]
        for start, (row, below) in enumerate(zip(rows[:MAX_TITLE_ROWS], [*rows[1:], [""]], strict=False)):
            if is_header(set(map(fold, row)), below):
                return Table(rows[start:], separator, "\r\n" if "\r" in text else "\n", encoding)
    return None


def to_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    """With a byte-order mark, by which Excel knows to open the file as UTF-8, and to save it so again."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
