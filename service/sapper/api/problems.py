"""Every failure leaves as an RFC 9457 problem document."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, Final

from fastapi import Request, Response
from pydantic_core import to_json
from starlette.exceptions import HTTPException

from sapper.errors import SapperError

PROBLEM_JSON: Final = "application/problem+json"

_HEADERS: Final = {408: {"Connection": "close"}, 503: {"Retry-After": "1"}}

_ROUTING_DETAILS: Final = {
    404: "no such route; /docs lists them",
    405: "this route does not take that method; see the Allow header",
}


def problem_response(error: SapperError) -> Response:
    return _respond(error.document(), _HEADERS.get(error.status))


def _respond(document: dict[str, Any], headers: Mapping[str, str] | None) -> Response:
    return Response(to_json(document), document["status"], headers, PROBLEM_JSON)


async def _on_refusal(_: Request, error: SapperError) -> Response:
    return problem_response(error)


async def _on_routing_error(_: Request, error: HTTPException) -> Response:
    title = HTTPStatus(error.status_code).phrase
    document = {
        "type": title.lower().replace(" ", "-"),
        "title": title,
        "status": error.status_code,
        "detail": _ROUTING_DETAILS.get(error.status_code, error.detail),
    }
    return _respond(document, error.headers)


async def _on_bug(_: Request, __: Exception) -> Response:
    # The exception goes on to uvicorn, which logs it and drops the connection.
    error = SapperError("sapper failed unexpectedly; the server's log has the cause")
    return _respond(error.document(), {"Connection": "close"})


EXCEPTION_HANDLERS: Final = {SapperError: _on_refusal, HTTPException: _on_routing_error, Exception: _on_bug}
