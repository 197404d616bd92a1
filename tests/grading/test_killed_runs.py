"""A run that is killed again and again ends as an unbroken one does."""

import random
import shutil
import time

import psutil
import pytest

from centroid_course.authoring.simulate import simulate
from centroid_course.files import write_all
from support.courses import FIRST, reopen, scores, snapshot, stored
from support.processes import is_alive, run, start

STUDENTS = 40


@pytest.mark.slow
def test_ten_kills(course, first, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    for number in range(STUDENTS):
        notebook = simulate(first, first.notebooks[0], str(number), skill=0.7, loops=number == 15)
        write_all(course.folder("submitted", FIRST, f"s{number:02}"), {"centroids.ipynb": notebook})
    unbroken = reopen(shutil.copytree(course.root, tmp_path / "unbroken"))
    run("centroid", "grade", cwd=unbroken.root)

    dice = random.Random(0)
    for kill in range(10):
        done = len(stored(course))
        grader = start("centroid", "grade", cwd=course.root)
        # Half of the kills fall in the start-up, and half among the results.
        moment = time.monotonic() + (300 if kill % 2 else dice.uniform(0, 2))
        while time.monotonic() < moment and len(stored(course)) == done and grader.is_alive():
            time.sleep(0.01)
        time.sleep(dice.uniform(0, 0.08))
        assert grader.is_alive()
        children = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
        grader.join()
        deadline = time.monotonic() + 60
        while any(map(is_alive, children)) and time.monotonic() < deadline:
            time.sleep(0.02)
        assert not any(map(is_alive, children))
        assert len(stored(course)) >= done
        assert not [cells for cells in scores(course).values() if None in cells.values()]

    done = len(stored(course))
    assert f"{STUDENTS - done} graded" in run("centroid", "grade", cwd=course.root)
    assert scores(course) == scores(unbroken)
    assert stored(course) == stored(unbroken)
    for step in ("autograded", "feedback"):
        assert snapshot(course.root / step) == snapshot(unbroken.root / step)
    assert not [p for p in psutil.process_iter(["cmdline"]) if str(scratch) in " ".join(p.info["cmdline"] or [])]
