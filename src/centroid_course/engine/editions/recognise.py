"""Which edition a student was given. The notebook's content decides first, and then the id in its metadata."""

import contextlib
import dataclasses
import re
from collections.abc import Collection

from centroid_course.engine.assignment import Assignment, Edition, Slot
from centroid_course.engine.editions.changes import changes, options_in, options_of
from centroid_course.engine.repair.intake import is_notebook
from centroid_course.engine.repair.match import Match, gist
from centroid_course.engine.repair.reader import read_notebook
from centroid_course.errors import Ungradable
from centroid_course.files import short_digest
from centroid_course.hidden.mark import Mark

COURSE_CODE = re.compile(r"""(?m)^course_code *= *["']([0-9a-f]{8})["']""")


def recognise(today: Assignment, files: dict[str, bytes], handed_out: Collection[str]) -> list[Edition]:
    """All that fit equally well, oldest first. `handed_out` has the ids of those that were out when the work came."""
    current = Edition(today.edition_id, today)
    editions = [current if edition.id == current.id else edition for edition in today.editions]
    if all(edition is current for edition in editions):
        return [current]
    texts, named = set[str](), set[str]()
    for name in filter(is_notebook, files):
        with contextlib.suppress(Ungradable):
            cells, record = read_notebook(files[name])
            texts.update(gist(cell.text) for cell in cells)
            named.add(record.edition)

    def fit(edition: Edition) -> tuple[int, bool, int]:
        slots = (slot for book in edition.assignment.notebooks for slot in book.slots if slot.role != "answer")
        provided = {gist(slot.text) for slot in slots}
        return len(provided & texts), edition.id in named, -len(provided - texts)

    possible = [edition for edition in editions if edition.id in {*handed_out, *named}] or editions
    if fit(current)[:2] > max(map(fit, possible))[:2]:  # It reached them in some other way than by `release`.
        possible = [*possible, current]
    best_fit = max(map(fit, possible))
    best = [edition for edition in possible if fit(edition) == best_fit]
    # They may have handed in lesson.py too, and it may be from another edition than their notebook.
    by_files = [edition for edition in possible if _agrees_with(files, edition, possible)]
    return [edition for edition in best if edition in by_files] or [e for e in possible if e in (*best, *by_files)]


def _agrees_with(files: dict[str, bytes], edition: Edition, everyone: list[Edition]) -> bool:
    for name, data in files.items():
        is_provided = any(other.assignment.files.get(name) == data for other in everyone)
        if is_provided and edition.assignment.files.get(name) != data:
            return False
    return True


def is_of_another_course(match: Match, today: Assignment) -> bool:
    """Such as last year's, whose drawn numbers and their answers may be going round."""
    versions = [today, *(edition.assignment for edition in today.editions)]
    slots = (slot for version in versions for book in version.notebooks for slot in book.slots)
    ours = {code for slot in slots if slot.kind == "code" for code in COURSE_CODE.findall(slot.text)}
    theirs = {code for cell in match.cells if cell.kind == "code" for code in COURSE_CODE.findall(cell.text)}
    return bool(today.editions and ours and theirs - ours)


def put_differently(match: Match, marks: dict[Slot, Mark], given: Assignment, today: Assignment) -> list[Slot]:
    """The questions that a notebook shows in a form of which there is no record. `given` is its nearest edition.

    That happens to a hand-out from before editions were kept, or whose record is lost. A student can fake it, but
    that earns only a hold.
    """
    if not today.editions or match.record.edition in {edition.id for edition in today.editions}:
        return []
    book, may_be_older = match.blueprint, any(edition.was_found for edition in today.editions)
    surely = _with_other_data(match, given, also_unsigned=False)
    perhaps = _with_other_data(match, given, also_unsigned=True) if may_be_older else set()
    its_record_is_lost = match.record.edition not in ("", today.edition_id)
    if its_record_is_lost:  # A notebook does not show which files came with it.
        without_files = dataclasses.replace(given, files={}, digest=short_digest([given.digest, "without files"]))
        perhaps |= {test for (_, test), change in changes(given, without_files).items() if change == "data"}
    found = []
    for test in (slot for slot in book.graded if slot.role == "test"):
        ours, theirs = options_of(book, test), _their_options(match, test)
        has_moved = any(text in ours.values() and ours.get(letter) != text for letter, text in theirs.items())
        is_suspect = test.grade_id in perhaps or (may_be_older and ours and theirs and ours != theirs)
        if has_moved or test.grade_id in surely or (is_suspect and marks[test].share < 1):
            found.append(test)
    return found


def _their_options(match: Match, test: Slot) -> dict[str, str]:
    answers = [match.answers[slot] for slot in match.blueprint.answers_for(test)[:1] if slot in match.answers]
    above = match.cells[: match.cells.index(answers[0])] if answers else []
    prompt = [cell for cell in above[-1:] if cell.kind == "markdown"]
    return options_in(cell.text for cell in (*prompt, *match.claiming(test)))


def _with_other_data(match: Match, given: Assignment, also_unsigned: bool) -> set[str]:
    """The test cells that rest on a provided cell which was handed out with another text.

    A cell that the student has edited still has our checksum. One that has lost its checksum could be either.
    """
    book, theirs = match.blueprint, {}
    for cell, slot in match.claims.items():
        if slot.role == "locked" and match.is_edited(cell):
            ours = slot.released["metadata"].get("nbgrader", {}).get("checksum")
            if (cell.checksum and cell.checksum != ours) or (also_unsigned and not cell.checksum):
                theirs[slot] = dataclasses.replace(slot, released={**slot.released, "source": cell.text})
    if not theirs:
        return set()
    notebook = dataclasses.replace(book, slots=tuple(theirs.get(slot, slot) for slot in book.slots))
    digest = short_digest([given.digest, [slot.text for slot in notebook.slots]])
    shown = dataclasses.replace(given, notebooks=(notebook,), digest=digest)
    return {test for (name, test), change in changes(shown, given).items() if name == book.name and change == "data"}
