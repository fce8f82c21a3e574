"""Send one request to a server."""

from typing import Final, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from sapper.cli.failures import NoService, ServerProblem
from sapper.errors import InvalidInput
from sapper.schemas.common import Problem, Request

Reply = TypeVar("Reply", bound=BaseModel)

_NETWORK_SECONDS: Final = 5.0


def post(url: str, name: str, request: Request, reply: type[Reply]) -> Reply:
    route = f"{url.rstrip('/')}/v1/{name}"
    try:
        response = httpx.post(
            route,
            content=request.model_dump_json(exclude_unset=True, warnings=False),
            headers={"Content-Type": "application/json"},
            timeout=httpx.Timeout(_NETWORK_SECONDS, read=request.time_limit + _NETWORK_SECONDS),
        )
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
        raise InvalidInput(f"--url must look like http://127.0.0.1:8000, not {url!r}") from None
    except httpx.HTTPError as error:
        raise NoService(f"no reply from {url}: {str(error) or type(error).__name__}") from None
    try:
        if response.is_success:
            return reply.model_validate_json(response.content)
        Problem.model_validate_json(response.content, strict=True)
    except ValidationError:
        raise NoService(f"{route} answered HTTP {response.status_code}, but not as sapper does") from None
    raise ServerProblem(response.json())
