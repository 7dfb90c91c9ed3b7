"""How the use of the processor reaches a bot's clock from its process."""

from typing import NamedTuple, Protocol


class CpuReading(NamedTuple):
    cpu_seconds: float
    """The processor time that the bot has used since the last reading."""
    busy_cores: int
    """The cores that the bot is running on or queueing for. It is 0 if it sleeps, or if unknown."""


class Meter(Protocol):
    def read(self) -> CpuReading: ...
