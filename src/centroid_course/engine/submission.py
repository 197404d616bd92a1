"""Grading a student's files: on the edition that they were given, and never with our failure as their zero."""

import dataclasses
import functools
from collections.abc import Collection

from centroid_course.engine.assignment import Assignment, Edition, Slot
from centroid_course.engine.editions.as_given import as_given, with_current_wording
from centroid_course.engine.editions.changes import by_id, counterpart, without_options
from centroid_course.engine.editions.disputes import disputes
from centroid_course.engine.editions.recognise import is_of_another_course, put_differently, recognise
from centroid_course.engine.grade import Graded, graded_by, mark_all
from centroid_course.engine.marking.marker import Marker
from centroid_course.errors import GraderFailure, Ungradable
from centroid_course.hidden.mark import Mark
from centroid_sandbox.launcher import Launcher

KEY_CHANGED = "both the question and its key have changed since their hand-out"
EITHER_EDITION = "their notebook fits several editions, which mark this answer differently"
NOT_ON_RECORD = "their hand-out put this question differently, and its key is not on record"


def grade_or_refuse(
    assignment: Assignment, files: dict[str, bytes], launcher: Launcher, handed_out: Collection[str] | None = None
) -> Graded:
    """Whatever goes wrong is an Ungradable, which costs this one submission its result and never gives a zero.

    `handed_out` has the ids of the editions that were out when the work arrived. By default, all of them were.
    """
    if handed_out is None:
        handed_out = [edition.id for edition in assignment.editions]
    try:
        graded = _grade_as_given(assignment, files, launcher, recognise(assignment, files, handed_out))
    except Ungradable:
        raise
    except Exception as error:
        raise GraderFailure(f"{type(error).__name__}: {error}") from error
    for notebook in graded.result.notebooks:
        for mark in [*notebook.marks, *(mark for marks in notebook.by_key.values() for mark in marks)]:
            if mark.fault:
                raise GraderFailure(f"in {mark.grade_id}, {mark.fault}")
    return graded


def _grade_as_given(today: Assignment, files: dict[str, bytes], launcher: Launcher, editions: list[Edition]) -> Graded:
    """Nearly always there is one edition and no key in dispute, and then the notebooks run once."""

    @functools.cache
    def run(version: Assignment) -> list[Marker]:
        return mark_all(version, with_current_wording(files, editions[-1].assignment, version), launcher)

    def mark_under(version: Assignment, marker: Marker, test: Slot) -> Mark | None:
        book = counterpart(marker.blueprint, version)
        markers = (other for other in run(version) if book and other.blueprint.name == book.name)
        return next((m for other in markers for m in other.marks.values() if m.grade_id == test.grade_id), None)

    given = as_given(today, editions[-1])
    markers, by_key = run(given), []
    for marker in markers:
        in_doubt: dict[str, list[Mark]] = {}
        match = marker.found.match
        is_foreign = is_of_another_course(match, today)
        unrecorded = [] if is_foreign else put_differently(match, marker.marks, given, today)
        for test in marker.blueprint.graded:
            if test.role != "test" or not test.points or test.has_tag("full-credit"):
                continue
            versions, doubt = _versions_to_mark_by(today, editions, (marker.blueprint.name, test.grade_id), launcher)
            found = (mark_under(version, marker, test) for version in versions)
            marks = [_out_of(test.points, mark) for mark in found if mark]
            if test in unrecorded:
                doubt = NOT_ON_RECORD
            if doubt == NOT_ON_RECORD or len({mark.share for mark in marks}) > 1:
                in_doubt[test.grade_id] = marks
                marker.marks[test] = dataclasses.replace(marks[-1], doubt=doubt)
            elif versions != [given]:
                marker.marks[test] = marks[0]
        _note_other_prompts(marker, editions[-1].assignment, today)
        by_key.append((in_doubt, is_foreign))

    graded = graded_by(markers, given, files)
    for notebook, marker, (in_doubt, is_foreign) in zip(graded.result.notebooks, markers, by_key, strict=True):
        notebook.by_key, notebook.is_of_another_course = in_doubt, is_foreign
        named = (e.assignment.questions for e in today.editions if e.id == marker.found.match.record.edition)
        asked = next(named, [])
        for mark in notebook.marks:
            mark.absent = mark.absent and mark.question not in asked  # They had it, and have deleted it.
    return graded


def _note_other_prompts(marker: Marker, given: Assignment, today: Assignment) -> None:
    """A marker has to know if a written answer is to another question than today's."""
    then, now = (counterpart(marker.blueprint, version) or marker.blueprint for version in (given, today))
    for slot in marker.blueprint.by_hand:
        if slot.role == "answer" and slot.grade_id in by_id(then):
            asked, asked_today = (book.prompt_for(by_id(book)[slot.grade_id]) for book in (then, now))
            marker.marks[slot].prompt = asked
            if without_options(asked).split() != without_options(asked_today).split():
                marker.marks[slot].values["the question in their hand-out"] = asked


def _versions_to_mark_by(
    today: Assignment, editions: list[Edition], place: tuple[str, str], launcher: Launcher
) -> tuple[list[Assignment], str]:
    """Each version whose key could be the student's, with today's key last, and why there is a doubt."""
    versions: list[Assignment] = []
    doubt = EITHER_EDITION if len(editions) > 1 else KEY_CHANGED
    for edition in editions:
        if dispute := disputes(today, edition, launcher).get(place):
            versions += [*dispute.earlier, *dispute.between, dispute.current]
            doubt = doubt if dispute.earlier else NOT_ON_RECORD
        else:
            versions.append(as_given(today, edition))
    return list(dict.fromkeys(versions)), doubt


def _out_of(points: float, mark: Mark) -> Mark:
    if mark.points == points and not mark.credited:
        return mark
    scaled = dataclasses.replace(mark, points=points, credited=False)
    scaled.award(mark.share)
    return scaled
