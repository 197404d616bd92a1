"""Loading a notebook's hidden regions on the trusted side, once for each assignment."""

import ast
import functools
import linecache
import warnings
from typing import Any

import centroid_kit
from centroid_course.engine.blueprint import Blueprint, Slot
from centroid_course.engine.code import parse
from centroid_course.errors import BrokenTest
from centroid_course.hidden.keys import Key
from centroid_course.hidden.suite import COLLECTED, Suite

KIT = {"quiz": centroid_kit.quiz, "Rules": centroid_kit.Rules}


def declarations(text: str) -> dict[str, Any]:
    """The `question = quiz.Choice(...)` and `rules = Rules(...)` of a test cell, which both sides need."""
    namespace = dict(KIT)
    for statement in parse(text).statements:
        if isinstance(statement.node, ast.Assign) and statement.reads and statement.reads <= KIT.keys():
            exec(compile(ast.Module([statement.node], []), "<declaration>", "exec"), namespace)
    return {name: value for name, value in namespace.items() if name not in (*KIT, "__builtins__")}


@functools.lru_cache(maxsize=64)
def load_judges(blueprint: Blueprint) -> dict[Slot, Suite | Key]:
    judges: dict[Slot, Suite | Key] = {}
    namespace: dict[str, Any] = {"__name__": "hidden_tests"}
    for slot in blueprint.slots:
        if slot.is_trusted:
            # A copy, so that a region sees what earlier ones defined, and later ones cannot change that.
            namespace = {name: value for name, value in namespace.items() if not isinstance(value, Key)}
            try:
                judges[slot] = _load(blueprint, slot, namespace)
            except Exception as error:
                cause = error if isinstance(error, BrokenTest) else f"{type(error).__name__}: {error}"
                raise BrokenTest(f"the hidden tests of {slot.grade_id} do not load: {cause}") from error
    return judges


def _load(blueprint: Blueprint, slot: Slot, namespace: dict[str, Any]) -> Suite | Key:
    declared = declarations(slot.text)
    namespace.update(declared, **{COLLECTED: []})
    if any(isinstance(value, centroid_kit.quiz.Question) for value in declared.values()):
        for answer in blueprint.answers_for(slot):
            exec(answer.solution, namespace)  # A quiz's key is its solution cell.
    label = f"<hidden tests of {blueprint.name}/{slot.grade_id}>"
    linecache.cache[label] = (len(slot.hidden), None, slot.hidden.splitlines(keepends=True), label)
    with warnings.catch_warnings(action="ignore"):  # The author sees them in the notebook.
        exec(compile(slot.hidden, label, "exec"), namespace)
    found: list[Suite | Key] = [*namespace[COLLECTED], *(v for v in namespace.values() if isinstance(v, Key))]
    if len(found) != 1:
        raise BrokenTest("the region needs one `run_tests(globals())` or one `key = Key(...)`")
    return found[0]
