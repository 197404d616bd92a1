"""Adding to a failed function's feedback: the line to look at or, failing that, the pattern."""

import ast
import contextlib
import re
from collections.abc import Container, Iterable

from centroid_course.engine.assignment import Slot
from centroid_course.engine.diagnosis.edits import RARE
from centroid_course.engine.diagnosis.patterns import pattern
from centroid_course.engine.diagnosis.search import Search, parts_of
from centroid_course.engine.diagnosis.source import Edit, Unit
from centroid_course.engine.marking.marker import Marker
from centroid_course.engine.marking.transcript import Transcript
from centroid_course.hidden.exam import Exam
from centroid_course.hidden.mark import Mark, Reason
from centroid_course.hidden.suite import Suite
from centroid_kit.names import reachable

LONGEST = 6000  # characters of code
TRIES_WITH_A_LIBRARY = 500  # A call of scikit-learn takes as long as several tries without one.
TRIES_WHEN_NAMED = 150  # The student already has the mistake in words, and most lines are found by then.
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
# Errors that come from how a line is written. Others, such as an IndexError, are as often the result of an earlier one.
MISUSE = re.compile(r"(TypeError|AttributeError|NameError|KeyError)\b(?!.*None)|ValueError: .*(unpack|truth value)")


def diagnose(marker: Marker, slots: Container[Slot]) -> None:
    """Call this when every mark is given: it runs edited versions of the notebook's functions."""
    for slot, exam in marker.failed_exams.items():
        if slot not in slots:
            continue
        mark, suite = marker.marks[slot], marker.judges[slot]
        has_evidence = any(reason.kind not in ("blank", "secret") for reason in exam.reasons)
        if isinstance(suite, Suite) and suite.names and mark.attempted and has_evidence and not mark.doubt:
            with contextlib.suppress(Exception):  # Without a diagnosis, the feedback is still true.
                _diagnose(marker, slot, suite, exam, mark)


def _diagnose(marker: Marker, slot: Slot, suite: Suite, exam: Exam, mark: Mark) -> None:
    transcript, name = marker.transcript, suite.names[0]
    definition = transcript.definitions.get(name)
    if not isinstance(definition, DEFINITIONS) or not transcript.is_students(name):
        return
    reached = [x for x, node in reachable(name, transcript.definitions).items() if isinstance(node, DEFINITIONS)]
    others = {other.name: other.share for other in marker.marks.values() if other is not mark}
    if any(others.get(helper, 1) < 1 for helper in reached):
        return  # The feedback already says where the fault may begin.
    own = [x for x in reached if x not in others and transcript.is_students(x)]
    texts = [transcript.cell_of(x).code.text_of(transcript.definitions[x]) for x in own]
    is_named, misused = any(reason.mistake for reason in mark.reasons), _misused_line(exam, transcript, texts)
    if sum(map(len, texts)) <= LONGEST and not exam.ran_apart:  # Each try would need a process of its own.
        units = [Unit(number, text) for number, text in enumerate(texts)]
        models = [part for answer in marker.blueprint.answers_for(slot) for part in parts_of(answer.solution)]
        search = Search(transcript.session, suite, exam, units, models, marker.new_exam)
        if is_named or misused:  # A step that is added elsewhere would only lead away from the mistake.
            search.highest_cost = RARE
        if is_named:
            search.tries = TRIES_WHEN_NAMED
        elif _uses_a_large_library(reachable(name, transcript.definitions).values()):
            search.tries = TRIES_WITH_A_LIBRARY
        if edits := search.best():
            _point_to(edits, units, mark)
            return
    if misused:
        mark.lines.append(misused)  # The feedback already quotes it, below the error.
    elif isinstance(definition, ast.FunctionDef) and not is_named:
        sentence = pattern(exam.trials_of(name), [argument.arg for argument in definition.args.args])
        mark.reasons += [Reason("", sentence)] if sentence else []


def _misused_line(exam: Exam, transcript: Transcript, texts: list[str]) -> str:
    """The one line of these texts, if there is one, that every such error comes from."""
    lines = {transcript.where(r.error) for r in exam.reasons if r.error and MISUSE.match(str(r.error))}
    own = {line.strip() for text in texts for line in text.split("\n")}
    return lines.pop() if len(lines) == 1 and lines <= own else ""


def _uses_a_large_library(statements: Iterable[ast.stmt | None]) -> bool:
    nodes = (node for statement in statements if statement for node in ast.walk(statement))
    imports = (ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    return any(re.match(r"\w+ (sklearn|pandas|matplotlib)\b", text) for text in imports)


def _point_to(edits: list[Edit], units: list[Unit], mark: Mark) -> None:
    for edit in edits:
        unit = units[edit.unit]
        lines = [unit.lines[number - 1].strip() for number in dict.fromkeys(filter(None, [edit.line, edit.also_line]))]
        mark.lines += [line for line in lines if line not in mark.lines]
        opening = "One small change here passes every test" if edit is edits[0] else "So does one here"
        mark.reasons.append(Reason("\n".join(lines), f"{opening}. Look at {edit.kind}.", kind="line"))
    mended = f"With one change, your code passes:\n\n```python\n{units[edits[0].unit].edited(edits[0])}\n```"
    mark.reveal = f"{mark.reveal}\n\n{mended}".strip()
