"""Confinement on Linux: Landlock for files, seccomp for everything else, rlimits for size."""

import contextlib
import ctypes
import errno
import os
import resource
import signal
import site
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil
import pyseccomp
from py_landlock import AccessFs, Landlock

from centroid_sandbox.limits import MB, Limits

LIBRARIES = "/lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /sys/devices/system/cpu"
FILES = "/etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo"
PROGRAMS = "/bin /usr/bin"

# Any call that is not listed fails: sockets, signals to others, ptrace, io_uring, mounts, keys and the rest.
ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 sendfile
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync
    umask brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier futex rseq
    set_robust_list set_tid_address rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend
    sigaltstack restart_syscall alarm setitimer getitimer pause nanosleep clock_nanosleep clock_gettime
    clock_getres gettimeofday time times poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait
    epoll_pwait eventfd2 getsockname recvfrom getpid getppid gettid getuid geteuid getgid getegid getrusage
    getrlimit getrandom getcpu uname sysinfo sched_yield sched_getaffinity wait4 waitid exit exit_group
"""
# Landlock does not cover these. They report success and do nothing, so that shutil.copy works.
IGNORED = "chmod fchmod fchmodat utime utimes utimensat listxattr llistxattr flistxattr"
SPAWNING = "fork vfork clone execve arch_prctl getpgrp"
CLONE_THREAD, PR_SET_PDEATHSIG = 0x10000, 1
SAFE_FCNTL = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # descriptors, flags and locks; not F_SETOWN, which sends signals
SAFE_IOCTL = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # "is it a terminal?", blocking, close-on-exec


class Confinement:
    """Worked out once in the warm server, and applied in each fork."""

    def __init__(self, limits: Limits, secrets: list[str], user: int | None) -> None:
        self.limits, self.user = limits, user
        imports = {Path(entry).resolve() for entry in sys.path if entry}
        packages = imports | {Path(entry).resolve() for entry in site.getsitepackages([sys.base_prefix])}
        hidden = {Path(secret).resolve() for secret in secrets} | {p / "centroid_course" for p in packages}
        roots = imports | {Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)}
        roots |= {Path(name) for name in f"{LIBRARIES} {FILES}".split()}
        self.access = AccessFs.READ_FILE
        if limits.processes:
            roots |= {Path(name) for name in PROGRAMS.split()}
            roots |= {Path(sys.executable), Path(sys.prefix, "pyvenv.cfg")}
            self.access |= AccessFs.EXECUTE
        readable = {path for root in roots for path in _around(root.resolve(), hidden)}
        self.folders = [path for path in readable if path.is_dir()]
        self.files = [path for path in readable if not path.is_dir()]
        self.listable = [path for path in imports if path.is_dir() and path not in hidden]
        self.filter = _system_calls(spawning=limits.processes > 0)

    def apply(self, scratch: str) -> None:
        memory = psutil.Process().memory_info().vms + self.limits.memory_mb * MB
        sizes = {
            resource.RLIMIT_AS: memory,
            resource.RLIMIT_FSIZE: self.limits.disk_mb * MB // 4,
            resource.RLIMIT_NOFILE: 64,
            resource.RLIMIT_CORE: 0,
        }
        for kind, size in sizes.items():
            ceiling = resource.getrlimit(kind)[1]
            size = size if ceiling == resource.RLIM_INFINITY else min(size, ceiling)
            resource.setrlimit(kind, (size, size))
        if self.user is None:
            self._restrict_files(scratch)
        else:
            _become(self.user, Path(scratch))
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        self.filter.load()

    def _restrict_files(self, scratch: str) -> None:
        rules = Landlock(strict=False)
        rules.add_path_rule(*self.folders, access=self.access | AccessFs.READ_DIR)
        rules.add_path_rule(*self.files, access=self.access)
        rules.add_path_rule(*self.listable, access=AccessFs.READ_DIR)
        rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        rules.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER).apply()


def _become(user: int, scratch: Path) -> None:
    scratch.parent.chmod(0o711)
    for path in (scratch, *scratch.rglob("*")):
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _around(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Cover all of `path` except what is hidden. Landlock can only allow, so a hole is made of its siblings."""
    if path in hidden or not os.access(path, os.R_OK):
        return
    if not any(path in secret.parents and secret.exists() for secret in hidden):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _around(child, hidden)


def _system_calls(spawning: bool) -> pyseccomp.SyscallFilter:
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))

    def add(names: str, *conditions: pyseccomp.Arg, action: int = pyseccomp.ALLOW) -> None:
        for name in names.split():
            with contextlib.suppress(OSError):  # An older libseccomp lacks the name, which then stays forbidden.
                rules.add_rule(action, name, *conditions)

    def masked(position: int, mask: int, value: int) -> pyseccomp.Arg:
        return pyseccomp.Arg(position, pyseccomp.MASKED_EQ, mask, value)

    add(ALLOWED)
    add(IGNORED, action=pyseccomp.ERRNO(0))
    add("clone3", action=pyseccomp.ERRNO(errno.ENOSYS))  # Its flags cannot be inspected; libc then uses clone.
    if spawning:
        add(SPAWNING)
    else:
        add("clone", masked(0, CLONE_THREAD, CLONE_THREAD))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty any readable file.
        add(name, masked(flags, os.O_TRUNC, 0))
        add(name, masked(flags, os.O_ACCMODE, os.O_WRONLY))
        add(name, masked(flags, os.O_ACCMODE, os.O_RDWR))
    for name, commands in (("fcntl", SAFE_FCNTL), ("ioctl", SAFE_IOCTL)):
        for command in commands:
            add(name, masked(1, 0xFFFFFFFF, command))
    add("prlimit64", pyseccomp.Arg(2, pyseccomp.EQ, 0))  # reading a limit, not setting one
    add("socketpair", masked(1, 0xF, 1))  # asyncio needs a stream pair, which can reach no address
    add("sendto", pyseccomp.Arg(4, pyseccomp.EQ, 0))
    return rules
