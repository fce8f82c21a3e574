"""A Minesweeper solver. Names load on first use, so that importing this starts no solver."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sapper.errors import ImpossiblePosition, InvalidInput, OutOfTime, SapperError

if TYPE_CHECKING:
    from sapper.client import Client, NoService, ServerProblem
    from sapper.library import (
        analysis,
        check_layout,
        check_puzzle,
        consistency,
        constraints,
        convert,
        deductions,
        generate_layout,
        generate_puzzle,
        hint,
        probabilities,
        review,
        samples,
        simulate,
    )

__all__ = [
    "Client",
    "ImpossiblePosition",
    "InvalidInput",
    "NoService",
    "OutOfTime",
    "SapperError",
    "ServerProblem",
    "analysis",
    "check_layout",
    "check_puzzle",
    "consistency",
    "constraints",
    "convert",
    "deductions",
    "generate_layout",
    "generate_puzzle",
    "hint",
    "probabilities",
    "review",
    "samples",
    "simulate",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'sapper' has no attribute {name!r}")
    module = "sapper.client" if name in ("Client", "NoService", "ServerProblem") else "sapper.library"
    globals()[name] = found = getattr(import_module(module), name)
    return found
