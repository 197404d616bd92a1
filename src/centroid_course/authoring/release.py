"""What students get, and the one check that it gives nothing away."""

import json
import re
import sys
from pathlib import Path

import nbformat

from centroid_course.authoring.leaks import MARKER, held_secret, secrets_of
from centroid_course.authoring.points import outdated_headings
from centroid_course.engine.assignment import Assignment, Blueprint
from centroid_course.engine.code import parse
from centroid_course.engine.marking.judges import declarations
from centroid_course.errors import CourseError
from centroid_course.installed import KIT, code
from centroid_kit.environment import LIBRARIES, installed

FACTS = f"{KIT}/grader.json"
STRAY_MARKER = re.compile(rf"(?im)^\s*#+ *{MARKER.pattern}\W*$")


def hand_out(assignment: Assignment, due: str = "") -> dict[str, bytes]:
    """Whatever writes files for students starts from these, and so cannot pass the leak check by."""
    if faults := _leaks(assignment):
        raise CourseError("\n".join(faults))
    files = {f"{book.name}.ipynb": _notebook(book, assignment.edition_id, due) for book in assignment.notebooks}
    files |= assignment.files
    if f"{KIT}/__init__.py" not in files and any(name.partition(".")[0] == KIT for name in assignment.imports):
        files |= code(KIT)
    if f"{KIT}/environment.py" in files:
        environment = _environment(assignment)
        files = environment | files | {FACTS: environment[FACTS]}
    return files


def _environment(assignment: Assignment) -> dict[str, bytes]:
    """The grader's versions, for pip, and what the checks need to know of it and of the notebook."""
    versions = installed()
    own = {name.partition("/")[0].removesuffix(".py") for name in assignment.files}
    modules = sorted({*_importable(), *own, KIT} - {"centroid_course", "centroid_sandbox"})
    pins = [f"# The grader has Python {versions['python']}.", *(f"{name}=={versions[name]}" for name in LIBRARIES)]
    slots = [slot for book in assignment.notebooks for slot in book.slots if slot.kind == "code"]
    provided = [slot for slot in slots if slot.role == "locked"]
    cells = {
        name: parse(slot.text).line(1)[:60] for slot in reversed(provided) for name in sorted(parse(slot.text).binds)
    }
    questions = {
        slot.grade_id.removeprefix("test_"): [type(question).__name__, vars(question)]
        for slot in slots
        if slot.is_trusted and (question := declarations(slot.visible).get("question"))
    }
    names = sorted({name for slot in slots for name in parse(slot.text).binds})
    facts = {"versions": versions, "modules": modules, "cells": cells, "names": names, "questions": questions}
    return {"requirements.txt": "\n".join([*pins, ""]).encode(), FACTS: json.dumps(facts).encode()}


def _importable() -> set[str]:
    folders = [folder for folder in map(Path, sys.path) if folder.name.endswith("-packages") and folder.is_dir()]
    names = {path.name.partition(".")[0] for folder in folders for path in folder.iterdir()}
    return set(filter(str.isidentifier, names))


def _notebook(book: Blueprint, edition: str, due: str) -> bytes:
    plain = json.dumps({**book.header, "cells": [slot.released for slot in book.slots]})
    notebook = nbformat.from_dict(json.loads(plain))
    notebook.metadata["centroid"] = {"edition": edition}
    if due:
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell(f"**Due:** {due}", id="due-date"))
        if notebook.nbformat_minor < 5:
            del notebook.cells[0]["id"]
    return f"{nbformat.writes(notebook)}\n".encode()


def _leaks(assignment: Assignment) -> list[str]:
    """What cannot be mended by leaving a file out."""
    faults = []
    for name, what in assignment.leaks.items():
        if name in assignment.files:
            faults.append(f"{name} holds {what}, and students need that file. Move the text to private/.")
    for book in assignment.notebooks:
        for slot in book.slots:
            cell = f"the cell {slot.grade_id}" if slot.grade_id else f"a cell of {book.name}.ipynb"
            if slot.kind == "code" and STRAY_MARKER.search(slot.text):
                faults.append(f"{cell} has a misspelt BEGIN or END line, so students would see that region.")
            elif slot.kind == "code" and parse(slot.text).imports & {"private", "centroid_course.hidden"}:
                faults.append(f"{cell} imports hidden code outside a region of hidden tests.")
        if all(slot.solution == slot.text for slot in book.slots):  # Such as a copy that has lost its metadata.
            secrets = [secret for other in assignment.notebooks for secret in secrets_of(other)]
            held = [secret for secret in secrets if held_secret("\n".join(s.text for s in book.slots), [secret])]
            if held and len(held) * 2 >= sum(secret.what.startswith("the solution") for secret in secrets):
                faults.append(f"{book.name}.ipynb holds {held[0].what}, and would be handed out. Move it to private/.")
    return [f"{assignment.name}: {fault}" for fault in faults]


def remarks(assignment: Assignment) -> list[str]:
    """What the instructor should know about a hand-out that is fit to go."""
    found = [f"{name} was left out: it holds {what}" for name, what in assignment.leaks.items()]
    for book in assignment.notebooks:
        found += outdated_headings([slot.released for slot in book.slots])
    return found
