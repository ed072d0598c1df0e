"""How library code reports progress without printing."""

from typing import Protocol


class Progress(Protocol):
    def start(self, task: str, total: float | None, unit: str) -> None:
        """Begin a step, which ends the one before. `unit` is "bytes" or a plural noun."""

    def advance(self, amount: float) -> None: ...


class Silent:
    def start(self, task: str, total: float | None, unit: str) -> None:
        pass

    def advance(self, amount: float) -> None:
        pass


SILENT = Silent()
