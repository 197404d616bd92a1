"""One notebook's run in the sandbox, as the grader sees it.

After an accident the process is replaced and the earlier cells are replayed without the statement at fault,
so the accident costs only what needed that statement.
"""

import contextlib
import dataclasses
import errno
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self

from centroid_sandbox import replies, wire
from centroid_sandbox.calls import Callbacks, Calls
from centroid_sandbox.launcher import Launcher, SandboxError
from centroid_sandbox.limits import MB, PROGRAMS
from centroid_sandbox.replies import Error, Reply
from centroid_sandbox.watchdog import Watchdog, out_of_memory, overfull, too_many_files

CRASH = "ended the Python process, by a crash or a forced exit"
RESTART_SECONDS = 0.5  # Charged for each new process, so that endless crashes run out of time too.
PNG = b"\x89PNG\r\n\x1a\n"


class OutOfTime(Exception):
    """The submission as a whole has used its time."""


class Accident(Exception):
    """The process is lost. The text completes "The call ..." or "This line ..."."""


@dataclasses.dataclass
class Ran:
    """What came of one cell. Errors and accidents are keyed by the position of their top-level statement."""

    stdout: str = ""
    stderr: str = ""
    images: list[bytes] = dataclasses.field(default_factory=list)
    errors: dict[int, Error] = dataclasses.field(default_factory=dict)
    accidents: dict[int, str] = dataclasses.field(default_factory=dict)
    last_value: float | bool | None = None  # if it is a number or a truth value
    ends_in_numpy: bool = False


@dataclasses.dataclass
class _Cell:
    label: str
    text: str
    skip: set[int]
    stop_at_error: bool
    number: int
    accidents: dict[int, str] = dataclasses.field(default_factory=dict)
    running: int = 0
    abandoned: bool = False


class Session:
    def __init__(self, launcher: Launcher, files: Mapping[str, bytes], starts_programs: bool = False) -> None:
        self._launcher, self._files = launcher, files
        limits = launcher.limits
        # The files that the notebook starts with do not count against it.
        self._limits = dataclasses.replace(
            limits,
            processes=PROGRAMS * starts_programs if limits.processes is None else limits.processes,
            files=limits.files + sum(name.count("/") + 1 for name in files),
            disk_mb=limits.disk_mb + sum(map(len, files.values())) // MB,
        )
        self._history: list[_Cell] = []
        self._time_left = limits.submission_seconds
        # Replies come in one batch until something goes wrong. From then on, it matters which call it was.
        self._one_by_one = False
        self._calls_are_secret = self._has_secrets = False
        self._callbacks, self._starts = Callbacks(), 0
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def run(
        self,
        label: str,
        text: str,
        skip: Iterable[int] = (),
        stop_at_error: bool = False,
        number: int = 0,
        keep: bool = True,
    ) -> Ran:
        """Run valid Python, leaving out the top-level statements at the positions in `skip`.

        With a `number`, it enters IPython's history. Without `keep`, it is not replayed after an accident.
        """
        self._forget_secrets()
        cell = _Cell(label, text, set(skip), stop_at_error, number)
        crashed: set[int] = set()
        while not cell.abandoned:
            try:
                ran = self._run(cell)
            except Accident as accident:
                # A crash counts only when it repeats: the system may have killed the process.
                if str(accident) != CRASH or cell.running in crashed:
                    self._blame(cell, accident)
                crashed.add(cell.running)
                self._restart()
            else:
                self._history += [cell] * keep
                return ran
        return Ran(accidents=cell.accidents)

    def files_left(self) -> dict[str, bytes]:
        self._forget_secrets()
        scratch = self._process.scratch
        if overfull(scratch, self._limits):
            return {}
        files = {}
        for path in scratch.rglob("*"):
            with contextlib.suppress(OSError):  # a folder, or a file that a thread has just removed
                if not path.is_symlink():
                    files[path.relative_to(scratch).as_posix()] = path.read_bytes()
        return files

    def read(self, name: str, resolve: wire.Resolve | None = None) -> Reply:
        return self._ask(lambda: [wire.encode(["read", name])], 1, resolve)[0]

    def call(self, target: str | int, calls: Calls, resolve: wire.Resolve | None = None) -> list[Reply]:
        """One reply for each call, ending early at the first accident."""
        self._callbacks.allow(calls)
        self._has_secrets |= self._calls_are_secret
        repeatable = (
            isinstance(target, str) and not calls.has_handles
        )  # A new process has none of the old one's objects.
        return self._ask(
            lambda: [wire.encode(["call", target, self._one_by_one]), calls.data], calls.count, resolve, repeatable
        )

    def try_edits(self, name: str, units: list[str], edits: list[Any], steps: int, calls: Calls) -> list[Reply]:
        self._callbacks.allow(calls)
        request = [wire.encode(["try", name, units, edits, steps]), calls.data]
        return self._ask(lambda: request, len(edits) * calls.count, None, repeatable=False)

    def expect_secrets(self) -> None:
        """If the rest of this exercise calls anything in this process, the next exercise gets a new one."""
        self._forget_secrets()
        self._calls_are_secret = True

    def end_exercise(self) -> None:
        self._callbacks, self._calls_are_secret = Callbacks(), False

    @contextlib.contextmanager
    def apart(self, definitions: str) -> Iterator["Session"]:
        """Another process, with no files, in which only this code has run."""
        with Session(self._launcher, {}) as other:
            other.run("<apart>", definitions)
            yield other

    @property
    def spent(self) -> float:
        return self._limits.submission_seconds - self._time_left + self._watchdog.spent

    @property
    def seconds_for_an_exercise(self) -> float:
        return self._limits.submission_seconds / 5

    def _ask(
        self, request: Callable[[], list[bytes]], count: int, resolve: wire.Resolve | None, repeatable: bool = True
    ) -> list[Reply]:
        self._forget_secrets()
        received: list[Reply] = []
        try:
            with self._request(request(), self._limits.call_seconds):
                while len(received) < count:
                    reply = replies.to_reply(self._receive(resolve))
                    self._check_resources(reply.error)
                    received.append(reply)
                    self._allow(self._limits.call_seconds)
        except Accident as accident:
            self._restart()
            if repeatable and (str(accident) == CRASH or (count > 1 and not self._one_by_one)):
                self._one_by_one = True
                return self._ask(request, count, resolve, repeatable=False)
            return [*received[: count - 1], Reply(accident=str(accident))]
        return received

    def _forget_secrets(self) -> None:
        if self._has_secrets and not self._calls_are_secret:
            self._has_secrets = False
            self._restart()

    def _run(self, cell: _Cell) -> Ran:
        cell.running = 0
        request = ["run", cell.label, cell.text, sorted(cell.skip), cell.stop_at_error, cell.number]
        with self._request([wire.encode(request)], self._limits.cell_seconds):
            while isinstance(message := self._receive(), int):
                if not cell.running < message <= len(cell.text):
                    raise wire.WireError("statements are reported out of order")
                cell.running = message
            ran = self._to_ran(message)
            for cell.running, error in ran.errors.items():
                self._check_resources(error)
        ran.accidents = cell.accidents
        return ran

    def _to_ran(self, message: Any) -> Ran:
        match message:
            case [
                str(stdout),
                str(stderr),
                list(images),
                list(errors),
                None | float() | bool() as last,
                bool(is_numpy),
            ]:
                room = self._limits.output_chars + 50
                ran = Ran(stdout[:room], stderr[:room], last_value=last, ends_in_numpy=is_numpy)
                ran.images = [image for image in images if isinstance(image, bytes) and image.startswith(PNG)]
                for entry in errors[:20]:
                    match entry:
                        case [int(index), error]:
                            ran.errors[index] = replies.to_error(error)
                return ran
        raise wire.WireError("the message is not a cell's result")

    def _check_resources(self, error: Error | None) -> None:
        """What used a resource up may still hold it, and would starve the later exercises."""
        if error and (error.kind == "MemoryError" or error.text == "can't start new thread"):
            raise Accident(out_of_memory(self._limits))
        if error and error.text.startswith(f"[Errno {errno.EMFILE}]"):
            raise Accident("kept too many files open")

    @contextlib.contextmanager
    def _request(self, request: list[bytes], seconds: float) -> Iterator[None]:
        self._allow(seconds)
        try:
            wire.send(self._process.requests, *request)
            yield
        except (EOFError, OSError, wire.WireError):
            raise Accident(self._watchdog.verdict or CRASH) from None
        finally:
            self._watchdog.allow(math.inf)
        if overfull(self._process.scratch, self._limits):
            raise Accident(too_many_files(self._limits))

    def _allow(self, seconds: float) -> None:
        """Limits shrink as the submission's time runs low, so many loops still leave time for right answers."""
        left = self._time_left - self._watchdog.spent
        if left < 1:
            raise OutOfTime(f"it ran for more than {self._limits.submission_seconds:g} seconds in all")
        self._watchdog.allow(min(seconds, left / 5))

    def _receive(self, resolve: wire.Resolve | None = None) -> Any:
        """The next message that is not a call of one of the test's own functions."""
        while True:
            data = wire.receive(self._process.answers, self._limits.reply_mb * MB + 24 * self._limits.output_chars)
            if not data.startswith(b"{"):
                return wire.decode(data, resolve) if resolve else wire.decode(data)
            request = wire.decode(data)
            if not isinstance(request, dict):
                raise wire.WireError("the message is not a call")
            wire.send(self._process.requests, self._callbacks.answer(request, len(data)))

    def _blame(self, cell: _Cell, accident: Accident) -> None:
        cell.abandoned = cell.stop_at_error or cell.running in cell.skip
        cell.accidents[cell.running] = str(accident)
        cell.skip.add(cell.running)

    def _restart(self) -> None:
        while True:
            self._stop()
            self._time_left -= self._watchdog.spent + RESTART_SECONDS
            self._start()
            try:
                for cell in self._history:
                    if not cell.abandoned:
                        self._run(cell)
            except Accident as accident:
                self._blame(cell, accident)
            else:
                return

    def _start(self) -> None:
        process = self._launcher.launch(self._files, self._limits.processes or 0)
        try:
            greeting = wire.decode(wire.receive(process.answers, MB))  # sent before any student code runs
        except (EOFError, OSError, wire.WireError):
            greeting = "the process ended at once"
        if not isinstance(greeting, int):
            process.close()
            raise SandboxError(f"the sandbox did not start: {greeting}")
        self._process, self._watchdog = process, Watchdog(process, greeting, self._limits)
        self._open = True
        self._starts += 1  # A handle of an earlier process must not lead to another object in this one.
        with contextlib.suppress(OSError):
            wire.send(process.requests, wire.encode(["number from", self._starts << 32]))

    def _stop(self) -> None:
        if self._open:
            self._open = False
            self._watchdog.stop()
            self._process.close()
