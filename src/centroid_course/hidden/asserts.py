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
    exam, found = current.get(), []
    if not families:
        raise BrokenTest("agrees() needs at least one family of inputs")
    if not isinstance(function, StudentFunction):
        exam.findings.append(Finding("result", f"This should be a function, but it is {describe(function)}."))
        return False
    for family in families:
        function.tolerances[family] = tolerance
        expectations = cases.outcomes(reference, family, exam.seed)
        for args, outcome, expected in zip(
            cases.draw(family, exam.seed), function.on(family), expectations, strict=False
        ):
            if expected.error:
                raise BrokenTest(f"the reference for {function.name} raised {expected.error}")
            if outcome.accident or outcome.error:
                found.append((cases.size(args), args, outcome, None, ""))
            elif (hint := difference(outcome.value, expected.value, tolerance)) is not None and (
                hint or not (accept and accept(outcome.value, *args))
            ):
                found.append((cases.size(args), args, outcome, expected.value, hint))
    # Writing a call out costs more than making it, so only the smallest of each kind is written.
    smallest = {(bool(entry[2].accident), bool(entry[2].error)): entry for entry in sorted(found, key=lambda e: -e[0])}
    for size, args, outcome, wanted, hint in smallest.values():
        exam.findings.append(function.mishap(args, outcome) or _wrong(function.name, args, outcome, wanted, hint, size))
    return not found


def _wrong(name: str, args: tuple[Any, ...], outcome: Any, expected: Any, hint: str, size: int) -> Finding:
    evidence = f"{show_call(name, args)} {show_result(outcome.value, expected)}"
    if outcome.value is not None:
        return Finding("result", evidence, hint, size=size)
    advice, mistake = (PRINTS, "prints instead of returning") if outcome.printed else (hint, "no return")
    return Finding("result", evidence, advice, mistake, size)


def unchanged(function: Any) -> bool:
    """Has the function left its arguments alone in every call so far?"""
    if not isinstance(function, StudentFunction):
        return False
    for finding in function.changes:
        current.get().findings.append(
            dataclasses.replace(finding, advice=CHANGES_ARGUMENT, mistake="changes its arguments")
        )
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
