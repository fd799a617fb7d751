"""Keywords on their way into the JSON of a request."""

import json
import operator
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from puzzlesat.errors import InputError


class Limits(TypedDict, total=False):
    """Seconds, and the bytes by which the process may grow."""

    timeout: float | None
    memory: int | None


class Options(Limits, total=False):
    """How to work on a puzzle. Each is the command's flag of that name."""

    engine: str | None
    solver: str | None
    encoding: str | None
    at_most_one: str | None
    where: str | Iterable[str]
    locks: str
    no_settle: bool


def limits_of(options: Mapping[str, Any]) -> tuple[float | None, int | None]:
    return options.get("timeout"), options.get("memory")


def setup_of(options: Mapping[str, Any]) -> dict[str, Any]:
    setup = {name: value for name, value in options.items() if name not in Limits.__annotations__}
    if "where" in setup:
        setup["where"] = as_list(setup["where"])
    return setup


def rules_of(rules: Mapping[str, int | str | None]) -> dict[str, int | str]:
    """A switch is 0 or 1 in JSON, and a rule that is `None` is not set."""
    given = {name: value for name, value in rules.items() if value is not None}
    return {name: int(value) if isinstance(value, bool) else value for name, value in given.items()}


def as_list(given: str | Iterable[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(given or [])


def to_json(value: object) -> str:
    """NumPy's integers count as integers, and what is `None` in the outermost object is left to its default."""
    if isinstance(value, dict):
        value = {name: item for name, item in value.items() if item is not None}
    try:
        return json.dumps(value, default=operator.index, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(str(error)) from None
