"""Drawing a student's plots for a marker. No score needs them, so grading leaves that until someone looks."""

from dataclasses import dataclass

from centroid_course.engine.assignment import Assignment, Blueprint
from centroid_course.engine.grade import starting_files
from centroid_course.engine.marking.skipping import skipped
from centroid_course.engine.marking.transcript import Transcript
from centroid_course.engine.repair.intake import find_notebooks
from centroid_course.engine.repair.plan import as_written
from centroid_sandbox.launcher import Launcher
from centroid_sandbox.session import Session


@dataclass
class Drawing:
    images: list[bytes]  # PNG files
    said: str  # what the cell printed, and its errors


def draw(assignment: Assignment, book: Blueprint, files: dict[str, bytes], launcher: Launcher) -> dict[int, Drawing]:
    """Run the notebooks, with no hidden test, up to the last of this one's pictures. The keys are their positions."""
    launcher.preload(assignment.imports)
    everything = find_notebooks(assignment, files)
    workspace, wanted = starting_files(assignment, files, everything), book.pictures_for_markers
    drawn: dict[int, Drawing] = {}
    for found in everything:
        cells = as_written(found.match).cells
        needless = skipped(cells, found.match.blueprint, wanted)
        with Session(launcher, workspace, assignment.starts_programs) as session:
            transcript = Transcript(session, shielded=(), stops_at_errors=False)
            for cell in cells:
                if cell.slot and cell.slot in wanted:
                    ran = transcript.run(cell)
                    said = "\n".join([ran.stdout, *transcript.problems(cell)]).strip()
                    drawn[book.slots.index(cell.slot)] = Drawing(ran.images, said)
                elif cell.kind == "code" and cell.runs and cell not in needless:
                    transcript.run(cell)
                if len(drawn) == len(wanted):
                    return drawn
            workspace = session.files_left() or workspace
    return drawn
