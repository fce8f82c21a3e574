"""Answer one line of a batch or a job."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

from pydantic_core import from_json, to_json

from sapper.errors import BodyTooLarge, InvalidInput, MalformedJson, SapperError
from sapper.jobs.effort import Effort, effort_of
from sapper.operations.table import OPERATIONS, Operation
from sapper.schemas.common import Request
from sapper.schemas.lines import Line
from sapper.schemas.sizes import MAX_BODY, MIB, check_value_count
from sapper.solver.budget import Budget
from sapper.solver.context import Cache, Context

_FIELDS: Final = ("id", "op", "input")

logger = logging.getLogger(__name__)


def answer_line(
    line: Line,
    cache: Cache,
    new_budget: Callable[[float], Budget] = Budget,
    on_effort: Callable[[Effort], None] = lambda _: None,
) -> bytes:
    """A result line, with its line break. It never raises. The time limit starts now."""
    name = None
    try:
        fields = _parse(line)
        name = _id_of(fields)
        operation, request = _read(fields)
        context, reply = Context(new_budget(request.time_limit), cache), None
        try:
            reply = operation.run(request, context)
        finally:
            on_effort(effort_of(context, reply))
        output = reply.__pydantic_serializer__.to_json(reply)
    except SapperError as error:
        return _error_line(name, line, error)
    except Exception:
        logger.exception("Line %d failed", line.number)
        return _error_line(name, line, SapperError("sapper failed unexpectedly; its log has the cause"))
    return b'{"id":%b,"status":200,"output":%b}\n' % (to_json(name), output)


def fail_line(line: Line, error: SapperError) -> bytes:
    """The result of a line that could not be run."""
    name = None
    with suppress(SapperError):
        name = _id_of(_parse(line))
    return _error_line(name, line, error)


def _parse(line: Line) -> dict[str, Any]:
    if len(line.text) > MAX_BODY:
        raise BodyTooLarge(f"the line is longer than the limit of {MAX_BODY // MIB} MiB")
    check_value_count(line.text)
    try:
        fields = from_json(line.text)
    except ValueError as error:
        fault = f"Invalid JSON: {error}".replace(" at line 1 ", " at ")
        if line.text in (b"[", b"{") or line.text.endswith(b","):
            fault += "; write each object whole on a line of its own, with no array around them"
        elif "trailing characters" in fault:
            fault += "; a line holds one object, and `curl -d @FILE` drops line breaks, so use --data-binary"
        raise MalformedJson(fault) from None
    if not isinstance(fields, dict):
        raise InvalidInput('a line must be an object such as {"id": "a", "op": "hint", "input": {...}}')
    return fields


def _id_of(fields: dict[str, Any]) -> str | int | None:
    name = fields.get("id")
    if name is not None and type(name) not in (str, int):
        raise InvalidInput("id: must be a string or a whole number")
    return name


def _read(fields: dict[str, Any]) -> tuple[Operation, Request]:
    if unknown := [field for field in fields if field not in _FIELDS]:
        raise InvalidInput(f"{unknown[0][:40]!a}: unknown field; a line has id, op and input")
    if not isinstance(op := fields.get("op"), str) or op not in OPERATIONS:
        raise InvalidInput(f"op: must be one of {', '.join(OPERATIONS)}")
    if not isinstance(fields.get("input"), dict):
        raise InvalidInput(f"input: must be an object, as /v1/{op} takes")
    return OPERATIONS[op], OPERATIONS[op].request.read(fields["input"])


def _error_line(name: str | int | None, line: Line, error: SapperError) -> bytes:
    problem = error.document() | {"detail": f"line {line.number}: {error.detail}", "line": line.number}
    return to_json({"id": name, "status": error.status, "error": problem}) + b"\n"
