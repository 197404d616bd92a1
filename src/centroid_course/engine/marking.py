"""Turning one graded cell into a mark, with the reasons for it."""

import ast
import math

from centroid_course.engine.blueprint import Blueprint, Slot
from centroid_course.engine.code import parse
from centroid_course.engine.judges import load_judges
from centroid_course.engine.rebuild import Placed, Rebuilt
from centroid_course.engine.result import Mark, Reason
from centroid_course.engine.transcript import Transcript
from centroid_course.errors import BrokenTest
from centroid_course.hidden.asserts import OVERWRITING
from centroid_course.hidden.exam import Finding
from centroid_course.hidden.keys import Key
from centroid_course.hidden.suite import Suite
from centroid_course.hidden.verdict import Verdict
from centroid_kit.names import names, reachable
from centroid_sandbox.launcher import SandboxError
from centroid_sandbox.session import OutOfTime


class Marker:
    def __init__(self, blueprint: Blueprint, rebuilt: Rebuilt, transcript: Transcript, seed: int) -> None:
        self.blueprint, self.rebuilt, self.transcript, self.seed = blueprint, rebuilt, transcript, seed
        self.placed = {cell.slot: cell for cell in rebuilt.cells if cell.slot}
        self.marks: dict[Slot, Mark] = {}
        self.changing: set[str] = set()  # functions that modify their arguments

    def mark(self, slot: Slot) -> None:
        assert slot.points is not None
        answers = [self.placed[answer] for answer in self.blueprint.answers_for(slot)]
        mark = Mark(slot.grade_id, slot.grade_id.removeprefix("test_"), "code", slot.points, None)
        mark.answer_ids = [cell.slot.grade_id for cell in answers if cell.slot] or [slot.grade_id]
        mark.work = "\n\n".join(cell.text for cell in answers)
        if slot.role == "test":
            self._by_test(slot, mark, answers)
        else:
            self._by_hand(slot, mark)
        self.marks[slot] = mark

    def _by_hand(self, slot: Slot, mark: Mark) -> None:
        mark.kind, mark.work_is_code = "manual", slot.kind == "code"
        if slot.role == "task":
            mark.prompt = slot.text
            for cell in self.rebuilt.cells[self.rebuilt.cells.index(self.placed[slot]) + 1 :]:
                if cell.slot:
                    break
                mark.work = f"{mark.work}\n\n{cell.text}".strip()
            return
        mark.prompt = self.blueprint.prompt_for(slot)
        if not self.placed[slot].by_student and slot not in self.rebuilt.unlocated:
            mark.score, mark.attempted = 0, False

    def _by_test(self, slot: Slot, mark: Mark, answers: list[Placed]) -> None:
        judge = load_judges(self.blueprint).get(slot)
        try:
            if isinstance(judge, Key):
                verdict = judge.judge(self.transcript.session, mark.answer_ids[0])
            else:
                verdict = self._by_suite(judge) if judge else self._in_sandbox(slot)
        except (SandboxError, OutOfTime):
            raise
        except Exception as error:
            raise BrokenTest(f"the hidden tests of {slot.grade_id} failed to run: {error!r}") from error
        mark.score = mark.points if verdict.share >= 1 else min(round(mark.points * verdict.share, 2), mark.points)
        mark.tests, mark.wrong_picks, mark.reveal = verdict.tests, verdict.wrong_picks, verdict.reveal
        if isinstance(judge, Key):
            mark.kind, mark.prompt = "quiz", self.blueprint.prompt_for(self.blueprint.answers_for(slot)[0])
            if verdict.answer:
                mark.work, mark.work_is_code = verdict.answer.strip("\n"), False
        if verdict.share >= 1:
            return
        written = [cell for cell in answers if cell.by_student]
        problems = [text for cell in written for text in self.transcript.problems(cell)]
        problems = [text for text in problems if not text.startswith("NotImplementedError")]
        subjects = judge.names if isinstance(judge, Suite) else mark.answer_ids
        worked = any(cell.code.defines for cell in written)
        mark.attempted = bool(verdict.share or problems or worked or (verdict.attempted and (written or judge)))
        if not mark.attempted:
            return
        findings = [finding for finding in verdict.findings if finding.kind != "blank" or not problems]
        if len(findings) < len(verdict.findings) or not judge or any("SyntaxError" in text for text in problems):
            mark.reasons += [Reason(text, "Your cell failed here.") for text in problems[:2]]
        mark.reasons += [self._reason(finding) for finding in findings]
        self._look_for_causes(mark, subjects)

    def _by_suite(self, suite: Suite) -> Verdict:
        verdict = suite.judge(self.transcript.session, self.seed)
        if verdict.changes_arguments:
            self.changing.add(suite.names[0])
        if suite.rules and verdict.share:
            code = (suite.names[0], self.transcript.statements)
            if sentence := suite.rules.banned(*code):
                return Verdict(0, findings=[Finding("rule", "", sentence, "uses a banned routine")])
            if sentence := suite.rules.looping(*code):
                verdict.share /= 2
                verdict.findings.append(Finding("rule", "", sentence, "uses a Python loop"))
        return verdict

    def _in_sandbox(self, slot: Slot) -> Verdict:
        """A plain nbgrader test cell: it passes unless it raises, and may end in its own score."""
        ran = self.transcript.run(self.placed[slot], parse(slot.solution), stop_at_error=True)
        if ran.accidents:
            return Verdict(0, findings=[Finding("accident", f"The test {text}.") for text in ran.accidents.values()])
        for error in ran.errors.values():
            if self.transcript.raised_by_student(error) or not slot.hidden_lines:
                finding = Finding("error", str(error), error=error)
            elif any(number in slot.hidden_lines for _, number in error.frames) or not error.frames:
                finding = Finding("error", f"A hidden test failed with {error.kind}.")
            else:
                finding = Finding("error", f"{error}\nat: {parse(slot.solution).line(error.frames[-1][1])}")
            return Verdict(0, attempted=error.kind != "NotImplementedError", findings=[finding])
        if ran.score is None or isinstance(ran.score, bool):
            share = float(ran.score is not False)
        else:
            share = 0 if math.isnan(ran.score) else min(max(ran.score / (slot.points or 1), 0), 1)
        return Verdict(share, findings=[Finding("result", "", "The test cell gave less than its full points.")])

    def _reason(self, finding: Finding) -> Reason:
        line = self.transcript.where(finding.error) if finding.error else ""
        return Reason(finding.evidence + (line and f"\nat: {line}"), finding.advice, finding.mistake)

    def _reached(self, subjects: list[str]) -> set[str]:
        return {name for subject in subjects for name in reachable(subject, self.transcript.definitions)}

    def _failed_before(self, subjects: list[str]) -> list[str]:
        """Earlier exercises that this one uses and that gave wrong results."""
        failed = [mark for mark in self.marks.values() if mark.kind == "code" and mark.score != mark.points]
        wrong = [
            m for m in failed if not m.attempted or any(r.evidence and r.mistake != OVERWRITING for r in m.reasons)
        ]
        used = self._reached(subjects) - set(subjects) if wrong else set()
        return [mark.name for mark in wrong if mark.name in used]

    def _look_for_causes(self, mark: Mark, subjects: list[str]) -> None:
        """Add what the code shows and the outputs cannot: a fault that began somewhere else."""
        transcript = self.transcript
        for name in self._failed_before(subjects):
            advice = f"This uses your `{name}`, which is not right yet. The fault may begin there, so mend it first."
            mark.reasons.append(Reason("", advice))
        for name in sorted(self._reached(subjects) & transcript.rebound.keys()):
            advice = f"This line gives `{name}` a new meaning, and your answer relies on `{name}`. Choose another name."
            mark.reasons.append(Reason(transcript.rebound[name], advice, "rebinds a name"))
        function = transcript.definitions.get(subjects[0]) if subjects else None
        if isinstance(function, ast.FunctionDef) and (borrowed := names(function)[1] & transcript.provided):
            advice = (
                f"Your function reads `{min(borrowed)}` from the notebook, which is the same in every call. "
                "Use the function's own arguments, so that it works on any data."
            )
            mark.reasons.append(Reason("", advice, "reads a notebook variable"))
