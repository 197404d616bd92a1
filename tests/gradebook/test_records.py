"""Attempts and other facts outlast restored backups, kills and other commands. Everyone here is simulated."""

import json
import shutil
from functools import partial

import pytest

from centroid_course.authoring.prepare import prepare
from centroid_course.grading.batch import Batch
from centroid_course.grading.workers import local_workers
from support import courses
from support.courses import centroid, configure, edit_source, kept_files, snapshot
from support.downloads import as_csv, zipped
from support.processes import run, start
from support.small_assignment import HW, QUESTIONS, small_course, work, write_source
from support.term_commands import (
    DAILY,
    ZERO,
    attempts,
    canvas,
    collect,
    column,
    die_at,
    due,
    mark_by_hand,
    note,
    page,
    settle,
    sheet,
    submit,
    term_table,
    totals,
)

CLASS = canvas(("Sim, Ada", "1", "ada"), ("Sim, Bo", "2", "bo"), ("Sim, Cy", "3", "cy"))


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "course")


@pytest.mark.parametrize("restored", [["gradebook.db"], ["gradebook.db", "records"]])
def test_late_work_stays_late_when_an_older_backup_is_restored(course, grade, tmp_path, restored):
    configure(course, ZERO)
    collect(course, zipped({"simada_1_10_hw.ipynb": work(course, one=0)}))
    grade(course)
    shutil.copytree(course.root, tmp_path / "last night")
    late = zipped({"simada_LATE_1_11_hw.ipynb": work(course), "simbo_LATE_2_12_hw.ipynb": work(course)})
    collect(course, late)
    grade(course)
    shutil.copy(tmp_path / "last night" / "gradebook.db", course.root)
    if "records" in restored:
        shutil.rmtree(course.records)
        shutil.copytree(tmp_path / "last night" / "records", course.records)
    assert totals(course) == {"simada_1": None, "simbo_2": None}
    grade(course)
    assert column(course, CLASS) == ["0.00", "0.00", ""]
    assert "2 unchanged" in collect(course, late)


def test_an_older_gradebook_loses_no_mark_date_or_decision(course, grade, tmp_path):
    configure(course, DAILY)
    submit(course, work(course, one=0), "2026-03-03 11:00:00 UTC")
    grade(course)
    mark_by_hand(course, "ada", "test_one", manual_score=1)  # The backup has it, before any command has seen it.
    shutil.copy(course.root / "gradebook.db", tmp_path)
    due(course, "2026-03-01 12:00")
    due(course, "2026-03-02 12:00", "--student", "ada")
    mark_by_hand(course, "ada", "test_one", manual_score=5)
    assert totals(course) == {"ada": 9}
    shutil.copy(tmp_path / "gradebook.db", course.root)
    assert totals(course) == {"ada": 9}
    with course.gradebook() as gradebook:
        assert gradebook.find_grade("test_one", "hw", HW, "ada").manual_score == 5


def test_lost_records_come_back_from_the_gradebook(course, grade):
    collect(course, zipped({"ada/hw.ipynb": work(course, one=0)}))
    grade(course)
    settle(course, "--student", "ada", "--question", "one", "--score", 2)
    facts = snapshot(course.records / "facts")
    shutil.rmtree(course.records)
    assert totals(course) == {"ada": 7}
    assert snapshot(course.records / "facts") == facts
    assert len(kept_files(course)) == 1


@pytest.mark.slow
def test_restoring_a_lost_gradebook_ends_its_hold(course, grade, tmp_path):
    submit(course, work(course))
    grade(course)
    shutil.move(course.root / "gradebook.db", tmp_path)
    grade(course)
    assert "entered in the formgrader since the last command" in note(course)
    shutil.copy(tmp_path / "gradebook.db", course.root)
    assert totals(course) == {"ada": 10}


def test_readers_do_not_wait_for_a_writer(course, grade):
    submit(course, work(course))
    grade(course)
    with course.locked():
        assert "counts 1" in attempts(course)
        assert term_table(course)["ada"]["total"] == "10.0"
        assert sheet(course) == []


@pytest.mark.slow
def test_other_commands_go_on_while_a_class_is_graded(course, launcher):
    submit(course, work(course, one=0))
    courses.grade_class(course, launcher, HW)
    submit(course, work(course), student="bo")

    def meanwhile(done, total):
        run("centroid", "settle", HW, "--student", "ada", "--question", "one", "--score", 2, cwd=course.root)

    with local_workers(launcher, 1) as workers:
        Batch(course, prepare(course, HW), workers).run(progress=meanwhile)
    assert "7 of 10 points" in page(course)
    assert totals(course) == {"ada": 7, "bo": 10}


KILLED = {
    "collect": (["collect", HW, "../late.zip"], 0),
    "pick": (["attempts", HW, "--student", "ada", "--pick", 1], 6),
    "due": (["due", HW, "2026-03-09"], 7),
    "release": (["release"], 7),
    "mark": (["mark", HW, "--in", "sheet.csv"], 9),
    "export": (["export", HW, "--fill", "../roster.csv", "--out", "../filled.csv"], 7),
}


@pytest.mark.slow
@pytest.mark.parametrize("command", KILLED)
def test_a_kill_at_any_step_loses_nothing(course, grade, tmp_path, command):
    configure(course, ZERO)
    courses.release(course, HW, None)
    submit(course, work(course, one=0))
    collect(course, zipped({"simada_1_10_hw.ipynb": work(course, two=0)}), CLASS)
    grade(course)
    settle(course, "--student", "ada", "--question", "one", "--score", 5)
    attempts(course, "--pick", 1, status=1)
    settle(course, "--student", "ada", "--question", "one", "--score", 1)
    attempts(course, "--pick", 0)
    [row] = sheet(course, "--question", "two")[-1:]
    (course.root / "sheet.csv").write_bytes(as_csv([list(row), (row | {"mark": "2"}).values()]))
    (tmp_path / "late.zip").write_bytes(zipped({"simada_LATE_1_11_hw.ipynb": work(course)}))
    if command == "release":
        write_source(course, QUESTIONS | {"three": (3, 2.0)})
        edit_source(course, "# hw", "# Homework", HW)
    (arguments, score), before = KILLED[command], snapshot(course.root / "attempts")
    for step in range(99):
        copy = courses.reopen(shutil.copytree(course.root, tmp_path / f"killed at {step}"))
        process = start("centroid", *arguments, cwd=copy.root, before=partial(die_at, step))
        process.join()
        if process.exitcode >= 0:
            break
        assert snapshot(copy.root / "attempts").items() >= before.items()
        assert json.loads((copy.folder("release", HW) / "hw.ipynb").read_bytes())["cells"]
        centroid(*arguments, cwd=copy.root)
        grade(copy)
        assert totals(copy)["ada"] == score
        assert len(kept_files(copy)) == (3 if command == "collect" else 2)
        assert not [path for path in copy.root.rglob(".*") if path.name.startswith((".partial", ".centroid-work"))]
    assert process.exitcode == 0
    assert 2 < step < 98


def test_edits_in_a_restored_gradebook_do_not_overrule_what_came_later(course, grade, tmp_path):
    configure(course, ZERO)
    submit(course, work(course, one=0), "2026-03-03 11:00:00 UTC")
    grade(course)
    mark_by_hand(course, "ada", "test_one", manual_score=1)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(HW, duedate="2026-03-01 12:00 UTC")
    shutil.copy(course.root / "gradebook.db", tmp_path)
    mark_by_hand(course, "ada", "test_one", manual_score=4)
    due(course, "2026-03-04 12:00")
    shutil.copy(tmp_path / "gradebook.db", course.root)
    assert "two marks" in note(course)
    mark_by_hand(course, "ada", "test_one", manual_score=4)
    assert totals(course) == {"ada": 9}
