"""Run an operation in this process, for the command line and the Python API."""

from typing import Final

from pydantic import BaseModel

from sapper.operations.table import OPERATIONS
from sapper.schemas.common import Request
from sapper.solver.budget import Budget
from sapper.solver.context import Context
from sapper.solver.kernel.compiling import compile_entries
from sapper.store.cache import open_cache

_CACHE: Final = open_cache(None)


def run_here(name: str, request: Request) -> BaseModel:
    compile_entries()
    return OPERATIONS[name].run(request, Context(Budget(request.time_limit), _CACHE))
