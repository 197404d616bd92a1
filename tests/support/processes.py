"""This environment's commands as real processes, forked from one that has already imported the libraries."""

import multiprocessing
import os
import runpy
import socket
import sys
import tempfile
import time
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        "nbgrader.apps",
        "nbgrader.exchange.default",
        "sklearn.cluster",
        "sklearn.datasets",
        "centroid_course.plugin.commands",
    ]
)


def start(program, *arguments, cwd, log=os.devnull, before=None):
    """`before` is called in the new process. The environment is not activated."""
    process = FORKS.Process(target=_main, args=([BIN / program, *arguments], cwd, dict(os.environ), log, before))
    process.start()
    return process


def run(program, *arguments, cwd, status=0, before=None):
    """`status` may be a tuple of several."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as log:
        process = start(program, *arguments, cwd=cwd, log=log.name, before=before)
        process.join(500)
        process.kill()
        output = log.read()
    assert process.exitcode in (status if isinstance(status, tuple) else [status]), output
    return output


def _main(command, cwd, environment, log, before):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    if before:
        before()
    sys.argv = list(map(str, command))
    runpy.run_path(sys.argv[0], run_name="__main__")


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def wait_for(port):
    for _ in range(900):
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)
    raise TimeoutError(f"nothing listens on port {port}")


def without_landlock():
    """The kernel then answers as one that was built without it."""
    import errno

    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()


def with_little_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1536 << 20, 1536 << 20))
