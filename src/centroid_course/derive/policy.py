"""The course's rules for lateness, and for which attempt counts."""

import contextlib
import math
import sys

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from centroid_course.course import SILENT, Course
from centroid_course.errors import CourseError

DAY = 86_400
LATEST = 3650 * DAY  # stands for "any time later", as a plug-in may not cope with infinity


class Policy:
    def __init__(self, course: Course) -> None:
        self.per_day = course.setting("Late", "per_day", 0)
        if isinstance(self.per_day, bool) or not isinstance(self.per_day, int | float) or not 0 <= self.per_day <= 1:
            raise CourseError(f"c.Late.per_day should be a share from 0 to 1, such as 0.1, not {self.per_day!r}.")
        self.count = course.setting("Attempts", "count", "newest")
        if self.count not in ("newest", "best"):
            raise CourseError(f"c.Attempts.count should be 'newest' or 'best', not {self.count!r}.")
        self._plugin = _late_plugin(course)
        is_stock = type(self._plugin) is LateSubmissionPlugin
        self.penalises = bool(self.per_day) or not is_stock or self._plugin.penalty_method != "none"

    def penalty(self, student: str, score: float, seconds_late: float) -> float:
        """For one notebook, as in nbgrader. Where a plug-in and a daily rate both ask for one, the larger."""
        if seconds_late <= 0:
            return 0
        seconds_late = min(seconds_late, LATEST)
        try:
            asked = float(self._plugin.late_submission_penalty(student, score, seconds_late) or 0)
        except Exception as error:
            raise CourseError(f"The late penalty plug-in failed for {student}: {error!r}") from error
        daily = score * self.per_day * math.ceil(seconds_late / DAY)
        return round(min(max(asked, daily, 0), score), 6)


def _late_plugin(course: Course) -> LateSubmissionPlugin:
    sys.path.append(str(course.root))  # where nbgrader's manual says to put a plug-in
    try:
        with contextlib.chdir(course.root):
            penalties = AssignLatePenalties(config=course.config, log=SILENT)
            penalties.init_plugin()
    except Exception as error:
        raise CourseError(f"The late penalty cannot be set up: {error}") from error
    finally:
        sys.path.remove(str(course.root))
    penalties.plugin_inst.log = SILENT
    return penalties.plugin_inst
