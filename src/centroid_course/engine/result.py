"""What grading one submission gives: plain data, stored as JSON."""

import json
from dataclasses import dataclass, field
from typing import Literal, Self


@dataclass
class Reason:
    evidence: str = ""  # plain text, which may quote the student
    advice: str = ""  # the course's words, in Markdown
    mistake: str = ""  # the name that the report counts it under


@dataclass
class Mark:
    grade_id: str
    name: str
    kind: Literal["code", "quiz", "manual"]
    points: float
    score: float | None  # None until it is marked by hand
    attempted: bool = True
    answer_ids: list[str] = field(default_factory=list)
    prompt: str = ""
    work: str = ""
    work_is_code: bool = True
    tests: list[tuple[str, bool]] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    wrong_picks: list[str] = field(default_factory=list)  # the wrong parts of a quiz answer, for the report
    reveal: str = ""  # keys and explanations, shown only on request

    @property
    def explanation(self) -> list[str]:
        """The reasons as plain text."""
        texts = [text for reason in self.reasons for text in (reason.evidence, reason.advice) if text]
        return texts if self.attempted else ["Not attempted."]


@dataclass
class Sheet:
    """The result for one notebook."""

    name: str
    title: str
    marks: list[Mark]
    unanswered: list[str]  # the grade_ids of untouched answer cells
    repairs: list[str]
    attention: list[str]


@dataclass
class Result:
    sheets: list[Sheet]

    @property
    def marks(self) -> list[Mark]:
        return [mark for sheet in self.sheets for mark in sheet.marks]

    @property
    def score(self) -> float:
        return round(sum(mark.score or 0 for mark in self.marks), 6)

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> Self:
        sheets = [Sheet(**sheet) for sheet in json.loads(text)["sheets"]]
        for sheet in sheets:
            sheet.marks = [Mark(**mark) for mark in vars(sheet)["marks"]]
            for mark in sheet.marks:
                mark.reasons = [Reason(**reason) for reason in vars(mark)["reasons"]]
        return cls(sheets)
