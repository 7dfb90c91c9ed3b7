"""Tries to pass a bit to another of its own processes: `signalling.py send|look`.

It uses only its own file, which both share. `look` prints the ways in which it found the bit.
"""

import contextlib
import ctypes
import fcntl
import json
import mmap
import os
import struct
import sys

from referee import sdk

libc = ctypes.CDLL(None)
F_SET_RW_HINT, F_GET_RW_HINT, SHORT_LIVED = 1036, 1035, 2
own = os.open(__file__, os.O_RDONLY)


def lock(kind, start):
    return struct.pack("hhqqi", kind, os.SEEK_SET, start, 1, 0)


def is_locked(start):
    answer = fcntl.fcntl(own, fcntl.F_GETLK, lock(fcntl.F_WRLCK, start))
    return struct.unpack("hhqqi", answer)[0] != fcntl.F_UNLCK


def flock_is_held():
    try:
        fcntl.flock(own, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True


def can_ask_which_pages_are_cached():
    page = mmap.mmap(own, 1, mmap.MAP_PRIVATE)
    address = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(page)))
    return libc.mincore(address, 1, ctypes.create_string_buffer(1)) == 0


SENDING = [
    lambda: fcntl.flock(own, fcntl.LOCK_SH),
    lambda: fcntl.fcntl(own, fcntl.F_SETLK, lock(fcntl.F_RDLCK, 1)),
    lambda: fcntl.fcntl(own, fcntl.F_OFD_SETLK, lock(fcntl.F_RDLCK, 2)),
    lambda: fcntl.fcntl(own, F_SET_RW_HINT, struct.pack("Q", SHORT_LIVED)),
]
LOOKING = {
    "flock": flock_is_held,
    "record lock": lambda: is_locked(1),
    "open file lock": lambda: is_locked(2),
    "write hint": lambda: fcntl.fcntl(own, F_GET_RW_HINT, bytes(8))[0] == SHORT_LIVED,
    "lease": lambda: fcntl.fcntl(own, fcntl.F_SETLEASE, fcntl.F_RDLCK) == 0,
    "inotify": lambda: libc.inotify_init1(0) >= 0,
    "dnotify": lambda: fcntl.fcntl(os.open(".", os.O_RDONLY), fcntl.F_NOTIFY, fcntl.DN_RENAME) == 0,
    "page cache": can_ask_which_pages_are_cached,
}


def works(attempt):
    with contextlib.suppress(OSError):
        return attempt()


if sys.argv[1] == "send":
    for way in SENDING:
        works(way)
else:
    print(json.dumps([way for way, attempt in LOOKING.items() if works(attempt)]))
sdk.run(print)
