"""`centroid upgrade`: bringing a stored course to this format. Each step can be killed, and repeated."""

import shutil
from pathlib import Path

from centroid_course.course import FORMAT_FILE, Course, stored_format, write_format
from centroid_course.errors import CourseError, Unfinished
from centroid_course.upgrade.lessons import carry_content_over
from centroid_course.upgrade.migration import has_an_older_gradebook, migrate, publish_anew


def needs_upgrade(course: Course) -> bool:
    return course.needs_upgrade or has_an_older_gradebook(course)


def upgrade(course: Course) -> tuple[Path, list[str]]:
    """Returns the backup, and what was done."""
    with course.locked():
        backup = _back_up(course)
        try:
            done = [line for name in course.assignment_folders() if (line := carry_content_over(course, name))]
            migrate(course)
            publish_anew(course)
        except (CourseError, OSError) as problem:
            raise Unfinished(f"{problem}\nThe upgrade is not finished. Mend that, and run it again.") from problem
        write_format(course.root)
    return backup, done


def _back_up(course: Course) -> Path:
    """Of all that an upgrade changes. One that is already there was made before the first try, and stays."""
    backup = course.root / "backups" / "before-upgrade"
    if backup.exists() and stored_format(backup) != stored_format(course.root):  # of an earlier upgrade
        backup = backup.with_name(f"before-upgrade-from-format-{stored_format(course.root)}")
    if not backup.exists():
        source, aside = course.folder("source", "."), course.aside()
        shutil.copytree(source, aside / source.name, symlinks=True)
        for path in [*course.root.glob("gradebook.db*"), *course.root.glob(FORMAT_FILE)]:
            shutil.copy(path, aside)
        (aside / ".gitignore").write_text("*\n")
        backup.parent.mkdir(exist_ok=True)
        aside.rename(backup)
    return backup
