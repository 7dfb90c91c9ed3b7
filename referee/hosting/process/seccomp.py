"""The system calls that a sandbox takes away, compiled to a filter by libseccomp.

All sandboxes of a bot share its files, and all share /usr and /dev/null. Whatever the kernel
remembers about a file for one process and tells another could carry a hand of cards between them.
"""

from __future__ import annotations

import ctypes
import errno
import functools
import os
import tempfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_PRETEND = 0
"""The error number with which a call does nothing and succeeds, for programs that need it to."""

_F_SETLK, _F_SETLKW, _F_OFD_SETLK, _F_OFD_SETLKW = 6, 7, 37, 38
_LINUX_FCNTLS = range(1024, 1088)
"""The fcntl commands of Linux alone: leases, folder watches, write hints and any future ones."""
_HARMLESS_FCNTLS = (1027, 1028, 1030, 1031, 1032, 1033, 1034)  # On descriptors, pipes and seals.
_MADV_PAGEOUT = 21
_AF_VSOCK = 40
_CLONE_NEWUSER = 0x1000_0000

_ALLOW, _FAIL_WITH = 0x7FFF_0000, 0x0005_0000
_NOT_EQUAL, _EQUAL, _MASKED_EQUAL = 1, 4, 7
_NEWER_THAN_THE_LIBRARY = {"cachestat": 451}  # New calls have one number on every processor.


class _Condition(ctypes.Structure):
    """A condition on one argument of a call, counted from 0."""

    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


def _is(argument: int, value: int) -> _Condition:
    """Return a condition on an int's lower half, since the kernel ignores the upper half."""
    return _Condition(argument, _MASKED_EQUAL, 0xFFFF_FFFF, value)


def _has(argument: int, flag: int) -> _Condition:
    return _Condition(argument, _MASKED_EQUAL, flag, flag)


def _null(argument: int, null: bool = True) -> _Condition:
    return _Condition(argument, _EQUAL if null else _NOT_EQUAL, 0)


class _Rule(NamedTuple):
    calls: str
    error: int
    conditions: Sequence[_Condition] = ()


def _rules(building: bool) -> Iterator[_Rule]:
    # Locks. Asking about one is allowed, for SQLite needs the answer, and finds none.
    yield _Rule("flock", _PRETEND)
    for command in (_F_SETLK, _F_SETLKW, _F_OFD_SETLK, _F_OFD_SETLKW):
        yield _Rule("fcntl", _PRETEND, [_is(1, command)])
    # Leases and watches.
    for command in _LINUX_FCNTLS:
        if command not in _HARMLESS_FCNTLS:
            yield _Rule("fcntl", errno.EINVAL, [_is(1, command)])
    yield _Rule("inotify_init inotify_init1 fanotify_init", errno.ENOSYS)
    # Which pages of a file are in memory: neither to be asked nor to be arranged.
    yield _Rule("mincore cachestat preadv2 process_madvise", errno.ENOSYS)
    yield _Rule("fadvise64", _PRETEND)
    yield _Rule("madvise", _PRETEND, [_is(2, _MADV_PAGEOUT)])
    # The dates of /dev/null and its kind. A build needs real dates, and knows no cards.
    if not building:
        yield _Rule("utime utimes futimesat", errno.ENOSYS)
        yield _Rule("utimensat", _PRETEND, [_null(1)])
        yield _Rule("utimensat", _PRETEND, [_null(1, False), _null(2, False)])
        # Python's Path.touch would take a success to mean that the file exists, and not create it.
        yield _Rule("utimensat", errno.EPERM, [_null(1, False), _null(2)])
    # A build's folder is measured as it grows, and this call could fill the disk between two looks.
    if building:
        yield _Rule("fallocate", errno.EOPNOTSUPP)
    # What no namespace divides, and io_uring, whose requests no filter sees.
    yield _Rule("add_key keyctl request_key syslog bpf perf_event_open", errno.EPERM)
    yield _Rule("socket", errno.EAFNOSUPPORT, [_is(0, _AF_VSOCK)])
    yield _Rule("io_uring_setup", errno.ENOSYS)
    # Its cores are chosen for it. At a low priority it could stretch a turn on a busy machine.
    yield _Rule("sched_setaffinity sched_setscheduler sched_setattr setpriority", _PRETEND)
    # Further user namespaces. The flags of clone3 are out of sight, and libc falls back on clone.
    yield _Rule("clone unshare", errno.EPERM, [_has(0, _CLONE_NEWUSER)])
    yield _Rule("clone3", errno.ENOSYS)


@functools.cache
def compiled(building: bool) -> bytes:
    """Return the filter as bubblewrap reads it.

    Raises OSError if libseccomp is missing or fails.
    """
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    try:
        for names, error, conditions in _rules(building):
            array = (_Condition * len(conditions))(*conditions)
            for name in names.split():
                call = _NEWER_THAN_THE_LIBRARY.get(name)
                call = call or library.seccomp_syscall_resolve_name(name.encode())
                rule = _FAIL_WITH | error, call, len(array), array
                _check(library.seccomp_rule_add_array(context, *rule), name)
        with tempfile.TemporaryFile() as file:
            _check(library.seccomp_export_bpf(context, file.fileno()), "the filter")
            file.seek(0)
            return file.read()
    finally:
        library.seccomp_release(context)


def _check(result: int, subject: str) -> None:
    if result < 0:
        raise OSError(-result, f"libseccomp refuses {subject}: {os.strerror(-result)}")
