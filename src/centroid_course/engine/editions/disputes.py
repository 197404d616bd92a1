"""Questions whose key has changed together with the question, so that the edition's own answer now fails.

Either the earlier key was wrong, or this is a new question, and only the instructor knows which.
"""

import functools
from dataclasses import dataclass

from centroid_course.engine.assignment import Assignment, Blueprint, Edition
from centroid_course.engine.editions.as_given import as_given
from centroid_course.engine.editions.changes import Place, by_id, changes, counterpart
from centroid_course.engine.grade import grade
from centroid_course.errors import GraderFailure, Ungradable
from centroid_sandbox.launcher import Launcher


@dataclass(frozen=True)
class Dispute:
    """The versions of the assignment to mark one question by."""

    earlier: list[Assignment]  # one for each key that the question has had as it was given, the latest first
    between: list[Assignment]  # one for each other key that it has had since, which marks may have rested on
    current: Assignment


@functools.lru_cache(maxsize=32)
def disputes(today: Assignment, edition: Edition, launcher: Launcher) -> dict[Place, Dispute]:
    given, mended, changed = edition.assignment, as_given(today, edition), changes(edition.assignment, today)
    if mended is today and not changed:
        return {}
    failing = _failing(mended, _solved_as_given(today, edition), launcher)
    if not edition.has_keys:
        failing |= {place for place, change in changed.items() if change == "data"}
    found = {}
    for book in today.notebooks:
        for cell in (cell for name, cell in failing if name == book.name):
            place = (book.name, cell)
            earlier, between = _keys_of(edition, book, cell), []
            if cell not in by_id(counterpart(book, given) or book):
                earlier = [today]  # It is a new question, which has had no other key.
            elif place in _unproved(today, launcher):  # It has no model solution, as in some plain courses.
                is_as_it_was = _key_in(earlier[0], book, cell) == _key_in(today, book, cell) if earlier else True
                if place not in changed or (changed[place] == "wording" and is_as_it_was):
                    continue
            elif earlier := [version for version in earlier if _is_proved(version, book, cell, launcher)]:
                between = _keys_between(edition, today, book, cell, launcher)
            found[place] = Dispute(earlier, between, today if place in _unproved(mended, launcher) else mended)
    return found


def _solved_as_given(today: Assignment, edition: Edition) -> dict[str, bytes]:
    """With today's solution, but for a question that has changed: that gets the last one that it had as given."""
    solved = {}
    for book, notebook in zip(today.notebooks, as_given(today, edition).notebooks, strict=True):
        answers = dict(book.solutions)
        for cell in (cell for name, cell in changes(edition.assignment, today) if name == book.name):
            for version in _keys_of(edition, book, cell)[:1]:
                earlier = counterpart(book, version) or book
                answers |= {
                    a.grade_id: earlier.solutions[a.grade_id] for a in earlier.answers_for(by_id(earlier)[cell])
                }
        solved[f"{book.name}.ipynb"] = notebook.filled_in(answers)
    return solved


def _keys_of(edition: Edition, book: Blueprint, cell: str) -> list[Assignment]:
    """The versions that put this question as the edition does: one for each key, the latest first."""
    by_key: dict[tuple[str, ...], Assignment] = {}
    for version in reversed(edition.versions):
        its_book = counterpart(book, version)
        if its_book and cell in by_id(its_book) and (its_book.name, cell) not in changes(edition.assignment, version):
            by_key.setdefault(_key_in(version, book, cell), version)
    return list(by_key.values())


def _keys_between(
    edition: Edition, today: Assignment, book: Blueprint, cell: str, launcher: Launcher
) -> list[Assignment]:
    """The keys of the versions that put this question neither as the edition does nor as today's source does."""
    known = {_key_in(version, book, cell) for version in (*_keys_of(edition, book, cell), today)}
    by_key: dict[tuple[str, ...], Assignment] = {}
    for version in edition.versions:
        its_book = counterpart(book, version)
        if its_book and cell in by_id(its_book) and _key_in(version, book, cell) not in known:
            by_key[_key_in(version, book, cell)] = as_given(version, edition)
    return [version for version in by_key.values() if _is_proved(version, book, cell, launcher)]


def _key_in(version: Assignment, book: Blueprint, cell: str) -> tuple[str, ...]:
    its_book = counterpart(book, version) or book
    test = by_id(its_book)[cell]
    return tuple(slot.solution for slot in (*its_book.answers_for(test), test))


def _is_proved(version: Assignment, book: Blueprint, cell: str, launcher: Launcher) -> bool:
    return ((counterpart(book, version) or book).name, cell) not in _unproved(version, launcher)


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
