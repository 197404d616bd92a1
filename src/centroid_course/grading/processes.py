"""Workers for a server: each assignment in use has a process of its own, with a thread for each student's run.

Hidden tests own their process's working directory and imports. So in one process, an endless loop in one assignment
would hold up all the others. A process can also be replaced when its assignment has been edited.
"""

import contextlib
import multiprocessing
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.managers import BaseManager
from typing import Any, Literal

from centroid_course.engine.assignment import Assignment
from centroid_course.engine.editions.as_given import as_given
from centroid_course.engine.editions.recognise import likeliest_edition
from centroid_course.errors import CourseError
from centroid_course.grading.forks import Task
from centroid_course.grading.lifetime import end_with_the_parent
from centroid_course.grading.memory import give_memory_back
from centroid_course.grading.turns import Turns
from centroid_course.grading.workers import Workers, get_ready
from centroid_sandbox.launcher import Launcher, cores

MOST_PROCESSES = 3  # Each takes some 300 MB with its sandbox. There are more only while all of these are busy.
STUCK_SECONDS = 10
HAS_STOPPED = "A grading process has stopped."
SLOW_FOR_PRACTICE, SLOW_IN_THE_BACKGROUND = 8, 2  # runs that may go on at once after their turn


class _Engine:
    """What lives in a worker process."""

    def __init__(self, assignment: Assignment, new_launcher: Callable[[], Launcher]) -> None:
        self._assignment, self._launcher = assignment, new_launcher()

    def get_ready(self) -> list[str]:
        return get_ready(self._assignment, self._launcher)

    def run(self, task: Task, files: dict[str, bytes], option: Any) -> Any:
        return task(self._assignment, files, self._launcher, option)


class _Manager(BaseManager):
    """It gives each thread that calls it a thread in the worker process."""


_Manager.register("Engine", _Engine)


def _start_a_worker() -> None:
    give_memory_back()
    end_with_the_parent()


class _Process:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.users, self.began = assignment, 0, time.monotonic()
        self.remarks: list[str] | None = None  # There are none until the solution has passed.
        self.engine: Any = None
        self._manager = _Manager(ctx=multiprocessing.get_context("spawn"))
        self._state: Literal["new", "running", "stopped"] = "new"
        self._changing_state = threading.Lock()
        self._getting_ready = threading.Lock()  # A broken test can keep this for good, so `stop` does not take it.

    def _start(self) -> None:
        with self._changing_state:
            if self._state == "stopped":
                raise CourseError(HAS_STOPPED)
            if self._state == "new":
                self._manager.start(_start_a_worker)
                self._state = "running"

    def get_ready(self, new_launcher: Callable[[], Launcher]) -> None:
        self._start()
        with self._getting_ready:
            self.engine = self.engine or self._manager.Engine(self.assignment, new_launcher)  # type: ignore[attr-defined]
            if self.remarks is None:
                self.remarks = self.engine.get_ready()

    def stop(self) -> None:
        with self._changing_state:
            if self._state == "running":
                self._manager.shutdown()
            self._state = "stopped"


class Processes(contextlib.ExitStack):
    def __init__(self, launcher_maker: Callable[[], Callable[[], Launcher]]) -> None:
        """`launcher_maker()` is asked for each new process, as the course's settings may have changed."""
        super().__init__()
        self._launcher_maker, self._lock = launcher_maker, threading.Lock()
        self._turns = Turns(cores())
        self._running: dict[tuple[object, ...], _Process] = {}  # The one that was used last comes last.
        self._has_ended = False
        self.callback(self._end)

    def workers(self, is_urgent: bool) -> Workers:
        """Urgent ones are for practice, where a student is waiting."""
        pool = ThreadPoolExecutor(cores() + (SLOW_FOR_PRACTICE if is_urgent else SLOW_IN_THE_BACKGROUND))
        self.callback(pool.shutdown, wait=False, cancel_futures=True)

        def run(task: Task, assignment: Assignment, files: dict[str, bytes], option: Any) -> Any:
            given = as_given(assignment, likeliest_edition(assignment, files))
            with self._ready_for(assignment, given) as process, self._turns.take(is_urgent):
                return process.engine.run(task, files, option)

        def submit(task: Task, assignment: Assignment, files: dict[str, bytes], option: Any) -> Future[Any]:
            return pool.submit(run, task, assignment, files, option)

        return Workers(self._get_ready, submit, cores())

    def _get_ready(self, assignment: Assignment) -> list[str]:
        with self._ready_for(assignment, assignment) as process:
            return process.remarks or []

    @contextlib.contextmanager
    def _ready_for(self, today: Assignment, given: Assignment) -> Iterator[_Process]:
        """An earlier edition with other files is like another assignment."""
        key = today.digest, today.grader, today.edition_ids, given.folder_digest
        with self._lock:
            if self._has_ended:
                raise CourseError(HAS_STOPPED)
            process = self._running.pop(key) if key in self._running else _Process(today)
            self._running[key] = process
            process.users += 1
        try:
            if process.remarks is None:
                self._make_room_for(today)
                process.get_ready(self._launcher_maker())
            yield process
        except (EOFError, OSError) as error:
            self._stop(lambda other: other is process)
            raise CourseError(f"A grading process has stopped ({error!r}).") from error
        finally:
            with self._lock:
                process.users -= 1

    def _make_room_for(self, today: Assignment) -> None:
        def is_outdated(process: _Process) -> bool:
            """One that has never got ready may be stuck in a test that has been mended since."""
            is_superseded = process.assignment.name == today.name and process.assignment != today
            is_stuck = process.remarks is None and time.monotonic() - process.began > STUCK_SECONDS
            return is_superseded and (is_stuck or not process.users)

        self._stop(is_outdated)
        self._stop(lambda process: not process.users and len(self._running) > MOST_PROCESSES)

    def _end(self) -> None:
        """No process may start after this, as Python would wait for it at exit, and it would wait for us."""
        self._has_ended = True
        self._stop(lambda process: True)

    def _stop(self, should_stop: Callable[[_Process], bool]) -> None:
        with self._lock:
            stopped = [self._running.pop(key) for key, process in list(self._running.items()) if should_stop(process)]
        for process in stopped:
            process.stop()
