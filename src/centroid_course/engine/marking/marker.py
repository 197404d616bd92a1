"""Turning each graded cell of one run into a mark."""

import ast

from centroid_course.engine.assignment import Slot
from centroid_course.engine.code import parse
from centroid_course.engine.marking import plain
from centroid_course.engine.marking.causes import Causes
from centroid_course.engine.marking.judges import Judge
from centroid_course.engine.marking.transcript import Transcript
from centroid_course.engine.repair.intake import Found
from centroid_course.engine.repair.plan import Placed, Plan, strays
from centroid_course.errors import BrokenTest
from centroid_course.hidden.exam import Exam
from centroid_course.hidden.keys import Key
from centroid_course.hidden.mark import Mark, Reason
from centroid_course.hidden.suite import Suite
from centroid_kit.names import definitions_of
from centroid_kit.show import show
from centroid_sandbox.launcher import SandboxError
from centroid_sandbox.session import OutOfTime

SET_AGAIN = "This line, below the check, gives `{}` another value. What counts is the value at the check."


class Marker:
    def __init__(
        self,
        found: Found,
        plan: Plan,
        transcript: Transcript,
        judges: dict[Slot, Judge],
        baselines: dict[str, plain.Baseline],
        seed: int,
    ) -> None:
        self.found, self.blueprint, self.plan, self.transcript = found, found.match.blueprint, plan, transcript
        self.judges, self.baselines, self.seed = judges, baselines, seed
        self.placed = {cell.slot: cell for cell in plan.cells if cell.slot}
        self.marks: dict[Slot, Mark] = {}
        self.changing: set[str] = set()  # functions that modify their arguments
        self.failed_exams: dict[Slot, Exam] = {}
        self.files_left: dict[str, bytes] = {}
        self._tested: dict[Slot, dict[str, ast.stmt | None]] = {}  # the definitions that a failed test saw

    @property
    def has_lost_marks(self) -> bool:
        return any(mark.kind != "manual" and mark.share < 1 for mark in self.marks.values())

    def mark(self, slot: Slot) -> None:
        self.marks[slot] = self._new_mark(slot)

    def finish(self) -> None:
        """A function that was corrected below its check counts. A variable's other value would be a second guess."""
        definitions = self.transcript.definitions
        for slot, tested in list(self._tested.items()):
            changed = [name for name, statement in tested.items() if definitions.get(name) is not statement]
            if not (changed := [name for name in changed if self.transcript.is_students(name)]):
                continue
            if all(isinstance(definitions[name], ast.FunctionDef | ast.ClassDef) for name in changed):
                if (again := self._new_mark(slot)).share > self.marks[slot].share:
                    again.work = self.transcript.cell_of(changed[0]).text
                    self.marks[slot] = again
            elif not self._is_another_answer(changed[0]):
                self.marks[slot].reasons.append(
                    Reason(self.transcript.line_of(changed[0]), SET_AGAIN.format(changed[0]))
                )

    def _is_another_answer(self, name: str) -> bool:
        slot = self.transcript.cell_of(name).slot
        return bool(slot and slot.role == "answer")

    def new_exam(self) -> Exam:
        session, statements = self.transcript.session, self.transcript.statements
        return Exam(session, self.seed, lambda name: definitions_of(name, statements), session.seconds_for_an_exercise)

    def _new_mark(self, slot: Slot) -> Mark:
        assert slot.points is not None
        answers = [self.placed[answer] for answer in self.blueprint.answers_for(slot)]
        mark = Mark(slot.grade_id, slot.grade_id.removeprefix("test_"), "code", slot.points)
        mark.answer_ids = [cell.slot.grade_id for cell in answers if cell.slot] or [slot.grade_id]
        mark.work, mark.title = "\n\n".join(cell.text for cell in answers), self.blueprint.title_of(slot)
        if slot.role == "test":
            self._by_test(slot, mark, answers)
        else:
            self._by_hand(slot, mark)
        if slot.has_tag("full-credit") or not slot.points:  # No test decides these, not even a broken one.
            mark.score, mark.credited, mark.fault = mark.points, slot.has_tag("full-credit"), ""
        return mark

    def _by_hand(self, slot: Slot, mark: Mark) -> None:
        mark.kind, mark.work_is_code = "manual", slot.kind == "code"
        values = {name: self.transcript.session.read(name) for name in self.blueprint.judged_by(slot)}
        mark.values = {name: "not given" if r.error or r.value is ... else show(r.value) for name, r in values.items()}
        if slot.role == "task":
            below = self.plan.cells[self.plan.cells.index(self.placed[slot]) + 1 :]
            end = next((index for index, cell in enumerate(below) if cell.slot), len(below))
            mark.prompt, mark.work = slot.text, "\n\n".join(cell.text for cell in below[:end])
            return
        mark.prompt = self.blueprint.prompt_for(slot)
        if self.placed[slot].by_student:
            mark.work = "\n\n".join([mark.work, *(cell.text for cell in self.found.match.continuation(slot))])
            return
        if candidates := strays(self.found.match):
            mark.work = "\n\n".join(cell.text for cell in candidates)[:20_000]
            mark.reasons = [Reason("", "The answer's own cell is empty, so these other cells of yours are shown.")]
        else:
            mark.score, mark.attempted = 0, False

    def _by_test(self, slot: Slot, mark: Mark, answers: list[Placed]) -> None:
        judge = self.judges.get(slot)
        subjects = judge.names if isinstance(judge, Suite) else mark.answer_ids
        try:
            self._judge(slot, mark)
        except (SandboxError, OutOfTime):
            raise
        except Exception as error:
            mark.score = None
            mark.fault = str(error) if isinstance(error, BrokenTest) else f"the hidden tests raised {error!r}"
            return
        if mark.share < 1:
            if judge:
                self._tested[slot] = {name: self.transcript.definitions.get(name) for name in subjects}
            else:
                subjects = sorted(parse(slot.solution).reads)
            earlier = [other for key, other in self.marks.items() if key is not slot]
            Causes(self.transcript, self.found, self.placed[slot], mark, subjects, earlier).explain(answers)

    def _judge(self, slot: Slot, mark: Mark) -> None:
        match self.judges.get(slot):
            case Key() as key:
                mark.prompt = self.blueprint.prompt_for(self.blueprint.answers_for(slot)[0])
                key.judge(self.transcript.session, mark)
            case Suite() as suite:
                suite.judge(exam := self.new_exam(), mark)
                self.changing |= {name for name, _ in exam.changes if name in suite.names}
                self.failed_exams.pop(slot, None)
                if mark.share < 1:
                    self.failed_exams[slot] = exam
                self._apply_rules(suite, mark)
            case BrokenTest() as broken:
                raise BrokenTest(str(broken))
            case None:
                ran = self.transcript.run(self.placed[slot], parse(slot.solution), stop_at_error=True)
                plain.judge(slot, ran, self.transcript, self.baselines.get(slot.grade_id), mark)

    def _apply_rules(self, suite: Suite, mark: Mark) -> None:
        if not (suite.rules and mark.share):
            return
        code = (suite.names[0], self.transcript.statements)
        if sentence := suite.rules.banned(*code):
            mark.award(0)
            mark.tests, mark.reasons = [], [Reason("", sentence, "uses a banned routine")]
        elif sentence := suite.rules.looping(*code):
            mark.award(mark.share / 2)
            mark.reasons.append(Reason("", sentence, "uses a Python loop"))
