"""The workers of a run on a Dask cluster."""

from __future__ import annotations

import contextlib
import uuid
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from time import monotonic, sleep
from typing import Any

from referee import __version__
from referee.errors import InputError, RefereeError
from referee.hosting.parcel import Parcel
from referee.tournament import relay
from referee.tournament.observer import Observer
from referee.tournament.unit import Lost, Progress, Setup, Task

CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 0.5
# Plain text, so that it can be answered where the package is another version, or missing.
_VERSION_QUESTION = "__import__('referee').__version__"


@dataclass
class _Remote:
    """One Dask worker. It always has one call outstanding, and each call renews its lease."""

    call: Any
    stage: str = "version"
    """What the call is about: "version", "site", "files", and from then on "ready"."""
    site: relay.Site | None = None
    cores: tuple[int, ...] = ()
    """Those that its bots think on."""
    tasks: list[Task] = field(default_factory=list)


class ClusterCrew:
    def __init__(
        self, address: str, setup: Setup, parcels: Mapping[str, Parcel], observer: Observer
    ) -> None:
        self._setup = setup
        self._observer = observer
        self._parcels = parcels
        self._run = uuid.uuid4().hex
        self._client = _connect(address)
        self._remotes: dict[Hashable, _Remote] = {}
        self._next_roll_call = 0.0
        self._waiting = False

    @property
    def workers(self) -> Sequence[Hashable]:
        return [address for address, remote in self._remotes.items() if remote.stage == "ready"]

    def send(self, worker: Hashable, task: Task) -> None:
        remote = self._remotes[worker]
        remote.tasks.append(task)

    def receive(self, timeout: float) -> list[tuple[Hashable, Progress | Lost]]:
        deadline = monotonic() + timeout
        while True:
            news = self._roll_call()
            for address, remote in list(self._remotes.items()):
                news += [(address, message) for message in self._advance(address, remote)]
            if news or monotonic() > deadline:
                return news
            sleep(0.01)

    def close(self) -> None:
        with contextlib.suppress(Exception):  # Where this does not arrive, the lease runs out.
            self._client.sync(self._end_relays, callback_timeout=1)
        with contextlib.suppress(Exception):
            self._client.close(timeout=1)

    async def _end_relays(self) -> None:
        await self._client.run(relay.end, self._run, on_error="ignore")

    def _roll_call(self) -> list[tuple[Hashable, Progress | Lost]]:
        if monotonic() < self._next_roll_call:
            return []
        self._next_roll_call = monotonic() + _ROLL_CALL_SECONDS
        try:
            present = self._client.sync(self._client.nthreads, callback_timeout=60)
        except (OSError, AttributeError, RuntimeError):
            raise RefereeError(
                "the Dask scheduler stopped answering. The finished games are stored; run the same "
                "command again when it is back."
            ) from None
        gone = self._remotes.keys() - present.keys()
        for address in gone:
            del self._remotes[address]
        for address in sorted(present.keys() - self._remotes.keys()):
            self._remotes[address] = _Remote(self._call(address, eval, _VERSION_QUESTION))
        if not present and not self._waiting:
            self._observer.warn("the cluster has no workers. Waiting for one to join.")
        self._waiting = not present
        return [(address, Lost()) for address in gone]

    def _advance(self, address: Hashable, remote: _Remote) -> list[Progress | Lost]:
        """Take the answer to a worker's call, if it is there, and make the next call."""
        if remote.call and not remote.call.done():
            return []
        answer: Any = self._answer(address, remote) if remote.call else []
        if isinstance(answer, list) and any(isinstance(each, Lost) for each in answer):
            del self._remotes[address]  # If it lives, a roll call takes it on afresh.
            return list(answer)
        if remote.stage == "version":
            _require_version(address, answer)
            remote.stage, remote.call = "site", self._call(address, relay.site)
            return []
        if remote.stage == "site":
            self._send_files(address, remote, answer)
            return []
        remote.stage, remote.call = "ready", None
        # A worker that has just finished is about to get a task, so do not keep that waiting.
        if not any(message.done for message in answer):
            task = remote.tasks.pop(0) if remote.tasks else None
            remote.call = self._call(address, relay.exchange, self._run, task)
        return list(answer)

    def _answer(self, address: Hashable, remote: _Remote) -> Any:
        from distributed import KilledWorker

        raised = remote.call.status == "error"
        try:
            return remote.call.result(timeout=CONNECT_SECONDS)
        except Exception as error:  # Dask has many ways to say that a worker died.
            if not raised or isinstance(error, KilledWorker):
                return [Lost()]
            raise RefereeError(f"on the Dask worker {address}: {error}") from None

    def _send_files(self, address: Hashable, remote: _Remote, site: relay.Site) -> None:
        remote.site, remote.cores = site, self._least_used_cores(site)
        shipment = relay.Shipment(replace(self._setup, cores=remote.cores), self._parcels)
        remote.stage, remote.call = "files", self._call(address, relay.begin, self._run, shipment)

    def _least_used_cores(self, site: relay.Site) -> tuple[int, ...]:
        used = Counter(
            core
            for other in self._remotes.values()
            if other.site and other.site.machine == site.machine
            for core in other.cores
        )
        return tuple(sorted(site.cores, key=lambda core: used[core])[: self._setup.limits.threads])

    def _call(self, address: Hashable, function: Any, *arguments: object) -> Any:
        return self._client.submit(function, *arguments, workers=[address], pure=False)


def _require_version(address: Hashable, version: str) -> None:
    if version != __version__:
        raise RefereeError(
            f"the Dask worker {address} has Referee {version}, and this is {__version__}. "
            "Install the same version everywhere."
        )


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask: install the extra "cluster"') from None
    client: Any = distributed.Client
    try:
        return client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise RefereeError(
            f"cannot reach a Dask scheduler at {address}: {str(error).splitlines()[0]}\n"
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from None
