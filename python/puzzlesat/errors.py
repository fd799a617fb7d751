"""The exceptions. Each stands for one exit status of the command, and has the command's message."""

from typing import Any


class Error(Exception):
    """Any error of puzzlesat's."""


class InputError(Error, ValueError):
    """Bad input or usage."""


class LimitError(Error):
    """A limit on time, memory or size stopped the work.

    `known` is the JSON object that the command prints at that limit: it has a `lower_bound` after
    `solve`, and a `count` that is certainly reached after `count`. It is empty for other work.
    """

    def __init__(self, message: str, known: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.known = known or {}


class WrongAnswerError(Error):
    """A solution breaks a rule, or a solver crashed or lied."""


class MachineError(Error, OSError):
    """There is no such solver, or a file cannot be written."""
