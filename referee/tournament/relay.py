"""What runs inside a Dask worker: it starts an ordinary worker process and passes messages on.

The coordinator calls `exchange` all the time. When the calls stop, because it was killed or cut
off, the lease runs out and the worker process is ended, and its bots with it.
"""

from __future__ import annotations

import contextlib
import dataclasses
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from referee.errors import RefereeError
from referee.hosting import cores, sandbox, watchdog
from referee.hosting.parcel import Parcel
from referee.tournament.crew import WorkerProcess
from referee.tournament.unit import Lost, Progress, Setup, Task

LEASE_SECONDS = 30
_WAIT_SECONDS = 0.5

_relays: dict[str, _Relay] = {}


@dataclass(frozen=True)
class Site:
    """Where a Dask worker runs."""

    machine: str
    cores: tuple[int, ...]
    """Those that the worker is allowed."""


@dataclass(frozen=True, repr=False)  # Dask may log a task's arguments, and this holds the seed.
class Shipment:
    setup: Setup
    parcels: Mapping[str, Parcel]


class _Relay:
    def __init__(self, run: str, shipment: Shipment) -> None:
        setup = shipment.setup
        sandbox.require(setup.programs.values())
        _require_runtimes(setup)
        with contextlib.ExitStack() as on_failure:
            shelf = on_failure.enter_context(_watched_folder())
            for parcel in {each.version: each for each in shipment.parcels.values()}.values():
                parcel.unpack(shelf)
            programs = {name: each.program_on(shelf) for name, each in shipment.parcels.items()}
            self.process = WorkerProcess(dataclasses.replace(setup, programs=programs))
            self._files = on_failure.pop_all()
        self.renewed = monotonic()
        self.in_use = threading.Lock()
        self._ended = threading.Event()
        threading.Thread(target=self._watch_lease, args=[run], daemon=True).start()

    def close(self) -> None:
        self._ended.set()
        with self.in_use:
            self.process.close()
        self._files.close()

    def _watch_lease(self, run: str) -> None:
        while not self._ended.wait(1):
            if monotonic() - self.renewed > LEASE_SECONDS:
                end(run)


@contextlib.contextmanager
def _watched_folder() -> Iterator[Path]:
    """A temporary folder that is removed even if this process is killed."""
    folder = tempfile.TemporaryDirectory(prefix="referee-", ignore_cleanup_errors=True)
    command = [sys.executable, "-I", "-S", watchdog.__file__, folder.name]
    # In a session of its own, the watchdog outlives a kill of our whole process group.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True), folder:
        yield Path(folder.name)


def _require_runtimes(setup: Setup) -> None:
    """What this machine lacks must not become a bot's fault."""
    for program in setup.programs.values():
        first = program.resolve(program.command)[0]
        if (first == program.python or "/" not in first) and not shutil.which(first):
            raise RefereeError(f'"{program.name}" needs {first}, which is not installed')


def site() -> Site:
    try:
        # Containers have their own names and addresses, but share the kernel with its cores.
        machine = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        machine = socket.gethostname()
    return Site(machine, tuple(cores.allowed()))


def begin(run: str, shipment: Shipment) -> list[Progress | Lost]:
    end(run)
    _relays[run] = _Relay(run, shipment)
    return []


def exchange(run: str, task: Task | None) -> list[Progress | Lost]:
    """Pass on a task, if there is one, and return what the worker process says in a moment."""
    if not (relay := _relays.get(run)):
        return [Lost()]
    relay.renewed = monotonic()
    with relay.in_use:
        process, news = relay.process, list[Progress | Lost]()
        if process.pipe.closed:
            return [Lost()]
        if task:
            process.send(task)
        while process.pipe.poll(0 if news else _WAIT_SECONDS):
            news.append(process.receive())
            if isinstance(news[-1], Lost):
                break
    return news


def end(run: str) -> None:
    if relay := _relays.pop(run, None):
        relay.close()
