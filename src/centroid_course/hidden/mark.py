"""What one question came to, and why."""

from dataclasses import dataclass, field
from typing import Literal

from centroid_sandbox.replies import Error


@dataclass(frozen=True)
class Reason:
    """Why marks were lost. Of several reasons of one kind, the one with the most telling input is shown."""

    evidence: str = ""  # plain text, which may quote the student
    advice: str = ""  # the course's words, in Markdown
    mistake: str = ""  # the name that the report counts it under
    kind: Literal["result", "value", "error", "accident", "blank", "changed", "secret", "line"] = "result"
    size: int = 0  # how hard the input is to follow
    error: Error | None = None
    told: bool = False  # The advice is an assert's own message, which counts for more than a small input.


def no_value(name: str) -> Reason:
    return Reason(f"{name} has no value.", "Give your answer exactly this name: the tests look for it.", kind="blank")


@dataclass
class Mark:
    grade_id: str
    name: str
    kind: Literal["code", "quiz", "manual"]
    points: float
    score: float | None = None  # None until it is marked by hand
    share: float = 0  # of the tests, from 0 to 1
    attempted: bool = True
    answer_ids: list[str] = field(default_factory=list)
    prompt: str = ""
    work: str = ""
    work_is_code: bool = True
    work_digest: str = ""  # of all that a marker would see of this answer
    tests: list[tuple[str, bool]] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    wrong_picks: list[str] = field(default_factory=list)  # the wrong parts of a quiz answer, for the report
    reveal: str = ""  # keys and explanations, shown only on request
    title: str = ""  # the task's heading
    lines: list[str] = field(default_factory=list)  # the student's lines that the feedback points to
    signature: str = ""  # the same for wrong answers that behave alike
    drawn_for: str | None = None  # the id that the student's own numbers came from
    slips: int = 0  # how many wrong values the tests foresee
    for_the_author: str = ""  # what to write instead, if it is the test that is at fault
    values: dict[str, str] = field(default_factory=dict)  # the student's own, to judge a written answer by
    credited: bool = False  # The instructor gives everyone these points.
    question: str = ""  # what is asked for, as in Blueprint.question
    absent: bool = False  # The notebook shows no sign of this question.
    doubt: str = ""  # why a lost mark may not be the student's doing, and what the instructor can do
    fault: str = ""  # why the tests could not judge it, which is no fault of the student's

    def award(self, share: float) -> None:
        self.share = share
        self.score = self.points if share >= 1 else min(round(self.points * share, 2), self.points)

    @property
    def was_read(self) -> bool:
        """For a quiz: `work` is then the answer as it was understood."""
        return not self.work_is_code

    @property
    def never_ran(self) -> bool:
        return not self.attempted or any(reason.kind in ("blank", "error") for reason in self.reasons)

    @property
    def explanation(self) -> list[str]:
        """The reasons as plain text."""
        texts = [text for reason in self.reasons for text in (reason.evidence, reason.advice) if text]
        return texts if self.attempted else ["Not attempted."]
