"""Running one cell's `test_*` functions against a notebook, and naming the mistake behind a failure."""

import dataclasses
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from centroid_course.errors import BrokenTest
from centroid_course.hidden import cases
from centroid_course.hidden.catalogue import Catalogue, Mistake
from centroid_course.hidden.exam import (
    RAISED_BY_STUDENT,
    Exam,
    Finding,
    Interrupted,
    StudentFunction,
    current,
    no_value,
)
from centroid_course.hidden.subject import InProcess, Subject
from centroid_course.hidden.verdict import Verdict
from centroid_kit.compare import difference, show
from centroid_kit.rules import Rules
from centroid_sandbox.replies import Outcome
from centroid_sandbox.wire import Opaque

COLLECTED = "__centroid_suites__"
# What a test raises when it handles a result of the wrong kind. It ran cleanly on the solution before.
BAD_VALUE = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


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
    verdict = suite.judge(InProcess(namespace), seed=0)
    failed = [title for title, passed in verdict.tests if not passed]
    evidence = [f"{finding.evidence} {finding.advice}" for finding in verdict.findings]
    assert not failed, "\n".join([f"Failed: {'; '.join(failed)}", *evidence])
    print(f"✓ Hidden tests: {len(names)} passed.")


@dataclass
class Suite:
    tests: list[Callable[..., None]]
    known: Catalogue
    rules: Rules | None

    def __post_init__(self) -> None:
        self.parameters = [list(inspect.signature(test).parameters) for test in self.tests]
        self.names = list(dict.fromkeys(name for names in self.parameters for name in names if name != "rng"))

    def judge(self, subject: Subject, seed: int) -> Verdict:
        exam = Exam(subject, seed)
        given = {name: self._fetch(name, exam) for name in self.names}
        token = current.set(exam)
        try:
            results = [
                self._passes(test, names, given, exam) for test, names in zip(self.tests, self.parameters, strict=True)
            ]
        finally:
            current.reset(token)
        titles = [test.__name__.removeprefix("test_").replace("_", " ").capitalize() for test in self.tests]
        verdict = Verdict(sum(results) / len(results), tests=list(zip(titles, results, strict=True)))
        verdict.changes_arguments = any(function.changes for function in exam.functions.values())
        if not all(results):
            verdict.attempted = any(results) or any(finding.kind != "blank" for finding in exam.findings)
            verdict.findings = self._explain(exam)
            verdict.reveal = " ".join(finding.reveal for finding in verdict.findings if finding.reveal)
        return verdict

    def _fetch(self, name: str, exam: Exam) -> Any:
        """The student's value or function, or a Finding if there is none."""
        outcome = exam.subject.read(name)
        if outcome.accident:
            return Finding("accident", f"Reading {name} {outcome.accident}.")
        if outcome.error or outcome.value is ... or outcome.value is None:
            return no_value(name)
        if isinstance(outcome.value, Opaque) and outcome.value.is_callable:
            return exam.functions.setdefault(name, StudentFunction(name, exam))
        return outcome.value

    def _passes(self, test: Callable[..., None], names: list[str], given: dict[str, Any], exam: Exam) -> bool:
        arguments = {
            name: cases.generator(exam.seed, test.__name__) if name == "rng" else given[name] for name in names
        }
        if missing := [value for value in arguments.values() if isinstance(value, Finding)]:
            exam.findings += missing
            return False
        before, exam.last_call, advice = len(exam.findings), None, ""
        try:
            test(**arguments)
        except AssertionError as error:
            # Only a message that the author wrote is shown: a library's may quote the expected value.
            written = error.args and isinstance(error.args[0], str) and "\n" not in error.args[0]
            advice = error.args[0] if written and not _from_student(error) else ""
        except (Interrupted, *BAD_VALUE):
            pass
        except BaseException as error:
            if not (_from_student(error) or type(error).__name__ == "Failed"):  # pytest.fail and pytest.raises
                raise
        else:
            del exam.findings[before:]
            return True
        if len(exam.findings) == before:
            values = "; ".join(f"{name} is {show(given[name])}" for name in names if name in given)
            fallback = Finding("result", f"{values}." if not exam.functions else "A test failed.")
            exam.findings.append(dataclasses.replace(exam.last_call or fallback, advice=advice, told=bool(advice)))
        return False

    def _explain(self, exam: Exam) -> list[Finding]:
        smallest: dict[str, Finding] = {}
        for finding in sorted(
            exam.findings, key=lambda finding: (finding.kind == "changed", not finding.told, finding.size)
        ):
            smallest.setdefault(finding.kind, finding)
        findings = list(smallest.values())
        function = exam.functions.get(self.names[0]) if self.names else None
        if function and findings[0].kind in ("result", "error"):
            matching = [mistake for mistake in self.known.mistakes if _behaves_like(function, mistake)]
            if len(matching) == 1:
                findings[0] = dataclasses.replace(findings[0], advice=matching[0].lesson, mistake=matching[0].name)
                findings[1:] = [finding for finding in findings[1:] if finding.kind == "changed"]
        return findings


def _from_student(error: BaseException) -> bool:
    return RAISED_BY_STUDENT in getattr(error, "__notes__", ())


def _behaves_like(function: StudentFunction, mistake: Mistake) -> bool:
    pairs: list[tuple[Outcome, Outcome]] = []
    for family, theirs in function.tried.items():
        for got, known in zip(theirs, cases.outcomes(mistake.function, family, function.exam.seed), strict=False):
            if got.accident or bool(got.error) != bool(known.error):
                return False
            if not got.error and difference(got.value, known.value, function.tolerances[family]) is not None:
                return False
            pairs.append((got, known))
    errors = [(got.error, known.error) for got, known in pairs if got.error and known.error]
    # Many faults raise on the same inputs. Without a wrong value to go by, the messages must match as well.
    by_value = any(finding.kind == "result" for finding in function.exam.findings)
    return bool(pairs) and all(by_value or str(got) == str(known) for got, known in errors)
