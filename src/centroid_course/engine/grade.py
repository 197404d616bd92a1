"""The way of one submission: read, rebuild, run, test."""

import ast
from collections.abc import Collection
from dataclasses import dataclass

from centroid_course.engine.autograded import write_notebook
from centroid_course.engine.blueprint import Assignment, Blueprint
from centroid_course.engine.intake import find_papers, is_notebook
from centroid_course.engine.marking import Marker
from centroid_course.engine.rebuild import Placed, Rebuilt, rebuild
from centroid_course.engine.result import Result, Sheet
from centroid_course.engine.transcript import Transcript, needed_illustrations
from centroid_course.errors import Ungradable
from centroid_sandbox.launcher import Launcher
from centroid_sandbox.session import OutOfTime, Session


@dataclass
class Graded:
    result: Result
    notebooks: dict[str, str]  # the text of each autograded notebook, by name


def grade(assignment: Assignment, files: dict[str, bytes], launcher: Launcher) -> Graded:
    """Raises Ungradable for the submission's faults, and BrokenTest or SandboxError for ours."""
    sheets, notebooks = [], {}
    workspace = support_files(assignment, files)
    for paper in find_papers(assignment, files):
        blueprint, rebuilt = paper.match.blueprint, rebuild(paper.match)
        marker = run(assignment, blueprint, rebuilt, workspace, launcher)
        if marker.changing:
            _forgive_changes(marker, run(assignment, blueprint, rebuilt, workspace, launcher, marker.changing))
        unanswered = [slot.grade_id for slot in blueprint.answer_names if slot not in paper.match.answers]
        repairs = paper.repairs + rebuilt.repairs if paper.match.cells else ["This notebook was not handed in."]
        marks = list(marker.marks.values())
        sheets.append(Sheet(blueprint.name, blueprint.title, marks, unanswered, repairs, paper.attention))
        notebooks[blueprint.name] = write_notebook(blueprint, marker)
    return Graded(Result(sheets), notebooks)


def attempt(assignment: Assignment, files: dict[str, bytes], launcher: Launcher) -> Graded | str:
    """The result, or the reason why there is none."""
    try:
        return grade(assignment, files, launcher)
    except Ungradable as problem:
        return str(problem)
    except Exception as error:
        return f"the grader failed, through no fault of the student's ({type(error).__name__}: {error})"


def support_files(assignment: Assignment, files: dict[str, bytes]) -> dict[str, bytes]:
    """What lies beside the notebook when it runs. The instructor's version of a file prevails."""

    def clashes(name: str, other: str) -> bool:
        return f"{name}/".startswith(f"{other}/") or other.startswith(f"{name}/")

    kept = [name for name in assignment.files if name not in assignment.replaceable or name not in files]
    theirs = {name: data for name, data in files.items() if not is_notebook(name)}
    theirs = {name: data for name, data in theirs.items() if not any(clashes(name, other) for other in kept)}
    return theirs | {name: assignment.files[name] for name in kept}


def run(
    assignment: Assignment,
    blueprint: Blueprint,
    rebuilt: Rebuilt,
    files: dict[str, bytes],
    launcher: Launcher,
    shielded: Collection[str] = (),
    everything: bool = False,
) -> Marker:
    """`everything` also runs illustrations and visible checks, as a student's Run All does."""
    needed = needed_illustrations(rebuilt.cells)
    try:
        with Session(launcher, files) as session:
            transcript = Transcript(session, shielded)
            marker = Marker(blueprint, rebuilt, transcript, assignment.seed)
            for cell in rebuilt.cells:
                is_plain_test = cell.slot and cell.slot.role == "test" and not cell.slot.is_trusted
                if cell.kind == "code" and not is_plain_test and (everything or cell in needed or _matters(cell)):
                    transcript.run(cell)
                if cell.slot and cell.slot.points is not None:
                    marker.mark(cell.slot)
    except OutOfTime as problem:
        raise Ungradable(str(problem)) from None
    return marker


def _matters(cell: Placed) -> bool:
    if cell.by_student or not cell.slot:
        return True
    if cell.slot.role == "test":  # A visible check sets nothing that a test or a later cell could need.
        statements = cell.code.statements
        return any(not isinstance(s.node, ast.Expr) and not s.reads & {"quiz", "Rules"} for s in statements)
    return not cell.slot.is_illustration


def _forgive_changes(marker: Marker, shielded: Marker) -> None:
    """A function that overwrites its argument pays in its own exercise, not in those that then got bad data."""
    for slot, mark in shielded.marks.items():
        if (mark.score or 0) > (marker.marks[slot].score or 0):
            marker.marks[slot] = mark
