"""Running one cell's `test_*` functions against a notebook."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from centroid_course.errors import BrokenTest
from centroid_course.hidden import cases
from centroid_course.hidden.catalogue import Catalogue, Mistake
from centroid_course.hidden.exam import Exam, Trail, current
from centroid_course.hidden.link import RAISED_BY_STUDENT, Interrupted, Link
from centroid_course.hidden.mark import Mark, Reason, no_value
from centroid_course.hidden.naming import behaves_like, signature
from centroid_course.hidden.subject import InProcess
from centroid_kit import history
from centroid_kit.drawn import draw_for, plain_id
from centroid_kit.names import definitions_of
from centroid_kit.rules import Rules
from centroid_kit.show import show

COLLECTED = "__centroid_suites__"
FIXTURES = ("rng", "draw")
# What a test raises when it handles a result of the wrong kind. It ran cleanly on the solution before.
BAD_VALUE = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, StopIteration)
ON_HELD_OUT_DATA = "This failed on held-out data, so nothing of that run is shown."


def run_tests(namespace: dict[str, Any], known: Catalogue | None = None, rules: Rules | None = None) -> None:
    """End a hidden region with `run_tests(globals())`.

    In a kernel this runs the region's tests against the solution. The grader only collects them here.
    """
    names = [name for name, value in namespace.items() if name.startswith("test_") and inspect.isfunction(value)]
    if not names:
        raise BrokenTest("run_tests() found no test_ function")
    suite = Suite([namespace.pop(name) for name in names], known or Catalogue(), rules)
    if COLLECTED in namespace:
        namespace[COLLECTED].append(suite)
        return
    if not __debug__:
        raise BrokenTest("this kernel ignores `assert`. Start it without -O or PYTHONOPTIMIZE")
    for name in suite.names:
        if inspect.ismodule(namespace.get(name)):
            raise BrokenTest(f"the module {name} now hides the solution. Write `import {name} as exercise`")
    mark = Mark("", "", "code", 1)
    exam = Exam(InProcess(namespace), 0, lambda name: definitions_of(name, history.statements(namespace)))
    suite.judge(exam, mark)
    if failed := [title for title, passed in mark.tests if not passed]:
        raise AssertionError("\n".join([f"Failed: {'; '.join(failed)}", *mark.explanation, mark.for_the_author]))
    print(f"✓ Hidden tests: {len(names)} passed.")


@dataclass(eq=False)
class Suite:
    tests: list[Callable[..., None]]
    known: Catalogue
    rules: Rules | None

    def __post_init__(self) -> None:
        self.parameters = {test: list(inspect.signature(test).parameters) for test in self.tests}
        asked = (name for names in self.parameters.values() for name in names if name not in FIXTURES)
        self.names = list(dict.fromkeys(asked))
        self.open = [test for test in self.tests if not hasattr(test, "is_held_out")]
        self.is_drawn = any("draw" in names for names in self.parameters.values())

    def judge(self, exam: Exam, mark: Mark) -> None:
        results = self.run(exam, [*self.open, *(test for test in self.tests if test not in self.open)])
        exam.failed = [test for test, passed in results.items() if not passed]
        mark.tests = [(_title(test), results[test]) for test in self.tests]
        mark.award(sum(results.values()) / len(results))
        mark.drawn_for, mark.slips, mark.for_the_author = exam.drawn_for, exam.slips, exam.for_the_author
        if mark.share < 1 or self.is_drawn:
            keys = (f"{title}: {key}" if title else f"The answer is {key}." for key, title in exam.reveal.items())
            mark.reveal = "\n\n".join(keys)
        if mark.share < 1:
            mark.attempted = any(results.values()) or any(reason.kind != "blank" for reason in exam.reasons)
            mark.reasons, mark.signature = self._explain(exam), signature(exam)

    def run(self, exam: Exam, tests: list[Callable[..., None]]) -> dict[Callable[..., None], bool]:
        link, token = Link(exam.subject, exam), current.set(exam)
        try:
            with exam.processes:
                return {test: self._passes(test, link, exam) for test in tests}
        finally:
            current.reset(token)
            exam.subject.end_exercise()

    def _passes(self, test: Callable[..., None], link: Link, exam: Exam) -> bool:
        arguments = {name: _argument(name, test, link, exam) for name in self.parameters[test]}
        if missing := [value for value in arguments.values() if isinstance(value, Reason)]:
            exam.reasons += [Reason(ON_HELD_OUT_DATA, kind="secret")] if exam.is_secret else missing
            return False
        exam.title = _title(test) if len(self.tests) > 1 else ""
        before, exam.trail, advice = len(exam.reasons), Trail(), ""
        is_blank = bool(exam.reasons) and all(reason.kind == "blank" for reason in exam.reasons)
        if test not in self.open:
            if is_blank:
                return False
            exam.is_secret = True
            exam.subject.expect_secrets()
        try:
            test(**arguments)
        except AssertionError as error:
            advice = _written_by_the_author(error)
        except (Interrupted, *BAD_VALUE):
            pass
        except BaseException as error:
            if not (_from_student(error) or type(error).__name__ == "Failed"):  # pytest.fail and pytest.raises
                raise
        else:
            del exam.reasons[before:]
            return True
        if exam.is_secret:
            exam.reasons[before:] = [Reason("" if advice else ON_HELD_OUT_DATA, advice, kind="secret")]
        elif len(exam.reasons) == before:
            values = "; ".join(f"{name} is {show(arguments[name])}" for name in arguments if name not in FIXTURES)
            last = exam.trail.last or Reason(f"{values}." if not any(map(callable, arguments.values())) else "")
            exam.reasons.append(dataclasses.replace(last, advice=advice or last.advice, told=bool(advice)))
        return False

    def _explain(self, exam: Exam) -> list[Reason]:
        """The most telling reason of each kind, with the mistake's name if just one in the catalogue fits."""
        chosen: dict[str, Reason] = {}
        for reason in sorted(exam.reasons, key=lambda r: (r.kind == "secret", r.kind == "changed", not r.told, r.size)):
            chosen.setdefault(reason.evidence if reason.kind == "value" else reason.kind, reason)
        first, *others = chosen.values()
        if first.kind in ("result", "error", "value") and self.names:
            match [mistake for mistake in self.known.mistakes if behaves_like(exam, self._exam_of(mistake, exam.seed))]:
                case [mistake]:
                    named = dataclasses.replace(first, advice=mistake.lesson, mistake=mistake.name)
                    return [named, *(reason for reason in others if reason.kind in ("changed", "secret"))]
        return [first, *others]

    @functools.cache  # noqa: B019
    def _exam_of(self, mistake: Mistake, seed: int) -> Exam:
        """What these tests see of a known mistake."""
        exam = Exam(InProcess({self.names[0]: mistake.function}), seed, lambda name: "")
        with cases.quietly():
            self.run(exam, [test for test in self.open if set(self.parameters[test]) <= {self.names[0], "rng"}])
        return exam


def _argument(name: str, test: Callable[..., None], link: Link, exam: Exam) -> Any:
    """The student's value or object, or a Reason if there is none."""
    if name == "rng":
        return cases.generator(exam.seed, test.__name__)
    if name == "draw":
        student, course = (exam.subject.read(variable).value for variable in ("student_id", "course_code"))
        exam.drawn_for = plain_id(student)
        return functools.partial(draw_for, student, course if isinstance(course, str) else "")
    reply = link.read(name)
    if reply.accident:
        return Reason(f"Reading {name} {reply.accident}.", kind="accident")
    return no_value(name) if reply.error or reply.value is ... or reply.value is None else reply.value


def _title(test: Callable[..., None]) -> str:
    title = test.__name__.removeprefix("test_").replace("_", " ")
    return title[:1].upper() + title[1:]


def _written_by_the_author(error: AssertionError) -> str:
    """A library's message may quote the expected value, and has several lines."""
    message = error.args[0] if error.args else ""
    return message if isinstance(message, str) and "\n" not in message and not _from_student(error) else ""


def _from_student(error: BaseException) -> bool:
    return RAISED_BY_STUDENT in getattr(error, "__notes__", ())
