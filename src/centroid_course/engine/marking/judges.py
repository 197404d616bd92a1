"""Loading a notebook's hidden regions on the trusted side, once for each assignment."""

import ast
import functools
import linecache
import threading
import warnings
from typing import Any

from centroid_course.engine.assignment import Assignment, Blueprint, Slot
from centroid_course.engine.code import parse
from centroid_course.engine.folder import inside
from centroid_course.errors import BrokenTest
from centroid_course.hidden.keys import Key
from centroid_course.hidden.suite import COLLECTED, Suite
from centroid_kit import Rules, quiz

KIT = {"quiz": quiz, "Rules": Rules}
Judge = Suite | Key | BrokenTest  # The last stands for a region that does not load.
_loading = threading.Lock()


def declarations(text: str) -> dict[str, Any]:
    """The `question = quiz.Choice(...)` and `rules = Rules(...)` of a test cell, which both sides need."""
    namespace = dict(KIT)
    for statement in parse(text).statements:
        if isinstance(statement.node, ast.Assign) and statement.reads and statement.reads <= KIT.keys():
            exec(compile(ast.Module([statement.node], []), "<declaration>", "exec"), namespace)
    return {name: value for name, value in namespace.items() if name not in (*KIT, "__builtins__")}


def load_judges(assignment: Assignment, blueprint: Blueprint) -> dict[Slot, Judge]:
    with inside(assignment), _loading:
        return _load_all(blueprint)


@functools.lru_cache(maxsize=64)
def _load_all(blueprint: Blueprint) -> dict[Slot, Judge]:
    judges: dict[Slot, Judge] = {}
    namespace: dict[str, Any] = {"__name__": "hidden_tests"}
    for slot in blueprint.slots:
        if slot.is_trusted:
            # A copy, so that a region sees what earlier ones defined, and later ones cannot change that.
            namespace = {name: value for name, value in namespace.items() if not _is_spent(name, value)}
            try:
                judges[slot] = _load(blueprint, slot, namespace)
            except (Exception, SystemExit) as error:
                cause = error if isinstance(error, BrokenTest) else f"{type(error).__name__}: {error}"
                judges[slot] = BrokenTest(f"the hidden tests do not load: {cause}")
    return judges


def _is_spent(name: str, value: object) -> bool:
    return isinstance(value, Key) or (name.startswith("test_") and callable(value))


def _load(blueprint: Blueprint, slot: Slot, namespace: dict[str, Any]) -> Suite | Key:
    declared = declarations(slot.visible)
    namespace.update(declared, **{COLLECTED: []})
    if any(isinstance(value, quiz.Question) for value in declared.values()):
        for answer in blueprint.answers_for(slot):
            exec(answer.solution, namespace)  # A quiz's key is its solution cell.
    label = f"<hidden tests of {blueprint.name}/{slot.grade_id}>"
    linecache.cache[label] = (len(slot.hidden), None, slot.hidden.splitlines(keepends=True), label)
    with warnings.catch_warnings(action="ignore"):  # The author sees them in the notebook.
        exec(compile(slot.hidden, label, "exec", optimize=0), namespace)
    found: list[Suite | Key] = [*namespace[COLLECTED], *(v for v in namespace.values() if isinstance(v, Key))]
    if len(found) != 1:
        raise BrokenTest("the region needs one `run_tests(globals())` or one `key = Key(...)`")
    if isinstance(found[0], Key) and slot.given_options:
        return found[0].for_options(slot.given_options)
    return found[0]
