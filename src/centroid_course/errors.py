"""The three ways in which work stops. None of them is ever turned into a score."""


class CourseError(Exception):
    """The command cannot be carried out. The text is one line for the instructor."""


class Ungradable(Exception):
    """The submission cannot be graded. The text names the cause."""


class BrokenTest(Exception):
    """A hidden test, a reference or a key is at fault, not the student."""
