"""Take from a process everything but computing, reading libraries and writing in one folder.

Landlock limits the files. A seccomp list of allowed system calls leaves out sockets of every kind, new
processes, signals, tracing and changes to permissions. Both bind root, which also loses its capabilities.
"""

import ctypes
import errno
import os
import resource
from pathlib import Path
from typing import Any

from chalkproof.grading.sandbox import policy as limits
from chalkproof.grading.sandbox.policy import Policy, readable_paths

ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    open openat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents64 readlink readlinkat getcwd chdir fchdir umask flock fsync fdatasync ftruncate
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep poll ppoll select pselect6
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups exit exit_group
""".split()  # noqa: SIM905
CLONE_THREAD = 0x10000
CAPABILITY_VERSION = 0x20080522


class Confinement:
    """Prepared once in the launcher, and entered by each child. Raises where the system cannot confine."""

    def __init__(self, policy: Policy, scratch: Path) -> None:
        self._files = _file_rules(policy, scratch)
        self._calls = _call_rules()
        self._libc = ctypes.CDLL(None, use_errno=True)

    def enter(self) -> None:
        from py_landlock import AccessFs

        # scikit-learn finds its thread pools there. `self` is resolved now, to the child.
        self._files.add_path_rule("/proc/self/maps", access=AccessFs.READ_FILE).apply()
        header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
        if self._libc.capset(header, (ctypes.c_uint32 * 6)()):
            raise OSError(ctypes.get_errno(), "cannot drop capabilities")
        self._calls.load()


def set_limits(policy: Policy, bytes_in_use: int, patience: float) -> None:
    """The judge keeps the time. The limit here only ends a child whose judge has died."""
    wanted = {
        resource.RLIMIT_AS: bytes_in_use + policy.megabytes * limits.MEGABYTE,
        resource.RLIMIT_CPU: int(policy.seconds * (patience + 2)) + 60,
        resource.RLIMIT_FSIZE: limits.FILE_BYTES,
        resource.RLIMIT_NOFILE: limits.OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, amount in wanted.items():
        most = resource.getrlimit(kind)[1]
        amount = amount if most == resource.RLIM_INFINITY else min(amount, most)
        resource.setrlimit(kind, (amount, amount))


def _file_rules(policy: Policy, scratch: Path) -> Any:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)
    if rules.abi_version < 3:
        raise OSError("Landlock before Linux 6.2 lets a process truncate any file")
    trees, listed = readable_paths(policy)
    rules.allow_read(*filter(Path.is_dir, trees))
    rules.add_path_rule(*(path for path in trees if not path.is_dir()), access=AccessFs.READ_FILE)
    rules.add_path_rule(*listed, access=AccessFs.READ_DIR)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    return rules.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER)


def _call_rules() -> Any:
    import fcntl
    import termios

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in ALLOWED_CALLS:
        allow(name)
    # Threads, but no processes. The flags of clone3 cannot be inspected, and libc falls back to clone.
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    # Other commands of these two can aim a signal at another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for command in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, command))
    return rules
