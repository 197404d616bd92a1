"""What grading one submission gives: plain data."""

from dataclasses import dataclass, field

from centroid_course.hidden.mark import Mark


@dataclass
class NotebookResult:
    name: str
    title: str
    marks: list[Mark]
    unanswered: list[str]  # the grade_ids of untouched answer cells
    repairs: list[str]
    attention: list[str]
    commented: list[str] = field(default_factory=list)  # the cells that the formgrader has a comment box for
    # By test cell, where it is not clear which key is the student's: the mark under each, with today's last.
    by_key: dict[str, list[Mark]] = field(default_factory=dict)
    is_of_another_course: bool = False

    @property
    def score(self) -> float:
        return round(sum(mark.score or 0 for mark in self.marks), 6)


@dataclass
class Result:
    notebooks: list[NotebookResult]
    work_digest: str = ""  # of the student's cells and files, which opening and saving a notebook leaves as it is

    @property
    def answered(self) -> int:
        return sum(mark.attempted for mark in self.marks)

    @property
    def marks(self) -> list[Mark]:
        return [mark for notebook in self.notebooks for mark in notebook.marks]

    @property
    def score(self) -> float:
        return round(sum(mark.score or 0 for mark in self.marks), 6)
