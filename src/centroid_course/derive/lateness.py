"""How late an attempt is. An LMS often says only "late", or rounds, so the answer is a range of seconds."""

import datetime
import math
from dataclasses import dataclass

from centroid_course.gradebook.facts import Attempt

Range = tuple[float, float]  # the least and the most. Below zero is early.
ON_TIME: Range = (0, 0)
UNKNOWN: Range = (-math.inf, math.inf)
HOUR = 3600
WIDEST_ZONE = 14 * HOUR  # No clock is further from UTC.


@dataclass(frozen=True)
class Dates:
    """The deadlines that concern one student, or one group."""

    due: datetime.datetime | None  # the class's
    extension: float  # seconds by which their own deadline follows it

    @property
    def own(self) -> datetime.datetime | None:
        return self.due and self.due + datetime.timedelta(seconds=self.extension)


def by_its_receipt(attempt: Attempt, handed_in: datetime.datetime | None, dates: Dates) -> Range | None:
    """None if nothing is known of the time, as for work from a plain folder."""
    if handed_in and dates.own:
        seconds = (handed_in - dates.own).total_seconds()
        return seconds, seconds
    if attempt.late == "yes":
        return _said_to_be_late(attempt, dates)
    if attempt.late == "no":
        return _said_to_be_on_time(attempt, dates)
    if handed_in:
        return ON_TIME  # There is no date to be late for.
    if attempt.late == "maybe" or attempt.source == "moodle":  # Only Moodle's worksheet says who was late.
        return UNKNOWN
    return None


def _said_to_be_on_time(attempt: Attempt, dates: Dates) -> Range:
    if dates.extension >= 0:
        return ON_TIME
    return _by_the_clock(attempt, dates) or (-math.inf, -dates.extension)  # Their own date is before the class's.


def _said_to_be_late(attempt: Attempt, dates: Dates) -> Range:
    """The LMS measured from a deadline of its own, which it does not tell us."""
    said = attempt.seconds_late or (1, math.inf)
    if not (dates.due and dates.own):
        return _past_the_first_second(_moved(said, 0 if attempt.extended_to else -dates.extension))
    # That is Moodle's extension, or else the class's date. If ours has moved later since, either could be the LMS's.
    # Ours moving earlier can only be the correction of a slip.
    likely = (
        [attempt.extended_to] if attempt.extended_to else [min(dates.due, attempt.due_then or dates.due), dates.due]
    )
    readings = [_moved(said, (deadline - dates.own).total_seconds()) for deadline in likely]
    by_status = readings[0][0], readings[-1][1]
    if not (by_clock := _by_the_clock(attempt, dates)):
        return _past_the_first_second(by_status)
    for reading in (*readings, said):  # `said` is right if the LMS has the student's own date too.
        if agreed := _overlap(reading, by_clock):
            return agreed
    return _where_they_disagree(by_status, by_clock)


def _where_they_disagree(by_status: Range, by_clock: Range) -> Range:
    """Either Moodle has another deadline than we have, or its clock is in another zone than the course."""
    if by_clock[1] < by_status[0] - WIDEST_ZONE:  # No zone explains that: our deadline is the later one.
        return by_clock
    if by_clock[1] < by_status[0]:
        return by_clock[0], by_status[1]
    return _past_the_first_second(by_status)  # Nobody is later than the LMS has told them.


def _by_the_clock(attempt: Attempt, dates: Dates) -> Range | None:
    if not (attempt.minute and dates.own):
        return None
    start = (attempt.minute - dates.own).total_seconds()
    return start, start + 59


def _past_the_first_second(seconds: Range) -> Range:
    """ "1 day late" stands for a whole hour. With no clock to say otherwise, it is not that hour's first second."""
    least, most = seconds
    return (least + 1, most) if HOUR - 1 <= most - least < math.inf else seconds


def _moved(seconds: Range, by: float) -> Range:
    return seconds[0] + by, seconds[1] + by


def _overlap(one: Range, other: Range) -> Range | None:
    least, most = max(one[0], other[0]), min(one[1], other[1])
    return (least, most) if least <= most else None
