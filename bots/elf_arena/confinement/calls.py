"""The system calls that an entry may make. Any other fails as if the kernel did not have it.

So it has no System V or POSIX queues and shared memory, no keyring, no ptrace, no io_uring, no
inotify and no extended attributes, nor whatever a later kernel adds.

There are two filters, and a call must pass both. The long one takes a millisecond to load, so the
launcher does that once. The short one has what the launcher itself must still be able to do.
"""

import errno
import fcntl
import mmap
import os
import socket
import termios
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from seccompy import Action, CmpOp, Filter, FilterFlag, syscall_nr

from elf_arena.confinement import Role

# They touch only the caller, or a file that Landlock lets it have.
_HARMLESS = """
read write recvfrom futex poll ppoll select pselect6 readv writev pread64 pwrite64 preadv pwritev
preadv2 pwritev2 recvmsg recvmmsg sendfile copy_file_range lseek ftruncate truncate close
close_range dup dup2 dup3 pipe pipe2 eventfd eventfd2 epoll_create epoll_create1 epoll_ctl
epoll_wait epoll_pwait epoll_pwait2 shutdown getsockname getpeername getsockopt setsockopt
open openat creat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
readlink readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink
unlinkat rename renameat renameat2 link linkat symlink symlinkat mknod mknodat
brk mremap munmap mprotect madvise membarrier get_mempolicy
fork vfork execve execveat exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list
rseq restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend
rt_sigtimedwait sigaltstack signalfd signalfd4 pause
time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep alarm getitimer setitimer
timer_create timer_settime timer_gettime timer_getoverrun timer_delete timerfd_create
timerfd_settime timerfd_gettime times getrusage getrlimit setrlimit
getpid gettid getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups capget
getpriority getcpu getrandom uname sysinfo sched_yield sched_getaffinity sched_getparam
sched_getscheduler sched_get_priority_min sched_get_priority_max
"""
# They succeed, and do nothing. Landlock does not guard a file's times and owner, and the process
# group is what holds an entry's processes together.
_IDLE = """
setsid setpriority sched_setaffinity sched_setscheduler sched_setparam
utime utimes futimesat utimensat chown fchown lchown fchownat
fsync fdatasync msync fadvise64
"""
_FOR_THE_SHORT_FILTER = """
kill tkill tgkill chmod fchmod fchmodat mmap setpgid socket connect bind listen accept accept4 flock
seccomp landlock_restrict_self
"""
SIGNALS = "kill", "tkill", "tgkill"
MODES = "chmod", "fchmod", "fchmodat"
_LOCKS = fcntl.F_SETLK, fcntl.F_SETLKW, fcntl.F_OFD_SETLK, fcntl.F_OFD_SETLKW
# Not F_SETOWN, which sends signals, or F_SETLEASE, which makes others wait for a file.
_FCNTL = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD),
    *(fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_OFD_GETLK),
)
_IOCTL = termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX
_NAMESPACES_AND_PARENT = 0x7E028000  # The flags of clone.
_GET_SIZES = 3  # The library asks, once it has loaded the filter.
_SET_DUMPABLE = 4  # It would hide the process from `usage`.
_SET_SECCOMP = 22
_INT = 0xFFFFFFFF  # The kernel ignores the upper half of such an argument.
_SHARED_MEMORY = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
_KIND = 0xF  # A socket's type, without its flags.


def long_filter() -> Filter:
    """Of the rules for one call, the first that matches counts."""
    calls = Filter(Action.ERRNO | errno.ENOSYS)
    for call in _known(*_HARMLESS.split(), *_FOR_THE_SHORT_FILTER.split()):
        calls.allow(call)
    for call in _known(*_IDLE.split()):
        calls.errno(call, 0)
    calls.allow("clone", args=[_bits(0, _NAMESPACES_AND_PARENT, 0)])
    calls.allow("prlimit64", args={0: 0})
    calls.errno("prctl", 0, args=[_bits(0, _INT, _SET_DUMPABLE)])
    calls.allow("prctl")
    for request in _IOCTL:
        calls.allow("ioctl", args={1: request})
    calls.errno("ioctl", errno.ENOTTY)
    calls.errno("fallocate", errno.EOPNOTSUPP)
    for command in _FCNTL + _LOCKS:
        calls.allow("fcntl", args={1: command})
    calls.errno("fcntl", errno.EINVAL)
    for kind in socket.SOCK_STREAM, socket.SOCK_SEQPACKET:  # A datagram could go to any address.
        calls.allow("socketpair", args=[(0, CmpOp.EQ, socket.AF_UNIX), _bits(1, _KIND, kind)])
    for name, flags in ("sendto", 3), ("sendmsg", 2), ("sendmmsg", 3):  # That flag connects.
        calls.allow(name, args=[_bits(flags, socket.MSG_FASTOPEN, 0)])
    return calls


@cache
def short_filter(role: Role) -> Filter:
    calls = Filter(Action.ALLOW, flags=FilterFlag.NEW_LISTENER)
    calls.errno("setpgid", 0)
    calls.allow("seccomp", args={0: _GET_SIZES})
    calls.errno("seccomp", errno.ENOSYS)  # A filter of its own could overrule the warden.
    calls.errno("prctl", errno.EINVAL, args=[_bits(0, _INT, _SET_SECCOMP)])
    for call in _known(*SIGNALS, *MODES):
        calls.notify(call)
    calls.notify("mmap", args=[_bits(3, _SHARED_MEMORY, _SHARED_MEMORY)])
    if role != Role.STRATEGY:  # Many runtimes read /proc/self/maps so, which Landlock cannot name.
        calls.notify("openat", args={2: os.O_RDONLY | os.O_CLOEXEC})
    if role == Role.BUILD:  # But no Unix socket, behind which may be Docker or the user's session.
        for family in socket.AF_INET, socket.AF_INET6:
            calls.allow("socket", args={0: family})
    else:  # Landlock knows ports but not hosts, so the warden makes the sockets.
        is_tcp = [_bits(0, _INT, socket.AF_INET), _bits(1, _KIND, socket.SOCK_STREAM)]
        calls.notify("socket", args=is_tcp)
        calls.errno("socket", errno.EAFNOSUPPORT, args={0: socket.AF_INET6})
        calls.notify("connect")
        calls.errno("bind", errno.EACCES)
        calls.errno("listen", errno.EACCES)
        calls.errno("flock", 0)  # Another game could see a lock on a file that both may read.
        for command in _LOCKS:
            calls.errno("fcntl", 0, args={1: command})
    calls.errno("socket", errno.EACCES)
    assert calls.program  # It is compiled once, and not in each fork.
    return calls


def _bits(argument: int, mask: int, value: int) -> tuple[int, int, int, int]:
    return argument, CmpOp.MASKED_EQ, value, mask


def _known(*names: str) -> Iterator[int]:
    """Arm lacks the older calls."""
    for name in names:
        with suppress(ValueError):
            yield syscall_nr(name)
