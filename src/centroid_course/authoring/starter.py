"""`centroid init`: a new course folder."""

import shutil
from pathlib import Path

from centroid_course.course import CONFIG, LOCK, Course, write_format
from centroid_course.errors import CourseError
from centroid_course.installed import STARTER

GITIGNORE = """\
# These hold real people, or the seed of the hidden tests.
/attempts/
/autograded/
/backups/
/exchange/*/
/feedback/
/gradebook.db*
/records/
/reports/
/seed.txt
/solutions/
/submitted/
/*.csv
/*.zip

# Generated.
/.centroid.lock
.ipynb_checkpoints/
__pycache__/
*.feedback.html
"""
README = """\
# This course

Each folder of `source/` is one assignment, and all of it is yours to change.

| In an assignment's folder | Holds | Students get it |
|---|---|---|
| the notebook | the lesson, with solutions and hidden tests | without those |
| `lesson.py`, and any other file | plots and data | yes |
| `private/` | references, test inputs, feedback sentences, held-out data | never |

After a change, run `centroid audit` and `centroid release`. `centroid --help` lists the other commands.
Keep `seed.txt`, `gradebook.db`, `attempts/` and `records/` private, and back them up.
"""


def create(folder: Path, empty: bool = False) -> Course:
    if folder.exists() and (not folder.is_dir() or any(path.name != ".git" for path in folder.iterdir())):
        raise CourseError(f"{folder} already holds work, so nothing was changed. Name a new or empty folder.")
    for name in ("source", "exchange"):
        (folder / name).mkdir(parents=True)
    if not empty:
        litter = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(
            STARTER / "source", folder / "source", ignore=litter, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
    write_format(folder)
    (folder / LOCK).touch()
    shutil.copyfile(STARTER / CONFIG, folder / CONFIG)
    (folder / ".gitignore").write_text(GITIGNORE)
    (folder / "README.md").write_text(README)
    course = Course.open(folder)
    course.draw_seed()
    return course
