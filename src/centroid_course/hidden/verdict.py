"""What testing one exercise came to."""

from dataclasses import dataclass, field

from centroid_course.hidden.exam import Finding


@dataclass
class Verdict:
    share: float  # of the exercise's points, from 0 to 1
    attempted: bool = True
    tests: list[tuple[str, bool]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    answer: str = ""  # a quiz answer, as it was understood
    wrong_picks: list[str] = field(default_factory=list)
    reveal: str = ""  # for after the deadline only
    changes_arguments: bool = False
