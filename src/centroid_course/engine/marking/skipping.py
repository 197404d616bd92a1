"""Which cells need not run: pictures and visible checks, unless other code or a hand mark relies on them."""

import ast
import re
from collections.abc import Collection

from centroid_course.engine.assignment import Blueprint, Slot
from centroid_course.engine.code import parse
from centroid_course.engine.repair.plan import Placed

# Code that reads these can depend on any cell.
HISTORY = re.compile(r"In|Out|_i+|_[io]h|_i?\d+|_{1,3}|globals|locals|vars|eval|exec")


def skipped(cells: list[Placed], blueprint: Blueprint, wanted_pictures: Collection[Slot] = ()) -> set[Placed]:
    theirs = [cell.code for cell in cells if cell.by_student]
    if any(HISTORY.fullmatch(name) for code in theirs for name in code.reads_from_outside):
        return set()
    # A function may be called long after the cell that defines it.
    wanted = {
        name for code in theirs for s in code.statements if isinstance(s.node, ast.FunctionDef) for name in s.reads
    }
    found = set()
    for cell in reversed(cells):
        if cell.slot and cell.slot in blueprint.by_hand:
            wanted.update(blueprint.judged_by(cell.slot))
        slot = cell.provided_as
        if slot and _is_optional(cell) and slot not in wanted_pictures and not cell.code.binds & wanted:
            found.add(cell)
            if slot.role != "test":
                continue
        elif slot and slot.role == "locked" and cell.runs:
            wanted -= cell.code.binds
        is_plain_test = slot and slot.role == "test" and not slot.is_trusted
        wanted |= (parse(slot.solution) if slot and is_plain_test else cell.code).reads
    return found


def _is_optional(cell: Placed) -> bool:
    slot = cell.provided_as
    if not (slot and slot.is_trusted):
        return bool(slot and slot.is_illustration)
    return all(isinstance(s.node, ast.Expr) or s.reads & {"quiz", "Rules"} for s in cell.code.statements)
