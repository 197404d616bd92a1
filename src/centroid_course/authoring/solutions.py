"""`centroid solutions`: a worked notebook and its page, run, with keys and reasons, and nothing that is for markers."""

import json
import shutil
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from centroid_course.authoring.release import hand_out
from centroid_course.course import Course
from centroid_course.engine.assignment import SCHEME, Assignment, Blueprint
from centroid_course.engine.marking.judges import load_judges
from centroid_course.errors import CourseError
from centroid_course.files import write_new
from centroid_course.hidden.keys import Key


def write_solutions(course: Course, assignment: Assignment) -> Path:
    files, target = hand_out(assignment), course.root / "solutions" / assignment.name
    with course.locked():
        scratch, built = course.aside(), course.aside()
        notebooks = {book.name: _worked(course, assignment, book) for book in assignment.notebooks}
        write_new(scratch, files | {f"{name}.ipynb": nbformat.writes(nb).encode() for name, nb in notebooks.items()})
        for name, notebook in notebooks.items():
            _run(notebook, scratch, f"{assignment.name}/{name}.ipynb", may_fail=assignment.has_plain_tests)
            page, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": name}})
            files |= {f"{name}.ipynb": nbformat.writes(notebook).encode(), f"{name}.html": page.encode()}
        write_new(built, files)
        shutil.rmtree(target, ignore_errors=True)
        target.parent.mkdir(exist_ok=True)
        return built.rename(target)


def _worked(course: Course, assignment: Assignment, book: Blueprint) -> Any:
    source = json.loads((course.folder("source", assignment.name) / f"{book.name}.ipynb").read_bytes())
    pictures = {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): cell.get("attachments", {}) for cell in source["cells"]
    }
    judges, cells = load_judges(assignment, book), []
    for slot in book.slots:
        text = SCHEME.sub("", book.solutions[slot.grade_id]).rstrip() if slot.role == "answer" else slot.text
        cell = {**slot.released, "source": text, "metadata": {}}
        if slot.role == "answer" and (shown := {k: v for k, v in pictures.get(slot.grade_id, {}).items() if k in text}):
            cell["attachments"] = shown
        cells.append(nbformat.from_dict(cell))
        if isinstance(key := judges.get(slot), Key):
            wrong = "".join(f"\n- *{key.question.say_claim(claim)}*: {why}" for claim, why in key.wrong.items())
            cells.append(
                nbformat.v4.new_markdown_cell(key.worked + (wrong and f"\n\nWhy other answers are wrong:\n{wrong}"))
            )
    notebook = nbformat.from_dict({**book.header, "nbformat_minor": 5, "cells": cells})
    for number, cell in enumerate(notebook.cells):
        cell["id"] = f"solution-{number}"
    return notebook


def _run(notebook: Any, folder: Path, label: str, may_fail: bool) -> None:
    where = {"metadata": {"path": str(folder)}}
    NotebookClient(notebook, kernel_name="python3", allow_errors=True, record_timing=False, resources=where).execute()
    errors = [output for cell in notebook.cells for output in cell.get("outputs", []) if output.output_type == "error"]
    if errors and not may_fail:
        raise CourseError(f"{label} raises {errors[0].ename} with its solutions: {errors[0].evalue[:200]}")
