"""What the commands print. Names and messages come from students, so none is read as markup or terminal codes."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from centroid_course.errors import CourseError, Unfinished

if TYPE_CHECKING:
    from centroid_course.derive.standings import Standings
    from centroid_course.engine.assignment import Assignment
    from centroid_course.gradebook.store import Gradebook
    from centroid_course.publish import Attention, Published

UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def say(text: str = "", error: bool = False) -> None:
    encoding = (sys.stderr if error else sys.stdout).encoding
    typer.echo(UNPRINTABLE.sub("?", text).encode(encoding, "replace").decode(encoding), err=error)


def short(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


@contextlib.contextmanager
def progress(title: str) -> Iterator[Callable[[int, int], None]]:
    from rich import console, progress

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn(), "left")
    terminal = console.Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        *columns,
        console=terminal,
        transient=True,
        auto_refresh=False,  # That takes a thread, and a process with two threads cannot fork its workers.
        disable=not terminal.is_terminal,
    ) as bar:
        task = bar.add_task(title)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def say_changes(published: "Published") -> None:
    for student, (before, after) in sorted(published.changed.items()):
        held = ", and is held" if published.standings.of(student).holds else ""
        say(f"  {student}: score changed from {before:g} to {after:g}{held}")


def say_absent(students: list[str]) -> None:
    """That is ordinary, and needs nobody."""
    if students:
        say(f"  Nothing handed in: {names(students)}.")


def say_keys(standings: "Standings") -> None:
    from centroid_course.pages.keys import who_sees_the_keys

    for sentence in who_sees_the_keys(standings):
        say(f"  {sentence}")


def names(students: list[str]) -> str:
    from centroid_course.pages import keys

    return keys.names(students)


def publish_and_say(
    gradebook: "Gradebook", assignment: "Assignment", students: list[str] | None = None, writes: bool = True
) -> "Attention":
    """After a decision: publish what follows from it, and say which scores it has moved."""
    from centroid_course.derive.holds import ROUTINE
    from centroid_course.publish import Published, derive, publish

    standings = derive(gradebook, assignment)
    published = publish(gradebook, standings, students) if writes else Published(standings, students or [])
    say_changes(published)
    return published.attention(*ROUTINE)


def refuse_if_nothing_was_done(assignments: list[str], refusals: dict[str, CourseError]) -> None:
    if len(refusals) == len(assignments) and not any(isinstance(problem, Unfinished) for problem in refusals.values()):
        raise CourseError("\n".join(dict.fromkeys(map(str, refusals.values()))))


def finish(attention: list[tuple[str, str]]) -> None:
    """List what needs the instructor, by student, and set the exit status."""
    if attention:
        say("\nNeeds your attention:")
        for who, why in sorted(set(attention)):
            say(f"  {who}: {why}")
        raise typer.Exit(1)
