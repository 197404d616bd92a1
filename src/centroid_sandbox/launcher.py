"""The grader's handle on the warm server, which gives out one process per submission."""

import contextlib
import dataclasses
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Literal, Self

from centroid_sandbox.limits import Limits

FORKS = sys.platform == "linux"
# What an interpreter may need in order to start. No token or password of the grader's is passed on.
INHERITED = """HOME USERPROFILE APPDATA SYSTEMROOT PYTHONHOME PYTHONUSERBASE PYTHONDONTWRITEBYTECODE
    MPLCONFIGDIR LD_LIBRARY_PATH OPENBLAS_CORETYPE"""
ENVIRONMENT = {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
    "USER": "student",
    "PIP_NO_INDEX": "1",  # `!pip install` then ends at once
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the limit
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 then runs in one process
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"], "1"),
}


class SandboxError(Exception):
    """The grader's own failure. It says nothing about the student."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in INHERITED.split() if name in os.environ}
    entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    path = os.pathsep.join(str(Path(entry).resolve()) for entry in entries)
    return inherited | {"PYTHONPATH": path} | ENVIRONMENT


@dataclasses.dataclass
class Process:
    requests: IO[bytes]
    answers: IO[bytes]
    scratch: Path
    kill: Callable[[], None]
    release: Callable[[], object]

    def close(self) -> None:
        self.kill()
        for step in (self.requests.close, self.answers.close, self.release):
            with contextlib.suppress(OSError):
                step()
        with contextlib.suppress(RecursionError):  # The server removes what is left when it ends.
            shutil.rmtree(self.scratch, ignore_errors=True)


class Launcher:
    """Student code must not read `secrets`, and may read `readable` even inside one.

    Threads and forks of the grader can share it, as the server never answers on the socket that they all write to.
    To confine by "user" needs root: each process gets a user id of its own, and file permissions keep the secrets.
    """

    def __init__(
        self,
        limits: Limits,
        confine: Literal["landlock", "user"] | None,
        secrets: Sequence[Path] = (),
        readable: Sequence[Path] = (),
    ) -> None:
        self.limits, self.confine, self.secrets, self.readable = limits, confine, secrets, readable
        self._settings = {"confine": confine, "secrets": list(map(str, secrets)), "readable": list(map(str, readable))}
        self._environment = _environment()
        self._preloaded: set[str] = set()
        self._lock = threading.Lock()
        self._finished = self._used = False
        self._server: subprocess.Popen[bytes] | None = None
        self._folder: Path | None = None
        self._started_by = 0  # the id of the process that started the server, which alone may end it

    def __enter__(self) -> Self:
        self._start_the_server()  # The server imports its libraries while the grader imports its own.
        return self

    def __exit__(self, *_: object) -> None:
        self._finished = True  # After Ctrl-C, a worker that is still running must not start a new server.
        self.close()

    def close(self) -> None:
        is_ours = self._started_by == os.getpid()
        if self._server:
            self._control.close()
        if self._server and is_ours:
            if not self._used:
                self._server.kill()  # No need to wait until it has finished importing.
            self._server.wait()
        if self._folder and is_ours:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._server = self._folder = None
        self._preloaded = set()

    def preload(self, modules: Iterable[str], warm_up: str = "") -> None:
        """Have the server import these and run that code, so that no submission pays for it. Returns at once."""
        with self._lock, contextlib.suppress(OSError):  # If the server has stopped, `launch` says why.
            self._start_the_server()
            if FORKS and (new := set(modules) - self._preloaded):
                self._control.send(" ".join(["import", *sorted(new)]).encode())
                self._preloaded |= new
            if FORKS and warm_up and warm_up not in self._preloaded:
                self._control.send(f"run {warm_up}".encode())
                self._preloaded.add(warm_up)

    def launch(self, files: Mapping[str, bytes], processes: int) -> Process:
        """Start a process in a new scratch folder that holds `files`."""
        try:
            with self._lock:
                scratch, self._used = Path(tempfile.mkdtemp(dir=self._start_the_server())), True
            for name, content in files.items():
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).write_bytes(content)
            return self._fork(scratch, processes) if FORKS else self._spawn(scratch, processes)
        except OSError as error:
            raise SandboxError(f"the sandbox did not start: {error}") from error

    def _start_the_server(self) -> Path:
        if self._finished:
            raise SandboxError("the run has ended")
        if self._server and self._has_the_server_hung_up():
            self.close()
        if self._folder is None:
            self._folder, self._started_by = Path(tempfile.mkdtemp(prefix="centroid-")), os.getpid()
            if FORKS:
                self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
                with theirs, (self._folder / "log").open("wb") as log:
                    self._server = self._interpreter(self._folder, theirs.fileno(), subprocess.DEVNULL, log)
        return self._folder

    def _has_the_server_hung_up(self) -> bool:
        events = select.poll()
        events.register(self._control, select.POLLHUP)
        return bool(events.poll(0))

    def _interpreter(
        self, folder: Path, control: int | None, streams: int, log: IO[bytes] | int, processes: int = 0
    ) -> subprocess.Popen[bytes]:
        limits = dataclasses.replace(self.limits, processes=processes)
        settings = {"limits": dataclasses.asdict(limits), "folder": str(folder), "control": control}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "centroid_sandbox", json.dumps(settings | self._settings)],
            cwd=folder,
            env=self._environment,
            stdin=streams,
            stdout=streams,
            stderr=log,
            pass_fds=() if control is None else (control,),
            start_new_session=True,
        )

    def _fork(self, scratch: Path, processes: int) -> Process:
        (their_requests, requests), (answers, their_answers) = os.pipe(), os.pipe()
        streams = os.fdopen(requests, "wb"), os.fdopen(answers, "rb")
        try:
            with self._lock, contextlib.suppress(OSError):  # If the server has stopped, no id comes back.
                control = self._control
                socket.send_fds(control, [b"%d " % processes + os.fsencode(scratch)], [their_requests, their_answers])
        finally:
            os.close(their_requests)
            os.close(their_answers)
        if not (first_line := streams[1].readline()):
            last_words = (scratch.parent / "log").read_text(errors="replace").strip().splitlines()[-1:]
            raise SandboxError(": ".join(["the sandbox server stopped", *last_words]))
        pid = int(first_line)

        def kill() -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)

        return Process(*streams, scratch, kill, lambda: control.send(b"%d" % pid))

    def _spawn(self, scratch: Path, processes: int) -> Process:
        child = self._interpreter(scratch, None, subprocess.PIPE, subprocess.DEVNULL, processes)
        assert child.stdin and child.stdout
        return Process(child.stdin, child.stdout, scratch, child.kill, child.wait)
