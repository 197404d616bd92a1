"""Today's tests on an earlier edition's questions, and the questions for which that cannot be trusted."""

import dataclasses
import functools
import json

from centroid_course.engine.assignment import Assignment, Blueprint, Edition, Slot
from centroid_course.engine.editions.changes import (
    Place,
    by_id,
    changes,
    counterpart,
    options_of,
    provides_other_data,
    statements_in,
)
from centroid_course.engine.grade import grade
from centroid_course.engine.repair.intake import is_notebook
from centroid_course.engine.repair.match import gist
from centroid_course.engine.repair.reader import read_notebook, text_of
from centroid_course.errors import GraderFailure, Ungradable
from centroid_course.files import short_digest
from centroid_sandbox.launcher import Launcher


@functools.lru_cache(maxsize=32)
def as_given(today: Assignment, edition: Edition) -> Assignment:
    """The edition's text, options, data and files, with today's tests and points. So a mended test reaches everyone."""
    given = edition.assignment
    if set(changes(given, today).values()) <= {"wording"} and not provides_other_data(given, today):
        return today
    books = tuple(_with_todays_tests(counterpart(book, given) or book, book) for book in today.notebooks)
    digest = short_digest([today.digest, given.digest])
    return dataclasses.replace(today, notebooks=books, files=today.files | given.files, digest=digest, editions=())


def _with_todays_tests(given: Blueprint, today: Blueprint) -> Blueprint:
    """A question that was removed is left out, and one that was added comes last."""
    left = {slot.grade_id: slot for slot in today.slots if _is_part_of_a_question(slot)}
    slots = []
    for slot in given.slots:
        if not _is_part_of_a_question(slot):
            slots.append(slot)
        elif current := left.pop(slot.grade_id, None):
            if current.role == "test" and (options := options_of(given, slot)) != options_of(today, current):
                current = dataclasses.replace(current, given_options=options)
            slots.append(current)
    return dataclasses.replace(today, slots=(*slots, *left.values()))


def _is_part_of_a_question(slot: Slot) -> bool:
    return slot.role in ("answer", "test", "task")


@functools.lru_cache(maxsize=32)
def keys_in_dispute(today: Assignment, edition: Edition, launcher: Launcher) -> dict[Place, list[Assignment]]:
    """The questions whose key has changed together with the question, so that the edition's own answer now fails.

    Either the old key was wrong, or this is a new question, and only the instructor knows which. Each question comes
    with the versions to mark it by: the edition's own, if that has a key for it, and then one with today's key.
    """
    given, mended, changed = edition.assignment, as_given(today, edition), changes(edition.assignment, today)
    if mended is today and not changed:
        return {}
    answers = {book.name: dict(book.solutions) for book in today.notebooks}
    for book in today.notebooks if edition.has_keys else ():
        earlier = counterpart(book, given) or book
        for test in (by_id(earlier)[cell] for name, cell in changed if name == book.name):
            answers[book.name] |= {a.grade_id: earlier.solutions[a.grade_id] for a in earlier.answers_for(test)}
    solved = {f"{book.name}.ipynb": book.filled_in(answers[book.name]) for book in mended.notebooks}
    failing = _failing(mended, solved, launcher)
    if not edition.has_keys:
        failing |= {place for place, change in changed.items() if change == "data"}

    disputed = {}
    for book in today.notebooks:
        earlier = counterpart(book, given) or book
        for cell in (cell for name, cell in failing if name == book.name and cell in by_id(earlier)):
            place = book.name, cell
            has_a_key = edition.has_keys and (earlier.name, cell) not in _unproved(given, launcher)
            if not has_a_key and changed.get(place, "wording") == "wording" and place in _unproved(today, launcher):
                continue  # No version has a model solution for it, as in some plain courses.
            new = today if place in _unproved(mended, launcher) else mended
            disputed[place] = [given, new] if has_a_key else [new]
    return disputed


@functools.lru_cache(maxsize=32)
def _unproved(assignment: Assignment, launcher: Launcher) -> set[Place]:
    """Those whose test does not work on the assignment's own solution."""
    return _failing(assignment, assignment.solved, launcher, has_todays_letters=True)


def _failing(
    assignment: Assignment, files: dict[str, bytes], launcher: Launcher, has_todays_letters: bool = False
) -> set[Place]:
    """An answer in today's letters says nothing about a key that has been given an earlier edition's."""
    failing = set()
    try:
        result = grade(assignment, files, launcher).result
    except Ungradable as problem:
        raise GraderFailure(f"the solution of an earlier edition cannot be run: {problem}") from problem
    for book, notebook in zip(assignment.notebooks, result.notebooks, strict=True):
        for test, mark in zip(book.graded, notebook.marks, strict=True):
            is_wrong = mark.share < 1 and not (has_todays_letters and test.given_options)
            if mark.kind != "manual" and mark.points and not mark.credited and (mark.fault or is_wrong):
                failing.add((book.name, test.grade_id))
    return failing


def with_current_wording(files: dict[str, bytes], given: Assignment, current: Assignment) -> dict[str, bytes]:
    """Without this, a paragraph, a picture or a check that we have since changed would pass for the student's work."""
    if given.edition_id == current.edition_id:
        return files
    still_there = {gist(slot.text) for book in current.notebooks for slot in book.slots}
    replacements: dict[str, str] = {}
    for book in current.notebooks:
        for slot in (counterpart(book, given) or book).slots:
            text = _successor(slot, book)
            if gist(slot.text) not in still_there and _may_be_replaced(slot, text):
                replacements[gist(slot.text)] = text
    return {name: _replaced(data, replacements) if is_notebook(name) else data for name, data in files.items()}


def _may_be_replaced(slot: Slot, text: str) -> bool:
    """The student's own code may rely on any statement of a provided cell."""
    if slot.role in ("locked", "open") and not slot.is_illustration:
        return statements_in(slot.text) <= statements_in(text)
    return slot.role != "answer"


def _successor(slot: Slot, book: Blueprint) -> str:
    """The cell's text today, which is empty if the cell is gone."""
    key = slot.grade_id or slot.released.get("id")
    same = (other for other in book.slots if key and key == (other.grade_id or other.released.get("id")))
    return next((other.text for other in same if other.role == slot.role and other.kind == slot.kind), "")


def _replaced(data: bytes, replacements: dict[str, str]) -> bytes:
    try:
        read_notebook(data)  # for its limits
    except Ungradable:
        return data
    notebook = json.loads(data, strict=False)
    for cell in notebook["cells"]:
        if isinstance(cell, dict) and (text := gist(text_of(cell.get("source")))) in replacements:
            cell["source"] = replacements[text]
    return json.dumps(notebook).encode()
