"""A course folder: making one, finding one, and its settings."""

import contextlib
import dataclasses
import difflib
import functools
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock
from traitlets.config.loader import Config, PyFileConfigLoader

from centroid_course.config import plug_in
from centroid_course.errors import CourseError
from centroid_course.installed import PACKAGE, STARTER
from centroid_sandbox.launcher import Launcher, why_unconfined
from centroid_sandbox.limits import Limits

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

CONFIG = "nbgrader_config.py"
PRIVATE = """\
# These hold real people, or the seed of the hidden tests.
/attempts/
/autograded/
/exchange/*/
/feedback/
/gradebook.db*
/reports/
/seed.txt
/submitted/
/*.csv
/*.zip
/.centroid.lock
"""


def create(folder: Path) -> "Course":
    if folder.exists() and (not folder.is_dir() or any(path.name != ".git" for path in folder.iterdir())):
        raise CourseError(f"{folder} already holds work, so nothing was changed. Name a new or empty folder.")
    litter = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(STARTER / "source", folder / "source", ignore=litter, copy_function=shutil.copyfile)
    shutil.copyfile(STARTER / CONFIG, folder / CONFIG)
    (folder / ".gitignore").write_text(PRIVATE)
    (folder / "exchange").mkdir()
    _write_seed(folder)
    return Course.open(folder)


def _write_seed(root: Path) -> None:
    with contextlib.suppress(FileExistsError), (root / "seed.txt").open("x") as file:
        file.write(f"{secrets.randbits(63)}\n")


class Course:
    def __init__(self, root: Path, config: Config) -> None:
        self.root, self.config = root.resolve(), config

    @classmethod
    def open(cls, folder: Path) -> "Course":
        """The course that `folder` is in, with the settings that nbgrader would use there."""
        from jupyter_core.paths import jupyter_config_path

        folder = folder.resolve()
        root = next((path for path in (folder, *folder.parents) if (path / CONFIG).is_file()), None)
        if root is None:
            raise CourseError(f"{folder} is not in a course: it has no {CONFIG}. `centroid init DIR` makes one.")
        config = Config()
        plug_in(config)
        for place in [*map(Path, reversed(jupyter_config_path())), root]:
            if (place / CONFIG).is_file():
                try:
                    with contextlib.chdir(root):
                        config.merge(PyFileConfigLoader(CONFIG, str(place)).load_config())
                except Exception as error:
                    raise CourseError(f"{place / CONFIG} does not load: {error!r}") from error
        config.CourseDirectory.root = str(root / config.CourseDirectory.get("root", "."))
        return cls(Path(config.CourseDirectory.root), config)

    @functools.cached_property
    def layout(self) -> Any:
        """nbgrader's CourseDirectory."""
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        return Path(self.layout.format_path(getattr(self.layout, f"{step}_directory"), student, assignment))

    def assignments(self, name: str | None = None) -> list[str]:
        """All assignments, or just the one named."""
        source = self.folder("source", ".")
        known = sorted({path.parent.name for path in source.glob("[!.]*/*.ipynb")})
        if not known:
            raise CourseError(f"{self.root} is not a course: {source.name}/ holds no assignment.")
        if name is None:
            return known
        if (name := Path(name).name) not in known:
            close = [other for other in known if name.lower() in other.lower()] or difflib.get_close_matches(
                name, known
            )
            hint = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known)}."
            raise CourseError(f"There is no assignment {name!r}. {hint}")
        return [name]

    @functools.cached_property
    def seed(self) -> int:
        _write_seed(self.root)
        text = (self.root / "seed.txt").read_text(encoding="utf-8-sig", errors="replace").strip()
        if not text.isdecimal():
            raise CourseError("seed.txt should hold one whole number. Delete it to get a new seed.")
        return int(text)

    @functools.cached_property
    def limits(self) -> Limits:
        known = [field.name for field in dataclasses.fields(Limits)]
        for name, value in self.config.Limits.items():
            if name not in known:
                raise CourseError(f"c.Limits.{name} is not a limit. There are: {', '.join(known)}.")
            kinds = int | float if name.endswith("seconds") else int
            if not isinstance(value, kinds) or value < 0 or (value == 0 and name != "processes"):
                raise CourseError(f"c.Limits.{name} should be a positive whole number, not {value!r}.")
        return Limits(**self.config.Limits)

    def launcher(self, confine: bool | None = None) -> Launcher:
        """For students' code pass True or False. None, for the course's own code, confines where it can."""
        reason = why_unconfined()
        wanted = confine is not False and self.config.Sandbox.get("enabled", True)
        if confine and wanted and reason:
            raise CourseError(
                f"This system cannot confine student code ({reason}). Grade on Linux or in WSL 2, or accept the "
                "risk with `centroid grade --no-sandbox` (for nbgrader: c.Sandbox.enabled = False)."
            )
        places = [self.root, PACKAGE, STARTER, self.root / self.config.Exchange.get("root", ".")]
        return Launcher(self.limits, confine=wanted and not reason, secrets=places, preload=["centroid_kit"])

    def gradebook(self) -> "Gradebook":
        from nbgrader.api import Gradebook
        from sqlalchemy.exc import DatabaseError

        try:
            return Gradebook(self.layout.db_url, self.layout.course_id)
        except DatabaseError as error:
            raise CourseError(f"The gradebook cannot be opened: {error.orig}.") from error

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock when its process ends, so a killed run leaves none behind."""
        try:
            held = filelock.FileLock(self.root / ".centroid.lock").acquire(blocking=False)
        except filelock.Timeout:
            raise CourseError("Another run is at work in this course. Try again when it has finished.") from None
        with held:
            yield
