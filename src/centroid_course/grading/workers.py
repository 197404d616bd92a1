"""Where the engine runs: in forks or threads of this process, in processes of its own, or on a cluster."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from centroid_course.authoring.proof import prove_solution
from centroid_course.engine.assignment import Assignment
from centroid_course.engine.practice.practise import practise
from centroid_course.engine.running.head_start import warm_up
from centroid_course.engine.submission import grade_or_refuse
from centroid_course.grading.forks import Forks, Task, can_fork
from centroid_sandbox.launcher import Launcher

# A worker imports these now, as later an assignment's own, older kit may be standing in the place of the installed one.
TASKS: tuple[Task, ...] = (grade_or_refuse, practise)


@dataclass
class Workers:
    # Call this first. It raises CourseError if the solution fails, and returns what the instructor should know.
    get_ready: Callable[[Assignment], list[str]]
    submit: Callable[[Task, Assignment, dict[str, bytes], Any], Future[Any]]  # The future may raise Ungradable.
    count: int


def get_ready(assignment: Assignment, launcher: Launcher) -> list[str]:
    """A broken test, or a library that this machine lacks, must not become a student's zero."""
    warm_up(assignment, launcher)
    return prove_solution(assignment, launcher)


@contextlib.contextmanager
def local_workers(launcher: Launcher, jobs: int) -> Iterator[Workers]:
    """For one assignment at a time."""
    with contextlib.closing(_Local(launcher, jobs)) as local:
        yield Workers(local.get_ready, local.submit, jobs)


class _Local:
    """Each of its threads hands a task to a fork. Where this process cannot fork, the thread does the task itself."""

    def __init__(self, launcher: Launcher, jobs: int) -> None:
        self._launcher, self._jobs = launcher, jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._assignment: Assignment | None = None
        self._forks: Forks | None = None

    def get_ready(self, assignment: Assignment) -> list[str]:
        self._finish_the_last_assignment()
        return get_ready(assignment, self._launcher)

    def submit(self, task: Task, assignment: Assignment, files: dict[str, bytes], option: Any) -> Future[Any]:
        if assignment is not self._assignment:
            self._finish_the_last_assignment()
            self._assignment = assignment
            # Not before now: the forks inherit the references that checking the solution has worked out.
            self._forks = Forks(assignment, self._launcher, self._jobs) if self._jobs > 1 and can_fork() else None
        if self._forks:
            return self._threads.submit(self._forks.run, task, files, option)
        return self._threads.submit(task, assignment, files, self._launcher, option)

    def _finish_the_last_assignment(self) -> None:
        self._threads.shutdown()
        self.close()
        self._threads, self._assignment, self._forks = ThreadPoolExecutor(self._jobs), None, None

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._forks:
            self._forks.close()
