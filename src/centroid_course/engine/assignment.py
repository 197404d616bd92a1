"""The instructor's notebooks as plain data. Exercises, tests, points and tags come from here alone."""

import ast
import functools
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from centroid_course.engine.code import parse
from centroid_course.files import fingerprint, short_digest

# What tells this grader's hidden tests from plain nbgrader ones.
TRUSTED = re.compile(r"centroid_course|\b(from|import) private\b|\brun_tests\(\s*globals\(\)|\bKey\(\s*question\b")
PLACEHOLDER = re.compile(
    r"(?im)YOUR CODE HERE|NotImplementedError|^\w+ *= *None\b|(=|return|^) *\.\.\. *(#.*)?$|^    pass *$"
)
PROGRAMS = re.compile(r"(?m)^\s*(\w+ *= *)?!|^%%(bash|sh|script)\b|\bsubprocess\b|\bos\.(system|popen)\b")
SCHEME = re.compile(
    r"(?is)^[^\n]*BEGIN MARK SCHEME[^\n]*\n(?P<marked>.*?)^[^\n]*END MARK SCHEME[^\n]*"
    r"|(?P<headed>^[#* ]+(Mark(ing)? scheme|Rubric)\b.*)",
    re.MULTILINE,
)
# text and task: Markdown. locked: code that is restored. open: code that students may change.
Role = Literal["text", "task", "locked", "open", "answer", "test"]


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the instructor's notebook."""

    role: Role
    released: dict[str, Any]  # the cell as students get it
    solution: str  # its text in source/
    hidden_lines: frozenset[int] = frozenset()
    given_options: dict[str, str] | None = None  # a quiz's options in the student's hand-out, where they differ

    @functools.cached_property
    def text(self) -> str:
        return str(self.released["source"])

    @property
    def kind(self) -> str:
        return str(self.released["cell_type"])

    @functools.cached_property
    def grade_id(self) -> str:
        return str(self.released["metadata"].get("nbgrader", {}).get("grade_id", ""))

    @functools.cached_property
    def points(self) -> float | None:
        meta = self.released["metadata"].get("nbgrader", {})
        return float(meta["points"]) if meta.get("grade") or meta.get("task") else None

    def has_tag(self, tag: str) -> bool:
        return tag in self.released["metadata"].get("tags", [])

    @property
    def is_illustration(self) -> bool:
        return self.has_tag("illustration")

    @property
    def provides_data(self) -> bool:
        """Is it provided code that answers and tests may rely on?"""
        return self.role in ("locked", "open") and not self.is_illustration

    @property
    def is_plain_test(self) -> bool:
        return self.role == "test" and not self.is_trusted

    @functools.cached_property
    def scheme(self) -> str:
        """What a marker goes by: the marking scheme if the cell has one, and otherwise the model answer."""
        if found := SCHEME.search(self.solution):
            return str(found["marked"] or found["headed"]).strip()
        return "" if self.role == "task" else self.solution

    @functools.cached_property
    def visible(self) -> str:
        return "\n".join(line for n, line in enumerate(self.solution.split("\n"), 1) if n not in self.hidden_lines)

    @functools.cached_property
    def hidden(self) -> str:
        lines = enumerate(self.solution.split("\n"), 1)
        return "\n".join(line if number in self.hidden_lines else "" for number, line in lines)

    @functools.cached_property
    def is_trusted(self) -> bool:
        """Are its hidden tests written for this grader, to run outside the sandbox?"""
        return self.role == "test" and bool(TRUSTED.search(self.hidden))


@dataclass(frozen=True, eq=False)
class Blueprint:
    name: str
    slots: tuple[Slot, ...]
    header: dict[str, Any]  # the released notebook without its cells

    @functools.cached_property
    def title(self) -> str:
        headings = (slot.text.partition("\n")[0] for slot in self.slots if slot.role == "text")
        return next((heading[2:].strip() for heading in headings if heading.startswith("# ")), self.name)

    @functools.cached_property
    def answer_names(self) -> dict[Slot, frozenset[str]]:
        """For each answer cell, the names by which its work can be recognised."""
        tested = frozenset().union(*(parse(slot.solution).reads for slot in self.slots if slot.role == "test"))
        found = {}
        for slot in self.slots:
            if slot.role == "answer":
                code = parse(slot.solution if slot.kind == "code" else "")
                own = frozenset().union(*(s.binds for s in code.statements if not s.is_import))
                stubs = frozenset().union(*(s.binds for s in parse(slot.text).statements if s.is_stub))
                found[slot] = own & {slot.grade_id} or own & stubs or own & tested
        return found

    @functools.cached_property
    def graded(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.points is not None]

    @functools.cached_property
    def by_hand(self) -> list[Slot]:
        return [slot for slot in self.graded if slot.role != "test"]

    def asked_names(self, graded: Slot) -> frozenset[str]:
        answers = self.answers_for(graded)
        stubs = (s.binds for answer in answers for s in parse(answer.text).statements if s.is_stub)
        return frozenset().union(*stubs, *(self.answer_names[answer] for answer in answers))

    def question(self, graded: Slot) -> str:
        """Changes when someone with an earlier hand-out could not answer it."""
        return " ".join([graded.grade_id, *sorted(self.asked_names(graded))])

    def answers_for(self, graded: Slot) -> list[Slot]:
        """The answer cells that a graded cell is about."""
        if graded.role != "test":
            return [graded] if graded.role == "answer" else []
        before = self.slots[: self.slots.index(graded)]
        answers = [slot for slot in before if slot.role == "answer" and slot.points is None]
        answers = [slot for slot in answers if slot.grade_id != "student_id"]
        last_test = max((i for i, slot in enumerate(before) if slot.role == "test"), default=0)
        named = [slot for slot in answers if f"test_{slot.grade_id}" == graded.grade_id]
        return named or [slot for slot in answers if slot in before[last_test:]] or answers[-1:]

    @functools.cached_property
    def solutions(self) -> dict[str, str]:
        """The text of each answer cell, by grade_id."""
        marker = re.compile(r"(?m)^.*(BEGIN|END) SOLUTION *(\n|$)")
        return {slot.grade_id: marker.sub("", slot.solution).removesuffix("\n") for slot in self.answer_names}

    def has_a_solution_for(self, test: Slot) -> bool:
        """Some courses keep only placeholders in source/."""
        before = [
            slot for slot in self.slots[: self.slots.index(test)] if slot.role == "answer" and slot.kind == "code"
        ]
        texts = [self.solutions[slot.grade_id] for slot in before]
        return bool(texts) and all(parse(text).statements and not PLACEHOLDER.search(text) for text in texts)

    def filled_in(self, answers: Mapping[str, str]) -> bytes:
        """The released notebook, with these texts in the answer cells that have these grade_ids."""
        cells = [{**slot.released, "source": answers.get(slot.grade_id, slot.text)} for slot in self.slots]
        return json.dumps({"cells": cells, **self.header}, indent=1).encode()

    def title_of(self, graded: Slot) -> str:
        """The heading above a question, without its points, if no other question stands under it."""
        for slot in reversed(self.slots[: self.slots.index(graded) + (graded.role == "task")]):
            if headings := re.findall(r"(?m)^#{2,6} +(.+)", slot.text if slot.role in ("text", "task") else ""):
                return str(re.sub(r"^(Task|Question): *| *\([^()]*\bpoints?\b[^()]*\)", "", headings[-1]).strip())
            if slot.points is not None and slot is not graded:
                break
        return ""

    def judged_by(self, written: Slot) -> list[str]:
        """The student's variables that a hand mark rests on: those that its scheme names, or else the latest few."""
        before = [slot for slot in self.slots[: self.slots.index(written)] if slot.role == "answer"]
        stubs = [s for slot in before if "YOUR CODE" in slot.text for s in parse(slot.text).statements if s.is_stub]
        variables = [name for s in stubs if isinstance(s.node, ast.Assign) for name in sorted(s.binds)]
        code = (parse(slot.solution) for slot in self.slots[: self.slots.index(written)] if slot.kind == "code")
        defined = frozenset().union(*(cell.binds for cell in code))
        named = [name for name in dict.fromkeys(re.findall(r"`(\w+)`", written.scheme)) if name in defined]
        return named or variables[-4:]

    def pictures_for(self, written: Slot) -> list[Slot]:
        """Those tagged for-marking, or else the nearest above that shows the student's own work."""
        above = [slot for slot in self.slots[: self.slots.index(written)] if slot.is_illustration]
        tagged = [slot for slot in above if slot.has_tag("for-marking")]
        return tagged or [slot for slot in above if "needs(" in slot.text][-1:]

    @functools.cached_property
    def pictures_for_markers(self) -> set[Slot]:
        return {picture for written in self.by_hand for picture in self.pictures_for(written)}

    def prompt_for(self, answer: Slot) -> str:
        """The text above an answer cell, from its last heading on."""
        previous = self.slots[max(self.slots.index(answer) - 1, 0)]
        return re.split(r"(?m)^(?=#{2,} )", previous.text)[-1] if previous.role == "text" else ""


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    notebooks: tuple[Blueprint, ...]
    files: dict[str, bytes]  # what lies beside the notebooks, for students and in the sandbox
    private: dict[str, bytes]  # the rest of the folder, which only hidden tests can reach
    leaks: dict[str, str]  # files outside private/ that give something away, and what
    replaceable: frozenset[str]  # those of the files that a student's own version overrides
    seed: int
    digest: str  # of the folder and the seed
    grader: str = ""  # the same, of the limits and of the code that scores
    editions: "tuple[Edition, ...]" = ()  # those that were handed out, oldest first

    @functools.cached_property
    def edition_id(self) -> str:
        """It follows from what students get and from nothing else, so it gives no key away."""
        cells = [[book.name, [(slot.grade_id, slot.text) for slot in book.slots]] for book in self.notebooks]
        return short_digest([cells, fingerprint(self.files)])

    @property
    def questions(self) -> list[str]:
        return [book.question(slot) for book in self.notebooks for slot in book.graded]

    @functools.cached_property
    def imports(self) -> frozenset[str]:
        """The modules that students' notebooks and files import before they write a line."""
        texts = [slot.text for book in self.notebooks for slot in book.slots if slot.kind == "code"]
        texts += [data.decode(errors="replace") for name, data in self.files.items() if name.endswith(".py")]
        return frozenset().union(*(parse(text).imports for text in texts))

    @property
    def solved(self) -> dict[str, bytes]:
        return {f"{book.name}.ipynb": book.filled_in(book.solutions) for book in self.notebooks}

    @property
    def blank(self) -> dict[str, bytes]:
        return {f"{book.name}.ipynb": book.filled_in({}) for book in self.notebooks}

    @functools.cached_property
    def has_plain_tests(self) -> bool:
        return any(slot.is_plain_test for book in self.notebooks for slot in book.slots)

    @functools.cached_property
    def starts_programs(self) -> bool:
        """Any plain assignment may, as under nbgrader."""
        cells = (slot.solution for book in self.notebooks for slot in book.slots if slot.kind == "code")
        return self.has_plain_tests or any(map(PROGRAMS.search, cells))

    @property
    def points(self) -> float:
        return sum(slot.points or 0 for book in self.notebooks for slot in book.graded)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Assignment) and self.digest == other.digest


@dataclass(frozen=True)
class Edition:
    """An assignment as it was when it was handed out."""

    id: str
    assignment: Assignment
    was_found: bool = False  # in release/, from before editions were recorded, so there may have been earlier ones
    has_keys: bool = True  # Without them, only the students' side of it is known.
    versions: tuple[Assignment, ...] = ()  # all that were released or graded with from then on, for their keys
