"""Sharing the machine's cores among workers."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Sequence

import psutil

from referee.hosting.process import cgroups


def allowed() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def usable_cores() -> int:
    """Return how many cores this process may use, by its affinity and its control groups."""
    return math.ceil(min(len(allowed()), cgroups.cpu_quota()))


def default_workers(threads: int) -> int:
    return max(1, usable_cores() // threads)


def share_of(worker: int, threads: int, cores: list[int]) -> tuple[int, ...]:
    """Return the cores on which the bots of worker number `worker` think."""
    return tuple({cores[(worker * threads + i) % len(cores)] for i in range(threads)})


def confine_to(cores: Sequence[int]) -> None:
    """Confine this thread, and all that it starts, to these cores where the system allows it."""
    if sys.platform == "linux" and cores:
        os.sched_setaffinity(0, cores)


def idlest_first() -> list[int]:
    """Return the allowed cores, idlest first, so that two small runs do not pick the same ones."""
    load = dict(enumerate(psutil.cpu_percent(interval=0.05, percpu=True)))
    return sorted(allowed(), key=lambda core: load.get(core, 0) // 50)
