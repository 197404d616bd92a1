"""A real scheduler and two real workers, on loopback."""

import contextlib
import json
import shutil
import subprocess
import time

from courses import FIRST, centroid, grade_class, reopen, scores, snapshot, stored
from distributed import Client
from processes import BIN

from centroid_course.files import write_all
from centroid_course.simulate import simulate


@contextlib.contextmanager
def started(*command, cwd):
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_cluster_gives_the_local_gradebook_even_when_a_worker_dies(course, first, quick_launcher, tmp_path):
    for number in range(30):
        notebook = simulate(first.notebooks[0], str(number), skill=0.7) if number else b"{"
        write_all(course.folder("submitted", FIRST, f"s{number:02}"), {"centroids.ipynb": notebook})
    whole, broken = (reopen(shutil.copytree(course.root, tmp_path / name)) for name in ("whole", "broken"))
    grade_class(course, quick_launcher)
    file, loopback = (
        tmp_path / "scheduler.json",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    with contextlib.ExitStack() as stack:
        stack.enter_context(
            started(BIN / "dask", "scheduler", "--port", "0", "--scheduler-file", file, *loopback, cwd=tmp_path)
        )
        worker = [BIN / "dask", "worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny", *loopback]
        workers = [stack.enter_context(started(*worker, cwd=tmp_path)) for _ in range(2)]
        with Client(scheduler_file=str(file), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        address = json.loads(file.read_text())["address"]

        assert "29 graded" in centroid("grade", "--scheduler", address, cwd=whole.root, status=1)
        with started(BIN / "centroid", "grade", "--scheduler", address, cwd=broken.root) as grader:
            while len(stored(broken)) < 6 and grader.poll() is None:
                time.sleep(0.01)
            workers[0].kill()
            assert len(stored(broken)) < 30
            assert grader.wait(200) == 1
    for remote in (whole, broken):
        assert scores(remote) == scores(course)
        assert stored(remote) == stored(course)
        assert snapshot(remote.root / "feedback") == snapshot(course.root / "feedback")
