"""How the use of the processor reaches a bot's clock from its process."""

from typing import NamedTuple, Protocol


class CpuReading(NamedTuple):
    cpu_seconds: float
    """Since the last reading."""
    busy_cores: int
    """How many cores it is running on or queueing for now. 0 if it sleeps, or nobody can tell."""


class Meter(Protocol):
    def read(self) -> CpuReading: ...
