"""`centroid grade` judges in forks of itself. They give the same scores, and none outlives the command."""

import os
import signal
import time

import psutil
import pytest

from support.courses import hand_in, totals
from support.notebooks import Notebook
from support.processes import is_alive, run, start
from support.small_assignment import HW, exercise, small_course

GRADE = ("centroid", "grade", "--jobs", "2")
RIGHT, WRONG = "def f(): return 1", "def f(): return 2"
SCORES = {"s0": 5, "s1": 1, "s2": 5, "s3": 1, "s4": 5, "s5": 1}
# The test leaves the id of the process that ran it, and takes a step of its own on the first wrong answer.
TESTS = """
import os, pathlib, time, psutil
{top}
def test_it(f):
    notes = pathlib.Path({notes!r})
    (notes / str(os.getpid())).touch()
    if f() == 2 and not (notes.parent / "once").exists():
        (notes.parent / "once").touch()
        {once}
    assert f() == 1
"""


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes").mkdir()
    return tmp_path / "notes"


def class_with(notes, top="", once="pass"):
    course = small_course(notes.parent / "course")
    assignment = exercise(course, "f", RIGHT, TESTS.format(top=top, notes=str(notes), once=once))
    for student, score in SCORES.items():
        hand_in(course, student, Notebook(assignment).set("f", RIGHT if score == 5 else WRONG), HW)
    return course


def judges(notes):
    return [int(path.name) for path in notes.iterdir()]


@pytest.mark.slow
def test_the_forks_go_on_when_their_sandbox_server_is_killed(notes):
    kill = "[p.kill() for p in psutil.Process().parent().children() if 'centroid_sandbox' in p.cmdline()]"
    course = class_with(notes, once=f"{kill}; time.sleep(0.2)")
    run(*GRADE, cwd=course.root, status=(0, 1))  # A run that was just starting then is held, and is graded next.
    assert len(judges(notes)) == 3, "the command checks the solution, and two forks judge the class"
    assert not any(map(psutil.pid_exists, judges(notes)))
    assert sum(score is None for score in totals(course, HW).values()) <= 1
    run(*GRADE, cwd=course.root)
    assert totals(course, HW) == SCORES


def test_tests_that_keep_a_thread_are_not_forked(notes):
    top = "import concurrent.futures\npool = concurrent.futures.ThreadPoolExecutor(1)\npool.submit(int).result()"
    course = class_with(notes, top, once="pool.submit(int).result(timeout=5)")
    run(*GRADE, cwd=course.root)
    assert len(judges(notes)) == 1
    assert totals(course, HW) == SCORES


@pytest.mark.slow
def test_a_fork_that_is_killed_costs_nobody_marks(notes):
    course = class_with(notes, once="psutil.Process().kill()")
    assert "A grading process has stopped. What is finished is stored" in run(*GRADE, cwd=course.root, status=(1, 2))
    assert all(score in (None, SCORES[student]) for student, score in totals(course, HW).items())
    run(*GRADE, cwd=course.root)
    assert totals(course, HW) == SCORES


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_busy_fork_ends_with_the_command(notes, ending):
    grader = start(*GRADE, cwd=class_with(notes, once="time.sleep(60)").root)
    while grader.is_alive() and not (notes.parent / "once").exists():
        time.sleep(0.01)
    processes = [psutil.Process(grader.pid), *psutil.Process(grader.pid).children(recursive=True)]
    os.kill(grader.pid, ending)
    deadline = time.monotonic() + 20
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not any(map(is_alive, processes))
