"""Copies of the grader, made once an assignment's tests are loaded, so that several cores can judge at once.

The threads of one Python process take turns, and judging is nearly half of the work on a submission.
"""

import gc
import multiprocessing
import queue
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from centroid_course.engine.assignment import Assignment
from centroid_course.errors import CourseError
from centroid_course.grading.lifetime import end_with_the_parent
from centroid_sandbox.launcher import FORKS, Launcher

# It takes the assignment, a student's files, a launcher and one option of its own.
Task = Callable[[Assignment, dict[str, bytes], Launcher, Any], Any]


def can_fork() -> bool:
    """A copy has no other thread, so it would wait for ever for one, or for a lock that one held."""
    return FORKS and psutil.Process().num_threads() == 1


class Forks:
    """All of them use the one sandbox server of `launcher`. Students' code still runs only there."""

    def __init__(self, assignment: Assignment, launcher: Launcher, count: int) -> None:
        self._idle: queue.SimpleQueue[Connection] = queue.SimpleQueue()
        self._processes: list[BaseProcess] = []
        try:
            for _ in range(count):
                self._add_one(assignment, launcher)
        except BaseException:
            self.close()
            raise

    def _add_one(self, assignment: Assignment, launcher: Launcher) -> None:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_run_tasks, args=(theirs, assignment, launcher))
            process.start()
        self._processes.append(process)
        self._idle.put(ours)

    def run(self, task: Task, files: dict[str, bytes], option: Any) -> Any:
        connection = self._idle.get()
        try:
            connection.send((task, files, option))
            result, error = connection.recv()
        except (EOFError, OSError) as loss:
            raise CourseError("A grading process has stopped.") from loss
        finally:
            self._idle.put(connection)
        if error:
            raise error
        return result

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()


def _run_tasks(connection: Connection, assignment: Assignment, launcher: Launcher) -> None:
    gc.freeze()  # Otherwise the first collection copies every page.
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the parent, which then ends this process.
    end_with_the_parent()
    while True:
        task, files, option = connection.recv()
        try:
            result = task(assignment, files, launcher, option)
        except Exception as error:
            connection.send((None, error))
        else:
            connection.send((result, None))
