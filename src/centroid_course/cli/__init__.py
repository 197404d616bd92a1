"""The `centroid` command. Each subcommand imports what it needs, so that `--help` is instant."""

import atexit
import functools
import gc
import os
import sys
from collections.abc import Callable
from typing import Any

import typer

from centroid_course.cli import author, marks, paper, results, server, settle, student, term, week
from centroid_course.cli.console import say
from centroid_course.errors import CourseError, Unfinished
from centroid_sandbox.launcher import SandboxError
from centroid_sandbox.stack import with_room_for_frames

app = typer.Typer(
    help="Release, grade and give feedback on the centroid course.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _add(function: Callable[..., None]) -> None:
    @app.command(function.__name__.rstrip("_"))  # `return` is a keyword.
    @functools.wraps(function)
    def run(**arguments: Any) -> None:
        _start_quickly()
        try:
            with_room_for_frames(lambda: function(**arguments))
        except (CourseError, SandboxError, OSError) as problem:
            say(str(problem), error=True)
            raise typer.Exit(1 if isinstance(problem, Unfinished) else 2) from None


def _start_quickly() -> None:
    # jsonschema imports this if it can, and spends over a second on a grammar that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # References work on tiny arrays, where more threads only spin.
    gc.set_threshold(100_000)  # At the default, collections take a fifth of the time that imports do,
    atexit.register(gc.freeze)  # and the one at exit takes half a second.


for _module in (author, week, results, marks, paper, term, settle, student, server):
    for _command in _module.COMMANDS:
        _add(_command)
