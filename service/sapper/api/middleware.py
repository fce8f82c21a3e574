"""The layers that a request passes on its way to a route."""

from typing import Final

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware

from sapper.api.gate import Gate
from sapper.api.observer import Observer
from sapper.api.problems import Problems
from sapper.api.shortcut import Endpoint, Shortcut
from sapper.settings import Settings

_PREFLIGHT_LIFETIME: Final = 7200  # seconds: the most that Chromium keeps one


def add_middleware(app: FastAPI, settings: Settings, endpoints: dict[str, Endpoint]) -> None:
    """From the inside out. So a preflight needs no key, and errors carry CORS headers and an id."""
    app.state.rate_limit = None
    if settings.rate_limit:
        from sapper.api.rates import RateLimit  # limits is slow to import

        app.state.rate_limit = RateLimit(settings.rate_limit, settings.cache_location)
    app.add_middleware(Shortcut, endpoints)
    app.add_middleware(Gate, app.state)
    app.add_middleware(Problems)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=("GET", "POST", "DELETE"),
            allow_headers=("Authorization", "Idempotency-Key", "X-Request-Id"),
            expose_headers=("Location", "Retry-After", "Sapper-Lines", "WWW-Authenticate", "X-Request-Id"),
            max_age=_PREFLIGHT_LIFETIME,
        )
    app.add_middleware(Observer, app.routes, settings.access_log)
