"""The warm server: a fresh interpreter that imports the libraries once and forks for each submission.

A fork inherits everything in memory here, so this process never sees a test, a seed or a submission.
"""

import contextlib
import dataclasses
import functools
import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, NoReturn

import psutil

from centroid_sandbox import preload, standins, wire
from centroid_sandbox.limits import Limits
from centroid_sandbox.shell import Shell

if TYPE_CHECKING:
    from centroid_sandbox.confine import Confinement


def main() -> None:
    settings = json.loads(sys.argv[1])
    limits = Limits(**settings["limits"])
    shell = Shell.instance(limits=limits, folder=settings["folder"])
    standins.install()
    gc.freeze()
    gc.enable()
    if settings["control"] is None:
        _serve_one(shell)

    @functools.cache
    def confinement(spawning: bool) -> "Confinement | None":
        if not settings["confine"]:
            return None
        from centroid_sandbox.confine import Confinement

        by_user = settings["confine"] == "user"
        return Confinement(limits, settings["folder"], settings["secrets"], settings["readable"], by_user, spawning)

    _fork_on_request(socket.socket(fileno=settings["control"]), shell, confinement)
    subprocess.run(["rm", "-rf", settings["folder"]])  # rm copes with any depth of nesting
    os._exit(0)


def _fork_on_request(control: socket.socket, shell: Shell, confinement: Callable[[bool], "Confinement | None"]) -> None:
    """A fork is reaped only once the grader has released it, so its id is never reused under the grader."""
    running: set[int] = set()
    released: set[int] = set()
    with contextlib.suppress(OSError):
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 65536, 2)
            if not message:
                break
            if message.startswith(b"import "):
                preload.load(message.decode().split()[1:])
                continue
            if message.startswith(b"run "):
                preload.warm_up(message.removeprefix(b"run "))
                continue
            if not descriptors:
                released.add(int(message))
                continue
            processes, _, scratch = os.fsdecode(message).partition(" ")
            walls = confinement(int(processes) > 0)
            if (pid := os.fork()) == 0:
                control.close()
                shell.limits = dataclasses.replace(shell.limits, processes=int(processes))
                _become_sandbox(shell, walls, scratch, *descriptors)
            running.add(pid)
            for descriptor in descriptors:
                os.close(descriptor)
            gone = {pid for pid in released & running if os.waitpid(pid, os.WNOHANG)[0]}
            running -= gone
            released -= gone
    for pid in running:  # The grader has finished, or was killed.
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(ProcessLookupError):
                kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def _become_sandbox(
    shell: Shell, confinement: "Confinement | None", scratch: str, requests: int, answers: int
) -> NoReturn:
    stream = os.fdopen(answers, "wb")
    try:
        os.setsid()
        os.write(answers, b"%d\n" % os.getpid())  # From here on, the grader can end this process and its group.
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        sys.modules["tempfile"].tempdir = scratch  # type: ignore[attr-defined]
        _silence()
        if confinement:
            confinement.apply(scratch)
    except BaseException:
        wire.send(stream, wire.encode(traceback.format_exc(limit=0).strip()))
        os._exit(1)
    _serve(shell, os.fdopen(requests, "rb"), stream)


def _serve_one(shell: Shell) -> NoReturn:
    """Where forking is missing or unsafe, this process is the sandbox, and talks on its standard streams."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _silence()
    grader = psutil.Process(os.getppid())

    def leave_with_the_grader() -> None:
        grader.wait()
        os._exit(0)

    threading.Thread(target=leave_with_the_grader, daemon=True).start()
    _serve(shell, requests, answers)


def _serve(shell: Shell, requests: IO[bytes], answers: IO[bytes]) -> NoReturn:
    try:
        shell.serve(requests, answers)
    finally:
        os._exit(0)


def _silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)
