"""The sandbox on other systems: without Landlock, without fork, and on a Windows drive."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from centroid_sandbox import launcher as launching
from centroid_sandbox.session import Session
from centroid_sandbox.support import on_a_windows_drive
from support.courses import ROOT, centroid, configure, hand_in, reopen, scores
from support.notebooks import Notebook
from support.processes import BIN, run, without_landlock


def test_without_landlock_root_confines_by_user_and_proves_it(course, first):
    """pytest's folders are closed to other users, and /tmp is open."""
    if os.geteuid():
        assert "WSL" in run("centroid", "grade", cwd=course.root, status=2, before=without_landlock)
        return
    spy = f"open({str(course.root / 'seed.txt')!r}).read()"
    for student, line in {"right": "pass", "spy": spy, "network": "import socket; socket.socket()"}.items():
        hand_in(course, student, Notebook(first).body(line, "return X.mean(axis=0)"))
    with tempfile.TemporaryDirectory() as folder:
        exposed = reopen(shutil.copytree(course.root, Path(folder), dirs_exist_ok=True))
        exposed.root.chmod(0o755)
        [line] = run("centroid", "grade", cwd=exposed.root, status=2, before=without_landlock).splitlines()
        assert f"student code could read {exposed.root}" in line
        assert "--no-sandbox" in line
        assert scores(exposed) == {}
    run("centroid", "grade", cwd=course.root, before=without_landlock)
    assert {student: cells["centroid"] > 0 for student, cells in scores(course).items()} == {
        "right": True,
        "spy": False,
        "network": False,
    }


def test_a_windows_drive_is_named():
    mounts = {"/": "ext4", "/mnt/c": "9p"}
    assert "/mnt/c/course is on a Windows drive" in on_a_windows_drive([Path("/home/a"), Path("/mnt/c/course")], mounts)
    assert not on_a_windows_drive([Path("/mnt/cd")], mounts)


def test_the_sandbox_finds_packages_where_the_grader_does(course, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path))
    with course.launcher(confine=True) as launcher, Session(launcher, {}) as session:
        assert session.run("<cell 1>", "import site; print(site.getuserbase())").stdout == f"{tmp_path}\n"


@pytest.mark.slow
def test_without_fork_each_submission_gets_a_fresh_interpreter(course, first, monkeypatch):
    """The way of macOS and Windows."""
    monkeypatch.setattr(launching, "FORKS", False)
    hand_in(
        configure(course, "c.Limits.cell_seconds = 20"),
        "loops",
        Notebook(first).body("while X.min() < 0 and X.dtype == int: pass", "return X.mean(0)"),
    )
    before = psutil.Process().children()
    assert "needs Linux" in centroid("grade", cwd=course.root, status=2)
    centroid("grade", "--no-sandbox", cwd=course.root)
    assert sum(scores(course)["loops"].values()) == 31
    assert psutil.Process().children() == before


@pytest.mark.slow
def test_confinement_by_user_closes_only_our_own_files_and_says_so(course, first):
    if os.geteuid():
        pytest.skip("needs root")
    spy = "import threadpoolctl; threadpoolctl.threadpool_info()"  # It reads the process's own entry in /proc.
    hand_in(course, "ada", Notebook(first).body(spy, "return X.mean(axis=0)"))
    with tempfile.TemporaryDirectory() as folder:
        checkout = Path(folder)
        shutil.copytree(ROOT / "src", checkout / "src")
        for name in (".git", "exchange", "source", "elsewhere"):
            (checkout / name).mkdir()
        (checkout / "link").symlink_to(checkout / "elsewhere")
        folders = [checkout, *checkout.iterdir(), *(checkout / "src").iterdir()]
        for path in folders:
            path.chmod(0o755)
        done = subprocess.run(
            [BIN / "centroid", "grade"],
            cwd=course.root,
            env=os.environ | {"PYTHONPATH": str(checkout / "src")},
            preexec_fn=without_landlock,
            capture_output=True,
            text=True,
        )
        closed = {path for path in folders if path.stat().st_mode & 0o777 != 0o755}
    assert closed == {checkout / "src" / "centroid_course", checkout / "source"}
    assert all(f"{path} holds solutions, so it is now closed" in done.stderr for path in closed)
    assert sum(scores(course)["ada"].values()) == 32
