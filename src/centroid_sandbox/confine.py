"""Confinement on Linux: Landlock for files, seccomp for everything else, rlimits for size."""

import contextlib
import ctypes
import errno
import os
import resource
import signal
import site
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

import py_landlock as landlock
import pyseccomp
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs

from centroid_sandbox.limits import MB, Limits

# What libraries read of the system: their own files, fonts and time zones, and the machine's size.
SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/os-release /etc/mime.types
    /usr/share/fonts /usr/share/fontconfig /etc/fonts /usr/share/locale /usr/share/zoneinfo /etc/localtime
    /dev/random /dev/urandom /dev/zero /sys/devices/system /sys/fs/cgroup /sys/kernel/mm
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg /proc/uptime /proc/version
"""
# What the libraries that were not imported ahead may reserve, on top of the limit. The watchdog counts what is used.
ROOM_FOR_LIBRARIES_MB = 256
READ = AccessFs.READ_FILE | AccessFs.READ_DIR
PROGRAMS = "/bin /usr/bin"
SCRATCH = AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.REFER
SCRATCH |= AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR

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
SPAWNING = "fork vfork clone execve arch_prctl getpgrp getpgid pidfd_open getgroups fadvise64 copy_file_range"
FIRST_USER = 20_000  # Submissions that run at once must not be able to read each other.
CLONE_THREAD, SECCOMP_MODE_FILTER = 0x10000, 2
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
SAFE_FCNTL = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # descriptors, flags and locks; not F_SETOWN, which sends signals
SAFE_IOCTL = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # "is it a terminal?", blocking, close-on-exec


class Confinement:
    """Worked out once in the warm server, and applied in each fork."""

    # Those of every confinement that the server has worked out. A fork that kept one open could add rules to it.
    inherited_rulesets: ClassVar[list[landlock.RulesetFd]] = []

    def __init__(
        self, limits: Limits, folder: str, secrets: list[str], readable: list[str], by_user: bool, spawning: bool
    ) -> None:
        self.limits, self.by_user = limits, by_user
        imports = {Path(entry).resolve() for entry in sys.path if entry}
        packages = imports | {Path(entry).resolve() for entry in site.getsitepackages([sys.base_prefix])}
        hidden = {Path(secret).resolve() for secret in secrets} | {p / "centroid_course" for p in packages}
        roots = imports | {Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)}
        roots |= {Path(name) for name in [*SYSTEM.split(), *readable]}
        access = READ
        if spawning:
            roots |= {Path(name) for name in PROGRAMS.split()}
            roots |= {Path(sys.executable), Path(sys.executable).parent, Path(sys.prefix, "pyvenv.cfg")}
            access |= AccessFs.EXECUTE
        roots = {root.resolve() for root in roots if os.access(root, os.R_OK)} - hidden
        null = (os.devnull, AccessFs.READ_FILE | AccessFs.WRITE_FILE)
        # Landlock grants what every layer allows. The first layer, which leaves the secrets out, takes hundreds
        # of rules and is built once. The second takes a few. It narrows all scratch folders down to one, and /proc
        # down to the process's own entry.
        self.outline = [null, *(_rule(root, access) for root in roots)]
        if not by_user:
            above_secrets = {parent for secret in hidden if secret.exists() for parent in secret.parents}
            exact = [_rule(path, access) for root in roots for path in _around(root, hidden, above_secrets)]
            listable = [(str(path), AccessFs.READ_DIR) for path in imports & roots if path.is_dir()]
            self.without_secrets = _ruleset([null, (folder, SCRATCH), ("/proc", READ), *exact, *listable])
            self.inherited_rulesets.append(self.without_secrets)
        self.filter = _compiled(_system_calls(spawning))
        self.prctl = ctypes.CDLL(None, use_errno=True).prctl
        self.prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong]

    def apply(self, scratch: str) -> None:
        sizes = {
            resource.RLIMIT_DATA: _data_size() + (self.limits.memory_mb + ROOM_FOR_LIBRARIES_MB) * MB,
            resource.RLIMIT_FSIZE: int(self.limits.file_mb * MB),
            resource.RLIMIT_NOFILE: 128,
            resource.RLIMIT_CORE: 0,
        }
        for kind, size in sizes.items():
            ceiling = resource.getrlimit(kind)[1]
            size = size if ceiling == resource.RLIM_INFINITY else min(size, ceiling)
            resource.setrlimit(kind, (size, size))
        self._set(PR_SET_NO_NEW_PRIVS, 1)
        if not self.by_user:
            # It stays open. Otherwise the kernel may forget the entry, and make a new one that the rule does not fit.
            os.open("/proc/self", os.O_PATH)
            own = _ruleset([*self.outline, (scratch, SCRATCH), ("/proc/self", READ)])
            for ruleset in (self.without_secrets, own):
                landlock.restrict_self(ruleset, None)
            for ruleset in (*self.inherited_rulesets, own):
                os.close(ruleset)
        else:
            _become(FIRST_USER + os.getpid() % 40_000, Path(scratch))
        self._set(PR_SET_PDEATHSIG, signal.SIGKILL)
        self._set(
            PR_SET_SECCOMP, SECCOMP_MODE_FILTER, struct.pack("HP", len(self.filter) // 8, ctypes.addressof(self.filter))
        )

    def _set(self, option: int, value: int, data: bytes | None = None) -> None:
        if self.prctl(option, value, data, 0, 0):
            raise OSError(ctypes.get_errno(), f"the kernel refused process option {option}")


def _data_size() -> int:
    """Unlike the whole address space, this leaves out libraries' code, however large that is."""
    return int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()


def _rule(path: Path, access: AccessFs) -> tuple[str, AccessFs]:
    return str(path), access if path.is_dir() else access & ~AccessFs.READ_DIR


def _ruleset(rules: list[tuple[str, AccessFs]]) -> landlock.RulesetFd:
    """Forbids all that this kernel's Landlock can forbid about files, except what the rules allow."""
    supported = get_supported_fs(landlock.get_abi_version())
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(supported))
    for path, access in rules:
        descriptor = os.open(path, os.O_PATH)
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(access & supported, descriptor))
        os.close(descriptor)
    return ruleset


def _compiled(rules: pyseccomp.SyscallFilter) -> ctypes.Array[ctypes.c_char]:
    """libseccomp would compile the filter anew in each fork."""
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        program = file.read()
    return ctypes.create_string_buffer(program, len(program))


def _become(user: int, scratch: Path) -> None:
    scratch.parent.chmod(0o711)
    for path in (scratch, *scratch.rglob("*")):
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)  # or root would keep the process's own entry in /proc


def _around(path: Path, hidden: set[Path], above_secrets: set[Path]) -> Iterator[Path]:
    """Cover all of `path` except what is hidden. Landlock can only allow, so a hole is made of its siblings."""
    if path in hidden or not os.access(path, os.R_OK):
        return
    if path not in above_secrets:
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _around(child, hidden, above_secrets)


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
