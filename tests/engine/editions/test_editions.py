"""A student is graded on the questions that they were given. Everyone here is simulated."""

import json
import shutil
import zipfile

import nbformat
import pytest

from centroid_course.authoring.prepare import prepare
from centroid_course.files import write_whole
from centroid_course.publish.hand_out import changes_since_the_last_release
from centroid_kit.drawn import draw_for
from support import courses
from support.courses import centroid, edit_file, edit_source, editing, named, snapshot
from support.notebooks import page_text, source_cell
from support.processes import run
from support.small_assignment import HW, QUESTIONS, small_course, work, write_source
from support.term_commands import due, note, page, settle, sheet, submit, totals

LESSON = "def pair(rng):\n    return rng.randint(10, 50, 2)\n\n\ndef caption():\n    return 'Two numbers'\n"
COLOUR = """question = quiz.Choice(a="red", b="green", c="blue")
question.check(name="colour")
### BEGIN HIDDEN TESTS
from centroid_course.hidden import Key
key = Key(question, colour, why="", wrong={"a": "Not red.", "c": "Not blue."})
### END HIDDEN TESTS"""
VALUE = """### BEGIN HIDDEN TESTS
import lesson
from centroid_course.hidden import equals, run_tests
def test_it({0}):
    assert equals({1})
run_tests(globals())
### END HIDDEN TESTS"""


def write_lesson(course, essay=0):
    """A choice for 1 point, a sum of given data for 2, a drawn question for 4, and an essay."""
    text = nbformat.v4.new_markdown_cell
    test = {"grade": True, "locked": True}
    cells = [
        text("# A lesson\n\nWelcome."),
        source_cell('import lesson\nfrom centroid_kit import *\ncourse_code = "{{course}}"', "setup", locked=True),
        source_cell('student_id = "the author"', "student_id", solution=True),
        text("Which colour has grass?"),
        source_cell('colour = "b"', "colour", solution=True),
        source_cell(COLOUR, "test_colour", **test, points=1),
        source_cell("heights = [3, 4, 5]", "data", locked=True),
        text("Add the heights up."),
        source_cell("### BEGIN SOLUTION\ntotal = sum(heights)\n### END SOLUTION", "total", solution=True),
        source_cell(VALUE.format("total", "total, 12"), "test_total", **test, points=2),
        source_cell("numbers = draw(lesson.pair)", "yours", locked=True),
        source_cell("### BEGIN SOLUTION\nown = numbers.sum()\n### END SOLUTION", "own", solution=True),
        source_cell(VALUE.format("own, draw", "own, draw(lesson.pair).sum()"), "test_own", **test, points=4),
        text("The model answer.", metadata=source_cell("", "essay", solution=True, grade=True, points=essay).metadata),
        text("Goodbye."),
    ]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    write_whole(course.folder("source", HW) / "lesson.py", LESSON.encode())
    notebook = nbformat.v4.new_notebook(cells=cells)
    write_whole(course.folder("source", HW) / "hw.ipynb", nbformat.writes(notebook).encode())


@pytest.fixture
def course(tmp_path):
    write_lesson(course := small_course(tmp_path / "course"))
    release(course)
    return course


def release(course):
    courses.release(course, HW, None)


def handed_out(course, stripped=False, student="ada", **answers):
    """The notebook in release/, with every answer typed in as it is right there, but for those given."""
    folder, lesson = course.folder("release", HW), {}
    notebook = nbformat.read(folder / "hw.ipynb", 4)
    exec((folder / "lesson.py").read_text(), lesson)
    code = named(notebook, "setup").source.rpartition(" = ")[2].strip('"')
    right = {
        "student_id": student,
        "colour": "b",
        "total": 12,
        "own": int(draw_for(student, code, lesson["pair"]).sum()),
    }
    for name, answer in (right | answers).items():
        named(notebook, name).source = f"{name} = {answer!r}"
    for part in (notebook, *notebook.cells) if stripped else ():
        part.metadata = {}
    return json.dumps(notebook).encode()


def swap_the_options(course):
    edit_source(course, 'a="red", b="green"', 'a="green", b="red"', HW)
    edit_source(course, '"a": "Not red."', '"b": "Not red."', HW)
    edit_source(course, 'colour = "b"', 'colour = "a"', HW)


def widen_the_range(course):
    edit_file(course.folder("source", HW) / "lesson.py", "10, 50", "100, 500")


def change_the_data(course):
    edit_source(course, "[3, 4, 5]", "[3, 4, 6]", HW)
    edit_source(course, "total, 12", "total, 13", HW)


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("is_released_again", [False, True])
def test_swapped_options_are_graded_as_they_were_given(course, grade, stripped, is_released_again):
    right, wrong = handed_out(course, stripped), handed_out(course, stripped, colour="a")
    swap_the_options(course)
    expected = {"ada": 7, "bo": 6}
    if is_released_again:
        release(course)
        submit(course, handed_out(course, stripped, colour="a"), student="cy")
        submit(course, handed_out(course, stripped, colour="b"), student="dee")
        expected |= {"cy": 7, "dee": 6}
    submit(course, right)
    submit(course, wrong, student="bo")
    repaired = grade(course).repaired
    assert totals(course) == expected
    assert bool(repaired) == stripped
    assert "a) red" in page(course, "bo")
    assert "Not red." in page(course, "bo")


def test_a_wider_range_leaves_each_hand_out_its_own_numbers(course, grade):
    old = handed_out(course)
    widen_the_range(course)
    release(course)
    new = handed_out(course)
    [new_answer] = (cell["source"] for cell in json.loads(new)["cells"] if cell["source"].startswith("own"))
    mixed = json.loads(old)
    mixed["cells"][11]["source"] = new_answer
    for student, notebook in {"ada": old, "bo": new, "cy": json.dumps(mixed).encode()}.items():
        submit(course, notebook, student=student)
    grade(course)
    assert totals(course) == {"ada": 7, "bo": 7, "cy": 3}


def test_a_notebook_that_fits_two_editions_is_held_only_if_that_matters_and_cannot_be_told(course, grade):
    old, old_lesson = handed_out(course, stripped=True), LESSON.encode()
    submit(course, old, student="early")
    totals(course)  # It arrives while there is only one edition.
    widen_the_range(course)
    release(course)
    submit(course, old)
    submit(course, handed_out(course, stripped=True, own=0), student="wrong")
    courses.hand_in(course, "files", {"hw.ipynb": old, "lesson.py": old_lesson}, HW)
    grade(course)
    assert totals(course) == {"ada": None, "early": 7, "files": 7, "wrong": 3}
    assert "fits several editions" in note(course)
    settle(course, "--key", "better")
    assert totals(course)["ada"] == 7


def test_other_data_with_another_key_is_held_until_the_instructor_says_which_key_counts(course, grade):
    submit(course, handed_out(course))
    submit(course, handed_out(course, total=13), student="bo")
    submit(course, handed_out(course, total=99), student="cy")
    change_the_data(course)
    release(course)
    submit(course, handed_out(course, total=13), student="dee")
    grade(course)
    assert totals(course) == {"ada": None, "bo": None, "cy": 5, "dee": 7}
    assert "`centroid settle hw --question total --key old`" in note(course)
    assert "key, total: ada, bo" in settle(course, status=1)
    settle(course, "--question", "total", "--key", "old")
    assert totals(course) == {"ada": 7, "bo": 5, "cy": 5, "dee": 7}
    assert not grade(course).graded
    settle(course, "--undo", "key", "--student", "bo", status=1)
    settle(course, "--key", "new")
    assert totals(course) == {"ada": 7, "bo": 7, "cy": 5, "dee": 7}


def test_a_number_in_the_question_itself_counts_as_its_data(course, grade):
    edit_source(course, "Add the heights up.", "Add 3, 4 and 5.", HW)
    edit_source(course, "sum(heights)", "12", HW)
    release(course)
    submit(course, handed_out(course))
    for old, new in [("4 and 5", "4 and 6"), ("total = 12", "total = 13"), ("total, 12", "total, 13")]:
        edit_source(course, old, new, HW)
    grade(course)
    assert "both the question and its key have changed" in note(course)


def test_a_mended_test_reaches_every_edition_and_holds_nobody(course, grade):
    submit(course, handed_out(course, total=12.2))
    swap_the_options(course)
    widen_the_range(course)
    release(course)
    edit_source(course, "total, 12", "total, 12, within=0.5", HW)
    grade(course)
    assert totals(course) == {"ada": 7}


def test_a_corrected_key_holds_nobody_beside_changes_to_other_questions(course, grade):
    submit(course, handed_out(course, colour="c"))
    edit_source(course, 'colour = "b"', 'colour = "c"', HW)
    edit_source(course, '"c": "Not blue."', '"b": "Not green."', HW)
    widen_the_range(course)
    edit_source(course, "Welcome.", "Hello.", HW)
    grade(course)
    assert totals(course) == {"ada": 7}


def test_a_key_that_is_corrected_after_a_swap_is_the_instructors_to_choose(course, grade):
    submit(course, handed_out(course, colour="a"))
    edit_source(course, 'a="red", b="green"', 'a="green", b="red"', HW)
    grade(course)
    assert totals(course) == {"ada": None}
    settle(course, "--key", "new")
    assert totals(course) == {"ada": 7}


@pytest.mark.parametrize("stripped", [False, True])
def test_new_wording_holds_nobody_and_is_not_taken_for_their_work(course, grade, stripped):
    write_lesson(course, essay=1)
    release(course)
    submit(course, handed_out(course, stripped))
    edit_source(course, "[3, 4, 5]", "[3, 4, 5]  # in metres", HW)
    for old, new in [("has grass", "is grass"), ("green", "dark green"), ("Goodbye.", "Until next week.")]:
        edit_source(course, old, new, HW)
    edit_file(course.folder("source", HW) / "lesson.py", "Two numbers", "A pair")
    release(course)
    assert not grade(course).published.attention()
    assert totals(course) == {"ada": 7}


def test_release_says_first_which_questions_it_changes(course):
    edit_source(course, "has grass", "is grass", HW)
    edit_file(course.folder("source", HW) / "lesson.py", "Two numbers", "A pair")
    assert changes_since_the_last_release(course, prepare(course, HW)) == []
    for change in (swap_the_options, widen_the_range, change_the_data):
        change(course)
    heading, *changed, released = centroid("release", cwd=course.root).splitlines()
    assert "already out" in heading
    assert [line.split(".")[0].strip() for line in changed] == [
        "colour has other options",
        "total has other data",
        "own has other data",
    ]
    assert "released" in released
    assert "already out" not in centroid("release", cwd=course.root)


def test_check_grades_an_earlier_hand_out_as_grade_does(course, tmp_path):
    (tmp_path / "theirs.ipynb").write_bytes(handed_out(course))
    swap_the_options(course)
    assert json.loads(centroid("check", tmp_path / "theirs.ipynb", "--json", cwd=course.root))["score"] == 7


@pytest.mark.parametrize(("change", "question"), [(swap_the_options, "colour"), (change_the_data, "total")])
@pytest.mark.parametrize("stripped", [False, True])
def test_a_hand_out_that_is_older_than_any_record_is_held(course, grade, change, question, stripped):
    old = handed_out(course, stripped)
    change(course)
    release(course)
    shutil.rmtree(course.records / "editions")
    submit(course, old)
    submit(course, handed_out(course, stripped, colour="c", total=0), student="bo")
    grade(course)
    assert totals(course) == {"ada": None, "bo": 4}
    assert f"{question}: their hand-out put this question differently" in note(course)
    settle(course, "--question", question, "--score", 1)
    assert totals(course)["ada"] == (7 if question == "colour" else 6)


def test_editing_ones_own_data_cell_holds_nobody(course, grade):
    submit(course, handed_out(course, total=0).replace(b"[3, 4, 5]", b"[0]"))
    grade(course)
    assert totals(course) == {"ada": 5}


def test_last_years_notebook_is_held_and_an_id_on_no_roster_is_listed(course, grade, tmp_path):
    write_lesson(last_year := small_course(tmp_path / "last"))
    (last_year.root / "seed.txt").write_text("2025")
    release(courses.reopen(last_year.root))
    submit(course, handed_out(last_year, student="graduate"))
    submit(course, handed_out(course, student="bo"), student="bo")
    grade(course)
    assert totals(course) == {"ada": None, "bo": 7}
    assert "another course, or another year" in note(course)
    centroid("report", cwd=course.root, status=1)
    assert "used the id graduate, which is on no roster" in page_text(course.root / "reports" / "hw.html")
    settle(course, "--accept", "other-course")
    assert totals(course)["ada"] == 7


def test_a_new_seed_does_not_make_the_class_another_course(course, grade):
    submit(course, handed_out(course))
    (course.root / "seed.txt").write_text("2")
    grade(course)
    assert totals(course) == {"ada": 7}


@pytest.mark.parametrize("is_released_meanwhile", [False, True])
def test_a_question_that_is_removed_and_put_back_holds_nobody(tmp_path, grade, is_released_meanwhile):
    release(course := small_course(tmp_path / "course"))
    notebook = nbformat.reads(work(course).decode(), 4)
    del notebook.cells[-2:]
    submit(course, nbformat.writes(notebook).encode())
    grade(course)
    write_source(course, {name: QUESTIONS[name] for name in ("one", "two")})
    if is_released_meanwhile:
        release(course)
    totals(course)
    write_source(course, QUESTIONS)
    grade(course)
    assert totals(course) == {"ada": 8}


def solve_it_in_release(course):
    (course.folder("release", HW) / "hw.ipynb").write_bytes(handed_out(course))


def leave_the_source_in_release(course):
    shutil.copy(course.folder("source", HW) / "hw.ipynb", course.folder("release", HW) / "hw-Copy1.ipynb")


@pytest.mark.parametrize("slip", [solve_it_in_release, leave_the_source_in_release])
@pytest.mark.slow
def test_nothing_that_lies_in_release_goes_out(course, slip):
    slip(course)
    with editing(course, HW) as notebook:
        notebook.cells[0].source += " Not released yet."
    assert "Run `centroid release hw`" in run("nbgrader", "release_assignment", HW, cwd=course.root, status=1)
    assert list(snapshot(course.root / "exchange")) == [".gitkeep"]

    assert "is now in backups/release-hw-1" in due(course, "2026-03-01 12:00")
    with zipfile.ZipFile(course.root / "release" / "hw.zip") as archive:
        notebooks = [archive.read(name).decode() for name in archive.namelist() if name.endswith(".ipynb")]
    assert notebooks == [(course.folder("release", HW) / "hw.ipynb").read_text()]
    assert "**Due:**" in notebooks[0]
    assert not [text for text in ("colour = 'b'", "sum(heights)", "Not released") if text in notebooks[0]]
    assert len(snapshot(course.root / "backups" / "release-hw-1")) == 1
    run("nbgrader", "release_assignment", HW, cwd=course.root)


def ask(course, question, key, where="above"):
    """One question for 5 points, whose words stand in this place."""
    write_source(course, {"one": (key, 5)})
    with editing(course, HW) as notebook:
        text = nbformat.v4.new_markdown_cell(f"# {question}" if where == "title" else question, id="question")
        if where == "check":
            named(notebook, "test_one").source = f"# {question}\n" + named(notebook, "test_one").source
        else:
            notebook.cells.insert(2, text)
        if where == "above a hint":
            notebook.cells.insert(3, nbformat.v4.new_markdown_cell("### Hint\n\nThink.", id="hint"))


def answered(course, one):
    notebook = nbformat.read(course.folder("release", HW) / "hw.ipynb", 4)
    named(notebook, "one").source = f"one = {one}"
    return nbformat.writes(notebook).encode()


@pytest.mark.parametrize("where", ["above", "title", "above a hint", "check"])
def test_other_words_with_another_key_are_held_wherever_the_words_stand(tmp_path, grade, where):
    ask(course := small_course(tmp_path / "course"), "The largest digit?", 9, where)
    release(course)
    submit(course, answered(course, 9))
    ask(course, "The smallest digit?", 0, where)
    grade(course)
    assert totals(course) == {"ada": None}


def test_a_corrected_key_is_remembered_when_the_question_changes_later(tmp_path, grade):
    ask(course := small_course(tmp_path / "course"), "Six times seven?", 41)
    release(course)
    submit(course, answered(course, 42))
    for question in ("Six times seven?", "What is six times seven?"):
        ask(course, question, 42)
        grade(course)
        assert totals(course) == {"ada": 5}
    ask(course, "Six times eight?", 48)
    grade(course)
    assert totals(course) == {"ada": None}
    settle(course, "--key", "old")
    assert totals(course) == {"ada": 5}


def test_a_choice_of_key_does_not_cover_a_later_change(tmp_path, grade):
    ask(course := small_course(tmp_path / "course"), "Six times seven?", 41)
    release(course)
    submit(course, answered(course, 42))
    ask(course, "What is six times seven?", 42)
    grade(course)
    settle(course, "--key", "new")
    ask(course, "Six times eight?", 48)
    grade(course)
    assert totals(course) == {"ada": None}


def test_a_notebook_whose_edition_is_lost_is_held_where_its_files_matter(course, grade):
    old = handed_out(course)
    widen_the_range(course)
    release(course)
    shutil.rmtree(course.records / "editions")
    submit(course, old)
    grade(course)
    assert "own: their hand-out put this question differently" in note(course)


def test_editions_follow_a_folder_that_is_renamed_before_any_work(course, grade):
    old = handed_out(course)
    widen_the_range(course)
    course.folder("source", HW).rename(course.folder("source", "week"))
    courses.release(course, "week", None)
    settle(course, "--renamed-from", HW, assignment="week")
    courses.hand_in(course, "ada", {"hw.ipynb": old}, "week")
    grade(course, "week")
    assert totals(course, assignment="week") == {"ada": 7}


def test_a_mended_test_may_use_a_new_function_of_the_lesson(course, grade):
    submit(course, handed_out(course))
    widen_the_range(course)
    edit_file(course.folder("source", HW) / "lesson.py", "def caption", "def dozen():\n    return 12\n\n\ndef caption")
    edit_source(course, "total, 12", "total, lesson.dozen()", HW)
    grade(course)
    assert totals(course) == {"ada": 7}


def test_a_marker_is_told_the_question_that_the_student_had(tmp_path, grade):
    course = small_course(tmp_path / "course", essay=4)
    with editing(course, HW) as notebook:
        notebook.cells.insert(-1, nbformat.v4.new_markdown_cell("Why is the sky blue?", id="prompt"))
    release(course)
    submit(course, work(course, essay="Scattering."))
    edit_source(course, "sky blue", "grass green", HW)
    grade(course)
    assert "Why is the sky blue?" in sheet(course)[0]["values"]
