"""What a Moodle worksheet says of when work came in."""

import datetime
import re

from msgspec.structs import replace

from centroid_course.gradebook.facts import Attempt
from centroid_course.lms.roster import Listed, Roster
from centroid_course.times import read_moment

# Moodle gives the two largest units and drops the rest. By the first: its seconds, and those of the second unit.
UNITS = {"year": (31_536_000, 86_400), "day": (86_400, 3600), "hour": (3600, 60), "min": (60, 1), "sec": (1, 1)}
LATE = re.compile(r"([^-]*)\blate\b")  # "Submitted for grading - 2 days 3 hours late"
ENGLISH = re.compile(r"submitted|no submission|reopened")
EXTENSION = re.compile(r"(?i)extension granted until:\s*(.+?)(?: - |$)")
A_NUMBER_IN_A_STATUS = re.compile(r" - .*\d")  # In any language, a status cannot say "late" without one.
MINUTE = datetime.timedelta(seconds=59)


class Statuses:
    def __init__(self, roster: Roster, zone: datetime.tzinfo) -> None:
        self._table, self._zone = roster.table, zone
        deadlines = filter(None, map(self._deadline, roster.people))
        self._clearest_deadline = min(deadlines, key=lambda ends: ends[1] - ends[0], default=None)

    def extension(self, row: Listed) -> datetime.datetime | None:
        said = EXTENSION.search(self._status(row))
        return self._time(said[1]) if said else None

    def is_readable(self, row: Listed) -> bool:
        status = self._status(row).lower()
        return bool(ENGLISH.search(status) or LATE.search(status))

    def applied_to(self, attempt: Attempt, row: Listed, earlier: list[Attempt]) -> Attempt:
        status = self._status(row).lower()
        if not self.is_readable(row):
            may_be_late = any(A_NUMBER_IN_A_STATUS.search(cell[:300]) for cell in row.row[1:8])
            has_a_status = bool(status) or self._table.column("identifier") is None
            return replace(attempt, late="maybe" if may_be_late or not has_a_status else "no")
        if status.startswith("no submission") or _is_about_other_files(self._minute(row), attempt, earlier):
            return replace(attempt, late="maybe")  # The worksheet is older than the download.
        return replace(
            attempt,
            late="yes" if LATE.search(status) else "no",
            seconds_late=self._narrowed(row),
            minute=self._minute(row),
            extended_to=self.extension(row),
            draft="draft (not submitted)" in status or status.startswith("reopened"),
        )

    def _status(self, row: Listed) -> str:
        return self._table.cell(row.row, "status")[:300]

    def _minute(self, row: Listed) -> datetime.datetime | None:
        return self._time(self._table.cell(row.row, "lastmodifiedsubmission")[:100])

    def _time(self, text: str) -> datetime.datetime | None:
        try:
            return read_moment(text, self._zone).utc if re.search(r"\d:\d\d", text) else None
        except ValueError:
            return None

    def _seconds_late(self, row: Listed) -> tuple[float, float] | None:
        said = LATE.search(self._status(row).lower())
        if not (parts := re.findall(rf"(\d{{1,6}})\s+({'|'.join(UNITS)})", said[1]) if said else []):
            return None
        least = sum(int(count) * UNITS[unit][0] for count, unit in parts)
        return least, least + UNITS[parts[0][1]][1] - 1

    def _deadline(self, row: Listed) -> tuple[datetime.datetime, datetime.datetime] | None:
        """The earliest and the latest that Moodle's own deadline can be, by this row and on the sheet's clock."""
        seconds, minute = self._seconds_late(row), self._minute(row)
        if not seconds or not minute or self.extension(row):
            return None
        return minute - datetime.timedelta(seconds=seconds[1]), minute + MINUTE - datetime.timedelta(seconds=seconds[0])

    def _narrowed(self, row: Listed) -> tuple[float, float] | None:
        """ "30 mins late" in one row gives the deadline to the minute, and so tells how long "1 day" is in another."""
        seconds, minute = self._seconds_late(row), self._minute(row)
        if not (seconds and minute and self._clearest_deadline) or self.extension(row):
            return seconds
        earliest, latest = self._clearest_deadline
        least = max(seconds[0], (minute - latest).total_seconds())
        most = min(seconds[1], (minute + MINUTE - earliest).total_seconds())
        return (least, most) if least <= most else seconds  # Otherwise this student has a deadline of their own.


def _is_about_other_files(minute: datetime.datetime | None, attempt: Attempt, earlier: list[Attempt]) -> bool:
    """Did we first see that minute on other work of theirs?"""
    first_seen = {other.contents: other.minute for other in sorted(earlier, key=lambda other: -other.arrival)}
    return minute is not None and first_seen.get(attempt.contents) != minute and minute in first_seen.values()
