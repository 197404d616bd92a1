"""Finding the student's work: which of their cells stands for which cell of the instructor's notebook."""

import ast
import dataclasses
import functools
import itertools
import re

from centroid_course.engine.assignment import Blueprint, Slot
from centroid_course.engine.code import parse
from centroid_course.engine.repair.reader import Cell, Record

FENCE = re.compile(r"(?m)^[ \t]*```.*$")
LONGEST_ANSWER = 50_000  # Longer Markdown is not searched for code.
NOWHERE = -1


def same_text(one: str, other: str) -> bool:
    return one == other or gist(one) == gist(other)


def gist(text: str) -> str:
    """Without empty lines, or spaces at the ends of lines."""
    return "\n".join(filter(None, map(str.rstrip, text.split("\n"))))


@functools.lru_cache(maxsize=64)
def _slots_by_text(blueprint: Blueprint) -> dict[str, list[Slot]]:
    found: dict[str, list[Slot]] = {}
    for slot in blueprint.slots:
        found.setdefault(gist(slot.text), []).append(slot)
    return found


def as_code(cell: Cell) -> str:
    """A cell's text as code, also if it was turned into Markdown."""
    return cell.text if cell.kind == "code" else FENCE.sub("", cell.text[:LONGEST_ANSWER])


class Match:
    """`claims` says which slot a cell once was, and `answers` which cell holds the work for an answer slot."""

    def __init__(self, blueprint: Blueprint, cells: list[Cell], record: Record) -> None:
        self.blueprint, self.cells, self.record = blueprint, list(cells), record
        self.claims: dict[Cell, Slot] = {}  # Copies of a cell claim the same slot.
        self.answers: dict[Slot, Cell] = {}
        self.order = {slot: index for index, slot in enumerate(blueprint.slots)}

        self._claim_by_grade_id_or_text()
        self._claim_by_cell_id()
        for slot, names in blueprint.answer_names.items():
            if names and (cell := self._defined_in_its_cell(slot) or self._defined_elsewhere(slot)):
                self.answers[slot] = cell
        self.fit = self._fit()  # before any work is recognised by its place alone, which any notebook has
        for slot in blueprint.answer_names:
            if slot not in self.answers and (parts := self._edited_copies(slot) or self._in_its_place(slot)):
                self.answers[slot] = parts[-1] if blueprint.answer_names[slot] else self._joined(parts)

    def claiming(self, slot: Slot) -> list[Cell]:
        return [cell for cell in self.cells if self.claims.get(cell) is slot]

    def is_edited(self, cell: Cell) -> bool:
        return bool(cell.text.strip()) and not (cell in self.claims and same_text(cell.text, self.claims[cell].text))

    def is_own(self, cell: Cell) -> bool:
        return self._is_added(cell) and bool(cell.text.strip())

    def continuation(self, slot: Slot) -> list[Cell]:
        """The student's further cells that belong to a written answer or a task: all up to the next provided cell."""
        anchor = self.answers.get(slot) or next(iter(self.claiming(slot)), None)
        if anchor is None:
            return []
        index = self.cells.index(anchor)
        below = itertools.takewhile(self._is_added, self.cells[index + 1 :])
        return [cell for cell in below if cell.text.strip()]

    def _is_added(self, cell: Cell) -> bool:
        return cell not in self.claims and cell not in self.answers.values()

    def lacks(self, graded: Slot) -> bool:
        """Is there no sign that this question was in the student's hand-out?"""
        code = "\n".join(cell.text for cell in self.cells if cell.kind == "code" or cell in self.answers.values())
        if not self.blueprint.asked_names(graded) <= set(re.findall(r"\w+", code)):
            return True
        answers = self.blueprint.answers_for(graded)
        is_claimed = any(self.claiming(slot) for slot in (graded, *answers))
        is_defined = any(self.blueprint.answer_names[slot] and slot in self.answers for slot in answers)
        return not is_claimed and not is_defined

    # Which slot a cell once was.

    def _claim_by_grade_id_or_text(self) -> None:
        by_grade_id = {slot.grade_id: slot for slot in self.blueprint.slots if slot.grade_id}
        last = NOWHERE
        for cell in self.cells:
            slot = by_grade_id.get(cell.grade_id) or self._with_the_same_text(cell, after=last)
            if slot and not self._is_reused_further_down(cell, slot, last):
                self.claims[cell], last = slot, self.order[slot]

    def _with_the_same_text(self, cell: Cell, after: int) -> Slot | None:
        twins = _slots_by_text(self.blueprint).get(gist(cell.text), []) if cell.text.strip() else []
        return next((twin for twin in twins if self.order[twin] > after), twins[-1] if twins else None)

    def _is_reused_further_down(self, cell: Cell, slot: Slot, last: int) -> bool:
        """A copy of one written answer's cell, pasted below another question and written over."""
        is_written = slot.role == "answer" and not self.blueprint.answer_names[slot]
        if not is_written or last <= self.order[slot] or same_text(cell.text, slot.text):
            return False
        earlier = [other for other, claimed in self.claims.items() if claimed is slot and self.is_edited(other)]
        return bool(earlier) and not any(same_text(cell.text, other.text) for other in earlier)

    def _claim_by_cell_id(self) -> None:
        by_id = {slot.released["id"]: slot for slot in self.blueprint.slots if "id" in slot.released}
        were_renumbered = any(by_id.get(cell.cell_id, slot).text != slot.text for cell, slot in self.claims.items())
        taken = set(self.claims.values())
        for cell in self.cells if not were_renumbered else ():
            if cell not in self.claims and (slot := by_id.get(cell.cell_id)) and slot not in taken:
                self.claims[cell] = slot

    def _fit(self) -> int:
        """Notebooks of one course share a few cells and names, such as a header. One of this assignment shares many."""
        recognised = {*self.claims.values(), *self.answers}
        has_work = not self.blueprint.graded or any(slot.role in ("answer", "test", "task") for slot in recognised)
        fewest = min(len(self.blueprint.slots), sum(bool(cell.text.strip()) for cell in self.cells))
        belongs = len(self.answers) >= 4 or (has_work and len(recognised) >= 0.3 * fewest)
        return len(recognised) if belongs else 0

    # Work that defines the name which is asked for.

    def _defined_in_its_cell(self, slot: Slot) -> Cell | None:
        return self._last_above_the_test(slot, [cell for cell in self.claiming(slot) if self._defines(cell, slot)])

    def _defined_elsewhere(self, slot: Slot) -> Cell | None:
        """Not in an edited lesson cell, which is no answer by itself: a plan takes what was added to that."""
        free = [cell for cell in self.cells if self.claims.get(cell, slot).role in ("answer", "open")]
        found = [cell for cell in free if self._defines(cell, slot) and not self._is_a_working_variable(cell, slot)]
        return self._last_above_the_test(slot, [cell for cell in found if cell.kind == "code"] or found)

    def _defines(self, cell: Cell, slot: Slot) -> bool:
        names = self.blueprint.answer_names[slot]
        if not any(name in cell.text for name in names) or not self.is_edited(cell):
            return False
        code = parse(as_code(cell))
        is_prose = cell.kind != "code" and self.claims.get(cell) is not slot and bool(code.error)
        return bool(names & code.defines) and not is_prose

    def _is_a_working_variable(self, cell: Cell, slot: Slot) -> bool:
        """It only shares the answer's name: it serves an earlier answer, and the question's own cell comes later."""
        names, stubs = self.blueprint.answer_names[slot], self.claiming(slot)
        definitions = [statement for statement in parse(as_code(cell)).statements if statement.binds & names]
        if not stubs or any(isinstance(statement.node, ast.FunctionDef | ast.ClassDef) for statement in definitions):
            return False
        between = self.cells[self.cells.index(cell) : self.cells.index(stubs[0])]
        earlier = (answer for other, answer in self.answers.items() if answer in between and other is not slot)
        return any(names & s.reads for answer in earlier for s in parse(as_code(answer)).statements)

    def _last_above_the_test(self, slot: Slot, candidates: list[Cell]) -> Cell | None:
        """Of several tries, that is the one which a fresh run would test."""
        if len(candidates) < 2:
            return next(iter(candidates), None)
        later = self.blueprint.slots[self.order[slot] :]
        test = next((self.order[other] for other in later if other.role == "test"), len(self.order))
        end = next((index for index, cell in enumerate(self.cells) if self._place(cell) >= test), len(self.cells))
        return ([cell for cell in candidates if self.cells.index(cell) < end] or candidates)[-1]

    # Work that defines no known name.

    def _edited_copies(self, slot: Slot) -> list[Cell]:
        return [cell for cell in self.claiming(slot) if self.is_edited(cell) and cell not in self.answers.values()]

    def _in_its_place(self, slot: Slot) -> list[Cell]:
        """New cells just above or below where a written answer belongs."""
        if self.blueprint.answer_names[slot]:
            return []
        found, previous = [], NOWHERE
        for cell in self.cells:
            if (place := self._place(cell)) != NOWHERE:
                previous = place
            if self.is_own(cell) and cell.kind == slot.kind and self.order[slot] - previous in (0, 1):
                found.append(cell)
        return found

    def _joined(self, parts: list[Cell]) -> Cell:
        texts = list(dict.fromkeys(cell.text for cell in parts))
        if len(texts) == 1:
            return parts[-1]
        pictures = {name: picture for cell in parts for name, picture in cell.pictures.items()}
        joined = dataclasses.replace(parts[0], text="\n\n".join(texts), pictures=pictures, parts=len(texts))
        self.cells = [joined if cell is parts[0] else cell for cell in self.cells if cell not in parts[1:]]
        if parts[0] in self.claims:
            self.claims[joined] = self.claims[parts[0]]
        return joined

    def _place(self, cell: Cell) -> int:
        answered = (slot for slot, answer in self.answers.items() if answer is cell)
        slot = next(answered, None) or self.claims.get(cell)
        return self.order[slot] if slot else NOWHERE
