"""The way of one submission: read it, run it as it was written, and repair it only if that loses marks."""

import dataclasses
import functools
from collections.abc import Collection
from dataclasses import dataclass

from centroid_course.engine.assignment import Assignment, Slot
from centroid_course.engine.autograded import write_notebook
from centroid_course.engine.diagnosis.diagnose import diagnose
from centroid_course.engine.folder import inside
from centroid_course.engine.marking.judges import load_judges
from centroid_course.engine.marking.marker import Marker
from centroid_course.engine.marking.plain import Baseline
from centroid_course.engine.marking.skipping import skipped
from centroid_course.engine.marking.transcript import Transcript
from centroid_course.engine.marking.work import digest_of_an_answer, digest_of_everything
from centroid_course.engine.repair.intake import Found, find_notebooks, is_notebook
from centroid_course.engine.repair.plan import Plan, as_written
from centroid_course.engine.repair.restore import restored
from centroid_course.engine.result import NotebookResult, Result
from centroid_course.errors import Ungradable
from centroid_course.hidden.mark import Mark
from centroid_sandbox.launcher import Launcher
from centroid_sandbox.session import OutOfTime, Session

Baselines = dict[tuple[str, str], Baseline]  # by notebook and test cell


@dataclass
class Graded:
    result: Result
    notebooks: dict[str, str]  # the text of each autograded notebook, by name


def grade(assignment: Assignment, files: dict[str, bytes], launcher: Launcher) -> Graded:
    """Raises Ungradable for the submission's faults, and SandboxError for ours."""
    return graded_by(mark_all(assignment, files, launcher), assignment, files)


def mark_all(assignment: Assignment, files: dict[str, bytes], launcher: Launcher) -> list[Marker]:
    """One for each notebook."""
    return _mark_all(assignment, files, launcher, baselines(assignment, launcher))


def graded_by(markers: list[Marker], assignment: Assignment, files: dict[str, bytes]) -> Graded:
    own = {name: data for name, data in support_files(assignment, files).items() if assignment.files.get(name) != data}
    notebooks = {marker.blueprint.name: write_notebook(marker) for marker in markers}
    whole = digest_of_everything([marker.found.match for marker in markers], own)
    return Graded(Result([_result(marker, own) for marker in markers], whole), notebooks)


@functools.lru_cache(maxsize=16)
def baselines(assignment: Assignment, launcher: Launcher) -> Baselines:
    """What each plain test does on the model solution, where the source has one."""
    found: Baselines = {}
    if not assignment.has_plain_tests:
        return found
    for marker in _mark_all(assignment, assignment.solved, launcher, {}):
        for slot, mark in marker.marks.items():
            if slot.is_plain_test and not slot.has_tag("no-solution"):
                ran = marker.transcript.ran[marker.placed[slot]]
                failure = " ".join(map(str, [*ran.errors.values(), *ran.accidents.values()]))[:100]
                if not failure or marker.blueprint.has_a_solution_for(slot):
                    found[marker.blueprint.name, mark.grade_id] = Baseline(failure, ran.last_value)
    return found


def _mark_all(assignment: Assignment, files: dict[str, bytes], launcher: Launcher, known: Baselines) -> list[Marker]:
    everything = find_notebooks(assignment, files)
    workspace, markers = starting_files(assignment, files, everything), []
    for found in everything:
        runner = Runner(assignment, found, workspace, launcher, known, keeps_files=found is not everything[-1])
        markers.append(runner.best())
        workspace = markers[-1].files_left or workspace
    return markers


def starting_files(assignment: Assignment, files: dict[str, bytes], everything: list[Found]) -> dict[str, bytes]:
    workspace = support_files(assignment, files)
    if len(everything) > 1:  # One may `%run` another.
        workspace |= {f"{found.match.blueprint.name}.ipynb": found.data for found in everything}
    return workspace


def support_files(assignment: Assignment, files: dict[str, bytes]) -> dict[str, bytes]:
    """What lies beside the notebook when it runs. The instructor's version of a file prevails."""

    def clashes(name: str, other: str) -> bool:
        return f"{name}/".startswith(f"{other}/") or other.startswith(f"{name}/")

    kept = [name for name in assignment.files if name not in assignment.replaceable or name not in files]
    theirs = {name: data for name, data in files.items() if not is_notebook(name)}
    theirs = {name: data for name, data in theirs.items() if not any(clashes(name, other) for other in kept)}
    return theirs | {name: assignment.files[name] for name in kept}


@dataclass
class Runner:
    assignment: Assignment
    found: Found
    files: dict[str, bytes]
    launcher: Launcher
    baselines: Baselines
    keeps_files: bool = False
    diagnoses: bool = True

    def best(self) -> Marker:
        """Each further run can only raise a mark."""
        written, repaired = as_written(self.found.match), restored(self.found.match)
        marker = self.run(written)
        if marker.has_lost_marks and marker.transcript.went_on_after_an_error:
            marker = self._again(marker, dataclasses.replace(written, stops_at_errors=True))
        if marker.has_lost_marks and repaired.steps != written.steps:
            marker = self._again(marker, repaired)
        if marker.changing:  # A function that overwrites its argument pays for it in its own exercise alone.
            marker = self._again(marker, marker.plan, shielded=marker.changing)
        return marker

    def _again(self, earlier: Marker, plan: Plan, shielded: Collection[str] = ()) -> Marker:
        return _better(earlier, self.run(plan, shielded, earlier=earlier))

    def run(
        self, plan: Plan, shielded: Collection[str] = (), everything: bool = False, earlier: Marker | None = None
    ) -> Marker:
        """`everything` also runs illustrations and visible checks, as a student's Run All does.

        A mark that does not improve on the `earlier` run's will be dropped, so it is not diagnosed.
        """
        assignment, blueprint = self.assignment, self.found.match.blueprint
        needless = set() if everything else skipped(plan.cells, blueprint)
        self.launcher.preload(assignment.imports)
        judges = load_judges(assignment, blueprint)  # while the sandbox's server is importing
        known = {cell: baseline for (name, cell), baseline in self.baselines.items() if name == blueprint.name}
        settled = _settled(earlier) if earlier else {}
        try:
            with inside(assignment), Session(self.launcher, self.files, assignment.starts_programs) as session:
                transcript = Transcript(session, shielded, plan.stops_at_errors)
                marker = Marker(self.found, plan, transcript, judges, known, assignment.seed)
                for cell in plan.cells:
                    is_plain_test = cell.slot and cell.slot.is_plain_test
                    if cell.kind == "code" and cell.runs and not is_plain_test and cell not in needless:
                        transcript.run(cell)
                    if cell.slot and cell.slot in settled:
                        marker.marks[cell.slot] = settled[cell.slot]
                    elif cell.slot and cell.slot.points is not None:
                        marker.mark(cell.slot)
                marker.finish()
                marker.files_left = session.files_left() if self.keeps_files else {}
                if self.diagnoses:
                    diagnose(marker, _improved(marker, earlier) if earlier else marker.marks)
        except OutOfTime as problem:
            raise Ungradable(str(problem)) from None
        return marker


def _better(first: Marker, second: Marker) -> Marker:
    """The run that did more, with each exercise's better mark."""
    marks = first.marks | _improved(second, first)
    has_helped = any(marks[slot].share > mark.share for slot, mark in first.marks.items())
    marker = second if has_helped else first
    marker.marks, marker.changing = marks, first.changing | second.changing
    return marker


def _settled(marker: Marker) -> dict[Slot, Mark]:
    """Hidden tests that another run need not repeat, as it could not raise their marks."""
    return {slot: mark for slot, mark in marker.marks.items() if slot.is_trusted and mark.share == 1}


def _improved(new: Marker, old: Marker) -> dict[Slot, Mark]:
    return {slot: mark for slot, mark in new.marks.items() if _improves(mark, old.marks[slot])}


def _improves(new: Mark, old: Mark) -> bool:
    if old.kind == "quiz" and old.was_read:
        return False  # Two runs are not two guesses.
    if new.share != old.share:
        return new.share > old.share
    return old.never_ran and not new.never_ran  # It then has more to say about the student's real mistake.


def _result(marker: Marker, files: dict[str, bytes]) -> NotebookResult:
    found, blueprint = marker.found, marker.blueprint
    for slot, mark in marker.marks.items():
        mark.question, mark.absent = blueprint.question(slot), mark.share < 1 and found.match.lacks(slot)
        mark.work_digest = digest_of_an_answer(found.match, slot, mark, files)
    return NotebookResult(
        blueprint.name,
        blueprint.title,
        [marker.marks[slot] for slot in blueprint.graded],
        unanswered=[slot.grade_id for slot in blueprint.answer_names if slot not in found.match.answers],
        repairs=found.repairs + marker.plan.repairs if found.match.cells else ["This notebook was not handed in."],
        attention=found.attention,
        commented=[slot.grade_id for slot in blueprint.slots if slot.role in ("answer", "task")],
    )
