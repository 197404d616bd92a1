"""Conditions for a test to assert. Each leaves evidence for the feedback when it is false."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from centroid_course.errors import BrokenTest
from centroid_course.hidden import cases
from centroid_course.hidden.cases import Family
from centroid_course.hidden.exam import Finding, StudentFunction, current
from centroid_kit.checks import CHANGES_ARGUMENT, PRINTS
from centroid_kit.compare import TOLERANCE, as_array, describe, difference, show, show_call, show_result
from centroid_sandbox.replies import Outcome

OVERWRITING = "changes its arguments"


def agrees(
    function: Any,
    reference: Callable[..., Any],
    *families: Family,
    tolerance: float = TOLERANCE,
    accept: Callable[..., bool] | None = None,
) -> bool:
    """Does the function give the reference's result on every case of the families?

    `accept(result, *arguments)` may admit another result of the right shape, such as a different tie-break.
    """
    exam = current.get()
    if not families:
        raise BrokenTest("agrees() needs at least one family of inputs")
    if not isinstance(function, StudentFunction):
        exam.findings.append(Finding("result", f"This should be a function, but it is {describe(function)}."))
        return False
    findings = []
    for family in families:
        key = family, reference, tolerance, accept
        if key not in function.compared:
            function.tolerances[family] = tolerance
            function.compared[key] = _compare(function, *key)
        findings += function.compared[key]
    exam.findings += findings
    return not findings


def _compare(
    function: StudentFunction,
    family: Family,
    reference: Callable[..., Any],
    tolerance: float,
    accept: Callable[..., bool] | None,
) -> list[Finding]:
    """The smallest case of each way of failing. Writing a call out costs more than making it."""
    seed = function.exam.seed
    trials = zip(cases.draw(family, seed), function.on(family), cases.outcomes(reference, family, seed), strict=False)
    found: dict[str, Finding] = {}
    for args, outcome, expected in sorted(trials, key=lambda trial: cases.size(trial[0])):
        if expected.error:
            raise BrokenTest(f"the reference for {function.name} raised {expected.error}")
        way = "accident" if outcome.accident else "error" if outcome.error else "result"
        if way in found:
            continue
        if mishap := function.mishap(args, outcome):
            found[way] = mishap
            continue
        hint = difference(outcome.value, expected.value, tolerance)
        if hint or (hint == "" and not (accept and accept(outcome.value, *args))):
            found[way] = _wrong(function.name, args, outcome, expected.value, hint)
    return list(found.values())


def _wrong(name: str, args: tuple[Any, ...], outcome: Outcome, expected: Any, hint: str) -> Finding:
    evidence, mistake = f"{show_call(name, args)} {show_result(outcome.value, expected)}", ""
    if outcome.value is None:
        hint, mistake = (PRINTS, "prints instead of returning") if outcome.printed else (hint, "no return")
    return Finding("result", evidence, hint, mistake, cases.size(args))


def unchanged(function: Any) -> bool:
    """Has the function left its arguments alone in every call so far?"""
    if not isinstance(function, StudentFunction):
        return False
    for finding in function.changes:
        current.get().findings.append(dataclasses.replace(finding, advice=CHANGES_ARGUMENT, mistake=OVERWRITING))
    return not function.changes


def equals(value: Any, expected: Any, within: float = 0, slips: Mapping[str, Any] | None = None) -> bool:
    """Is a variable right? `slips` maps a sentence of feedback to the wrong value that earns it.

    The expected value is kept out of the feedback, since a student could hand it in as it stands.
    """

    def hint(got: Any, wanted: Any) -> str | None:
        found = difference(got, wanted)
        if found == "" and within and (array := as_array(got)) is not None:
            return None if np.all(np.abs(array - np.asarray(wanted)) <= within + 1e-12) else ""
        return found

    slips = slips or {}
    if any(hint(slip, expected) is None for slip in slips.values()):
        raise BrokenTest("one of the slips is the right answer")
    if (advice := hint(value, expected)) is None:
        return True
    matching = [lesson for lesson, slip in slips.items() if hint(value, slip) is None]
    lesson = matching[0] if len(matching) == 1 else ""
    evidence = f"Your answer is {show(value)}, which is not right."
    reveal = f"The answer is {show(expected)}."
    current.get().findings.append(
        Finding(evidence, evidence, lesson or advice, lesson and f"answered {show(slips[lesson])[:80]}", reveal=reveal)
    )
    return False
