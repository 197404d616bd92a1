"""Grading on Dask: the same function, on other machines. All that it needs travels in the task."""

import atexit
import contextlib
import functools
import pickle
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from centroid_course.engine.assignment import Assignment
from centroid_course.engine.sandbox import new_launcher
from centroid_course.errors import CourseError
from centroid_course.grading.forks import Task
from centroid_course.grading.workers import Workers, get_ready
from centroid_course.installed import scoring_digest
from centroid_sandbox.launcher import Launcher
from centroid_sandbox.limits import Limits

WAIT_SECONDS = 20
_setting_up = threading.Lock()


@contextlib.contextmanager
def cluster_workers(address: str, launcher: Launcher, confine: bool) -> Iterator[Workers]:
    """`launcher` runs only the course's own solution, and the workers take their limits from it."""
    try:
        from distributed import Client
    except ImportError:
        raise CourseError("--scheduler needs Dask. Install this package with its `dask` extra.") from None
    with contextlib.ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=WAIT_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except (OSError, ValueError) as error:
            raise CourseError(f"No Dask scheduler with a worker answers at {address}: {error}") from error
        executor = client.get_executor(pure=False)

        @functools.lru_cache(maxsize=16)
        def shipped(assignment: Assignment, editions: tuple[str, ...]) -> object:
            """A task, not scattered data, so that it outlives the worker that holds it."""
            setting = assignment, launcher.limits, confine, tuple(launcher.readable)
            return client.submit(bytes, pickle.dumps(setting), pure=False)

        def submit(task: Task, assignment: Assignment, files: dict[str, bytes], option: Any) -> Future[Any]:
            setting = shipped(assignment, assignment.edition_ids)
            future = executor.submit(_on_worker, scoring_digest(), setting, pickle.dumps((task, files, option)))
            assert isinstance(future, Future)
            return future

        yield Workers(lambda assignment: get_ready(assignment, launcher), submit, sum(client.nthreads().values()))


def _on_worker(digest: str, setting: bytes, work: bytes) -> Any:
    if digest != scoring_digest():
        raise CourseError("A Dask worker has another version of centroid-course. Install the same one everywhere.")
    with _setting_up:
        assignment, launcher = _set_up(setting)
    task, files, option = pickle.loads(work)
    return task(assignment, files, launcher, option)


@functools.lru_cache(maxsize=16)
def _set_up(setting: bytes) -> tuple[Assignment, Launcher]:
    assignment, limits, confine, readable = pickle.loads(setting)
    get_ready(assignment, launcher := _launcher(limits, confine, readable))
    return assignment, launcher


@functools.cache
def _launcher(limits: Limits, confine: bool, readable: tuple[Path, ...]) -> Launcher:
    launcher = new_launcher(limits, confine, readable=readable)
    atexit.register(launcher.close)
    return launcher
