"""Answers other than the solution, written as a student's cell. The audit and the demo hand them in."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from centroid_course.engine.blueprint import Blueprint, Slot
from centroid_course.engine.code import parse
from centroid_course.engine.judges import load_judges
from centroid_course.hidden.keys import Key
from centroid_course.hidden.suite import Suite
from centroid_kit import quiz


def coding_exercises(blueprint: Blueprint) -> Iterator[tuple[Slot, Slot, Suite]]:
    """(answer cell, test cell, tests) for each exercise that asks for a function."""
    for test, judge in load_judges(blueprint).items():
        for answer in blueprint.answers_for(test):
            nodes = [statement.node for statement in parse(answer.solution).statements]
            functions = [node.name for node in nodes if isinstance(node, ast.FunctionDef)]
            if isinstance(judge, Suite) and judge.names and judge.names[0] in functions:
                yield answer, test, judge


def as_answer(function: Callable[..., Any], name: str, answer: Slot) -> str:
    """The answer cell, with `function` under the exercise's name in place of the solution."""
    [node] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(node, ast.FunctionDef)
    node.name, node.decorator_list = name, []
    for part in ast.walk(node):
        if isinstance(part, ast.arg):
            part.annotation = None
        elif isinstance(part, ast.FunctionDef):
            part.returns = None
    statements = parse(answer.solution).statements
    return "\n\n".join(ast.unparse(node if name in statement.binds else statement.node) for statement in statements)


def wrong_answers(key: Key) -> list[Any]:
    """For each sentence of a quiz's feedback, an answer that should draw it."""
    right, question = key.right, key.question
    if isinstance(question, quiz.Ordering):
        return [[first, *(letter for letter in right if letter != first)] for first, _ in key.wrong]
    if isinstance(question, quiz.Select):
        return [[*right, letter] for letter in key.wrong]
    if isinstance(question, quiz.Matching):
        swaps = (
            (item, letter, {other: right[item] for other in right if right[other] == letter})
            for item, letter in key.wrong
        )
        return [right | swapped | {item: letter} for item, letter, swapped in swaps]
    return list(key.wrong)
