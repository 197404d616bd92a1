"""Format 2 kept attempts as rows that were changed in place, and hand marks in nbgrader's rows."""

import json
from typing import Any

from msgspec.structs import replace

from centroid_course.engine.assignment import Assignment
from centroid_course.files import write_whole
from centroid_course.gradebook.facts import Attempt, Comment, Facts, Grading, HandMark
from centroid_course.gradebook.store import Gradebook, to_json, unpack
from centroid_course.ingest.attempts import RECEIPT, record
from centroid_course.ingest.editions import require_an_edition
from centroid_course.ingest.submitted import write_index
from centroid_course.upgrade.results import converted, read_table, take_over_rows

TABLES = ("centroid_attempt", "centroid_assignment", "centroid_ledger", "centroid_alias")
EARLIER = "earlier"  # stands for the editions of which only their shared questions are known


def migrate(gradebook: Gradebook, assignments: list[Assignment]) -> None:
    """It includes assignments that are no longer in source/, whose folder may come back."""
    facts, prepared = gradebook.facts, {assignment.name: assignment for assignment in assignments}
    attempt_rows, settings, ledger_rows, aliases = (read_table(gradebook, name) for name in TABLES)
    for row in aliases:
        facts.note("alias", "", f"{row.kind}\n{row.alias}", row.student)
    for name, data in ((row.assignment, json.loads(row.data or "{}")) for row in settings):
        rows = sorted((row for row in attempt_rows if row.assignment == name), key=lambda row: row.id)
        if rows and name in prepared:
            require_an_edition(gradebook, prepared[name])
        _settings(facts, name, data, has_work=bool(rows))
        attempts = {row.id: _attempt(gradebook, row) for row in rows}
        ledgers = {row.student: json.loads(row.data) for row in ledger_rows if row.assignment == name}
        _ledgers(gradebook, name, ledgers, attempts)


def _settings(facts: Facts, name: str, settings: dict[str, Any], has_work: bool) -> None:
    facts.note("revealed", name, "", settings.get("reveal") or None)
    facts.note("column", name, "", settings.get("column") or None)
    facts.note("groups", name, "", settings.get("groups") or None)
    facts.note("lost", name, "", "hand marks, dates, groups and decisions" if settings.get("lost") else None)
    if settings.get("always_asked") is not None and (has_work or facts.every("edition", name)):
        facts.note("edition", name, EARLIER, [question.partition("/")[2] for question in settings["always_asked"]])


def _attempt(gradebook: Gradebook, row: Any) -> Attempt:
    facts, name = gradebook.facts, row.assignment
    attempt = Attempt(
        name,
        row.student,
        row.source,
        f"{row.student}/{name}/{row.number}",
        len(facts.attempts[name]),
        row.digest,
        stamp=row.stamp,
        editions=tuple(facts.every("edition", name)),
        label=row.label,
        upload=row.upload,
        download=row.download,
        rank=row.rank,
        handed_in=row.handed_in,
        late=row.late,
        seconds_late=(row.seconds_late, row.seconds_late) if row.seconds_late else None,
        due_then=row.late_against,
        draft=row.draft,
    )
    record(facts, attempt)
    if (folder := gradebook.course.root / "attempts" / attempt.folder).is_dir():
        write_whole(folder / RECEIPT, to_json(attempt))
    facts.note("handed_in", name, attempt.folder, row.given_time)
    if row.result or row.problem:
        grading = Grading(row.tests, "", row.result and converted(unpack(row.result)), row.problem, row.in_doubt)
        gradebook.add_grading(name, attempt.folder, grading, row.notebooks and unpack(row.notebooks))
    return attempt


def _ledgers(gradebook: Gradebook, name: str, ledgers: dict[str, Any], attempts: dict[int, Attempt]) -> None:
    facts = gradebook.facts
    partners = facts.partners(name)
    by_student: dict[str, dict[int, Attempt]] = {}
    for number, attempt in attempts.items():
        for student in partners.get(attempt.student, [attempt.student]):
            by_student.setdefault(student, {})[number] = attempt

    def with_files(student: str, answer: dict[str, Any] | None) -> str:
        """The attempt that a ledger means by the start of its digest."""
        theirs = reversed(by_student.get(student, {}).values())
        return next(
            (a.folder for a in theirs if answer and answer["files"] and a.digest.startswith(answer["files"])), ""
        )

    shown, in_submitted = {}, {}
    for student, ledger in ledgers.items():
        theirs = by_student.get(student, {})
        if picked := theirs.get(ledger["picked"]):
            among = [attempt.folder for number, attempt in theirs.items() if number <= ledger["picked_among"]]
            facts.note("picked", name, picked.folder, among)
        keys = {f"{attempt.digest[:32]}{attempt.stamp[:16]}": attempt.folder for attempt in theirs.values()}
        in_submitted[student] = [keys[key] for key in ledger["shown"] if key in keys]
        seen = [with_files(student, answer) for answer in ledger["answers"].values()]
        shown[student] = max(seen, key=seen.count, default="")
        for cell, hand in ledger["parked"].items():  # of cells that were removed
            answer = ledger["reviews"].get(cell, {}).get("given_for") or ledger["answers"].get(cell)
            whose = name, student, with_files(student, answer) or shown[student]
            for commented, text in hand["comments"].items():
                facts.record(Comment(*whose, commented, text))
            if hand["score"] is not None or hand["extra"]:
                facts.record(HandMark(*whose, cell, answer["points"] if answer else 0, hand["score"], hand["extra"]))
    write_index(gradebook, name, in_submitted)

    for student, given, needs_a_marker in take_over_rows(gradebook, name, shown):
        ledger = ledgers.get(student, {"reviews": {}, "answers": {}})
        if isinstance(given, HandMark):
            review = ledger["reviews"].get(given.question)
            is_open = review and needs_a_marker and review["hand_mark"]["score"] == given.score
            answer = review["given_for"] if is_open else ledger["answers"].get(given.question)
            given = replace(given, points=answer["points"]) if answer else given
        else:
            reviews = (r for r in ledger["reviews"].values() if given.text in r["hand_mark"]["comments"].values())
            answer = next((review["given_for"] for review in reviews), None)
        facts.record(replace(given, attempt=with_files(student, answer)) if answer else given)
