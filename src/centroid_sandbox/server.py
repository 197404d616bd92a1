"""The warm server: a fresh interpreter that imports the libraries once and forks for each submission.

A fork inherits everything in memory here, so this process never sees a test, a seed or a submission.
"""

import contextlib
import gc
import importlib
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import threading
import traceback
from typing import IO, TYPE_CHECKING, NoReturn

import psutil

from centroid_sandbox import wire
from centroid_sandbox.limits import Limits
from centroid_sandbox.shell import Shell

if TYPE_CHECKING:
    from centroid_sandbox.confine import Confinement

# A first call imports more modules and fills caches. Done here, no fork pays for it.
WARM_UP = """
import matplotlib.pyplot, numpy as np
from sklearn import cluster, datasets, linear_model, metrics, model_selection, neighbors, pipeline, preprocessing
X, y = datasets.make_blobs(60, random_state=0)
for _ in range(3):
    scaler = preprocessing.StandardScaler()
    km = cluster.KMeans(3, n_init=2, random_state=0).fit(scaler.inverse_transform(scaler.fit_transform(X)))
    str(km.transform(X).round(2)), np.allclose(X, X), np.unique(y), metrics.silhouette_score(X, y)
for algorithm in ("brute", "kd_tree"):
    model_selection.cross_val_score(neighbors.KNeighborsClassifier(algorithm=algorithm), X, y, cv=2)
datasets.load_iris(), datasets.make_moons(random_state=0)
"""


def main() -> None:
    settings = json.loads(sys.argv[1])
    limits = Limits(**settings["limits"])
    shell = Shell.instance(limits=limits, folder=settings["folder"])
    if settings["control"] is None:
        _serve_one(shell)
    gc.disable()  # Imports make little garbage, and collecting during them takes a tenth of their time.
    exec(WARM_UP, {})
    for package in map(importlib.import_module, settings["preload"]):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    confinement = None
    if settings["confine"]:
        from centroid_sandbox.confine import Confinement

        confinement = Confinement(limits, settings["folder"], settings["secrets"], settings["user"])
    gc.freeze()  # Otherwise a fork's first collection copies every page.
    gc.enable()
    _fork_on_request(socket.socket(fileno=settings["control"]), shell, confinement)
    subprocess.run(["rm", "-rf", settings["folder"]])  # rm copes with any depth of nesting
    os._exit(0)


def _fork_on_request(control: socket.socket, shell: Shell, confinement: "Confinement | None") -> None:
    """A fork is reaped only once the grader has released it, so its id is never reused under the grader."""
    running: set[int] = set()
    released: set[int] = set()
    with contextlib.suppress(OSError):
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 4096, 2)
            if not message:
                break
            if not descriptors:
                released.add(int(message))
                continue
            if (pid := os.fork()) == 0:
                control.close()
                _become_sandbox(shell, confinement, os.fsdecode(message), *descriptors)
            running.add(pid)
            for descriptor in descriptors:
                os.close(descriptor)
            control.send(b"%d" % pid)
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


if __name__ == "__main__":
    main()
