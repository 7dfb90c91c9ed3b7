"""The workers of a run on a Dask cluster."""

from __future__ import annotations

import contextlib
import uuid
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from time import monotonic, sleep
from typing import Any

from referee import __version__
from referee.errors import InputError, RefereeError
from referee.hosting.program import relay
from referee.hosting.program.description import Program
from referee.hosting.program.snapshot import Snapshot
from referee.runner import dask_agent
from referee.runner.messages import Lost, Progress, Setup, Task, programs_of

CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 0.5
# Plain text, so that it can be answered where the package is another version, or missing.
_VERSION_QUESTION = "__import__('referee').__version__"


@dataclass
class _Remote:
    """One Dask worker. It always has one call outstanding, and each call renews its lease."""

    call: Any
    stage: str = "version"
    """What the call is about: "version", then "site", and from then on "files" or "exchange"."""
    site: dask_agent.Site | None = None
    cores: tuple[int, ...] = ()
    """The cores that this worker's bots think on."""
    delivered: set[Program] = field(default_factory=set)
    tasks: list[Task] = field(default_factory=list)


class DaskPool:
    def __init__(
        self,
        address: str,
        setup: Setup,
        snapshot_of: Callable[[Program], Snapshot],
        warn: Callable[[str], None],
    ) -> None:
        self._setup = setup
        self._warn = warn
        self._snapshot_of = snapshot_of
        self._run = uuid.uuid4().hex
        self._client = _connect(address)
        self._remotes: dict[Hashable, _Remote] = {}
        self._next_roll_call = 0.0
        self._waiting = False

    @property
    def workers(self) -> Sequence[Hashable]:
        return [address for address, remote in self._remotes.items() if remote.site]

    def send(self, worker: Hashable, task: Task) -> None:
        self._remotes[worker].tasks.append(task)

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
            self._client.sync(self._end_agents, callback_timeout=1)
        with contextlib.suppress(Exception):
            self._client.close(timeout=1)

    async def _end_agents(self) -> None:
        await self._client.run(dask_agent.end, self._run, on_error="ignore")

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
            self._warn("the cluster has no workers. Waiting for one to join.")
        self._waiting = not present
        return [(address, Lost()) for address in gone]

    def _advance(self, address: Hashable, remote: _Remote) -> list[Progress | Lost]:
        """Take the answer to a worker's call, if it is there, and make the next call."""
        if remote.call and not remote.call.done():
            return []
        answer: Any = self._answer(address, remote) if remote.call else []
        while isinstance(answer, list) and answer and isinstance(answer[0], dask_agent.Noted):
            noted = answer.pop(0)
            relay.pass_on(noted.address, noted.entries)
        if isinstance(answer, list) and any(isinstance(each, Lost) for each in answer):
            del self._remotes[address]  # If it lives, a roll call takes it on afresh.
            return list(answer)
        if remote.stage == "version":
            _require_version(address, answer)
            remote.stage, remote.call = "site", self._call(address, dask_agent.join, self._run)
            return []
        if remote.stage == "site":
            remote.site, remote.cores = answer, self._least_used_cores(answer)
            self._deliver(address, remote, ())
            return []
        news: list[Progress] = []
        if remote.stage == "files":
            # If the lease ran out during a long delivery, the next must bring all at once.
            remote.delivered = answer if answer >= remote.delivered else set()
        else:
            news = answer
        remote.stage, remote.call = "exchange", None
        # A worker that has just finished is about to get a task, so do not keep that waiting.
        if not any(message.done for message in news):
            self._exchange(address, remote)
        return list(news)

    def _exchange(self, address: Hashable, remote: _Remote) -> None:
        needed = {program for task in remote.tasks for program in programs_of(task)}
        if lacking := needed - remote.delivered:
            self._deliver(address, remote, lacking)
        else:
            task = remote.tasks.pop(0) if remote.tasks else None
            remote.call = self._call(address, dask_agent.exchange, self._run, task)

    def _answer(self, address: Hashable, remote: _Remote) -> Any:
        from distributed import KilledWorker

        raised = remote.call.status == "error"
        try:
            return remote.call.result(timeout=CONNECT_SECONDS)
        except Exception as error:  # Dask has many ways to say that a worker died.
            if not raised or isinstance(error, KilledWorker):
                return [Lost()]
            raise RefereeError(f"on the Dask worker {address}: {error}") from None

    def _deliver(self, address: Hashable, remote: _Remote, programs: Iterable[Program]) -> None:
        snapshots = {program: self._snapshot_of(program) for program in programs}
        delivery = dask_agent.Delivery(replace(self._setup, cores=remote.cores), snapshots)
        remote.stage = "files"
        remote.call = self._call(address, dask_agent.deliver, self._run, delivery)

    def _least_used_cores(self, site: dask_agent.Site) -> tuple[int, ...]:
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
