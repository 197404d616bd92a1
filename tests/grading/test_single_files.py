"""`centroid check`, which grades files with no gradebook."""

import json
import shutil
import subprocess
import sys

import pytest

from centroid_course.authoring.prepare import prepare
from centroid_course.grading.single import Checker
from support.courses import FIRST, centroid, edit_source, reopen, snapshot
from support.notebooks import Notebook, page_text
from support.processes import BIN


def test_check_grades_files_as_they_are_and_stores_nothing(course, first, tmp_path):
    paths = [tmp_path / name for name in ("right.ipynb", "wrong.ipynb", "cut.ipynb")]
    wrong = Notebook(first).body("return X.mean(axis=1)")
    for path, content in zip(paths, [Notebook(first), wrong, b"{"], strict=True):
        path.write_bytes(bytes(content))
    before = snapshot(course.root)
    assert "right.ipynb: 32 of 32 points" in centroid("check", paths[0], cwd=course.root)
    *lines, problem = centroid("check", *paths, "--json", cwd=course.root, status=1).splitlines()
    records = list(map(json.loads, lines))
    assert [(record["assignment"], record["score"]) for record in records] == [(FIRST, 32), (FIRST, 28), (None, None)]
    found = records[1]["exercises"][0]
    assert (found["name"], found["mistake"], found["lines"]) == (
        "centroid",
        "averages each row",
        ["return X.mean(axis=1)"],
    )
    assert "cut short" in problem
    assert "28 of 32 points" in page_text(tmp_path / "wrong.feedback.html")
    assert snapshot(course.root) == before
    assert "no file" in centroid("check", "missing.ipynb", cwd=course.root, status=2)


def test_check_outside_a_course_uses_the_packages_lessons(whole_course, tmp_path):
    (tmp_path / "mine.ipynb").write_bytes(bytes(Notebook(prepare(whole_course, "00_numpy"))))
    record = json.loads(centroid("check", "mine.ipynb", "--json", cwd=tmp_path))
    assert (record["assignment"], record["score"]) == ("00_numpy", record["points"])


def test_check_reads_only_the_assignment_that_a_file_is_named_after(whole_course, launcher, tmp_path):
    name, root = "06_knn_vs_kmeans", shutil.copytree(whole_course.root, tmp_path / "course")
    for other in ("03_kmeans/kmeans.ipynb", "04_knn/knn.ipynb"):
        (root / "source" / other).write_text("{ half-edited")
    (path := tmp_path / "knn_vs_kmeans (1).ipynb").write_bytes(bytes(Notebook(prepare(whole_course, name))))
    assignment, _ = Checker(reopen(root), launcher).check(path)
    assert assignment.name == name


@pytest.mark.slow
def test_check_reuses_the_release_until_anything_changes(course, first, tmp_path):
    path = tmp_path / "mine.ipynb"
    path.write_bytes(bytes(Notebook(first).set("new_age", "new_age = 32.25")))

    def check():
        command = [sys.executable, "-X", "importtime", BIN / "centroid", "check", "--json", path]
        done = subprocess.run(command, cwd=course.root, capture_output=True, text=True, check=True)
        return json.loads(done.stdout)["score"], "nbgrader" in done.stderr

    centroid("release", cwd=course.root)
    assert check() == (31, False)
    edit_source(course, "question, new_age,", "question, new_age, within=0.5,")
    assert check() == (32, True)
