"""Ends a sandbox process that passes a limit. It watches from outside, so student code cannot switch it off."""

import contextlib
import math
import os
import threading
from pathlib import Path

import psutil

from centroid_sandbox.launcher import Process
from centroid_sandbox.limits import MB, Limits

TICK = 0.05
PATIENCE = 20  # A process that neither computes nor sleeps (stopped, or starved) gets this many times its limit.


class Watchdog:
    """Time counts while the process computes or sleeps, not while it waits for a core on a busy machine."""

    def __init__(self, process: Process, pid: int, limits: Limits) -> None:
        self.verdict = ""
        self.spent = 0.0
        self._process, self._pid, self._limits = process, pid, limits
        self._allowed = self._deadline = math.inf
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def allow(self, seconds: float) -> None:
        """Start the clock for one request; infinity stops it."""
        self._allowed, self._deadline = seconds, self.spent + seconds

    def stop(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            if self._done.wait(TICK):
                return
            child = psutil.Process(self._pid)
            cpu, memory = sum(child.cpu_times()[:2]), child.memory_info().rss
            while not (verdict := self._breach(child, memory)):
                if self._done.wait(TICK):
                    return
                before, cpu = cpu, sum(child.cpu_times()[:2])
                if self._allowed < math.inf:
                    asleep = child.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)
                    self.spent += max(cpu - before, TICK if asleep else TICK / PATIENCE)
            self.verdict = verdict
        self._process.kill()

    def _breach(self, child: psutil.Process, memory_at_start: int) -> str:
        limits = self._limits
        if self.spent > self._deadline:
            return f"was stopped after {self._allowed:.3g} seconds. Look for a loop that never ends"
        if child.memory_info().rss - memory_at_start > limits.memory_mb * MB:
            return out_of_memory(limits)
        if overfull(self._process.scratch, limits):
            return too_many_files(limits)
        if limits.processes and _group_size(self._pid) > limits.processes + 1:
            return f"was stopped for starting more than {limits.processes} processes"
        return ""


def out_of_memory(limits: Limits) -> str:
    return f"needed more than {limits.memory_mb} MB of memory"


def too_many_files(limits: Limits) -> str:
    return f"was stopped for writing more than {limits.disk_mb} MB or {limits.files} files"


def overfull(scratch: Path, limits: Limits) -> bool:
    folders, count, size = [str(scratch)], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                    if count > limits.files or size > limits.disk_mb * MB:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # unreadable, or nested past the longest path: a place to hide files in
            return True
    return False


def _group_size(leader: int) -> int:
    size = 0
    for pid in psutil.pids() if hasattr(os, "getpgid") else ():
        with contextlib.suppress(OSError):
            size += os.getpgid(pid) == leader
    return size
