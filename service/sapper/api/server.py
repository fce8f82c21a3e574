"""Serve the application with uvicorn."""

from copy import deepcopy
from typing import Final

import uvicorn
from uvicorn.config import LOGGING_CONFIG

from sapper.errors import InvalidInput
from sapper.settings import read_settings

_SHUTDOWN_GRACE: Final = 3  # seconds; solves stop at once, so this is for stalled uploads and downloads


def serve(host: str, port: int, workers: int) -> None:
    """Serve until SIGINT or SIGTERM."""
    try:
        settings = read_settings()
    except InvalidInput as error:
        raise SystemExit(f"sapper: bad setting: {error}") from None
    log_config = deepcopy(LOGGING_CONFIG)
    log_config["loggers"]["sapper"] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    uvicorn.run(
        "sapper.api.app:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        ws="none",
        lifespan="on",
        log_config=log_config,
        access_log=settings.access_log,
        server_header=False,
        timeout_graceful_shutdown=_SHUTDOWN_GRACE,
    )
