"""From source/ to an Assignment, by way of nbgrader's own release steps."""

import contextlib
import json
import logging
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import preprocessors, utils
from traitlets.utils.importstring import import_item

from centroid_course.course import Course
from centroid_course.engine.blueprint import Assignment, Blueprint, Role, Slot
from centroid_course.errors import CourseError
from centroid_course.files import fingerprint
from centroid_course.installed import grader_digest
from centroid_course.stubs import AddKit

SILENT = logging.getLogger("centroid.nbgrader")
SILENT.disabled = True


def prepare(course: Course, name: str) -> Assignment:
    folder = course.folder("source", name)
    notebooks = tuple(_convert(course, name, path, save=False) for path in sorted(folder.glob("*.ipynb")))
    paths = map(Path, utils.find_all_files(str(folder), [*course.layout.ignore, "*.ipynb"]))
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(paths)}
    replaceable = frozenset(course.config.Autograde.get("exclude_overwriting", {}).get(name, []))
    cells = [(book.name, [(slot.released, slot.solution) for slot in book.slots]) for book in notebooks]
    settings = [name, course.seed, vars(course.limits), sorted(replaceable), grader_digest()]
    digest = fingerprint({**files, "": json.dumps([cells, settings], sort_keys=True).encode()})
    return Assignment(name, notebooks, files, replaceable, course.seed, digest)


def register(course: Course, assignment: Assignment) -> None:
    """Bring the gradebook's list of cells and points into line with source/."""
    wanted = {
        book.name: {slot.grade_id: slot.points for slot in book.slots if slot.points is not None}
        for book in assignment.notebooks
    }
    with course.gradebook() as gradebook:
        entry = gradebook.update_or_create_assignment(assignment.name)
        stored = {
            book.name: {cell.name: cell.max_score for cell in book.grade_cells + book.task_cells}
            for book in entry.notebooks
        }
        # nbgrader saves its list of all cells last, so a short list means that it was killed part-way.
        listed = sum(len(book.source_cells) for book in entry.notebooks)
        whole = listed >= sum(slot.role not in ("text", "open") for book in assignment.notebooks for slot in book.slots)
        if stored == wanted and (whole or entry.submissions):
            return
        if entry.submissions and stored.keys() != wanted.keys():
            raise CourseError(f"{assignment.name} has graded work, so notebooks cannot be added to it or removed.")
        for name in stored.keys() - wanted.keys():
            gradebook.remove_notebook(name, assignment.name)
    for book in assignment.notebooks:
        _convert(
            course,
            assignment.name,
            course.folder("source", assignment.name) / f"{book.name}.ipynb",
            save=True,
        )


def _convert(course: Course, assignment: str, path: Path, save: bool) -> Blueprint:
    resources: dict[str, Any] = {
        "nbgrader": {"assignment": assignment, "notebook": path.stem, "db_url": course.layout.db_url},
        "metadata": {"path": str(path.parent)},
    }
    skipped = (AddKit,) if save else (AddKit, preprocessors.SaveCells)
    solutions: list[str] = []
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        with contextlib.chdir(course.root):
            for step in course.config.GenerateAssignment.preprocessors:
                kind = import_item(step) if isinstance(step, str) else step
                if issubclass(kind, preprocessors.ClearSolutions):
                    solutions = [cell.source for cell in notebook.cells]
                if not issubclass(kind, skipped):
                    notebook, resources = kind(config=course.config, log=SILENT)(notebook, resources)
    except Exception as error:
        cause = str(error.__context__ or error).strip().partition("\n")[0][:200]
        raise CourseError(f"{path.parent.name}/{path.name} cannot be used: {cause}") from error
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise CourseError(f"{path.parent.name}/{path.name} is in {language}. This grader runs only Python.")
    markers = preprocessors.ClearHiddenTests(config=course.config)
    slots = tuple(
        Slot(_role(cell), json.loads(json.dumps(cell)), solution, _hidden_lines(solution, markers))
        for cell, solution in zip(notebook.cells, solutions, strict=True)
    )
    header = json.loads(json.dumps({key: value for key, value in notebook.items() if key != "cells"}))
    return Blueprint(path.stem, slots, header)


def _role(cell: nbformat.NotebookNode) -> Role:
    if utils.is_task(cell):
        return "task"
    if utils.is_solution(cell):
        return "answer"
    if cell.cell_type != "code":
        return "text"
    if utils.is_grade(cell):
        return "test"
    return "locked" if utils.is_locked(cell) else "open"


def _hidden_lines(source: str, markers: Any) -> frozenset[int]:
    hidden, inside = set(), False
    for number, line in enumerate(source.split("\n"), 1):
        inside = inside or markers.begin_test_delimeter in line
        if inside:
            hidden.add(number)
        inside = inside and markers.end_test_delimeter not in line
    return frozenset(hidden)
